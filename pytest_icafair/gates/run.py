"""The second step: make the draws that a plan asks for, and record what they show."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from .._validation import BadInput, MissingExtra
from ..baselines.answers import Digest
from ..baselines.compare import needs_every_draw
from ..contracts.model import Usage
from ..contracts.trial import NotApplicable, UnfitToCompare
from ..scenario.drawing import draw_ahead
from ..separators import adapt
from ..separators.naming import path_of_its_code
from .attempt import Attempt, attempt
from .doing_nothing import DoingNothing
from .exact import real_changes
from .plan import Plan, Skip, without_contract
from .record import (
    Draw,
    Failure,
    Record,
    details_of,
    figures_of,
    fingerprint_of,
    levels_of,
    scores_of,
)
from .stopping import draws_to_pass
from .twins import DRAWS_TO_EXPLAIN, explain_failure

# The recordings are blamed once this many draws, and four in five of all draws, were excused.
_MOST_EXCUSED = 16
# A miss is not excused if it is this far below the weaker of the reference methods.
_FAR_BELOW_REFERENCE_DB = 10.0
_TRY_WRITING = (
    "If it is called or answers in another way, this finds out how and writes its test file:\n"
    "  pytest --icafair={} --icafair-write=tests/test_ica.py"
)


def run(plan: Plan | Skip, usage: Usage) -> Record | Skip:
    """Run the plan. If an answer shows that the contract does not apply, return that as data."""
    if isinstance(plan, Skip):
        return plan
    try:
        with plan.scenario.problem.within_memory():
            return _Run(plan, usage).record()
    except MissingExtra as error:
        return Skip(str(error))
    except NotApplicable as error:
        if plan.is_contract_requested and plan.unchecked is None:
            return run(without_contract(plan, str(error)), usage)
        return Skip(str(error), error.remedy, was_requested=plan.contract.promise is not None)


class _Run:
    def __init__(self, plan: Plan, usage: Usage) -> None:
        self._plan, self._usage = plan, usage
        self._draws: list[Draw] = []
        self._levels: dict[str, object] = {}
        self._has_found_a_count = False
        self._answer: Digest | None = None
        self._notes = dict.fromkeys(plan.notes)

    def record(self) -> Record | Skip:
        plan = self._plan
        if not (plan.uses_recordings or plan.effort.known_failure):
            count = max(draws_to_pass(plan.rule), plan.least_draws)
            draw_ahead(plan.scenario, plan.effort.seed, count)
        ending = self._run_the_gate()
        if isinstance(ending, Skip):
            return ending
        return Record(
            failure=ending or self._draw_for_the_baseline(),
            draws=tuple(self._draws),
            levels=self._levels,
            unchecked=self._plan.unchecked,
            separates=self._count("hit") > 0,
            answer=self._answer,
            changed_parts=self._changed_parts() if ending is None else {},
            most_stored=self._plan.most_stored,
            notes=tuple(self._notes),
        )

    def _run_the_gate(self) -> Failure | Skip | None:
        """Draw until the stopping rule decides."""
        plan, doing_nothing = self._plan, DoingNothing(self._plan)
        first_misses: list[Attempt] = []
        decision = None
        while decision is None:
            latest = self._next()
            if latest.fault:
                return self._after_a_fault(latest)
            result, counted = self._draws[-1].result, self._count("hit") + self._count("miss")
            if result == "excused":
                if self._count("excused") >= max(_MOST_EXCUSED, 4 * counted):
                    return Skip(_blame_the_recordings(latest))
                continue
            if result == "miss" and len(first_misses) < DRAWS_TO_EXPLAIN:
                first_misses.append(latest)
            doing_nothing.add(latest.trial)
            decision = plan.rule.decide(counted, self._count("miss"))
        if decision:
            return doing_nothing.refuse_if_it_passes_most()
        first_miss = first_misses[0]
        if isinstance(first_miss.miss, UnfitToCompare):
            raise BadInput(
                f"The separator given as like= cannot be compared with. {first_miss.miss}"
            )
        missed = tuple(draw.number for draw in self._draws if draw.result == "miss")
        summary = (
            f"missed {len(missed)} of {counted} draws, where {plan.pass_rate:.0%} should pass. "
            f"The first was draw {missed[0]}."
        )
        explanation = explain_failure(plan, first_misses, self._usage)
        return Failure(summary=summary, explanation=explanation, numbers=missed)

    def _draw_for_the_baseline(self) -> Failure | None:
        """Keep drawing after a pass. Only a fault can now fail the test."""
        plan, wanted = self._plan, self._plan.least_draws
        if self._has_found_a_count:
            # No other test checks this separator's iterations, so this one needs enough draws.
            wanted = plan.effort.least_draws
        stored = None if plan.effort.exact else plan.effort.stored
        is_measurement = plan.scenario.kind == "measurement"
        if stored and not is_measurement and needs_every_draw(figures_of(self._draws), stored):
            wanted = len(stored["scores_db"])
        with suppress(NotApplicable):
            while len(self._draws) < wanted:
                latest = self._next()
                if latest.fault:
                    return self._failure_at_once(latest)
        return None

    def _changed_parts(self) -> dict[str, float]:
        stored = (self._plan.effort.stored or {}).get("answer")
        if not (self._plan.effort.exact and stored and self._answer):
            return {}
        return real_changes(self._plan, self._answer, stored, self._usage)

    def _after_a_fault(self, faulty: Attempt) -> Failure | Skip:
        # Some methods lower a count that is too high, and others refuse it.
        if (self._plan.separator.fixed_count or 0) > faulty.trial.mixture.mixing.shape[-2]:
            reason = "has fewer channels than the separator's own n_components"
            return Skip(reason, was_requested=self._plan.contract.promise is not None)
        return self._failure_at_once(faulty)

    def _failure_at_once(self, faulty: Attempt) -> Failure:
        number, separator = faulty.trial.number, self._plan.separator
        explanation = explain_failure(self._plan, [faulty], self._usage)
        # A program's files have one form, so there is nothing to find out about calling it.
        if not (separator.has_answered or separator.own_name):
            target = path_of_its_code(separator.target)
            advice = _TRY_WRITING.format(target or "my_package:my_ica")
            explanation = replace(explanation, text=f"{explanation.text}\n{advice}")
        summary = f"failed at once, on draw {number}."
        return Failure(summary=summary, explanation=explanation, numbers=(number,))

    def _next(self) -> Attempt:
        latest = attempt(self._plan, len(self._draws), self._usage)
        if not latest.fault:
            self._keep(latest)
        return latest

    def _keep(self, latest: Attempt) -> None:
        plan, trial = self._plan, latest.trial
        score, mixture = trial.scores[0], trial.mixture
        n_iter = trial.judged.answer.n_iter if trial.judged else None
        if trial.found_n_iter is not None:
            n_iter, self._has_found_a_count = trial.found_n_iter, True
        if not self._draws:
            self._answer = latest.digest
            self._levels = levels_of(score, mixture, with_estimates=plan.effort.with_levels)
        details: dict[str, object] | None = None
        if plan.effort.with_details:
            seconds = self._usage.seconds[-1]
            details = {"draw": trial.number, "iterations": n_iter, "seconds": seconds}
            details |= details_of(score, mixture, judges_every_source=not plan.scenario.targets)
        is_users_own = plan.scenario.draw is not None
        draw = Draw(
            number=trial.number,
            result=self._result_of(latest),
            n_iter=n_iter,
            fingerprint=fingerprint_of(mixture, score, is_users_own=is_users_own),
            details=details,
            **scores_of(trial.scores),
        )
        self._draws.append(draw)
        self._notes |= dict.fromkeys(trial.notes)

    def _result_of(self, latest: Attempt) -> Literal["hit", "miss", "excused"]:
        if latest.passed:
            return "hit"
        return "excused" if self._plan.uses_recordings and self._is_excused(latest) else "miss"

    def _is_excused(self, missed: Attempt) -> bool:
        """Excerpts of real recordings are sometimes dependent. No method separates those."""
        plan, trial = self._plan, missed.trial
        references = []
        for method in plan.domain.reference_methods(plan.separator.kinds):
            theirs = plan.for_reference(adapt(method))
            references.append(attempt(theirs, trial.number, Usage(), trial.mixture))
        if all(each.passed for each in references):
            return False
        scored = [each.worst_db for each in references if not each.fault]
        return missed.worst_db > min(scored, default=-1e3) - _FAR_BELOW_REFERENCE_DB

    def _count(self, result: str) -> int:
        return sum(draw.result == result for draw in self._draws)


def _blame_the_recordings(latest: Attempt) -> str:
    mixture = latest.trial.mixture
    seconds = mixture.sources.shape[1] / (mixture.sample_rate or 1)
    return (
        f"sound methods miss most draws too, because the excerpts of {seconds:.2g} s are not "
        "independent. Raise n_samples. If that does not help, the recordings are the problem: "
        "use recordings that are independent of each other"
    )
