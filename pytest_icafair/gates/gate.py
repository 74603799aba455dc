"""One verdict on one scenario."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from .._validation import MissingExtra
from ..contracts.trial import Contract, Missed, NotApplicable, Trial, Usage
from ..mixtures.mixture import Mixture
from ..mixtures.recordings import Recordings
from ..reference import auxiva, efica, jade, pham_cardoso
from ..scenario.drawing import draw, separator_seed
from ..scenario.keys import BY_KIND
from ..scenario.library import shipped
from ..scenario.model import Scenario
from ..scoring.demand import Demand
from ..separators import adapt
from ..separators.base import Separator
from ..separators.separation import BadAnswer
from .eligibility import reason_to_skip
from .idle_hits import IdleHits
from .stopping import FixedCount, Rule, Sequential, UnlessItMisses
from .twins import explain_trial
from .verdict import Verdict

# Recordings are blamed once this many draws, and most of all so far, were unsolvable.
_UNSOLVABLE_DRAWS = 16


@dataclass
class Gate:
    """One separator on the draws of one scenario."""

    separator: Separator
    scenario: Scenario
    seed: int
    audio: Recordings | None = None
    usage: Usage = field(default_factory=Usage)
    # Whether the demand is known to be beyond doing nothing, which then need not be scored.
    is_calibrated: bool = False
    like: Separator | None = None
    # Whether a report will show each draw's figures.
    detailed: bool = False

    def __post_init__(self) -> None:
        self.is_calibrated |= self.scenario in shipped()
        self.scenario = scenario = self.scenario.declaring(self.separator.kinds)
        usual = BY_KIND[scenario.kind]
        self._pass_rate = rate = scenario.pass_rate or usual.pass_rate
        trials = scenario.trials or usual.trials
        self.rule: Rule = FixedCount(rate, trials) if trials else Sequential(rate)
        hits = None if trials else scenario.checks.hits
        # A contract that holds or not, whatever the draw, needs less than the whole rule.
        self.usual_rule: Rule = UnlessItMisses(self.rule, hits) if hits else self.rule
        # The draws that did not pass, or the one that failed it at once.
        self.missed: list[int] = []
        self._recorded = self.audio is not None and scenario.problem.uses_audio
        self._next_number = 0

    @cached_property
    def _demand(self) -> Demand:
        return self.scenario.demand(self.separator.by_bin)

    def _draw(self, number: int) -> Mixture:
        return draw(self.scenario, self.seed, number, self.audio)

    def trial(
        self, number: int, mixture: Mixture | None = None, contract: Contract | None = None
    ) -> Trial:
        """Run trial ``number``, on its own draw and contract unless others are given."""
        trial = Trial(
            self.separator,
            number,
            mixture or self._draw(number),
            self._demand,
            separator_seed(self.scenario, self.seed, number),
            partial(self._draw, -1 - number),
            self.usage,
            self.like,
        )
        try:
            (contract or self.scenario.checks).check(trial)
        except Missed as miss:
            trial.miss = str(miss) or None
        except BadAnswer as error:
            trial.fault, trial.scores = str(error), []
        return trial

    def run(self, rule: Rule | None = None, *, levels: bool = True) -> Verdict:
        scenario = self.scenario
        verdict = Verdict(scenario.name, kind=scenario.kind, record="scenario", seed=self.seed)
        verdict.parameters = dict(scenario.parameters)
        verdict.study, verdict.swept = scenario.sweep or (scenario.name, {})
        try:
            reason = reason_to_skip(self.separator, scenario)
            with scenario.problem.within_memory():
                reason = reason or self._decide(verdict, rule or self.usual_rule, levels)
        except (MissingExtra, NotApplicable) as error:
            reason = str(error)
        if reason:
            verdict.outcome, verdict.message = "skipped", reason
        # A contract is decided by any one draw, and a measurement decides nothing.
        elif isinstance(self.rule, FixedCount) and not (
            scenario.repeat or scenario.contract or scenario.kind == "measurement"
        ):
            verdict.notes += self.rule.caveats()
        verdict.add_usage(self.usage)
        return verdict

    def extend(self, verdict: Verdict, count: int) -> None:
        """Draw on after a pass, until there are ``count`` scores. Only a fault can now fail it."""
        while verdict.passed and len(verdict.scores_db) < count:
            try:
                trial = self._next(verdict)
            except NotApplicable:  # to this draw, which leaves too few to store
                break
            verdict.misses += verdict.passed and not (trial.passed or self._is_unsolvable(trial))
        verdict.add_usage(self.usage)

    def _next(self, verdict: Verdict, levels: bool = True) -> Trial:
        trial = self.trial(self._next_number)
        self._next_number += 1
        self.missed += [trial.number] * (not trial.passed)
        if trial.fault is not None:
            self.missed = [trial.number]
            self._fail(verdict, trial, f"failed at once, on draw {trial.number}.")
        else:
            verdict.iterations += [] if trial.n_iter is None else [trial.n_iter]
            verdict.add_scores(trial.scores, trial.mixture, levels=levels)
            if self.detailed:
                verdict.add_details(trial)
        return trial

    def _decide(self, verdict: Verdict, rule: Rule, levels: bool) -> str | None:
        """Fill in the verdict, or return why there can be none."""
        counted = unsolvable = 0
        decision: bool | None = None
        first_miss: Trial | None = None
        idle = IdleHits(self.scenario.name, self._draw)
        while decision is None:
            trial = self._next(verdict, levels)
            if trial.fault is not None:
                # Some methods lower a count that is too high, and others refuse it.
                if (self.separator.own_n_sources or 0) > len(trial.mixture.mixing):
                    return "has fewer channels than the separator's own n_components"
                return None
            if not trial.passed and self._is_unsolvable(trial):
                unsolvable += 1
                if unsolvable >= _UNSOLVABLE_DRAWS and unsolvable > counted:
                    return (
                        "the recordings are the problem: the reference separator cannot solve most "
                        "draws either. Use recordings that are independent of each other"
                    )
                continue
            counted += 1
            if not trial.passed:
                verdict.misses += 1
                first_miss = first_miss or trial
            if (self._recorded or not self.is_calibrated) and trial.demand.asks_anything:
                idle.add(trial)
            decision = rule.decide(counted, verdict.misses)
        if decision:
            idle.refuse_if_most()
        elif first_miss:
            summary = (
                f"missed {verdict.misses} of {counted} draws, where {self._pass_rate:.0%} "
                f"should pass. The first was draw {first_miss.number}."
            )
            self._fail(verdict, first_miss, summary)
        return None

    def _is_unsolvable(self, trial: Trial) -> bool:
        """Whether this draw of the user's recordings defeats the reference too.

        Real excerpts are sometimes dependent, and then no method separates them.
        """
        if not self._recorded:
            return False
        # Two methods, so that a draw on which only the stronger just succeeds is not counted.
        methods: tuple[Any, ...] = (
            (efica, jade) if "super-gaussian" in self.separator.kinds else (pham_cardoso,)
        )
        if trial.mixture.is_room:
            methods = (auxiva,)
        gates = (replace(self, separator=adapt(method), usage=Usage()) for method in methods)
        return not all(gate.trial(trial.number, trial.mixture).passed for gate in gates)

    def _fail(self, verdict: Verdict, trial: Trial, summary: str) -> None:
        explanation, cause = explain_trial(trial, self.scenario, self.seed, self.trial)
        warned = "\n".join(f"It warned: {warning}" for warning in sorted(self.usage.warnings))
        verdict.fail(explanation, f"{self.scenario.name} {summary}\n", warned)
        verdict.gate_failed = True
        # Without its figures, so that other scenarios with this fault give the same words.
        verdict.cause = re.sub(r"(?<![\w=])-?\d[\d.,e+-]*", "…", cause.partition("\n")[0]) or None
