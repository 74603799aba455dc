"""The rank of the channels, not counting dimensions that hold only rounding error."""

import numpy as np

from ..metrics.arrays import Array, nonzero
from ..metrics.moments import Centred

# The error of a correlation that is summed in double precision.
_TOLERANCE = 1e-14
_FLOAT32_ROUNDING = 2.0**-24


def rank_of(covariance: Array, error: Array | float = 0.0) -> int:
    """The rank, whatever the gains. ``error`` is the share of each variance that is rounding."""
    level = nonzero(np.sqrt(np.diag(covariance).real))
    coherence = covariance / np.outer(level, level)
    # After subtracting the error, only directions that hold more than the error stay positive.
    variances = np.linalg.eigvalsh(coherence - error * np.eye(len(level)))
    return int(np.sum(variances > _TOLERANCE * len(variances) * abs(variances[-1])))


def rounding_error(signals: Array, channels: Centred) -> Array:
    """The largest share of each channel's variance that can be rounding. An offset raises it."""
    error = _TOLERANCE * len(signals) * (channels.mean / nonzero(channels.std)) ** 2
    for index, (row, scale) in enumerate(zip(signals, channels.scale, strict=True)):
        # Check the values, not the dtype, because float32 recordings are often cast to float64.
        with np.errstate(over="ignore", under="ignore"):
            single = (row.astype(np.float32) == row).all()
        if single and scale > 0:
            error[index] += _FLOAT32_ROUNDING**2 * (1 + (row.mean() / scale) ** 2)
    return np.asarray(error)
