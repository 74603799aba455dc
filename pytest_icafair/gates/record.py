"""What a run of draws showed, as plain and frozen data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..baselines.answers import Digest, norm_and_direction
from ..domains.base import centred_channels
from ..metrics.arrays import DB_LIMIT, decibels
from ..metrics.indices import amari_index, md_index
from ..mixtures.mixture import Mixture
from ..scoring.explanation import Explanation
from ..scoring.limits import attainable, do_nothing_mer_db
from ..scoring.score import Score

_FINGERPRINT_SAMPLES = 512


@dataclass(frozen=True, kw_only=True)
class Draw:
    """The figures of one draw whose answer was scored. Each score is the worst source's."""

    number: int
    # A draw is excused if it is of the user's recordings, and sound methods miss it too.
    result: Literal["hit", "miss", "excused"]
    score_db: float
    # The scores of the answer's other parts.
    parts_db: dict[str, float]
    n_iter: int | None = None
    fingerprint: float
    # A row of the CSV report, if a report was asked for.
    details: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Failure:
    # How the gate ended, as in "missed 8 of 8 draws".
    summary: str = ""
    explanation: Explanation
    # The draws that were missed, or the one draw that had a fault.
    numbers: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Record:
    draws: tuple[Draw, ...] = ()
    # The metric, the encoder and the levels on the first draw, by their names in a Verdict.
    levels: dict[str, Any] = field(default_factory=dict)
    # What ended the run, if the separator had a fault or missed too many draws.
    failure: Failure | None = None
    # Why a contract that the user asked for could not be checked.
    unchecked: str | None = None
    # Whether the separator is known to separate some problem.
    separates: bool = False
    # The first draw's answer, and the parts of it that an exact comparison finds changed.
    answer: Digest | None = None
    changed_parts: dict[str, float] = field(default_factory=dict)
    # How many of the draws a baseline should store.
    most_stored: int = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Refusal:
    """A mistake in what the user asked for, which no ``xfail=`` entry excuses."""

    message: str


@dataclass(frozen=True)
class OwnSkip:
    """The separator itself called ``pytest.skip`` or ``pytest.xfail``."""

    reason: str
    is_xfail: bool = False


def figures_of(draws: Sequence[Draw]) -> dict[str, Any]:
    """Each figure on every draw, by its name in a Verdict and in a baseline."""
    parts_db: dict[str, list[float]] = {}
    for draw in draws:
        for name, score_db in draw.parts_db.items():
            parts_db.setdefault(name, []).append(score_db)
    return {
        "scores_db": [draw.score_db for draw in draws],
        "parts_db": parts_db,
        "iterations": [draw.n_iter for draw in draws if draw.n_iter is not None],
        "fingerprints": [draw.fingerprint for draw in draws],
    }


def scores_of(scores: list[Score]) -> dict[str, Any]:
    """The fields of a ``Draw`` that its scores fill."""
    first, *others = scores
    parts_db = {other.part.split()[0]: _rounded(other.achieved_db.min()) for other in others}
    return {"score_db": _rounded(first.achieved_db.min()), "parts_db": parts_db}


def levels_of(score: Score, mixture: Mixture, *, with_estimates: bool) -> dict[str, Any]:
    """``with_estimates`` adds the attainable level or the level of doing nothing."""
    figures: dict[str, Any] = {
        "metric": score.metric,
        "encoder": mixture.encoder,
        "by_frequency": score.by_frequency,
        **_bound(score),
    }
    if score.required_db.min() > -DB_LIMIT:
        figures["required_db"] = _rounded(score.required_db.min())
    if with_estimates and score.metric == "SINR" and (estimate := attainable(mixture)) is not None:
        figures["attainable_db"] = _rounded(decibels(estimate.min()))
    if with_estimates and score.metric == "MER":
        figures["do_nothing_db"] = _rounded(do_nothing_mer_db(mixture))
    return figures


def details_of(score: Score, mixture: Mixture, *, judges_every_source: bool) -> dict[str, Any]:
    details = {
        "worst_db": _rounded(score.achieved_db.min()),
        "mean_db": _rounded(score.achieved_db.mean()),
        "sources_db": score.achieved_db.round(3).tolist(),
    }
    W, A = score.unmixing, mixture.underlying.mixing
    # The indices need all of WA. They would not see what leaks in from sources not judged.
    if judges_every_source and W is not None and W.shape == A.T.shape and len(W) <= len(A):
        for index in (amari_index, md_index):
            details[index.__name__] = float(f"{index(W, A):.6g}")
    return details | _bound(score)


def fingerprint_of(mixture: Mixture, score: Score, *, is_users_own: bool = False) -> float:
    """A number of about size 1 that identifies the draw. Unlike a hash, it tolerates rounding."""
    # An encoder can magnify rounding, so take what went into it. Its version is stored apart.
    signals = mixture.sources if mixture.encoder else mixture.observed
    values = signals[..., :: signals.shape[-1] // _FINGERPRINT_SAMPLES + 1]
    values = centred_channels(values)
    fingerprint = round(norm_and_direction(values)[1], 5)
    # The user's function may change its noise by too little for the samples to show.
    if is_users_own and score.bound_db is not None:
        fingerprint += _rounded(score.bound_db.min()) / 10
    return round(fingerprint, 5)


def _bound(score: Score) -> dict[str, float]:
    if score.bound_db is None:
        return {}
    return {f"{score.bound_name}_db": _rounded(score.bound_db.min())}


def _rounded(value_db: object) -> float:
    return round(float(np.asarray(value_db)), 3)
