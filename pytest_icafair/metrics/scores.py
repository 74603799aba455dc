"""How well an unmixing matrix, or separated signals, recover each source."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from .arrays import (
    Array,
    as_array,
    as_covariance,
    as_mixing,
    as_unmixing,
    ratio,
    sum_of_others,
    unit_rows,
)
from .matching import MISSING, match_by_sinr, matched
from .moments import Centred, centred, correlation

_NEAR_PERFECT = 1e-6


def sinr(W: ArrayLike, A: ArrayLike, sigma: ArrayLike) -> Array:
    """Signal to interference and noise ratio of an unmixing.

    Parameters
    ----------
    W : array_like of shape (outputs, channels)
        The unmixing matrix, real or complex. The order and scale of its rows do not matter.
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.
    sigma : float or array_like of shape (channels, channels)
        The standard deviation of white noise, or a noise covariance (Hermitian, if complex). The
        sources have variance 1.

    Returns
    -------
    ndarray of shape (sources,)
        A linear ratio for each source. A source with no output scores 0.

    Examples
    --------
    >>> sinr([[0, -3], [1, 0]], [[1, 0.1], [0, 1]], 0.1).round(1).tolist()
    [50.0, 100.0]
    """
    mixing = as_mixing(A)
    unmixing = as_unmixing(W, len(mixing))
    pairwise = pairwise_sinr(unmixing, mixing, as_covariance(sigma, len(mixing)))
    return matched(pairwise, match_by_sinr(pairwise))


def sir(W: ArrayLike, A: ArrayLike) -> Array:
    """Signal to interference ratio: the SINR without its noise term.

    Parameters
    ----------
    W : array_like of shape (outputs, channels)
        The unmixing matrix, real or complex. The order and scale of its rows do not matter.
    A : array_like of shape (channels, sources)
        The true mixing matrix, real or complex.

    Returns
    -------
    ndarray of shape (sources,)
        A linear ratio for each source. A source with no output scores 0.

    Examples
    --------
    >>> sir([[1, 0], [0, 1]], [[1, 0.1], [0.5, 1]]).round(1).tolist()
    [100.0, 4.0]
    """
    return sinr(W, A, 0.0)


def signal_sinr(estimates: ArrayLike, sources: ArrayLike) -> Array:
    """Signal to interference and noise ratio of separated signals.

    It is ρ²/(1 − ρ²), where ρ is the correlation of a source with its estimate.

    Parameters
    ----------
    estimates : array_like of shape (outputs, samples)
        The separated signals, real. Their order, sign, scale and offset do not matter.
    sources : array_like of shape (sources, samples)
        The true sources, real.

    Returns
    -------
    ndarray of shape (sources,)
        A linear ratio for each source. A source with no output scores 0.

    Examples
    --------
    >>> signal_sinr([[1.1, 0.9, -0.9, -1.1]], [[1, 1, -1, -1]]).round(1).tolist()
    [100.0]
    """
    pairwise = pairwise_signal_sinr(*_signal_pair(estimates, sources))
    return matched(pairwise, match_by_sinr(pairwise))


def bit_error_rate(estimates: ArrayLike, sources: ArrayLike) -> Array:
    """The share of each binary source's symbols that its estimate gets wrong.

    The decision is made midway between the estimate's mean levels for the two symbols.

    Parameters
    ----------
    estimates : array_like of shape (outputs, samples)
        The separated signals, real. Their order, sign, scale and offset do not matter.
    sources : array_like of shape (sources, samples)
        The true symbols: ±1, or any two levels, as after standardising.

    Returns
    -------
    ndarray of shape (sources,)
        A rate from 0 to 0.5 for each source. It is 0.5, the rate of guessing, if the estimate is
        constant or missing, or if the source is constant.

    Examples
    --------
    >>> bit_error_rate([[9, 9, 9, 7, 7, 7, 7, 7]], [[1, 1, 1, 1, -1, -1, -1, -1]]).tolist()
    [0.125]
    """
    outputs, truth = _signal_pair(estimates, sources)
    rates = np.full(len(truth.rows), 0.5)
    for source, output in enumerate(match_by_sinr(pairwise_signal_sinr(outputs, truth))):
        if output != MISSING and outputs.std[output] > 0 and truth.std[source] > 0:
            estimate, high = outputs.standardised(output), truth.standardised(source) > 0
            # The estimate's mean would be a biased threshold if one symbol is more common.
            midpoint = (estimate[high].mean() + estimate[~high].mean()) / 2
            wrong = np.count_nonzero((estimate > midpoint) != high)
            rates[source] = min(wrong, len(high) - wrong) / len(high)
    return rates


def pairwise_sinr(unmixing: Array, mixing: Array, covariance: Array) -> Array:
    """The SINR of every output for every source: (outputs, sources)."""
    rows = unit_rows(unmixing)
    power = np.abs(rows @ mixing) ** 2
    noise = np.maximum(((rows @ covariance) * rows.conj()).real.sum(axis=1, keepdims=True), 0)
    return ratio(power, sum_of_others(power) + noise)


def pairwise_signal_sinr(outputs: Centred, sources: Centred) -> Array:
    """The SINR of every output signal for every source signal: (outputs, sources)."""
    rho = correlation(outputs, sources)
    explained = np.abs(rho) ** 2
    residual = 1 - explained
    if residual.min() >= _NEAR_PERFECT:
        return np.asarray(explained / residual)
    # 1 − ρ² loses precision for a near-perfect estimate, so compute the residual directly.
    for output, source in np.argwhere(residual < _NEAR_PERFECT):
        error = outputs.standardised(output) - rho[output, source] * sources.standardised(source)
        residual[output, source] = np.vdot(error, error).real / len(error)
    return ratio(explained, residual)


def _signal_pair(estimates: ArrayLike, sources: ArrayLike) -> tuple[Centred, Centred]:
    outputs = as_array("estimates", estimates, "outputs, samples", finite=False)
    truth = as_array("sources", sources, "sources, samples", finite=False)
    if np.iscomplexobj(outputs) or np.iscomplexobj(truth):
        raise BadInput("estimates and sources must be real signals, not complex.")
    if outputs.shape[1] != truth.shape[1] or len(truth) > truth.shape[1]:
        raise BadInput(
            f"estimates {outputs.shape} and sources {truth.shape} must both be "
            "(signals, samples), with the same number of samples."
        )
    return centred(outputs, "estimates"), centred(truth, "sources")
