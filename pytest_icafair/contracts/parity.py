"""A port gives the answers of the separator that it is meant to be like."""

import itertools
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import reference
from .._validation import BadInput, MissingExtra
from ..metrics.arrays import Array, decibels, ratio, unit_rows
from ..metrics.scores import signal_sinr
from ..metrics.spectra import cross_by_bin
from ..scoring.demand import Demand
from ..separators import adapt
from ..separators.base import Separator
from ..separators.separation import BadAnswer
from .consistency import outputs_of
from .trial import Missed, NotApplicable, Trial, Usage

# Two codes of one estimator agree better than this, and another contrast function does not.
_CLOSE_DB = 45.0
# Methods by bin run a set number of sweeps, and stop well short of their optimum.
_CLOSE_BY_BIN_DB = 28.0
_STARTS = 3
# A few starts show only roughly how well a method agrees with itself.
_AGREEMENT_MARGIN_DB = 8.0
# What the mean score may lose: for a method that has one answer, and for one that has many.
_LOSS_DB, _LOSS_FROM_A_START_DB = 0.5, 1.5


class _Run(NamedTuple):
    outputs: Array
    score_db: float

    def agreement_db(self, other: "_Run") -> float:
        """The worst output's SINR, with the other's outputs for the truth."""
        if self.outputs.ndim == other.outputs.ndim == 2:
            return float(decibels(signal_sinr(self.outputs, other.outputs).min()))
        if self.outputs.shape[::2] != other.outputs.shape[::2]:
            raise BadInput("like= must answer in the same domain, and with the same window.")
        # Each bin has its own gain, and its own order. A wrong order shows in the score.
        coherence = np.abs(cross_by_bin(unit_rows(self.outputs), unit_rows(other.outputs))) ** 2
        worst = coherence.max(axis=1).mean(axis=0).min()
        return float(decibels(ratio(worst, np.maximum(1 - worst, 0))))

    @property
    def close_db(self) -> float:
        return _CLOSE_DB if self.outputs.ndim == 2 else _CLOSE_BY_BIN_DB


def agrees_with_the_other(trial: Trial) -> None:
    """While the answers differ, each side gets further starts, since a start may be the cause."""
    if trial.like is None:
        raise NotApplicable("needs like=")
    # The other separator sets the demand here, so that a weak method can be like another.
    trial.demand = Demand()
    ours, theirs = [_run(trial, 0)], [_run_other(trial, trial.like, 0)]
    while difference := _difference(ours, theirs):
        if len(ours) == _STARTS:
            raise Missed(difference + _which_reference_matches(trial, ours[0]))
        if len(theirs) == len(ours):
            theirs.append(_run_other(trial, trial.like, len(theirs)))
        else:
            ours.append(_run(replace(trial), len(ours)))


def _difference(ours: list[_Run], theirs: list[_Run]) -> str | None:
    pairs = itertools.combinations(theirs, 2)
    with_itself_db = min((one.agreement_db(other) for one, other in pairs), default=np.inf)
    required_db = min(ours[0].close_db, with_itself_db - _AGREEMENT_MARGIN_DB)
    agreement_db = max(one.agreement_db(other) for one in ours for other in theirs)
    if agreement_db < required_db:
        return (
            f"Its outputs agree with those of like= to {agreement_db:.1f} dB, where "
            f"{required_db:.1f} dB is required. From other seeds, like= agrees with itself to "
            f"{with_itself_db:.0f} dB."
        )
    loss_db = min(run.score_db for run in theirs) - max(run.score_db for run in ours)
    if loss_db > (_LOSS_DB if with_itself_db > ours[0].close_db else _LOSS_FROM_A_START_DB):
        return f"Its mean score is {loss_db:.1f} dB below that of like= on the same draw."
    return None


def _run(trial: Trial, start: int) -> _Run:
    seed = (trial.seed + start) % 2**31
    parts = trial.judge(trial.fit(seed=seed, global_seed=seed)).parts
    # Spare outputs hold noise, on which two methods need not agree.
    outputs = outputs_of(parts, trial.mixture.observed)
    outputs = outputs[..., trial.scores[0].outputs, :] if parts.aligned else outputs
    return _Run(outputs, float(trial.scores[0].achieved_db.mean()))


def _run_other(trial: Trial, separator: Separator, start: int) -> _Run:
    try:
        return _run(replace(trial, separator=separator, usage=Usage()), start)
    except BadAnswer as error:
        raise BadInput(f"The separator given as like= cannot be compared with. {error}") from None


def _which_reference_matches(trial: Trial, ours: _Run) -> str:
    for name in reference.__all__:
        with suppress(BadInput, MissingExtra):
            other = _run_other(trial, adapt(getattr(reference, name)), 0)
            if (agreement_db := ours.agreement_db(other)) >= ours.close_db:
                return f" It does agree with reference.{name}, to {agreement_db:.0f} dB."
    return ""
