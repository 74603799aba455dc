"""The tables that every format shows, as rows of text with the heading first."""

from collections.abc import Sequence
from typing import TypeAlias

from ..metrics.arrays import DB_LIMIT
from .results import Result, case_name, median_db

Table: TypeAlias = list[list[str]]

_LEVELS = ("required", "bound", "reference", "attainable", "do_nothing")
VERDICTS_NOTE = (
    "Figures are in dB, for the worst source. The score is the median over draws, and the levels "
    "beside it are the first draw's."
)


def verdict_table(results: Sequence[Result]) -> Table:
    """One separator's results. A column that would be empty is left out."""
    heading = ["scenario", "outcome", "metric", "fits", "score", "required", "bound"]
    heading += ["reference", "attainable", "do-nothing", "vs baseline", "ms/fit"]
    rows = [
        [
            case_name(result),
            result["outcome"] + (", improved" if result["improved"] else ""),
            result["metric"] or "",
            str(result["trials"]),
            decimal(median_db(result)),
            *(_level(result[f"{level}_db"]) for level in _LEVELS),
            decimal(result["baseline_change_db"], "+z.2f"),
            decimal(result["seconds_per_fit"] and 1000 * result["seconds_per_fit"]),
        ]
        for result in results
    ]
    used = [index for index in range(len(heading)) if index < 3 or any(row[index] for row in rows)]
    return [[row[index] for index in used] for row in [heading, *rows]]


def decimal(value: float | None, form: str = "z.1f") -> str:
    return "" if value is None else format(value, form)


def _level(value_db: float | None) -> str:
    """The bound is "inf" with no noise, and the attainable level is "-inf" for Gaussian sources."""
    return {DB_LIMIT: "inf", -DB_LIMIT: "-inf"}.get(value_db or 0, decimal(value_db))
