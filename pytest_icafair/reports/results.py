"""Results are verdicts as dictionaries, which is how they cross xdist workers."""

import operator
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

Result: TypeAlias = dict[str, Any]

OUTCOMES = ("passed", "failed", "xfailed", "skipped")


def in_order(results: Iterable[Result], first: Sequence[str]) -> list[Result]:
    """Sorted, so that a report does not depend on test order. Those in ``first`` lead."""
    place = {name: index for index, name in enumerate(first)}
    ordered = sorted(results, key=operator.itemgetter("separator", "scenario", "test"))
    return sorted(ordered, key=lambda result: place.get(result["separator"], len(place)))


def by_separator(results: Iterable[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result["separator"], []).append(result)
    return groups


def of_suites(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["record"] != "assertion"]


def of_scenarios(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["record"] == "scenario"]


def never_judged(results: Iterable[Result]) -> list[str]:
    """The separators for which every scenario was skipped."""
    return [
        name
        for name, group in by_separator(of_suites(results)).items()
        if all(result["outcome"] == "skipped" for result in group)
    ]


def median_db(result: Result) -> float | None:
    return round(statistics.median(result["scores_db"]), 3) if result["scores_db"] else None


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result["outcome"] for result in results)
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])
    return f"{outcomes or 'nothing was run'}; {sum(result['trials'] for result in results)} fits"
