"""Explain a failed draw, by its scores and by fitting easier twins of it."""

from contextlib import suppress
from dataclasses import replace

from ..contracts import CONTRACTS
from ..contracts.model import Usage
from ..contracts.trial import NotApplicable
from ..mixtures.sources import kinds_of
from ..scenario.drawing import draw
from ..scoring.diagnosis import WIDE_GAP_DB, only_one_kind_failed
from ..scoring.explanation import Explanation
from .attempt import Attempt, attempt
from .plan import Plan


def explain_attempt(plan: Plan, failed: Attempt, usage: Usage) -> Explanation:
    trial = failed.trial
    broken = failed.fault or failed.miss
    if broken and str(broken):
        text = f"{broken}\nOn {trial.mixture.description}."
        explanation = Explanation(text, cause=broken.cause, headline=text.partition("\n")[0])
    else:
        assert trial.judged, "a miss with no message has scores"
        answer = trial.judged.answer
        explanation = plan.domain.explain(answer, trial.scores, trial.mixture, trial.threshold)
    # The user has explained a known failure already, so more fits would be wasted.
    if plan.effort.known_failure:
        return explanation
    if not (broken and str(broken)) and _does_far_better_on_super_gaussian(plan, failed, usage):
        explanation = explanation.led_by(only_one_kind_failed("sub-gaussian", "super-gaussian"))
    with suppress(NotApplicable):
        return _with_the_easier_twin(explanation, plan, failed, usage)
    return explanation


def _with_the_easier_twin(
    explanation: Explanation, plan: Plan, failed: Attempt, usage: Usage
) -> Explanation:
    """Say whether the same draw passes without its contract or its awkward conditions."""
    scenario, number = plan.scenario, failed.trial.number
    if scenario.contract_name and not plan.unchecked:
        if failed.fault or str(failed.miss or ""):
            return explanation  # the contract has said what is wrong
        twin = attempt(plan, number, usage, contract=CONTRACTS["separates"])
        hard_part = "the contract"
    elif scenario.awkward:
        twin = attempt(plan, number, usage, failed.trial.mixture.underlying)
        hard_part = f"the awkward condition ({' + '.join(scenario.awkward)})"
    else:
        return explanation
    if twin.passed:
        finding = f"The same draw passes without {hard_part}."
        if explanation.cause is None:
            explanation = replace(explanation, cause=finding, headline=finding)
    else:
        verb = "fails" if twin.fault else "misses"
        finding = f"The same draw also {verb} without {hard_part}, so that is not the cause."
    return replace(explanation, diagnosis=(finding, *explanation.diagnosis))


def _does_far_better_on_super_gaussian(plan: Plan, failed: Attempt, usage: Usage) -> bool:
    mixture, number = failed.trial.mixture, failed.trial.number
    if set(map(kinds_of, mixture.source_names)) != {("sub-gaussian",)}:
        return False
    count = len(mixture.sources)
    scenario = replace(plan.scenario, sources=None, n_sources=count, fraction=None, min_mer_db=0)
    other_sources = draw(scenario, plan.effort.seed, number)
    twin = attempt(plan, number, usage, other_sources, CONTRACTS["separates"])
    return not twin.fault and twin.worst_db > max(failed.worst_db, 3) + WIDE_GAP_DB
