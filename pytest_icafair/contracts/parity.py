"""A port gives the answers of the separator that it is meant to be like."""

import itertools
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from .. import reference
from .._validation import BadInput, MissingExtra
from ..metrics.arrays import Array
from ..scoring.answer import Answer
from ..scoring.thresholds import ScoreOnly
from ..separators import adapt
from ..separators.base import Separator
from ..separators.separation import BadAnswer
from .model import SideEffects, Usage
from .trial import Missed, NotApplicable, Trial, UnfitToCompare

_STARTS = 3
# A few starts show only roughly how well a method agrees with itself.
_AGREEMENT_MARGIN_DB = 8.0
# Outputs that agree less than this are not the same sources.
_LEAST_AGREEMENT_DB = 3.0
# How far the mean score of like= must be above that of doing nothing.
_LEAST_GAIN_DB = 3.0
# What the mean score may lose: against a method that has one answer, and against one whose
# answer depends on its start.
_LOSS_DB, _LOSS_FROM_A_START_DB = 0.5, 1.5


@dataclass(frozen=True)
class _Run:
    answer: Answer
    outputs: Array
    score_db: float


def agrees_with_the_other(trial: Trial) -> None:
    """While the answers differ, each side gets further starts, since a start may be the cause."""
    if trial.like is None:
        raise NotApplicable("needs like=")
    # The other separator sets the level here, so that a weak method can be like another.
    trial.threshold = ScoreOnly()
    ours, theirs = [_run(trial, 0)], [_run_other(trial, trial.like, 0)]
    while difference := _difference(trial, ours, theirs):
        if len(ours) == _STARTS:
            _require_a_stable_answer(trial, theirs)
            hint = _matching_reference(trial, ours[0])
            raise Missed(f"{difference}{hint}", cause="It does not agree with like=.")
        if len(theirs) == len(ours):
            theirs.append(_run_other(trial, trial.like, len(theirs)))
        else:
            ours.append(_run(replace(trial), len(ours)))
    _require_separation(trial, theirs)
    if len(theirs) > 1 and _required_db(trial, theirs) < trial.domain.close_agreement_db:
        trial.notes.append(
            "The answer of like= depends on its start, so parity asked only for about as much "
            "agreement as like= has with itself."
        )


def _difference(trial: Trial, ours: list[_Run], theirs: list[_Run]) -> str | None:
    agreement_db = max(_agreement_db(trial, *pair) for pair in itertools.product(ours, theirs))
    required_db, with_itself_db = _required_db(trial, theirs), _self_agreement_db(trial, theirs)
    if agreement_db < required_db:
        return (
            f"Its outputs agree with those of like= to {agreement_db:.1f} dB, where "
            f"{required_db:.1f} dB is required. From other seeds, like= agrees with itself to "
            f"{with_itself_db:.0f} dB."
        )
    has_one_answer = with_itself_db > trial.domain.close_agreement_db
    loss_db = min(run.score_db for run in theirs) - max(run.score_db for run in ours)
    if loss_db > (_LOSS_DB if has_one_answer else _LOSS_FROM_A_START_DB):
        return f"Its mean score is {loss_db:.1f} dB below that of like= on the same draw."
    return None


def _required_db(trial: Trial, theirs: list[_Run]) -> float:
    lowered_db = _self_agreement_db(trial, theirs) - _AGREEMENT_MARGIN_DB
    return min(trial.domain.close_agreement_db, max(lowered_db, _LEAST_AGREEMENT_DB))


def _self_agreement_db(trial: Trial, runs: list[_Run]) -> float:
    pairs = itertools.combinations(runs, 2)
    return min((_agreement_db(trial, *pair) for pair in pairs), default=np.inf)


def _agreement_db(trial: Trial, first: _Run, second: _Run) -> float:
    return trial.domain.agreement_db(first.outputs, second.outputs)


def _require_a_stable_answer(trial: Trial, theirs: list[_Run]) -> None:
    _require_separation(trial, theirs)
    with_itself_db = _self_agreement_db(trial, theirs)
    if with_itself_db < _LEAST_AGREEMENT_DB + _AGREEMENT_MARGIN_DB:
        raise UnfitToCompare(
            f"From other seeds, like= agrees with itself to only {with_itself_db:.0f} dB."
        )


def _require_separation(trial: Trial, theirs: list[_Run]) -> None:
    best = max(theirs, key=lambda run: run.score_db)
    idle = trial.domain.score_doing_nothing(best.answer, trial.mixture, trial.threshold)
    idle_db = max(score.achieved_db.mean() for score in idle.values())
    if best.score_db < idle_db + _LEAST_GAIN_DB:
        raise UnfitToCompare(
            f"like= does not separate: its mean score is {best.score_db:.1f} dB, and doing "
            f"nothing scores {idle_db:.1f} dB."
        )


def _run(trial: Trial, start: int) -> _Run:
    seed = (trial.seed + start) % 2**31
    fit = trial.judge(trial.fit(seed=seed, global_seed=seed))
    outputs, score = trial.outputs(fit), trial.scores[0]
    if fit.answer.aligned and score.outputs is not None:
        # Spare outputs hold noise, on which two methods need not agree.
        outputs = outputs[..., score.outputs, :]
    return _Run(fit.answer, outputs, float(score.achieved_db.mean()))


def _run_other(trial: Trial, separator: Separator, start: int) -> _Run:
    theirs = replace(trial, separator=separator, usage=Usage(), side_effects=SideEffects())
    try:
        return _run(theirs, start)
    except BadAnswer as error:
        raise BadInput(f"The separator given as like= cannot be compared with. {error}") from None


def _matching_reference(trial: Trial, ours: _Run) -> str:
    for name in reference.__all__:
        with suppress(BadInput, MissingExtra):
            separator = adapt(getattr(reference, name))
            if separator.form is not trial.separator.form:
                continue
            other = _run_other(trial, separator, 0)
            agreement_db = _agreement_db(trial, ours, other)
            if agreement_db >= trial.domain.close_agreement_db:
                return f" It does agree with reference.{name}, to {agreement_db:.0f} dB."
    return ""
