"""One number for how far WA is from a scaled permutation."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from .arrays import Array, as_mixing, as_unmixing, nonzero, sum_of_others, unit_rows
from .matching import match, matched


def amari_index(W: ArrayLike, A: ArrayLike) -> float:
    """Amari, Cichocki and Yang's index (1996), from 0 for a perfect separation to 1.

    Each row of WA is first scaled to a Euclidean norm of 1, so that the order, sign and scale of
    W's rows do not matter. Then, for every row and every column of the magnitudes, the sum is
    divided by the largest entry, and 1 is subtracted. The index is the total of these terms,
    divided by 2d(d − 1) for d sources.

    A row or column of zeros adds d − 1, which is the largest possible term. A single source scores
    0, or 1 if its output is zero.

    Parameters
    ----------
    W : array_like of shape (sources, channels)
        The unmixing matrix, real or complex, with one row for each source.
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.

    Returns
    -------
    float
        0 if WA is a scaled permutation, and 1 if every output holds all sources equally.

    Examples
    --------
    >>> round(amari_index([[4, 3], [0, 7]], [[1, 0], [0, 1]]), 4)
    0.3375
    """
    gains = _unit_gains(W, A)
    size = len(gains)
    if size == 1:
        return float(not gains.any())
    lines = np.sort(np.vstack([gains, gains.T]), axis=1)
    peak, rest = lines[:, -1], lines[:, :-1].sum(axis=1)
    return float(np.where(peak > 0, rest / nonzero(peak) / (size - 1), 1).mean())


def md_index(W: ArrayLike, A: ArrayLike) -> float:
    """Ilmonen, Nordhausen, Oja and Ollila's minimum distance index (2010), from 0 to 1.

    This is the least Frobenius norm of CWA − I over scaled permutations C, divided by √(d − 1) for
    d sources. Each row of WA is scaled to a Euclidean norm of 1, and C is found by linear
    assignment, so the order, sign and scale of W's rows do not matter.

    A row of zeros is at distance 1, and the index is capped at 1. A single source scores 0, or 1
    if its output is zero.

    Parameters
    ----------
    W : array_like of shape (sources, channels)
        The unmixing matrix, real or complex, with one row for each source.
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.

    Returns
    -------
    float
        0 if WA is a scaled permutation, and 1 if every output holds the same mixture.

    Examples
    --------
    >>> round(md_index([[4, 3], [0, 7]], [[1, 0], [0, 1]]), 4)
    0.6
    """
    power = _unit_gains(W, A) ** 2
    # The squared distance from each row, at its best scale, to each row of the identity.
    distance = np.where(power.any(axis=1, keepdims=True), sum_of_others(power), 1)
    least = matched(distance, match(-distance)).sum()
    return float(min(least / max(len(power) - 1, 1), 1) ** 0.5)


def _unit_gains(W: ArrayLike, A: ArrayLike) -> Array:
    """The magnitudes of WA, with rows of norm 1."""
    mixing = as_mixing(A)
    unmixing = as_unmixing(W, len(mixing))
    if len(unmixing) != mixing.shape[1]:
        raise BadInput(
            f"The index needs WA to be square, but W has {len(unmixing)} outputs and A has "
            f"{mixing.shape[1]} sources. Use sir, which takes any number of outputs."
        )
    return np.asarray(np.abs(unit_rows(unit_rows(unmixing) @ mixing)))
