"""The tables that every format shows, as rows of text with the heading first."""

import statistics
from collections.abc import Sequence
from typing import TypeAlias

from scipy.special import stdtrit

from ..metrics.arrays import DB_LIMIT
from .results import Result, by_separator, case_name, median_db, of_scenarios

Table: TypeAlias = list[list[str]]

_LEVELS = ("required", "bound", "reference", "attainable", "do_nothing")
VERDICTS_NOTE = (
    "Figures are in dB, for the worst source. The score is the median over draws, and the levels "
    "beside it are the first draw's."
)
COMPARISON_NOTE = (
    "Mean difference in dB from the first separator on identical draws, ± its 95% confidence "
    "interval."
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


def comparison(results: Sequence[Result]) -> tuple[list[str], Table]:
    """The separators, lettered from A, and each one's paired differences from the first."""
    groups = by_separator(result for result in of_scenarios(results) if result["scores_db"])
    if len(groups) < 2:
        return [], []
    first, *others = groups.values()
    by_scenario = [{result["scenario"]: result for result in group} for group in others]
    rows = []
    for result in first:
        cells = [_difference(result, group.get(result["scenario"])) for group in by_scenario]
        if any(cells):
            rows.append(
                [result["scenario"], decimal(statistics.fmean(result["scores_db"])), *cells]
            )
    heading = ["scenario", "A", *(f"{letter(index)} − A" for index in range(1, len(groups)))]
    key = [f"{letter(index)}: {name}" for index, name in enumerate(groups)]
    return (key, [heading, *rows]) if rows else ([], [])


def letter(index: int) -> str:
    return chr(ord("A") + index % 26) + "'" * (index // 26)


def decimal(value: float | None, form: str = "z.1f") -> str:
    return "" if value is None else format(value, form)


def _level(value_db: float | None) -> str:
    """With no noise there is no bound, and of Gaussian sources nothing is attainable."""
    return {DB_LIMIT: "inf", -DB_LIMIT: "-inf"}.get(value_db or 0, decimal(value_db))


def _difference(first: Result, other: Result | None) -> str:
    if other is None or any(first[key] != other[key] for key in ("parameters", "seed", "metric")):
        return ""
    paired = zip(first["fingerprints"], other["fingerprints"], strict=False)
    scores = zip(first["scores_db"], other["scores_db"], paired, strict=False)
    changes = [after - before for before, after, (one, two) in scores if abs(one - two) < 1e-3]
    if len(changes) < 2:
        return ""
    margin = stdtrit(len(changes) - 1, 0.975) * statistics.stdev(changes) / len(changes) ** 0.5
    return f"{statistics.fmean(changes):+z.2f} ± {margin:.2f}"
