"""Second moments of long signals, in bounded memory, whatever their scale and offset."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._validation import BadInput
from .arrays import Array, nonzero

BLOCK_VALUES = 2**19
# Up to this many pairs of rows, one matrix-vector product per row is faster than a matrix product.
_VERY_FEW_PAIRS = 100
# Up to this many multiplications BLAS does not repack its operands, which for a few long rows
# would take most of the time.
_SMALL_PRODUCT, _FEW_PAIRS = 10**6, 256


def sample_blocks(n_rows: int, n_samples: int) -> Iterator[slice]:
    """Slices of the sample axis, each a few megabytes of ``n_rows`` rows."""
    step = max(BLOCK_VALUES // n_rows, 1)
    return (slice(start, min(start + step, n_samples)) for start in range(0, n_samples, step))


class Centred(NamedTuple):
    """Signals with their means and deviations. Row k is ``unit[k] * rows[k]`` plus a constant."""

    rows: Array
    unit: Array
    mean: Array
    std: Array

    @property
    def scale(self) -> Array:
        """The standard deviation of each signal as it was given."""
        return np.asarray(self.unit * self.std)

    def standardised(self, row: int) -> Array:
        return np.asarray((self.rows[row] - self.mean[row]) / self.std[row])


def centred(signals: Array, name: str = "The signals") -> Centred:
    """Measure (rows, samples) doubles, real or complex. They are copied if raw sums would err."""
    mean, power = _mean_and_power(signals)
    unit = np.ones(len(signals))
    # In plain Python, which for a few rows is quicker than numpy. NaN fails the test too.
    if not all(
        abs(m) * abs(m) < 0.99 * p and 1e-100 < p < 1e100
        for m, p in zip(mean.tolist(), power.tolist(), strict=True)
    ):
        unit = nonzero(_peaks(signals))
        if not np.isfinite(unit).all():
            raise BadInput(f"{name} hold NaN or infinity.")
        signals = signals / unit[:, None]
        signals -= signals.mean(axis=1, keepdims=True)
        mean, power = _mean_and_power(signals)
    return Centred(signals, unit, mean, np.sqrt(np.abs(power - np.abs(mean) ** 2)))


def correlation(first: Centred, second: Centred) -> Array:
    """Correlation coefficients, (rows of ``first``, rows of ``second``). A flat row gives 0."""
    products = _inner_products(first.rows, second.rows.conj())
    covariance = products / first.rows.shape[1] - first.mean[:, None] * second.mean.conj()
    spread = first.std[:, None] * second.std
    return np.asarray(
        np.divide(covariance, spread, out=np.zeros_like(covariance), where=spread > 0)
    )


def mean_product(first: Array, second: Array) -> Array:
    """The mean of each row's product. As a matrix product it runs in BLAS, unlike einsum."""
    return np.asarray((first[:, None, :] @ second[:, :, None])[:, 0, 0] / first.shape[1])


def _peaks(signals: Array) -> Array:
    if np.iscomplexobj(signals):
        return np.asarray(np.abs(signals).max(axis=1))
    return np.asarray(np.maximum(signals.max(axis=1), -signals.min(axis=1)))


def _inner_products(first: Array, second: Array) -> Array:
    n_samples, n_pairs = first.shape[1], len(first) * len(second)
    # Do not use this faster product for rows with themselves. It changes the last bits of the sums,
    # which can flip a sign in the whitening, and so change the results that baselines have stored.
    if n_pairs <= _VERY_FEW_PAIRS and first is not second:
        return np.asarray((second @ first[:, :, None])[:, :, 0])
    step = _SMALL_PRODUCT // n_pairs if n_pairs <= _FEW_PAIRS else n_samples
    sums: Array = first[:, :step] @ second[:, :step].T
    for start in range(step, n_samples, step):
        sums += first[:, start : start + step] @ second[:, start : start + step].T
    return sums


@np.errstate(all="ignore")
def _mean_and_power(signals: Array) -> tuple[Array, Array]:
    power = mean_product(signals, signals.conj()).real
    return np.einsum("ij->i", signals) / signals.shape[1], power
