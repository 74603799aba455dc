"""The message of a shortfall: a table by source, then what it points to."""

from typing import NamedTuple

from .._text import aligned
from ..metrics.arrays import decibels
from ..mixtures.mixture import Mixture
from ..separators.separation import Parts
from .demand import Demand
from .diagnosis import diagnose, gain_matrix
from .limits import attainable
from .score import Score

_MAX_ROWS = 8
_MAX_PICTURED_SOURCES = 64


class Explanation(NamedTuple):
    text: str
    diagnosis: list[str]
    gain: list[list[float]] | None = None


def explain(parts: Parts, scores: list[Score], mixture: Mixture, demand: Demand) -> Explanation:
    """Explain the first part that fell short."""
    score = next(score for score in scores if not score.passed)
    worst = score.worst
    is_fraction = demand.fraction and score.bound_db is not None
    share = f" ({demand.fraction:g} of the {_level(mixture)})" if is_fraction else ""
    achieved_db, required_db = score.achieved_db[worst], score.required_db[worst]
    headline = (
        f"{score.metric} of the {score.part}: {mixture.label(worst)} reached {achieved_db:.1f} dB, "
        f"and {required_db:.1f} dB is required{share}."
    )
    lines = [headline, f"On {mixture.description}:", "", *_table(score, mixture)]
    gain, outputs = None, score.outputs
    if score.unmixing is not None and outputs is not None and len(outputs) <= _MAX_PICTURED_SOURCES:
        gain = gain_matrix(score.unmixing, mixture)[outputs[outputs >= 0]].round(3).tolist()
    return Explanation("\n".join(lines), diagnose(parts, score, mixture, demand), gain)


def _level(mixture: Mixture) -> str:
    """A room's Wiener filters are no bound: a longer window can beat them."""
    return "reference" if mixture.is_room else "bound"


def _table(score: Score, mixture: Mixture) -> list[str]:
    columns = {"achieved": score.achieved_db, "required": score.required_db}
    if score.bound_db is not None:
        columns[_level(mixture)] = score.bound_db
    if score.metric == "SINR" and (estimate := attainable(mixture)) is not None:
        columns["attainable (est.)"] = decibels(estimate)
    shown = sorted((score.achieved_db - score.required_db).argsort()[:_MAX_ROWS])
    rows = [
        [
            mixture.label(source).removeprefix("source "),
            *(f"{column[source]:.1f} dB" for column in columns.values()),
            "short" if score.short[source] else "",
        ]
        for source in shown
    ]
    lines = aligned([["source", *columns, ""], *rows], text_columns=0)
    if hidden := len(score.achieved_db) - len(shown):
        lines.append(f"and {hidden} sources that did better")
    return [f"  {line}" for line in lines]
