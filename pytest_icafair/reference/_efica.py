"""EFICA: Koldovský, Tichavský and Oja, "Efficient variant of algorithm FastICA for independent
component analysis attaining the Cramér-Rao lower bound", IEEE Trans. Neural Networks, 2006.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..metrics.arrays import Array, unit_rows
from ..metrics.moments import mean_product
from ._whitening import orthogonalise, whiten

# Maps outputs (components, samples) to g(outputs) and the mean slope of g for each component.
Nonlinearity: TypeAlias = Callable[[Array], tuple[Array, Array]]

_MAX_ITERATIONS = 100
_MAX_REFINEMENTS = 20
# Changes in 1 − |cos|. The first stage need only come near enough for the refinement.
_ROUGH_TOLERANCE, _FINE_TOLERANCE = 1e-4, 1e-6
_GAUSSIAN_LOG_COSH = 0.3745672075
_SUPER_GAUSSIAN_DECAY = 3.348
_HIGHEST_POWER = 14
# If the cosine between a refined row and its start is below this, the row moved to another source.
_LEAST_COSINE = 0.95


def efica(X: ArrayLike, *, n_sources: int | None = None, seed: int = 0) -> Array:
    """Separate super- and sub-Gaussian sources.

    Parameters
    ----------
    X : array_like of shape (channels, samples)
        The mixture, real, in any units and with any offset.
    n_sources : int, optional
        The most outputs to return. There are never more than the channels' rank, which is the
        default. A dimension that holds only floating-point rounding does not count.
    seed : int, default 0
        Seeds the random start.

    Returns
    -------
    ndarray of shape (outputs, channels)
        The unmixing, to be applied to the centred ``X``.

    Examples
    --------
    >>> from pytest_icafair import metrics, noisy_mixture
    >>> mixture = noisy_mixture(3, rng=0)
    >>> W = efica(mixture.X)
    >>> metrics.md_index(W, mixture.mixing) < 0.1
    True
    """
    white, whitener = whiten(X, n_sources)
    start = orthogonalise(np.random.default_rng(seed).standard_normal((len(white), len(white))))
    rotation = _symmetric_fastica(white, start)
    if _leave_saddles(white, rotation):
        rotation = _symmetric_fastica(white, rotation)
    return np.asarray(_refine(white, rotation) @ whitener)


def _tanh(outputs: Array) -> tuple[Array, Array]:
    values = np.tanh(outputs)
    return values, 1 - mean_product(values, values)


def _peaked(outputs: Array) -> tuple[Array, Array]:
    """x·exp(−3.348|x|), near the score function of a strongly super-Gaussian source."""
    exponent = -_SUPER_GAUSSIAN_DECAY * np.abs(outputs)
    decay = np.exp(exponent)
    return outputs * decay, decay.mean(axis=1) + mean_product(exponent, decay)


def _power(exponent: float, outputs: Array) -> tuple[Array, Array]:
    """sign(x)·|x|^exponent, the score function of a generalised Gaussian."""
    even = np.abs(outputs) ** (exponent - 1)
    return outputs * even, exponent * even.mean(axis=1)


def _fixed_point_step(white: Array, rows: Array, nonlinearity: Nonlinearity) -> Array:
    values, slope = nonlinearity(rows @ white)
    return np.asarray(values @ white.T / white.shape[1] - slope[:, None] * rows)


def _symmetric_fastica(white: Array, rotation: Array) -> Array:
    for _ in range(_MAX_ITERATIONS):
        previous, rotation = rotation, orthogonalise(_fixed_point_step(white, rotation, _tanh))
        if 1 - np.abs((previous * rotation).sum(axis=1)).min() < _ROUGH_TOLERANCE:
            break
    return rotation


def _leave_saddles(white: Array, rotation: Array) -> bool:
    """Rotate by 45°, in place, each pair that becomes less Gaussian. Return whether any did."""
    # Single precision is ample to compare contrasts, and there are d² of them.
    outputs = (rotation @ white).astype(np.float32)
    contrast = _non_gaussianity(outputs)
    half = np.float32(0.5**0.5)
    free = np.ones(len(outputs), dtype=bool)
    for first in range(len(outputs) - 1):
        others = first + 1 + np.flatnonzero(free[first + 1 :])
        if not free[first] or not len(others):
            continue
        one, rest = half * outputs[first], half * outputs[others]
        turned = np.maximum(_non_gaussianity(one + rest), _non_gaussianity(one - rest))
        gain = turned - np.maximum(contrast[first], contrast[others])
        if gain.max() > 0:
            pair = [first, others[gain.argmax()]]
            rotation[pair] = 0.5**0.5 * np.array([[1, 1], [1, -1]]) @ rotation[pair]
            free[pair] = False
    return not free.all()


def _non_gaussianity(outputs: Array) -> Array:
    # Clipped where cosh would overflow. Only a lone spike in a long record gets there.
    log_cosh = np.log(np.cosh(np.clip(outputs, -80, 80)))
    return np.asarray((log_cosh.mean(axis=1) - _GAUSSIAN_LOG_COSH) ** 2)


def _refine(white: Array, rotation: Array) -> Array:
    """Tune each component with its own nonlinearity, then combine them by their accuracy."""
    tuned = [_tune(white, row[None]) for row in rotation]
    rows = np.vstack([row for row, _ in tuned])
    variances = np.array([variance for _, variance in tuned])
    # The paper's weights c_kl, as they are for rows of norm 1.
    weights = np.outer(variances, 1 / (variances + 1))
    np.fill_diagonal(weights, 1)
    # Row k comes from its own symmetric step, in which the other rows count by their weights.
    index = np.arange(len(rows))
    return np.asarray(orthogonalise(weights[:, :, None] * rows)[index, index])


def _tune(white: Array, start: Array) -> tuple[Array, float]:
    """One-unit FastICA from ``start``: the row, and its error variance."""
    output = start @ white
    # tanh stays a candidate: noise can make the choice by fourth moment the worse one.
    candidates: list[Nonlinearity] = [_suited_to(output), _tanh]
    variances = [_error_variance(output, each) for each in candidates]
    best = int(np.argmin(variances))
    row = start
    for _ in range(_MAX_REFINEMENTS):
        previous, row = row, unit_rows(_fixed_point_step(white, row, candidates[best]))
        if abs(np.vdot(row, start)) < _LEAST_COSINE:
            return start, variances[-1]
        if 1 - abs(np.vdot(row, previous)) < _FINE_TOLERANCE:
            break
    return row, _error_variance(row @ white, candidates[best])


def _suited_to(output: Array) -> Nonlinearity:
    squares = output * output
    fourth_moment = mean_product(squares, squares)[0]
    if fourth_moment >= 3:
        return _peaked
    # The shape of the generalised Gaussian with this fourth moment; 1.8 is the uniform's.
    excess = max(fourth_moment - 1.8, 1e-6)
    shape = 1 / (0.2906 * excess**0.5 + 0.1851 * excess)
    return partial(_power, min(shape - 1, _HIGHEST_POWER))


def _error_variance(output: Array, nonlinearity: Nonlinearity) -> float:
    """The paper's γ/τ²: a component's error under one-unit FastICA, times the sample count."""
    values, slope = nonlinearity(output)
    gain = mean_product(output, values)[0]
    gamma = mean_product(values, values)[0] - gain**2
    return float(max(gamma, 1e-12) / max((gain - slope[0]) ** 2, 1e-24))
