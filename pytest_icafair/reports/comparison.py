"""Each separator's difference from the first, on the same draws."""

import itertools
import operator
import statistics
from collections.abc import Sequence

from .results import Result, compared, grouped, has_score, indices, mean_and_margin, of_scenarios
from .tables import Table, decimal

COMPARISON_NOTE = (
    "The first separator's mean in dB, and each other's mean difference from it on identical "
    "draws, ± its 95% confidence interval. A figure in brackets is a mean, not a difference."
)


def comparison(results: Sequence[Result]) -> tuple[list[str], Table]:
    """The key to the separators' letters, and the table. Both are empty if nothing compares."""
    scenarios = grouped(of_scenarios(compared(results)), operator.itemgetter("scenario"))
    every = [{result["separator"]: result for result in group} for group in scenarios.values()]
    shared = [row for row in every if len(row) > 1]
    pairs = (pair for row in shared for pair in itertools.combinations(row.values(), 2))
    if not any(itertools.starmap(_difference, pairs)):
        return [], []
    letters = {
        name: letter(index)
        for name, index in indices(results).items()
        if any(name in row for row in shared)
    }
    first, *others = letters
    table = [["scenario", letters[first], *(f"{letters[n]} − {letters[first]}" for n in others)]]
    for row in shared:
        base, rest = row.get(first), [row.get(name) for name in others]
        cells = [_difference(base, other) for other in rest]
        only_others_scored = not _is_scored(base) and any(map(_is_scored, rest))
        if any(cells) or only_others_scored:
            cells = [cell or _alone(other, "({})") for cell, other in zip(cells, rest, strict=True)]
            table.append([next(iter(row.values()))["scenario"], _alone(base, "{}"), *cells])
    key = [f"{sign}: {name}" for name, sign in letters.items()]
    return (key, table) if table[1:] else ([], [])


def letter(index: int) -> str:
    return chr(ord("A") + index % 26) + "'" * (index // 26)


def _is_scored(result: Result | None) -> bool:
    return result is not None and has_score(result)


def _alone(result: Result | None, form: str) -> str:
    if result is None:
        return "not run"
    if not has_score(result):
        return str(result["outcome"])
    return form.format(decimal(statistics.fmean(result["scores_db"])))


def _difference(first: Result | None, other: Result | None) -> str:
    """The mean difference on the draws that both results share, or "" if they share under two."""
    if first is None or other is None:
        return ""
    if not (has_score(first) and has_score(other)):
        return ""
    if any(first[key] != other[key] for key in ("parameters", "seed", "metric")):
        return ""
    paired = zip(first["fingerprints"], other["fingerprints"], strict=False)
    scores = zip(first["scores_db"], other["scores_db"], paired, strict=False)
    changes = [after - before for before, after, (one, two) in scores if abs(one - two) < 1e-3]
    return "{:+z.2f} ± {:.2f}".format(*mean_and_margin(changes)) if len(changes) > 1 else ""
