"""Additive Gaussian noise."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, number
from ..metrics.arrays import Array, adjoint, as_array
from ..metrics.moments import sample_blocks
from .matrices import circular_normal, haar
from .mixture import check_noise

NoiseName: TypeAlias = Literal["white", "correlated", "source"]


def noise_level(sigma: float | None = None, snr_db: float | None = None) -> float:
    """The noise's standard deviation, from ``sigma`` or from ``snr_db``. The default is 0.1."""
    if isinstance(sigma, list | np.ndarray):
        raise BadInput("sigma must be one number. Give a covariance as noise=.")
    if snr_db is None:
        return 0.1 if sigma is None else number("sigma", sigma, 0, 1e6)
    if sigma is not None:
        raise BadInput("Give sigma or snr_db, not both.")
    return float(10 ** (-number("snr_db", snr_db, -120, 300) / 20))


def draw_noise_law(
    noise: str | ArrayLike, sigma: float, mixing: Array, rng: np.random.Generator
) -> float | Array:
    """σ if the noise is white, and its covariance otherwise."""
    n_channels = len(mixing)
    if not isinstance(noise, str):
        return own_covariance(noise, n_channels)
    if noise == "white":
        return sigma
    if noise == "source":
        return np.asarray(sigma**2 * mixing @ adjoint(mixing))
    variances = np.geomspace(1, 10, n_channels)
    directions = haar(n_channels, n_channels, rng)
    return np.asarray(sigma**2 * (directions * variances / variances.mean()) @ directions.T)


def own_covariance(noise: ArrayLike, n_channels: int) -> Array:
    return np.asarray(check_noise(as_array("noise", noise, "channels, channels"), n_channels))


def add_noise(channels: Array, law: float | Array, rng: np.random.Generator) -> None:
    """Add noise in place, one block at a time to save memory."""
    if not np.any(law):
        return
    factor, is_complex = None, np.iscomplexobj(channels)
    if isinstance(law, np.ndarray):
        # The symmetric root is unique. Eigenvectors alone may differ between LAPACK builds.
        variances, directions = np.linalg.eigh(law)
        factor = (directions * np.sqrt(np.maximum(variances, 0))) @ adjoint(directions)
    for block in sample_blocks(*channels.shape):
        shape = channels[:, block].shape
        white = circular_normal(shape, rng) if is_complex else rng.standard_normal(shape)
        channels[:, block] += (
            np.multiply(white, law, out=white) if factor is None else factor @ white
        )
