"""An estimate of the SINR that a finite record allows."""

import functools
import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc

from .._validation import BadInput, number, whole_number
from .arrays import Array, ratio
from .bounds import sinr_bound

Shape = float | Literal["bpsk"]

_STEPS_PER_NOISE_STD = 4
# Weaker noise is raised to this level, so that the grid has at most 100,000 points.
_LEAST_NOISE_STD = 1e-3


def attainable_sinr(
    A: ArrayLike, sigma: ArrayLike, n_samples: int, shapes: Shape | Sequence[Shape]
) -> Array:
    """Estimate the SINR that the best blind method reaches on ``n_samples`` i.i.d. samples.

    This adds the Cramér–Rao bound on interference to the MMSE bound's error. It is an estimate, not
    a bound.

    Parameters
    ----------
    A : array_like of shape (channels, sources)
        The true mixing matrix, real.
    sigma : float or array_like of shape (channels, channels)
        The standard deviation of white noise, or a real noise covariance.
    n_samples : int
        The length of the record.
    shapes : float or "bpsk", or a sequence of shape (sources,)
        The generalised Gaussian shape (1 is Laplace, 2 is Gaussian) of all sources, or of each.

    Returns
    -------
    ndarray of shape (sources,)
        A linear ratio for each source, at most ``sinr_bound``.

    Examples
    --------
    >>> attainable_sinr([[1, 0], [0, 1]], 0.1, 5000, 1.0).round().tolist()
    [98.0, 98.0]
    """
    bound = sinr_bound(A, sigma)
    if np.iscomplexobj(A) or np.iscomplexobj(sigma):
        raise BadInput("A and sigma must be real: the estimate is for real data. Use sinr_bound.")
    each = [shapes] * len(bound) if isinstance(shapes, str | int | float) else list(shapes)
    if len(each) != len(bound):
        raise BadInput(f"shapes must be one shape, or one for each of {len(bound)} sources.")
    error = ratio(np.ones(len(bound)), bound)
    kappa = np.array([_fisher(shape, noise) for shape, noise in zip(each, error, strict=True)])
    leak = ratio(kappa[None, :], np.maximum(np.outer(kappa, kappa) - 1, 0))
    np.fill_diagonal(leak, 0)
    interference = leak.sum(axis=1) / whole_number("n_samples", n_samples)
    return ratio(np.ones(len(bound)), error + interference)


def _fisher(shape: Shape, noise_variance: float) -> float:
    if shape != "bpsk":
        shape = number("A shape", shape, 0.05)
    if shape == 2 or noise_variance > 1e3:
        return 1.0
    # Rounded, so that the sources of a fair matrix share one integration.
    return _integrate_fisher(shape, float(f"{max(noise_variance**0.5, _LEAST_NOISE_STD):.3g}"))


@functools.lru_cache(maxsize=256)
def _integrate_fisher(shape: Shape, noise_std: float) -> float:
    """Variance times Fisher information of a unit-variance source plus Gaussian noise."""
    step = noise_std / _STEPS_PER_NOISE_STD
    if shape == "bpsk":
        steps_to_one = math.ceil(1 / step)
        step = 1 / steps_to_one
        mass = np.zeros(2 * steps_to_one + 1)
        mass[[0, -1]] = 0.5
    else:
        step = min(step, 0.02)
        mass = _generalised_gaussian_mass(shape, step)
    reach = math.ceil(7 * noise_std / step)
    offsets = np.arange(-reach, reach + 1) * step
    kernel = np.exp(-0.5 * (offsets / noise_std) ** 2)
    kernel /= kernel.sum()
    density = np.convolve(mass, kernel)
    slope = np.convolve(mass, kernel * offsets / noise_std**2)
    seen = density > 1e-14
    return float((1 + noise_std**2) * np.sum(slope[seen] ** 2 / density[seen]))


def _generalised_gaussian_mass(shape: float, step: float) -> Array:
    """The probability of each cell of a grid. Unlike the density, it is finite at a sharp peak."""
    width = math.exp((math.lgamma(1 / shape) - math.lgamma(3 / shape)) / 2)
    edges = np.arange(step / 2, 12, step) / width
    with np.errstate(over="ignore", under="ignore"):
        power = edges**shape
    # At a large shape the power underflows where the density is flat.
    within = np.where(power < 1e-100, edges / math.gamma(1 + 1 / shape), gammainc(1 / shape, power))
    side = np.diff(within) / 2
    return np.concatenate([side[::-1], within[:1], side])
