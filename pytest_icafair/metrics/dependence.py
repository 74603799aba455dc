"""Gaussian mutual information: Puigt et al., equation 1."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from .arrays import Array, as_array, block_covariances, nonzero, unit_rows


def gmi(S: ArrayLike, frames: int = 8) -> float:
    """Gaussian mutual information: how dependent the signals are, or 0 if they are not.

    A signal that is silent in a frame depends on nothing there.

    Parameters
    ----------
    S : array_like of shape (signals, samples)
        The signals, real or complex. They are not centred.
    frames : int, default 8
        The number of disjoint stretches to average over. Each needs a sample for every signal.

    Returns
    -------
    float
        The mean over frames of ½ ln(det diag R / det R), for the covariance R, in nats.

    Examples
    --------
    >>> round(gmi([[1, 1, -1, -1], [2, 0, 0, -2]], frames=1), 3)
    0.347
    """
    return float(gmi_by_bin(as_array("S", S, "signals, samples")[None], frames)[0])


def gmi_by_bin(S: ArrayLike, frames: int = 8) -> Array:
    """The Gaussian mutual information in each bin of an STFT.

    Parameters
    ----------
    S : array_like of shape (bins, signals, time)
        The STFT, real or complex.
    frames : int, default 8
        The number of disjoint stretches to average over. Each needs a sample for every signal.

    Returns
    -------
    ndarray of shape (bins,)
        The ``gmi`` of each bin, in nats.
    """
    spectra = as_array("S", S, "bins, signals, time")
    _, n_signals, length = spectra.shape
    frames = whole_number("frames", frames)
    if length // frames < n_signals:
        raise BadInput(
            f"{n_signals} signals in {frames} frames need at least {n_signals * frames} samples, "
            f"not {length}. Signals are rows."
        )
    covariances = block_covariances(unit_rows(spectra), frames)
    level = nonzero(np.sqrt(np.einsum("...ii->...i", covariances).real))
    coherence = covariances / level[..., :, None] / level[..., None, :]
    coherence[..., range(n_signals), range(n_signals)] = 1
    with np.errstate(divide="ignore"):
        log_determinant = np.linalg.slogdet(coherence)[1]
    return np.maximum(-0.5 * log_determinant.mean(axis=-1), 0)  # type: ignore[no-any-return]
