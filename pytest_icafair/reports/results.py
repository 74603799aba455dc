"""Results are verdicts as dictionaries, which is how they cross xdist workers."""

import operator
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from ..gates.verdict import shown_outcome

Result: TypeAlias = dict[str, Any]

OUTCOMES = ("passed", "measured", "failed", "xfailed", "skipped")


def in_order(results: Iterable[Result], first: Sequence[str]) -> list[Result]:
    """Sorted, so that a report does not depend on test order. Those in ``first`` lead."""
    place = {name: index for index, name in enumerate(first)}
    ordered = sorted(results, key=operator.itemgetter("separator", "scenario", "test"))
    return sorted(ordered, key=lambda result: place.get(result["separator"], len(place)))


def as_shown(results: Iterable[Result]) -> list[Result]:
    return [each | {"outcome": shown_outcome(each["outcome"], each["kind"])} for each in results]


def is_measurement(result: Result) -> bool:
    return bool(result["kind"] == "measurement")


def by_separator(results: Iterable[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result["separator"], []).append(result)
    return groups


def by_suite(results: Iterable[Result]) -> dict[str, list[Result]]:
    """As ``by_separator``, but with a separator's variants together."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result["suite"] or result["separator"], []).append(result)
    return groups


def case_name(result: Result) -> str:
    """As in its test's id."""
    return "-".join(filter(None, [result["scenario"], result["variant"]]))


def of_suites(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["record"] != "assertion"]


def of_scenarios(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["record"] == "scenario"]


def never_judged(results: Iterable[Result]) -> list[str]:
    """An error for each separator that has no answer scored, and no failure to show for it."""
    return [
        f"Nothing was judged for {name}: every scenario was skipped, or is a known failure in "
        "which no answer could be scored."
        for name, group in by_separator(of_suites(results)).items()
        if not any(
            result["outcome"] == "failed" or (result["judged"] and result["outcome"] != "skipped")
            for result in group
        )
    ]


def notes(results: Iterable[Result]) -> list[str]:
    return list(dict.fromkeys(note for result in results for note in result["notes"]))


def median_db(result: Result) -> float | None:
    return round(statistics.median(result["scores_db"]), 3) if result["scores_db"] else None


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result["outcome"] for result in results)
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])
    return f"{outcomes or 'nothing was run'}; {sum(result['trials'] for result in results)} fits"
