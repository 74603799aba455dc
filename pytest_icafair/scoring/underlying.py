"""Map an answer back to the mixture without its awkward conditions, where thresholds apply."""

import numpy as np

from ..metrics.arrays import Array, adjoint, unit_rows
from ..mixtures.mixture import Mixture


@np.errstate(all="ignore")  # an STFT bin that is not judged may hold anything
def underlying_unmixing(unmixing: Array, mixture: Mixture) -> Array:
    """The unmixing for the channels before the awkward conditions, with rows of norm 1."""
    rows = unit_rows(unmixing)
    return unit_rows(rows @ mixture.awkward.transform) if mixture.awkward else rows


@np.errstate(all="ignore")
def underlying_mixing(mixing: Array, mixture: Mixture) -> Array:
    if not mixture.awkward:
        return mixing
    columns = unit_rows(mixing.swapaxes(-1, -2)).swapaxes(-1, -2)
    return np.asarray(np.linalg.pinv(mixture.awkward.transform) @ columns)


def implied_mixing(unmixing: Array, covariance: Array) -> Array:
    """C Wᴴ (W C Wᴴ)⁻¹. The pseudo-inverse would depend on weights where there is no signal."""
    cross = covariance @ adjoint(unmixing)
    return np.asarray(cross @ np.linalg.pinv(unmixing @ cross))
