"""What a draw allows: the most that a blind method can reach, and what doing nothing scores."""

import math

import numpy as np

from ..metrics.arrays import Array, adjoint
from ..metrics.attainable import Shape, attainable_sinr
from ..metrics.bounds import sinr_bound
from ..metrics.mer import mer_db
from ..mixtures.mixture import Mixture
from ..mixtures.sources import shape_of

# Sound methods fall this far below the attainable estimate, so advice leaves room for it.
_HEADROOM = 8.0


def attainable(mixture: Mixture) -> Array | None:
    """The attainable SINR, if the sources are real, i.i.d. ones that we drew."""
    truth = mixture.underlying
    shapes: list[Shape] = [s for name in truth.source_names if (s := shape_of(name)) is not None]
    if truth.noise is None or np.iscomplexobj(truth.sources) or len(shapes) < len(truth.sources):
        return None
    return attainable_sinr(truth.mixing, truth.noise_covariance, truth.sources.shape[1], shapes)


def out_of_reach(mixture: Mixture, fraction: float) -> str | None:
    """Say so if the sample count does not allow ``fraction``, and what would."""
    truth, estimate = mixture.underlying, attainable(mixture)
    if estimate is None:
        return None
    bound = sinr_bound(truth.mixing, truth.noise_covariance)
    allowed, n_samples = (estimate / bound).min(), truth.sources.shape[1]
    if allowed >= fraction:
        return None
    if allowed == 0:
        return "no blind method can separate these sources, because more than one is Gaussian"
    text = (
        f"{n_samples:,} samples do not allow a fraction of {fraction:g}: the best blind method "
        f"would reach an estimated {allowed:.2g} of the bound. Lower the fraction"
    )
    if fraction == 1:
        return text
    # Interference relative to the bound's error falls as 1/N, and about as 1/σ².
    excess = _HEADROOM * (1 / allowed - 1) / (1 / fraction - 1)
    text += f", or use about {_round_up(excess * n_samples):,.0f} samples"
    if truth.sigma and (sigma := _round_up(truth.sigma * excess**0.5)) < 1:
        text += f", or σ of about {sigma:g}"
    return text


def whitenings(covariance: Array) -> tuple[Array, Array]:
    """The PCA and the ZCA whitening, weakest direction first, of a covariance or a stack."""
    variances, directions = np.linalg.eigh(covariance)
    # A direction that holds nothing but rounding is left out.
    kept = variances > 1e-13 * variances[..., -1:]
    pca = adjoint(directions) * (kept / np.sqrt(np.where(kept, variances, 1)))[..., None]
    return pca, directions @ pca


def do_nothing_mer_db(mixture: Mixture) -> float:
    """The worst column's MER for the identity or for ZCA whitening, whichever is higher."""
    mixing = mixture.underlying.mixing
    estimates = np.eye(len(mixing)), np.linalg.pinv(whitenings(mixture.underlying.covariance)[1])
    return max(float(mer_db(estimate, mixing).min()) for estimate in estimates)


def _round_up(value: float) -> float:
    """To two significant figures."""
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return math.ceil(value / step) * step
