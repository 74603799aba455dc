"""Explain a failure, by its scores and by fitting easier twins of its draws."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from ..contracts import CONTRACTS
from ..contracts.model import Usage
from ..contracts.trial import NotApplicable
from ..domains.base import Domain
from ..mixtures.sources import KINDS, kinds_of
from ..scoring.diagnosis import only_these_failed
from ..scoring.explanation import Explanation
from ..scoring.score import Finding
from ..scoring.thresholds import LOOSE
from ..separators.base import Separator
from .attempt import Attempt, attempt
from .plan import Plan, Skip, plan_easy_problem

# A finding must hold on this many of the missed draws, or it may be an accident of one.
DRAWS_TO_EXPLAIN = 3
_TWINS = 2


def explain_failure(plan: Plan, failed: Sequence[Attempt], usage: Usage) -> Explanation:
    """``failed`` holds the one attempt that had a fault, or the first attempts that missed."""
    first = failed[0]
    if broken := first.complaint:
        text = f"{broken}\nOn {first.trial.mixture.description}."
        explanation = Explanation(text, cause=broken.cause, headline=text.partition("\n")[0])
    else:
        explanation = _explain_low_scores(plan, [each for each in failed if not each.complaint])
    # The user has explained a known failure already, so more fits would be wasted.
    if plan.effort.known_failure:
        return explanation
    twin = None
    with suppress(NotApplicable):
        twin = _without_the_hard_part(plan, failed[:_TWINS], usage)
    has_a_cause = first.complaint or any(each.is_undone for each in explanation.findings)
    if not (has_a_cause or (twin and twin.is_undone)) and (kind := _wrong_kind(plan, failed)):
        # It replaces the other findings, which would suggest a bug where there may be none.
        explanation = replace(explanation, findings=()).led_by(kind)
    if twin and twin.is_undone and explanation.cause is None:
        return explanation.led_by(twin)
    if twin:
        return replace(explanation, findings=(twin, *explanation.findings))
    return explanation


def _explain_low_scores(plan: Plan, missed: Sequence[Attempt]) -> Explanation:
    first, *others = (_explain_low_score(plan, each) for each in missed)
    seen_again = [finding.cause for other in others for finding in other.findings]
    explanation = replace(first, findings=(), cause=None, headline=None)
    for finding in reversed(first.findings):
        # A cause must show on every draw. A description need only show again.
        needed = len(others) if finding.is_undone else min(len(others), 1)
        if seen_again.count(finding.cause) >= needed:
            explanation = explanation.led_by(finding)
    return explanation


def _explain_low_score(plan: Plan, missed: Attempt) -> Explanation:
    trial = missed.trial
    assert trial.judged, "a miss with no message has scores"
    return plan.domain.explain(trial.judged.answer, trial.scores, trial.mixture, trial.threshold)


def _without_the_hard_part(plan: Plan, failed: Sequence[Attempt], usage: Usage) -> Finding | None:
    """Whether the same draws pass without their contract or their awkward conditions."""
    scenario, plain = plan.scenario, CONTRACTS["separates"]
    has_contract = scenario.contract_name and not plan.unchecked
    if has_contract and failed[0].complaint:
        return None
    finding = None
    if has_contract:
        twins = [attempt(plan, each.trial.number, usage, None, plain) for each in failed]
        finding = _what_twins_show(twins, "the contract")
    if scenario.awkward and not (finding and finding.is_undone):
        twins = [
            attempt(plan, each.trial.number, usage, each.trial.mixture.underlying)
            for each in failed
        ]
        finding = _what_twins_show(twins, f"the awkward condition ({' + '.join(scenario.awkward)})")
    return finding


def _what_twins_show(twins: Sequence[Attempt], hard_part: str) -> Finding | None:
    if all(twin.passed for twin in twins):
        return Finding(f"The same draw passes without {hard_part}", is_undone=True)
    if any(twin.passed for twin in twins):
        return None
    verb = "fails" if twins[0].fault else "misses"
    return Finding(f"The same draw also {verb} without {hard_part}, so that is not the cause")


def _wrong_kind(plan: Plan, missed: Sequence[Attempt]) -> Finding | None:
    """Whether it fails easy problems of this draw's kind of source, and passes those of another."""
    names, seed = missed[0].trial.mixture.source_names, plan.effort.seed
    # A method for another kind of source misses every draw, and not just some.
    missed_every_draw = missed[-1].trial.number == len(missed) - 1
    if not (plan.domain.has_kinds and names and missed_every_draw):
        return None
    drawn = {kinds_of(name)[0] for name in names if kinds_of(name) != KINDS}
    separates = partial(_separates, plan.separator, plan.domain, seed)
    failing = [kind for kind in KINDS if kind in drawn and not separates(kind)]
    if not failing:
        return None
    # Our non-stationary sources are super-Gaussian too, so the first kind that works is enough.
    working = next((kind for kind in KINDS if kind not in failing and separates(kind)), None)
    if working is None:
        return None
    return Finding(
        only_these_failed(failing),
        f"it separates {working.replace('-g', '-G')} sources",
        declaration=f"If the method is meant only for those, declare sources=[{working!r}]",
    )


@lru_cache(maxsize=64)
def _separates(separator: Separator, domain: Domain, seed: int, kind: str) -> bool:
    """On two easy draws of three. The answer is kept, since every failure would ask again."""
    planned = plan_easy_problem(separator.with_kinds([kind]), seed, **domain.easy_keys())
    if isinstance(planned, Skip):
        return False
    planned = replace(planned, threshold=LOOSE)
    first, second = (attempt(planned, number, Usage()).passed for number in (0, 1))
    return first if first == second else attempt(planned, 2, Usage()).passed
