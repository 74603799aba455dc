"""How many draws of each scenario a baseline holds."""

from .file import MOST_DRAWS

# A loss on all of 11 draws has a p-value of 1/2048, which is just enough to show in one scenario.
_PLAIN_DRAWS = 11
# A fast run relies on all of its scenarios together, and 3 draws of each are enough for that.
FAST_DRAWS = 3
# A suite of only a few scenarios gets more draws of each, so that it has about this many in all.
_LEAST_IN_ALL = 60


def draws_to_store(n_scenarios: int, *, fast: bool) -> int:
    """``n_scenarios`` counts the scenarios of the suite that judge a score."""
    usual = FAST_DRAWS if fast else _PLAIN_DRAWS
    return min(max(usual, _LEAST_IN_ALL // max(n_scenarios, 1)), MOST_DRAWS)
