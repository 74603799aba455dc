"""What the best linear separator achieves: Koldovský and Tichavský, equations 6, 8 and 9."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from .arrays import EPSILON, Array, adjoint, as_covariance, as_mixing, nonzero, ratio


def mmse_unmixing(A: ArrayLike, sigma: ArrayLike) -> Array:
    """The unmixing of least mean square error.

    Parameters
    ----------
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.
    sigma : float or array_like of shape (channels, channels)
        The standard deviation of white noise, or a noise covariance (Hermitian, if complex). The
        sources have variance 1.

    Returns
    -------
    ndarray of shape (sources, channels)
        Aᴴ(AAᴴ + Σ)⁻¹, or the pseudo-inverse of ``A`` if there is no noise.

    Examples
    --------
    >>> mmse_unmixing([[1], [1]], 1.0).round(3).tolist()
    [[0.333, 0.333]]
    """
    mixing = as_mixing(A)
    covariance = as_covariance(sigma, len(mixing))
    if not covariance.any():
        return np.linalg.pinv(mixing)
    whitener = _noise_whitener(mixing, covariance)
    left, singular, right = np.linalg.svd(whitener @ mixing, full_matrices=False)
    unmixing: Array = (adjoint(right) * (singular / (1 + singular**2))) @ adjoint(left) @ whitener
    return unmixing


def sinr_bound(A: ArrayLike, sigma: ArrayLike) -> Array:
    """The SINR of the MMSE unmixing, which no linear separator exceeds.

    Parameters
    ----------
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.
    sigma : float or array_like of shape (channels, channels)
        The standard deviation of white noise, or a noise covariance (Hermitian, if complex). The
        sources have variance 1.

    Returns
    -------
    ndarray of shape (sources,)
        A linear ratio for each source, infinite if it can be recovered exactly.

    Examples
    --------
    >>> sinr_bound([[1, 0], [0, 2]], 0.1).round(1).tolist()
    [100.0, 400.0]
    """
    mixing = as_mixing(A)
    covariance = as_covariance(sigma, len(mixing))
    noisy = covariance.any()
    _, singular, right = np.linalg.svd(
        _noise_whitener(mixing, covariance) @ mixing if noisy else mixing
    )
    power = np.append(singular**2, np.zeros(len(right) - len(singular)))
    # Sum the recovered and the lost shares separately: 1/error − 1 would lose precision.
    if noisy:
        recovered, lost = power / (1 + power), 1 / (1 + power)
    else:
        recovered = 1.0 * (power > power[0] * (len(right) * EPSILON) ** 2)
        lost = 1 - recovered
    shares = np.abs(right) ** 2
    return ratio(recovered @ shares, lost @ shares)


def sinr_bound_expansion(A: ArrayLike, sigma: ArrayLike) -> Array:
    """The first two terms of the SINR bound's expansion at low noise.

    Parameters
    ----------
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex, with independent columns.
    sigma : float or array_like of shape (channels, channels)
        The standard deviation of white noise, or a noise covariance (Hermitian, if complex). The
        sources have variance 1.

    Returns
    -------
    ndarray of shape (sources,)
        A linear ratio for each source. It differs from ``sinr_bound`` by the order of σ².
    """
    mixing = as_mixing(A)
    covariance = as_covariance(sigma, len(mixing))
    if np.linalg.matrix_rank(mixing) < mixing.shape[1]:
        raise BadInput("The expansion needs A to have independent columns. Use sinr_bound.")
    if not covariance.any():
        return np.full(mixing.shape[1], np.inf)
    inverse = np.linalg.pinv(_noise_whitener(mixing, covariance) @ mixing)
    output_noise = inverse @ adjoint(inverse)
    own = np.diag(output_noise).real
    shared = (np.abs(output_noise - np.diag(own)) / own) ** 2
    expansion: Array = 1 / own + shared.sum(axis=0)
    return expansion


def _noise_whitener(mixing: Array, covariance: Array) -> Array:
    """A matrix that makes the noise white, also when its covariance is singular.

    A direction with neither noise nor signal is dropped. A direction with signal but no noise is
    given noise at the level of rounding error, so that it counts as almost perfect.
    """
    power = np.diag(covariance).real
    if power[0] > 0 and (covariance == power[0] * np.eye(len(covariance))).all():
        return np.asarray(np.eye(len(covariance)) / power[0] ** 0.5)
    level = nonzero(np.sqrt(power + (np.abs(mixing) ** 2).sum(axis=1)))
    variances, directions = np.linalg.eigh(covariance / np.outer(level, level))
    rotation = adjoint(directions) / level
    floor = len(covariance) * EPSILON * variances[-1]
    used = (variances > floor) | ((np.abs(rotation @ mixing) ** 2).sum(axis=1) > EPSILON)
    whitener: Array = used[:, None] * rotation / np.sqrt(np.maximum(variances, floor))[:, None]
    return whitener
