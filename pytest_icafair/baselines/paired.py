"""Tests for a loss in paired changes, in dB. A change below zero is a loss.

All that they assume is that, with no real change, a gain is as likely as a loss of the same size.
That holds when only the random starts have changed, also for a method that sometimes stalls. It
holds whatever the sizes of the changes are, so the sizes may decide which tests are made.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..metrics.arrays import Array

# Up to this many changes the p-value is exact. Beyond it, the normal curve errs on the safe side.
_MOST_EXACT = 100


@dataclass(frozen=True)
class LossTest:
    """Wilcoxon's signed-rank test on the changes that are large enough to count."""

    # What is compared, as in "SINR" or "iterations".
    figure: str
    changes: Array
    # The scenario, or None if the changes are those of all the scenarios together.
    scenario: str | None = None
    separator: str = ""

    @property
    def least_p_value(self) -> float:
        """The p-value if every change were a loss."""
        return 0.5 ** len(self.changes)

    @property
    def p_value(self) -> float:
        return signed_rank_p_value(-self.changes)


def beyond(changes: Sequence[float], tolerance: float) -> Array:
    """Draws that did not change are left out. They are no evidence against a loss on others."""
    values = np.asarray(changes, dtype=float)
    return np.asarray(values[np.abs(values) > tolerance])


def shared_level(tests: Sequence[LossTest], false_alarm: float) -> float:
    """The level for each test at which all of them together keep to ``false_alarm``.

    This is Tarone's rule. A test with too few changes to reach the level needs no share.
    """
    shares = 1
    while sum(test.least_p_value <= false_alarm / shares for test in tests) > shares:
        shares += 1
    return false_alarm / shares


def significant(tests: Sequence[LossTest], false_alarm: float) -> list[LossTest]:
    level = shared_level(tests, false_alarm)
    return [test for test in tests if test.least_p_value <= level and test.p_value <= level]


def signed_rank_p_value(values: Array) -> float:
    """The one-sided p-value that the values lie above zero."""
    count = len(values)
    # Distinct ranks keep the test exact. Of two equal sizes, the negative gets the higher rank.
    order = np.lexsort((values <= 0, np.abs(values)))
    ranks_below = int(np.arange(1, count + 1)[values[order] <= 0].sum())
    if count > _MOST_EXACT:
        from scipy.special import ndtr

        mean, variance = count * (count + 1) / 4, count * (count + 1) * (2 * count + 1) / 24
        return float(ndtr((ranks_below + 0.5 - mean) / variance**0.5))
    # The chance of each sum of ranks, when each rank is in the sum with probability a half.
    chances = np.zeros(count * (count + 1) // 2 + 1)
    chances[0] = 1
    for rank in range(1, count + 1):
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return float(chances[: ranks_below + 1].sum())
