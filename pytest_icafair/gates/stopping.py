"""When to stop drawing."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from scipy.special import bdtrc

FALSE_FAILURE = 1e-5
FALSE_PASS = 0.01
COIN_TOSS = 0.5
# Few runs get here, and the rates above hold with it: the tests compute them exactly.
CAP = 200


class Rule(Protocol):
    def decide(self, trials: int, misses: int) -> bool | None:
        """True to pass, False to fail, None to draw again."""


@dataclass(frozen=True)
class Sequential:
    """Wald's test of "passes a share ``pass_rate`` of draws" against "passes half"."""

    pass_rate: float

    def decide(self, trials: int, misses: int) -> bool | None:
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


@dataclass(frozen=True)
class FixedCount:
    pass_rate: float
    count: int

    def decide(self, trials: int, misses: int) -> bool | None:
        return False if misses > self.misses_allowed else trials >= self.count or None

    @cached_property
    def misses_allowed(self) -> int:
        """The smallest allowance that keeps false failures rare. Most trials must still pass."""
        most = (self.count - 1) // 2
        rare = (n for n in range(most) if bdtrc(n, self.count, 1 - self.pass_rate) <= FALSE_FAILURE)
        return next(rare, most)

    def caveats(self) -> list[str]:
        false_pass = 1 - bdtrc(self.misses_allowed, self.count, COIN_TOSS)
        if false_pass <= FALSE_PASS:
            return []
        return [
            f"trials={self.count} is too few to assure anything: a separator that fails half of "
            f"its draws would pass {false_pass:.0%} of the time. Raise it, or leave it out."
        ]


@dataclass(frozen=True)
class UnlessItMisses:
    """Pass on ``hits`` hits in a row, and otherwise follow ``rule``. It adds no false failure."""

    rule: Rule
    hits: int = 1

    def decide(self, trials: int, misses: int) -> bool | None:
        return (trials >= self.hits and not misses) or self.rule.decide(trials, misses)


@dataclass(frozen=True)
class UntilFirstMiss:
    """For a known failure: one miss shows that it is still there."""

    rule: Rule

    def decide(self, trials: int, misses: int) -> bool | None:
        return False if misses else self.rule.decide(trials, misses)


def draws_to_pass(rule: Rule) -> int:
    """How many draws a separator that never misses needs."""
    return next(count for count in itertools.count(1) if rule.decide(count, 0))
