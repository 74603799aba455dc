"""JADE: Cardoso and Souloumiac, "Blind beamforming for non-Gaussian signals", IEE Proc. F, 1993."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from ..metrics.arrays import Array
from ..metrics.moments import sample_blocks
from ._pairs import disjoint_pairs
from ._whitening import whiten

_MAX_SWEEPS = 100
# The cumulants of d sources take 8·d⁴/2 bytes: 1 GB here.
_MAX_SOURCES = 128


def jade(X: ArrayLike, *, n_sources: int | None = None) -> Array:
    """Separate by fourth-order cumulants.

    It takes at most 128 sources.

    Parameters
    ----------
    X : array_like of shape (channels, samples)
        The mixture, real, in any units and with any offset.
    n_sources : int, optional
        The most outputs to return. There are never more than the channels' rank, which is the
        default. A dimension that holds only floating-point rounding does not count.

    Returns
    -------
    ndarray of shape (outputs, channels)
        The unmixing, to be applied to the centred ``X``.

    Examples
    --------
    >>> from pytest_icafair import metrics, noisy_mixture
    >>> mixture = noisy_mixture(3, rng=0)
    >>> W = jade(mixture.X)
    >>> metrics.md_index(W, mixture.mixing) < 0.1
    True
    """
    white, whitener = whiten(X, n_sources)
    if len(white) > _MAX_SOURCES:
        raise BadInput(f"jade takes at most {_MAX_SOURCES} sources, not {len(white)}. Use efica.")
    # Rotations much smaller than the sampling error change nothing.
    least_angle = 0.01 / white.shape[1] ** 0.5
    return np.asarray(_diagonalise(_cumulant_matrices(white), least_angle) @ whitener)


def _cumulant_matrices(white: Array) -> Array:
    """All d(d + 1)/2 cumulant matrices, as (d, d, matrices)."""
    n_sources, n_samples = white.shape
    first, second = np.triu_indices(n_sources)
    moments = np.zeros((len(first), len(first)))
    for block in sample_blocks(len(first), n_samples):
        products = white[first, block] * white[second, block]
        moments += products @ products.T
    on_diagonal = 1.0 * (first == second)
    gaussian_part = np.outer(on_diagonal, on_diagonal) + np.diag(1 + on_diagonal)
    # An off-diagonal pair stands for two matrices.
    cumulants = (moments / n_samples - gaussian_part) * np.sqrt(2 - on_diagonal)
    matrices = np.empty((n_sources, n_sources, len(first)))
    matrices[first, second] = matrices[second, first] = cumulants
    return matrices


def _diagonalise(matrices: Array, least_angle: float) -> Array:
    """The rotation that makes the matrices most nearly diagonal together."""
    size = len(matrices)
    rotation, rounds = np.eye(size), disjoint_pairs(size)
    for _ in range(_MAX_SWEEPS):
        settled = True
        for p, q in rounds:
            difference, twice_off = matrices[p, p] - matrices[q, q], 2 * matrices[p, q]
            angle = 0.25 * np.arctan2(
                2 * (difference * twice_off).sum(axis=1), (difference**2 - twice_off**2).sum(axis=1)
            )
            if np.abs(angle).max() < least_angle:
                continue
            settled = False
            turn = np.eye(size)
            turn[p, p] = turn[q, q] = np.cos(angle)
            turn[p, q], turn[q, p] = np.sin(angle), -np.sin(angle)
            rotation = turn @ rotation
            matrices = turn @ (turn @ matrices.reshape(size, -1)).reshape(matrices.shape)
        if settled:
            break
    return rotation
