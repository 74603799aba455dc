"""When to stop drawing: Wald's test of "passes a share p of draws" against "passes half"."""

import math
from dataclasses import dataclass
from functools import cached_property

from scipy.special import bdtrc

FALSE_FAILURE = 1e-5
FALSE_PASS = 0.01
COIN_TOSS = 0.5
# Few runs get here, and the rates above hold with it: the tests compute them exactly.
CAP = 200


@dataclass(frozen=True)
class Rule:
    pass_rate: float
    fixed_trials: int | None = None

    def decide(self, trials: int, misses: int) -> bool | None:
        """True to pass, False to fail, None to draw again."""
        if self.fixed_trials is not None:
            if misses > self._misses_allowed:
                return False
            return True if trials >= self.fixed_trials else None
        if self.pass_rate == 1 and misses:
            return False
        # The log likelihood ratio in favour of "passes half".
        evidence = (trials - misses) * math.log(COIN_TOSS / self.pass_rate)
        if misses:
            evidence += misses * math.log(COIN_TOSS / (1 - self.pass_rate))
        if evidence >= math.log((1 - FALSE_PASS) / FALSE_FAILURE):
            return False
        if evidence <= math.log(FALSE_PASS / (1 - FALSE_FAILURE)):
            return True
        return evidence < 0 if trials >= CAP else None

    @cached_property
    def _misses_allowed(self) -> int:
        """The fewest that keep false failures rare. Most trials must pass, or none could fail."""
        trials = self.fixed_trials or 0
        allowed = 0
        while (
            allowed < (trials - 1) // 2
            and bdtrc(allowed, trials, 1 - self.pass_rate) > FALSE_FAILURE
        ):
            allowed += 1
        return allowed
