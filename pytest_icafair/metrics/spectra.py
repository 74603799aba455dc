"""The STFT, and moments in each of its bins."""

import numpy as np
from scipy import fft

from .arrays import Array, adjoint


def short_time(signals: Array, window: int) -> Array:
    """(rows, samples) to (bins, rows, frames), as scipy's ``ShortTimeFFT`` frames and phases it.

    That class loops over the frames in Python, and takes most of a second to import.
    """
    hop, n_samples = window // 2, signals.shape[1]
    n_frames = count_frames(n_samples, window)
    padded = np.zeros((len(signals), n_frames + 1, hop), signals.dtype)
    padded.reshape(len(signals), -1)[:, hop : hop + n_samples] = signals[:, : n_frames * hop]
    taper = _hann(window).astype(signals.dtype)
    # Second half first, so that each frame's phase is that of its centre.
    frames = np.empty((len(signals), n_frames, window), signals.dtype)
    np.multiply(padded[:, 1:], taper[hop:], out=frames[..., :hop])
    np.multiply(padded[:, :-1], taper[:hop], out=frames[..., hop:])
    # Along the first axis, so that the transform itself writes the bins in that order.
    return np.asarray(fft.rfft(frames.transpose(2, 0, 1), axis=0))


def count_frames(n_samples: int, window: int) -> int:
    return (n_samples - 2) // (window // 2) + 2


def _hann(window: int) -> Array:
    return np.sin(np.pi * np.arange(window) / window) ** 2


def power_by_bin(spectra: Array) -> Array:
    """Summed over the frames: (bins, rows)."""
    parts = np.ascontiguousarray(spectra).view(spectra.real.dtype)
    return np.asarray(np.einsum("bik,bik->bi", parts, parts))


def cross_by_bin(first: Array, second: Array) -> Array:
    """Summed over the frames: (bins, rows of ``first``, rows of ``second``)."""
    return np.asarray(first @ adjoint(second))


def regress_by_bin(cross: Array, covariance: Array) -> Array:
    """The least-squares filters, from the cross moments and the covariance of the channels."""
    size = covariance.shape[-1]
    level = np.trace(covariance, axis1=1, axis2=2).real
    # A ridge at the level of rounding, for empty bins and for channels that repeat each other.
    ridge = 1e-13 * level + (level == 0)
    return adjoint(
        np.linalg.solve(covariance + ridge[:, None, None] * np.eye(size), adjoint(cross))
    )
