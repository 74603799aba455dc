"""How many dimensions the channels have, beyond those that rounding gives them."""

import numpy as np

from ..metrics.arrays import Array, nonzero
from ..metrics.moments import Centred

# The error of a correlation that is summed in double precision.
_TOLERANCE = 1e-14
_FLOAT32_ROUNDING = 2.0**-24


def rank_of(covariance: Array, error: Array | float = 0.0) -> int:
    """The rank whatever the channels' gains. ``error`` is a share of each one's variance."""
    level = nonzero(np.sqrt(np.diag(covariance).real))
    coherence = covariance / np.outer(level, level)
    # With the error taken off, only directions that hold more than it stay positive.
    variances = np.linalg.eigvalsh(coherence - error * np.eye(len(level)))
    return int(np.sum(variances > _TOLERANCE * len(variances) * abs(variances[-1])))


def rounding_error(signals: Array, channels: Centred) -> Array:
    """The most of each channel's variance that can be rounding. It grows with the offset."""
    error = _TOLERANCE * len(signals) * (channels.mean / nonzero(channels.std)) ** 2
    for index, (row, scale) in enumerate(zip(signals, channels.scale, strict=True)):
        # By the values and not the dtype, because float32 recordings are often cast to float64.
        with np.errstate(over="ignore", under="ignore"):
            single = (row.astype(np.float32) == row).all()
        if single and scale > 0:
            error[index] += _FLOAT32_ROUNDING**2 * (1 + (row.mean() / scale) ** 2)
    return np.asarray(error)
