"""Gaussian mutual information: Puigt et al., equation 1."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from .arrays import Array, as_array, block_covariances, nonzero, unit_rows


def gmi(S: ArrayLike, frames: int = 8) -> float:
    """How dependent the signals ``S`` (signals, samples) are, in nats: 0 if they are not.

    A signal that is silent in a frame depends on nothing there.
    """
    return float(gmi_by_bin(as_array("S", S, "signals, samples")[None], frames)[0])


def gmi_by_bin(S: ArrayLike, frames: int = 8) -> Array:
    """The GMI in each bin of an STFT of shape (bins, signals, time)."""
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
