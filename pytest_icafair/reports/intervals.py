"""How sure a mean over draws is."""

import statistics
from collections.abc import Sequence

from scipy.special import stdtrit


def mean_and_margin(values: Sequence[float]) -> tuple[float, float]:
    """The margin is half of Student's 95% interval. One value has none, which is given as 0."""
    count, mean = len(values), statistics.fmean(values)
    if count == 1:
        return mean, 0.0
    return mean, float(stdtrit(count - 1, 0.975) * statistics.stdev(values) / count**0.5)
