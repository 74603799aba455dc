"""Pham and Cardoso, "Blind separation of instantaneous mixtures of nonstationary sources",
IEEE Trans. Signal Processing, 2001.
"""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array, adjoint, as_array, block_covariances, nonzero
from ._pairs import disjoint_pairs
from ._rank import rank_of
from ._whitening import whiten

_USUAL_BLOCKS = 16
_MAX_SWEEPS = 100
_TOLERANCE = 1e-8
# Silence and low bit rates make block covariances singular. This share of the mean keeps them
# invertible, and a joint diagonaliser of the blocks also diagonalises their mean.
_RIDGE = 1e-9


def pham_cardoso(
    X: ArrayLike, *, n_sources: int | None = None, n_blocks: int = _USUAL_BLOCKS
) -> Array:
    """Separate non-stationary sources by jointly diagonalising the covariances of time blocks.

    Parameters
    ----------
    X : array_like of shape (channels, samples) or (bins, channels, frames)
        A real mixture, or an STFT. Complex (channels, samples) is taken as one bin of an STFT.
    n_sources : int, optional
        The number of outputs. The default is the channels' rank, which for an STFT is that of all
        bins together. A real mixture never gives more than its rank.
    n_blocks : int, default 16
        The number of time blocks, at least 2. A short record is cut into fewer.

    Returns
    -------
    ndarray of shape (outputs, channels) or (bins, outputs, channels)
        The unmixing. Each bin has its own order and scale.

    Examples
    --------
    >>> from pytest_icafair import metrics, noisy_mixture
    >>> mixture = noisy_mixture(3, sources="non-stationary", rng=0)
    >>> W = pham_cardoso(mixture.X)
    >>> metrics.md_index(W, mixture.mixing) < 0.1
    True
    """
    if np.ndim(X) == 2 and np.iscomplexobj(X):
        return pham_cardoso(np.asarray(X)[None], n_sources=n_sources, n_blocks=n_blocks)[0, ...]
    if np.ndim(X) == 3:
        signals = as_array("X", X, "bins, channels, frames")
    else:
        white, whitener = whiten(X, n_sources)
        # Digital silence is left out: a block of it is singular, and would outweigh all the rest.
        not_silent = np.append(True, np.diff(X).any(axis=0))
        signals = white[None] if not_silent.all() else white[:, not_silent][None]
    _, n_channels, length = signals.shape
    # Fewer blocks than asked, if they would be too short to give a covariance of full rank.
    n_blocks = min(whole_number("n_blocks", n_blocks, 2), length // (2 * n_channels))
    if n_blocks < 2:
        raise BadInput(f"{n_channels} channels need {4 * n_channels} samples, not {length}.")
    covariances = block_covariances(signals, n_blocks)
    if np.ndim(X) == 3:
        # The rank of all bins together, since a single one may well be silent.
        wanted = n_sources or rank_of(covariances.mean(axis=(0, 1))) or n_channels
        kept = whole_number("n_sources", wanted, 1, n_channels)
        return joint_diagonaliser(covariances, kept)
    return np.asarray(joint_diagonaliser(covariances, n_channels)[0] @ whitener)


vars(pham_cardoso).update(icafair_sources=("non-stationary",), icafair_aligned=False)


def joint_diagonaliser(covariances: Array, n_outputs: int) -> Array:
    """Pham's algorithm on (bins, blocks, channels, channels), for all the bins at once."""
    variances, directions = np.linalg.eigh(covariances.mean(axis=1))
    floor = nonzero(1e-14 * variances[:, -1:])
    scale = np.maximum(variances, floor)[:, -n_outputs:, None] ** -0.5
    unmixing = scale * adjoint(directions)[:, -n_outputs:]
    white = np.einsum("bik,bqkl,bjl->ijqb", unmixing, covariances, unmixing.conj(), optimize=True)
    # Bins go last, so that each step below is a few long array operations.
    blocks = np.ascontiguousarray(white + _RIDGE * np.eye(n_outputs)[:, :, None, None])
    rows = unmixing.transpose(1, 2, 0).copy()
    unsettled, rounds = np.arange(len(unmixing)), disjoint_pairs(n_outputs)
    for _ in range(_MAX_SWEEPS):
        gain = sum((_step(blocks, rows, *pairs) for pairs in rounds), np.zeros(len(unsettled)))
        unmixing[unsettled] = rows.transpose(2, 0, 1)
        going = gain > _TOLERANCE
        if not going.any():
            break
        if not going.all():
            unsettled, blocks, rows = unsettled[going], blocks[..., going], rows[..., going]
    return np.asarray(unmixing)


def _step(blocks: Array, rows: Array, p: Array, q: Array) -> Array:
    """Improve each pair (p, q) in place, and return about how far the criterion fell."""
    # Rounding can take a variance that is at the ridge below zero.
    power_p, power_q = (np.maximum(blocks[i, i].real, 1e-3 * _RIDGE) for i in (p, q))
    cross, ratio = blocks[p, q], power_q / power_p
    slope_p, slope_q = (cross / power_p).mean(axis=1), (cross / power_q).mean(axis=1)
    curve_p, curve_q = ratio.mean(axis=1), (1 / ratio).mean(axis=1)
    # The determinant is zero for two sources whose variances change in the same way over time.
    determinant = np.maximum(curve_p * curve_q - 1, 1e-9)
    leak_p = (curve_q * slope_p - slope_q) / determinant
    leak_q = ((curve_p * slope_q - slope_p) / determinant).conj()
    product = leak_p * leak_q
    divisor = 1 + 2j * product.imag if np.iscomplexobj(product) else 1
    divisor = divisor + np.sqrt(np.maximum((divisor**2 - 4 * product).real, 0))
    into_p, into_q = (2 * leak_p / divisor)[:, None], (2 * leak_q / divisor)[:, None]
    rows[p], rows[q] = rows[p] - into_p * rows[q], rows[q] - into_q * rows[p]
    into_p, into_q = into_p[:, None], into_q[:, None]
    blocks[p], blocks[q] = blocks[p] - into_p * blocks[q], blocks[q] - into_q * blocks[p]
    columns = blocks.swapaxes(0, 1)
    columns[p], columns[q] = (
        columns[p] - into_p.conj() * columns[q],
        columns[q] - into_q.conj() * columns[p],
    )
    return np.asarray((slope_p * leak_p.conj() + slope_q * leak_q).real.sum(axis=0))
