"""Array validation and the scale-free operations that every metric shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._validation import BadInput, number

Array: TypeAlias = NDArray[Any]

EPSILON = float(np.finfo(np.float64).eps)
DB_LIMIT = 300.0


def as_array(name: str, value: ArrayLike, axes: str, *, finite: bool = True) -> Array:
    """``value`` in double precision, with one dimension for each comma-separated axis."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise BadInput(f"{name} must be an array of ({axes}), but its rows differ.") from None
    if array.dtype.kind not in "biufc":
        raise BadInput(f"{name} must be numbers in an array of ({axes}), not {value!r:.60}.")
    if array.ndim != axes.count(",") + 1 or array.size == 0:
        raise BadInput(f"{name} must have the shape ({axes}), not {array.shape}.")
    if finite and not np.isfinite(array).all():
        raise BadInput(f"{name} holds NaN or infinity.")
    return in_double_precision(array)


def in_double_precision(array: Array) -> Array:
    """As float64, or as complex128 if it is complex. It is copied only if it is neither."""
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64, copy=False)


def require_real(name: str, value: Any) -> None:
    if np.iscomplexobj(value):
        raise BadInput(f"{name} must be real. Only noisy_mixture(complex=True) is complex.")


def as_mixing(A: ArrayLike) -> Array:
    return as_array("A", A, "channels, sources")


def as_unmixing(W: ArrayLike, n_channels: int) -> Array:
    unmixing = as_array("W", W, "outputs, channels")
    if unmixing.shape[1] != n_channels:
        raise BadInput(
            f"W must have a column for each of A's {n_channels} channels, "
            f"but its shape is {unmixing.shape}."
        )
    return unmixing


def as_covariance(sigma: ArrayLike, n_channels: int, name: str = "sigma") -> Array:
    """The noise covariance that a standard deviation, or a covariance, stands for."""
    if np.ndim(sigma) == 0:
        return number(name, np.asarray(sigma).item(), 0, 1e150) ** 2 * np.eye(n_channels)
    covariance = as_array(name, sigma, "channels, channels")
    if covariance.shape != (n_channels, n_channels):
        raise BadInput(
            f"{name} must be {n_channels} × {n_channels}, one row for each channel, "
            f"not {covariance.shape}."
        )
    slack = 1e-6 * np.abs(covariance).max()
    if np.abs(covariance - adjoint(covariance)).max() > slack:
        raise BadInput(f"{name} is not a covariance: it must be symmetric (Hermitian, if complex).")
    if np.linalg.eigvalsh(covariance)[0] < -slack:
        raise BadInput(f"{name} is not a covariance: it has a negative eigenvalue.")
    return covariance


def nonzero(divisor: Array) -> Array:
    """``divisor`` with each 0 replaced by 1, so that a row of zeros stays zero when divided."""
    return np.asarray(divisor + (divisor == 0))


def unit_rows(matrix: Array) -> Array:
    """Rows of norm 1. Dividing by the peak first keeps 1e-200 from underflowing."""
    scaled = matrix / nonzero(np.abs(matrix).max(axis=-1, keepdims=True))
    unit: Array = scaled / nonzero(np.sqrt((np.abs(scaled) ** 2).sum(axis=-1, keepdims=True)))
    return unit


def sum_of_others(power: Array) -> Array:
    """For each entry, the sum of the others in its row. Total minus entry would lose precision."""
    return np.asarray(power @ (1 - np.eye(power.shape[1])))


def ratio(wanted: Array, unwanted: Array) -> Array:
    """``wanted / unwanted``, but 0 if ``wanted`` is 0, or else infinity if ``unwanted`` is 0."""
    with np.errstate(all="ignore"):
        return np.where(wanted == 0, 0.0, wanted / unwanted)


def decibels(power_ratio: ArrayLike) -> Array:
    """A power ratio in dB, limited to ±300 so that means and JSON stay finite."""
    limit = 10 ** (DB_LIMIT / 10)
    return np.asarray(10 * np.log10(np.clip(np.asarray(power_ratio), 1 / limit, limit)))


def adjoint(matrices: Array) -> Array:
    """The conjugate transpose of each matrix in a stack."""
    return np.swapaxes(matrices, -1, -2).conj()


def block_covariances(signals: Array, n_blocks: int) -> Array:
    """(..., channels, samples) to (..., blocks, channels, channels), without centring.

    Samples that do not fill a last block are left out.
    """
    length = signals.shape[-1] // n_blocks
    blocks = signals[..., : length * n_blocks].reshape(*signals.shape[:-1], n_blocks, length)
    blocks = np.swapaxes(blocks, -2, -3)
    covariances: Array = blocks @ adjoint(blocks) / length
    return covariances
