"""Centring and whitening that do not depend on units, gains, offsets or dtype."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array, as_array, nonzero
from ..metrics.moments import centred, correlation
from ._rank import rank_of, rounding_error


def whiten(X: ArrayLike, n_sources: int | None) -> tuple[Array, Array]:
    """White signals (components, samples), and the matrix that makes them from centred ``X``.

    There are ``n_sources`` components, or as many as the channels' rank if that is lower.
    """
    signals = as_array("X", X, "channels, samples", finite=False)
    if len(signals) >= signals.shape[1] or np.iscomplexobj(signals):
        raise BadInput(f"X must be real, of shape (channels, samples), not {signals.shape}.")
    channels = centred(signals, "The channels of X")
    coherence = correlation(channels, channels)
    rank = rank_of(coherence, rounding_error(signals, channels))
    if rank == 0:
        raise BadInput("X is constant, so there is nothing to separate.")
    weights = np.ones(len(signals))
    if n_sources is not None:
        rank = min(rank, whole_number("n_sources", n_sources, 1, len(signals)))
    if rank < len(signals):
        # Noise is the same on each channel as recorded, so choose the subspace at those levels.
        weights = channels.scale / channels.scale.max()
    variances, directions = np.linalg.eigh(coherence * np.outer(weights, weights))
    on_standardised = (directions[:, -rank:] / np.sqrt(variances[-rank:])).T * weights
    on_rows = on_standardised * (channels.std > 0) / nonzero(channels.std)
    white = on_rows @ channels.rows
    white -= (on_rows @ channels.mean)[:, None]
    return white, on_rows / channels.unit


def orthogonalise(matrices: Array) -> Array:
    """The nearest orthogonal matrix to each one."""
    left, _, right = np.linalg.svd(matrices, full_matrices=False)
    return np.asarray(left @ right)
