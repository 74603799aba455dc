"""One draw, and the fits that a contract makes on it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from ..domains.base import Domain
from ..metrics.arrays import Array
from ..mixtures.mixture import Mixture
from ..scoring.answer import Answer
from ..scoring.score import Score, all_passed
from ..scoring.thresholds import ScoreOnly, Threshold
from ..separators.base import Separator, Settings
from .model import Fit, Model, SideEffects, Usage


class Missed(Exception):
    """The draw counts against the separator. It may be bad luck, so the test may still pass.

    With no message, the trial's own scores explain it. ``cause`` is as in ``BadAnswer``.
    """

    def __init__(self, message: str = "", cause: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause or message.partition("\n")[0]


class UnfitToCompare(Missed):
    """The draw is missed because of the separator given as ``like=``."""


class NotApplicable(Exception):
    """The separator's answer shows that the contract asks nothing of it."""

    def __init__(self, reason: str, remedy: str | None = None) -> None:
        super().__init__(reason)
        # What the user could do to have it checked.
        self.remedy = remedy


@dataclass
class Trial:
    separator: Separator
    domain: Domain
    number: int
    mixture: Mixture
    threshold: Threshold
    seed: int
    # Draws a different problem of the same kind.
    draw_another: Callable[[], Mixture]
    usage: Usage
    # The separator that this one is meant to agree with.
    like: Separator | None = None
    # Gives a sentence for each set of option values that have the very same answer.
    identical_options: Callable[[], list[str]] | None = None
    # Whether a baseline is stored or compared, so that a count of iterations is worth finding.
    has_baseline: bool = False
    # A count of iterations that was found by trying, for a separator that reports none.
    found_n_iter: int | None = None
    side_effects: SideEffects = field(default_factory=SideEffects)
    # The fit whose scores are the trial's, once the contract has chosen it.
    judged: Fit | None = None
    scores: list[Score] = field(default_factory=list)
    # What the user should know of a pass.
    notes: list[str] = field(default_factory=list)

    @property
    def X(self) -> Array:
        return self.mixture.observed

    @property
    def count_if_required(self) -> int | None:
        """The number of sources, or None if the separator lets that be left out."""
        return None if self.can("rank") else self.mixture.n_asked

    def new_model(self, global_seed: int | None = None, **changes: Any) -> Model:
        """A fresh instance. ``changes`` replace this draw's ``Settings``."""
        self.domain.require_enough_outputs(self.mixture, self.threshold)
        settings = replace(Settings(self.mixture.n_asked, self.seed), **changes)
        global_seed = self.seed if global_seed is None else global_seed
        return Model(
            self.separator, self.domain, settings, global_seed, self.usage, self.side_effects
        )

    def fit(self, **changes: Any) -> Fit:
        """Fit a fresh instance on this draw."""
        return self.new_model(**changes).separate(self.mixture)

    def judge(self, fit: Fit) -> Fit:
        """Take this fit's scores as the trial's."""
        self.scores = self.domain.score(fit.answer, self.mixture, self.threshold)
        self.judged, self.usage.judged = fit, True
        return fit

    def judge_or_miss(self, fit: Fit) -> Fit:
        """Judge the fit, and end the trial as a miss if it does not separate."""
        self.judge(fit)
        if not all_passed(self.scores):
            raise Missed
        return fit

    def judge_without_threshold(self, fit: Fit) -> Fit:
        """Record the fit's score, for a contract that holds or not whatever the score is."""
        self.threshold = ScoreOnly(by_mer=self.threshold.by_mer)
        return self.judge(fit)

    def separates(self, answer: Answer, mixture: Mixture | None = None) -> bool:
        return all_passed(self.domain.score(answer, mixture or self.mixture, self.threshold))

    def require_separation(
        self, answer: Answer, problem: str, mixture: Mixture | None = None
    ) -> None:
        """A further answer must meet the threshold too. ``problem`` says what it means if not."""
        mixture = mixture or self.mixture
        scores = self.domain.score(answer, mixture, self.threshold)
        if not all_passed(scores):
            explanation = self.domain.explain(answer, scores, mixture, self.threshold)
            raise Missed(f"{problem}\n{explanation.text}")

    def outputs(self, fit: Fit) -> Array:
        return self.domain.outputs(fit.answer, self.X)

    def can(self, ability: str) -> bool:
        return ability in self.separator.abilities


@dataclass(frozen=True)
class Contract:
    """A check that makes its own fits on a trial, and has one of them judged.

    It raises ``BadAnswer`` for a fault that one draw proves, ``Missed`` for a result that bad
    luck could also cause, and ``NotApplicable`` if the answer leaves it nothing to check.
    """

    check: Callable[[Trial], object]
    # The separator's abilities without which it does not apply.
    needs: Collection[str] = ()
    # The names of the domains in which it makes sense. None is all of them.
    domains: Collection[str] | None = None
    # A shipped scenario passes if this many draws pass in a row. None asks for the whole gate.
    hits: int | None = 1
    # The same number in a fast run.
    fast_hits: int = 1
    # Whether the checks in consistency.py follow it.
    checks_consistency: bool = True
    # The name in ``promises=`` that asks for it, if it is not part of the standard set.
    promise: str | None = None
