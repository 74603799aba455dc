"""Tests on paired changes, in dB. All that they assume of no change is that it is symmetric."""

import numpy as np
from scipy.special import bdtrc

from ..metrics.arrays import Array

# Changes up to this size are rounding.
UNCHANGED_DB = 0.01
# A draw that moves this far has done more than stop a little sooner or later.
FAR_DB = 3.0
# A stall is taken to be a change of this size, and then to be one of this many largest.
_STALL_DB, _STALLS = 10.0, 6


def chance_of_loss(changes: Array, tolerance: float) -> float:
    """The p-value of a loss beyond ``tolerance``, whatever its shape.

    Unchanged draws are left out, since they are no evidence against a loss on the others.
    """
    changed = changes[np.abs(changes) > tolerance]
    losses, size = -changed - tolerance, np.abs(changed)
    tests = (
        signed_rank_p_value(losses),
        # A few stalls, old or new, take the top ranks and would hide a steady loss.
        signed_rank_p_value(losses[size < _STALL_DB]),
        signed_rank_p_value(losses[size.argsort()[:-_STALLS]]),
        sign_p_value(*far_changes(changed, tolerance)),
        sign_p_value(*far_changes(changed, FAR_DB)),
    )
    return min(len(tests) * min(tests), 1.0)


def lost_some_and_kept_the_rest(changes: Array) -> bool:
    """Whether a few draws fell while the others did not move at all.

    Other random starts would have moved those too, so this is no matter of luck.
    """
    lost, gained = far_changes(changes, 1.0)
    unchanged = int(np.sum(np.abs(changes) <= UNCHANGED_DB))
    return lost >= 3 + 2 * gained and unchanged >= max(lost, len(changes) - lost - gained - 2)


def far_changes(changes: Array, size: float) -> tuple[int, int]:
    """How many draws lost, and how many gained, more than ``size``."""
    return int(np.sum(changes < -size)), int(np.sum(changes > size))


def sign_p_value(lost: int, gained: int) -> float:
    return float(bdtrc(lost - 1, lost + gained, 0.5)) if lost else 1.0


def signed_rank_p_value(values: Array) -> float:
    """Wilcoxon's exact one-sided test that the values lie above zero."""
    if not np.any(values > 0):
        return 1.0
    from scipy.stats import wilcoxon  # slow to import, and unchanged code never gets here

    # Distinct ranks keep the test exact. Ties go against significance, and zeros count as below.
    order = np.lexsort((values <= 0, np.abs(values)))
    ranks = np.arange(1, len(values) + 1) * np.where(values[order] > 0, 1, -1)
    return float(wilcoxon(ranks, alternative="greater", method="exact").pvalue)
