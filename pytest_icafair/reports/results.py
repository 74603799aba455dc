"""Results are verdicts as dictionaries, which is how they cross xdist workers."""

import operator
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from scipy.special import stdtrit

from ..gates.verdict import shown_outcome

Result: TypeAlias = dict[str, Any]
Key = TypeVar("Key")

OUTCOMES = ("passed", "measured", "failed", "xfailed", "skipped")


def in_order(results: Iterable[Result], first: Sequence[str]) -> list[Result]:
    """Sort by suite: those named in ``first``, and then the others in the order of definition."""
    defined = sorted(results, key=operator.itemgetter("place"))
    suites = list(dict.fromkeys([*first, *map(suite_name, defined)]))

    def position(result: Result) -> tuple[int, str]:
        # A measurement's sweep keeps its order, in which 500 comes before 2000.
        name = result["study" if is_measurement(result) else "scenario"]
        return suites.index(suite_name(result)), name

    return sorted(defined, key=position)


def as_shown(results: Iterable[Result]) -> list[Result]:
    return [each | {"outcome": shown_outcome(each["outcome"], each["kind"])} for each in results]


def is_measurement(result: Result) -> bool:
    return bool(result["kind"] == "measurement")


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups: dict[Key, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return groups


def by_separator(results: Iterable[Result]) -> dict[str, list[Result]]:
    return grouped(results, operator.itemgetter("separator"))


def by_suite(results: Iterable[Result]) -> dict[str, list[Result]]:
    """One group for each suite, which holds all the variants of its separator."""
    return grouped(results, suite_name)


def suite_name(result: Result) -> str:
    return str(result["suite"] or result["separator"])


def first_variants(results: Iterable[Result]) -> dict[str, str]:
    """For each suite, the name of its first variant."""
    return {
        name: min(group, key=operator.itemgetter("place"))["separator"]
        for name, group in by_suite(results).items()
    }


def compared(results: Sequence[Result]) -> list[Result]:
    """Measurements, and each suite's first variant. Later variants may have only one draw."""
    firsts = set(first_variants(results).values())
    return [each for each in results if is_measurement(each) or each["separator"] in firsts]


def indices(results: Sequence[Result]) -> dict[str, int]:
    """A number for each separator that is compared, which gives it one letter and one colour."""
    suites = by_suite(sorted(compared(results), key=lambda each: each["record"] == "assertion"))
    defined = (r for each in suites.values() for r in sorted(each, key=lambda r: r["place"]))
    return {name: index for index, name in enumerate(by_separator(defined))}


def has_score(result: Result) -> bool:
    """A measurement that crashed has no score: the draws before the crash are a biased sample."""
    return bool(result["scores_db"]) and not (is_measurement(result) and result["gate_failed"])


def case_name(result: Result) -> str:
    """The scenario and the variant, as the test's id shows them."""
    return "-".join(filter(None, [result["scenario"], result["variant"]]))


def of_suites(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["record"] != "assertion"]


def of_scenarios(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result["record"] == "scenario"]


def alike(failures: Iterable[Result]) -> list[list[Result]]:
    """Group the failures that have the same suite and the same cause."""

    def fault(result: Result) -> object:
        return suite_name(result), result["outcome"], result["cause"] or id(result)

    return list(grouped(failures, fault).values())


def never_judged(results: Iterable[Result]) -> list[str]:
    """An error for each separator whose tests did not fail, but did not show that it works."""
    errors: list[str] = []
    for suite, of_suite in by_suite(of_suites(results)).items():
        unjudged = _unjudged_variants(of_suite)
        errors += (
            f"Nothing was judged for {name}: every scenario was skipped, or is a known failure in "
            "which no answer could be scored."
            for name in unjudged
        )
        outcomes = {result["outcome"] for result in of_suite} - {"skipped"}
        separates = any(result["separates"] for result in of_suite)
        if outcomes == {"xfailed"} and not (separates or unjudged):
            errors.append(
                f"{suite} does not separate even an easy problem. Its known failures cannot make "
                "the run pass."
            )
    return errors


def _unjudged_variants(of_suite: Sequence[Result]) -> list[str]:
    variants = by_separator(of_suite)
    unjudged = [name for name, results in variants.items() if _is_unjudged(results)]
    if len(unjudged) == len(variants):
        return unjudged
    # If other variants were judged, it is no error that one variant has only known failures.
    return [
        name
        for name in unjudged
        if not any(result["outcome"] == "xfailed" for result in variants[name])
    ]


def _is_unjudged(results: Sequence[Result]) -> bool:
    for result in results:
        is_judged = result["judged"] or result["separates"]
        if result["outcome"] == "failed" or (is_judged and result["outcome"] != "skipped"):
            return False
    # If the user picked out tests that do not apply, their skips are the whole answer. A skip
    # that the separator itself called for has the kind "error".
    return not all(
        result["is_narrowed"] and result["outcome"] == "skipped" and result["kind"] != "error"
        for result in results
    )


def notes(results: Iterable[Result]) -> list[str]:
    """The most common notes come first, so that a short summary keeps them."""
    counts = Counter(note for result in results for note in result["notes"])
    return [note for note, _ in counts.most_common()]


def listed(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def median_db(result: Result) -> float | None:
    return round(statistics.median(result["scores_db"]), 3) if result["scores_db"] else None


def mean_and_margin(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% confidence interval (0 for a single value)."""
    count, mean = len(values), statistics.fmean(values)
    if count == 1:
        return mean, 0.0
    return mean, float(stdtrit(count - 1, 0.975) * statistics.stdev(values) / count**0.5)


def tally(results: Sequence[Result]) -> str:
    counts = Counter(result["outcome"] for result in results)
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])
    return f"{outcomes or 'nothing was run'}; {sum(result['trials'] for result in results)} fits"
