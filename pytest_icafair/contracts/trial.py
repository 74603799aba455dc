"""One draw, and the fits that contracts make on it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..mixtures.mixture import Mixture
from ..scoring.demand import Demand
from ..scoring.explanation import explain
from ..scoring.score import Score, all_passed
from ..scoring.scorers import require_enough_outputs, score_parts
from ..separators.base import Fit, Request, Separator
from ..separators.separation import BadAnswer, Parts, read_answer


class Missed(Exception):
    """The draw counts against the separator, but other draws may outvote it."""


class NotApplicable(Exception):
    """The separator's answer shows that the contract asks nothing of it."""


@dataclass
class Usage:
    """The calls made of a separator for one verdict."""

    # None for a call that was not timed.
    seconds: list[float | None] = field(default_factory=list)
    warnings: set[str] = field(default_factory=set)
    # Whether any answer was scored.
    judged: bool = False
    on_fit: Callable[[int], None] = lambda count: None


@dataclass
class Trial:
    separator: Separator
    number: int
    mixture: Mixture
    demand: Demand
    seed: int
    # Draws a different problem of the same kind.
    draw_another: Callable[[], Mixture]
    usage: Usage
    # The separator that this one is meant to agree with.
    like: Separator | None = None
    parts: Parts = field(default_factory=Parts)
    scores: list[Score] = field(default_factory=list)
    n_iter: int | None = None
    # A crash, an answer that cannot be scored, or a broken contract: none is outvoted.
    fault: str | None = None
    # Why it missed, if not by its scores.
    miss: str | None = None

    @property
    def passed(self) -> bool:
        return self.fault is None and self.miss is None and all_passed(self.scores)

    def fit(self, mixture: Mixture | None = None, **asked: Any) -> Fit:
        """Run the separator on this draw, or another. ``asked`` are fields of the request."""
        mixture = mixture or self.mixture
        require_enough_outputs(mixture)
        request = Request(mixture.observed, mixture.n_asked, self.seed, self.seed)
        self.usage.seconds.append(None)  # so that a fit that never ends is counted
        fit = self.separator.run(replace(request, **asked))
        self.usage.seconds[-1] = fit.seconds
        self.usage.on_fit(len(self.usage.seconds))
        # A contract that cuts a fit short asks for the warning that it gets.
        if "max_iter" not in asked:
            self.usage.warnings = set(sorted(self.usage.warnings | fit.warnings)[:10])
        try:
            if fit.crash:
                raise BadAnswer(fit.crash)
            fit.parts = read_answer(fit.answer, *mixture.observed.shape)
        except BadAnswer as error:
            raise BadAnswer(f"{error}{self.separator.hint(str(error), request)}") from None
        if fit.parts.by_bin != self.separator.by_bin:
            raise BadAnswer(
                "The answer has three axes. For one matrix in each STFT bin, wrap the separator "
                "in time_frequency(...)."
            )
        if fit.parts.n_outputs < len(mixture.sources):
            raise BadAnswer(
                f"The answer has only {fit.parts.n_outputs} outputs for {len(mixture.sources)} "
                "sources. If the method estimates the rank of X, its estimate is too low."
            )
        return fit

    def judge(self, fit: Fit) -> Fit:
        """Take this fit's scores as the trial's."""
        self.parts, self.scores = fit.parts, score_parts(fit.parts, self.mixture, self.demand)
        self.usage.judged, self.n_iter = True, fit.n_iter
        return fit

    def separated(self, fit: Fit | None = None, **asked: Any) -> Fit:
        """The trial's own fit, for a contract that has nothing to check unless it separates."""
        fit = self.judge(fit or self.fit(**asked))
        if not self.passed:
            raise Missed
        return fit

    def separates(self, parts: Parts, mixture: Mixture | None = None) -> bool:
        return all_passed(score_parts(parts, mixture or self.mixture, self.demand))

    def require_separated(self, parts: Parts, problem: str, mixture: Mixture | None = None) -> None:
        """A further answer must meet the demand too. ``problem`` says what it means if not."""
        mixture = mixture or self.mixture
        if not all_passed(scores := score_parts(parts, mixture, self.demand)):
            raise Missed(f"{problem}\n{explain(parts, scores, mixture, self.demand).text}")


class Contract(NamedTuple):
    """A check that makes its own fits on a trial, and has one of them judged.

    It raises ``BadAnswer`` for what one draw proves, ``Missed`` for what bad luck could also do,
    and ``NotApplicable`` to be skipped.
    """

    check: Callable[[Trial], object]
    # The abilities without which it does not apply.
    needs: Collection[str] = ()
    # It is kept once this many draws in a row have passed. None asks for the whole gate.
    hits: int | None = 1
