"""Second moments of long signals, in bounded memory, whatever their scale and offset."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Array, nonzero

BLOCK_VALUES = 2**19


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
    """Measure float64 (rows, samples) signals. They are copied only if raw sums would be wrong."""
    with np.errstate(all="ignore"):
        mean, power = _mean_and_power(signals)
        unit = np.ones(len(signals))
        if not np.all((power > 1e-100) & (power < 1e100) & (mean**2 < 0.99 * power)):
            unit = nonzero(np.maximum(signals.max(axis=1), -signals.min(axis=1)))
            if not np.isfinite(unit).all():
                raise ValueError(f"{name} hold NaN or infinity.")
            signals = signals / unit[:, None]
            signals -= signals.mean(axis=1, keepdims=True)
            mean, power = _mean_and_power(signals)
    return Centred(signals, unit, mean, np.sqrt(np.maximum(power - mean**2, 0)))


def correlation(first: Centred, second: Centred) -> Array:
    """Correlation coefficients, (rows of ``first``, rows of ``second``). A flat row gives 0."""
    covariance = first.rows @ second.rows.T / first.rows.shape[1]
    covariance -= np.outer(first.mean, second.mean)
    spread = np.outer(first.std, second.std)
    return np.where(spread == 0, 0.0, covariance / nonzero(spread))


def _mean_and_power(signals: Array) -> tuple[Array, Array]:
    # As matrix products these run in BLAS, several times faster than sum and einsum.
    n_samples = signals.shape[1]
    power = (signals[:, None, :] @ signals[:, :, None])[:, 0, 0]
    return signals @ np.ones(n_samples) / n_samples, power / n_samples
