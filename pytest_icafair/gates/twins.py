"""Explain a trial by fitting easier twins of its draw."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from ..contracts import CONTRACTS
from ..contracts.trial import NotApplicable, Trial
from ..mixtures.sources import kinds_of
from ..scenario.drawing import draw
from ..scenario.model import Scenario
from ..scoring.diagnosis import WIDE_GAP_DB, only_one_kind_failed
from ..scoring.explanation import Explanation, explain

# Takes a trial's number, and then a mixture and a contract to use in place of its own.
Retry = Callable[..., Trial]


def explain_trial(
    trial: Trial, scenario: Scenario, seed: int, retry: Retry
) -> tuple[Explanation, str]:
    """With its cause: the one thing, if any, that other scenarios' failures could share."""
    if broken := trial.fault or trial.miss:
        explanation = Explanation(f"{broken}\nOn {trial.mixture.description}.", [])
    else:
        explanation = explain(trial.parts, trial.scores, trial.mixture, trial.demand)
    if not broken and _does_far_better_on_super_gaussian(trial, scenario, seed, retry):
        explanation.diagnosis.insert(0, only_one_kind_failed("sub-gaussian", "super-gaussian"))
    cause = broken or "".join(explanation.diagnosis[:1])
    with suppress(NotApplicable):
        explanation.diagnosis[:0] = _without_the_hard_part(trial, scenario, retry)
    return explanation, cause


def _without_the_hard_part(trial: Trial, scenario: Scenario, retry: Retry) -> Iterator[str]:
    if scenario.contract or (scenario.repeat and not trial.fault):
        if trial.fault or trial.miss:
            return
        twin, hard_part = retry(trial.number, None, CONTRACTS["separates"]), "the contract"
    elif scenario.awkward:
        twin = retry(trial.number, trial.mixture.underlying)
        hard_part = f"the awkward condition ({' + '.join(scenario.awkward)})"
    else:
        return
    if twin.passed:
        yield f"The same draw passes without {hard_part}."
    else:
        verb = "fails" if twin.fault else "misses"
        yield f"The same draw also {verb} without {hard_part}, so that is not the cause."


def _does_far_better_on_super_gaussian(
    trial: Trial, scenario: Scenario, seed: int, retry: Retry
) -> bool:
    if set(map(kinds_of, trial.mixture.source_names)) != {("sub-gaussian",)}:
        return False
    count = len(trial.mixture.sources)
    twin = replace(scenario, sources=None, n_sources=count, fraction=None, min_mer_db=0)
    scores = retry(trial.number, draw(twin, seed, trial.number), CONTRACTS["separates"]).scores
    worst_db = trial.scores[0].achieved_db.min()
    return bool(scores) and scores[0].achieved_db.min() > max(worst_db, 3) + WIDE_GAP_DB
