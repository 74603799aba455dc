"""The mixing error ratio: Puigt et al., equation 5."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from .arrays import DB_LIMIT, Array, as_array, as_mixing, decibels, ratio, unit_rows
from .matching import match, matched


def mer_db(estimate: ArrayLike, A: ArrayLike) -> Array:
    """How nearly each column of the estimated mixing matrix points along its true column.

    Parameters
    ----------
    estimate : array_like of shape (channels, outputs)
        The estimated mixing matrix, real or complex, with columns in any order and at any scale.
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.

    Returns
    -------
    ndarray of shape (sources,)
        The mixing error ratio in dB: 300 for a perfect column, −300 for a zero or missing one.

    Examples
    --------
    >>> mer_db([[1, 0], [0, 1]], [[1, 0.01], [0.1, 1]]).round(1).tolist()
    [20.0, 40.0]
    """
    return mer_by_bin_db(as_array("estimate", estimate, "channels, outputs")[None], A)[0, ...]


def mer_by_bin_db(estimates: ArrayLike, A: ArrayLike) -> Array:
    """The MER of one estimate for each STFT bin, each with its best permutation.

    Parameters
    ----------
    estimates : array_like of shape (bins, channels, outputs)
        An estimated mixing matrix for each bin, real or complex.
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.

    Returns
    -------
    ndarray of shape (bins, sources)
        The mixing error ratio in dB, from −300 to 300.
    """
    mixing = as_mixing(A)
    stack = as_array("estimates", estimates, "bins, channels, outputs")
    if stack.shape[1] != len(mixing):
        raise BadInput(
            f"The estimate must have a row for each of A's {len(mixing)} channels, "
            f"but its shape is {stack.shape[1:]}."
        )
    return np.array(
        [matched(pairs, match(pairs), -DB_LIMIT) for pairs in pairwise_mer_db(stack, mixing)]
    )


def pairwise_mer_db(estimate: Array, mixing: Array) -> Array:
    """The MER of every estimated column for every true one: (..., outputs, sources)."""
    columns = unit_rows(np.swapaxes(estimate, -1, -2))
    truths = unit_rows(mixing.T)
    along = columns @ truths.conj().T
    # Compute the orthogonal part directly. With 1 − cos², rounding would limit the MER to 160 dB.
    across = [
        np.linalg.norm(columns - along[..., source, None] * truth, axis=-1)
        for source, truth in enumerate(truths)
    ]
    return decibels(ratio(np.abs(along) ** 2, np.stack(across, axis=-1) ** 2))
