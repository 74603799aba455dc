"""AuxIVA: Ono, "Stable and fast update rules for independent vector analysis based on auxiliary
function technique", IEEE WASPAA, 2011.
"""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array, adjoint, as_array, nonzero
from ..metrics.spectra import cross_by_bin, regress_by_bin
from ..separators.forms import STFT
from ..separators.time_frequency import stft

# Both are relative to the mean level. They prevent division by zero in silent frames and bins.
_FLOOR, _RIDGE = 1e-6, 1e-10


def auxiva(X: ArrayLike, *, n_sources: int | None = None, n_iter: int = 20) -> Array:
    """Separate a convolutive mixture by independent vector analysis, with a Laplace model.

    Parameters
    ----------
    X : array of shape (bins, channels, frames) or (channels, samples)
        The mixture, as an STFT or as signals. Signals are first transformed with ``stft(X)``.
    n_sources : int, optional
        How many of the loudest outputs to keep. The default is one for each channel.
    n_iter : int, default 20
        The number of iterations. The filters start as the identity.

    Returns
    -------
    ndarray of shape (bins, sources, channels)
        Filters that give each source as the first channel hears it.

    Examples
    --------
    >>> from pytest_icafair import assert_sinr, room_mixture
    >>> room = room_mixture(rng=0)
    >>> assert_sinr(auxiva(room.X), room, fraction=0.5)
    """
    X = stft(np.asarray(X)) if np.ndim(X) == 2 else X
    spectra = as_array("X", X, "bins, channels, frames").astype(np.complex128)
    n_bins, size, n_frames = spectra.shape
    if n_frames <= size or not spectra.any():
        raise BadInput(f"X must be an STFT with more frames than channels, not {spectra.shape}.")
    kept = whole_number("n_sources", size if n_sources is None else n_sources, 1, size)
    spectra /= np.abs(spectra).max()
    # Every frame's outer product, so that a weighted covariance is one matrix product.
    outer = (spectra[:, :, None] * spectra[:, None].conj()).reshape(-1, n_frames)
    covariance, identity = cross_by_bin(spectra, spectra), np.eye(size)
    level = nonzero(np.trace(covariance, axis1=1, axis2=2).real)[:, None, None]
    filters = np.tile(identity + 0j, (n_bins, 1, 1))
    for _ in range(whole_number("n_iter", n_iter)):
        norms = np.linalg.norm(filters @ spectra, axis=0)
        weights = 1 / nonzero(np.maximum(norms, _FLOOR * norms.mean(axis=1, keepdims=True)))
        weighted = (outer @ weights.T).T.reshape(size, n_bins, size, size) / n_frames
        for row, each in enumerate(weighted):
            each = each + _RIDGE * level * np.median(weights[row]) / n_frames * identity
            column = np.linalg.solve(filters @ each, np.tile(identity[:, [row]], (n_bins, 1, 1)))
            filters[:, [row]] = adjoint(column / np.sqrt((adjoint(column) @ each @ column).real))
    # Projection back: the gains by which the outputs add up to the first channel.
    cross = covariance @ adjoint(filters)
    filters *= regress_by_bin(cross[:, :1], filters @ cross).swapaxes(1, 2)
    powers = np.einsum("bij,bjk,bik->i", filters, covariance, filters.conj()).real
    return np.asarray(filters[:, np.sort(np.argsort(-powers)[:kept])])


vars(auxiva)["icafair_form"] = STFT
