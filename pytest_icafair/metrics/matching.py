"""Give each source one output."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from .arrays import Array

MISSING = -1


def match(merit: Array) -> Array:
    """For each source, the output that maximises the total ``merit`` (outputs, sources).

    With too few outputs, the sources left over get ``MISSING``.
    """
    outputs, sources = linear_sum_assignment(merit, maximize=True)
    chosen = np.full(merit.shape[1], MISSING)
    chosen[sources] = outputs
    return chosen


def match_by_sinr(pairwise: Array) -> Array:
    """Match on SINR/(1 + SINR), which is bounded, so that one perfect output cannot dominate."""
    capped = np.minimum(pairwise, 1e300)
    return match(capped / (1 + capped))


def matched(pairwise: Array, chosen: Array, worst: float = 0.0) -> Array:
    """Each source's entry of ``pairwise`` (outputs, sources), or ``worst`` if it has no output."""
    return np.where(chosen == MISSING, worst, pairwise[chosen, np.arange(len(chosen))])
