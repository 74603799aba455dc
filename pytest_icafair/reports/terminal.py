"""The summary at the end of a run."""

import glob
import itertools
import json
import math
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._text import aligned, some
from ..baselines.file import Entries, entries_of
from .comparison import COMPARISON_NOTE, comparison
from .results import Result, alike, by_separator, by_suite, case_name, notes, of_scenarios, tally
from .tables import VERDICTS_NOTE, verdict_table

# Without -v, the summary keeps to this many rows of the terminal.
SCREEN = 30
_LONGEST_LIST = 12


def summary_lines(
    results: Sequence[Result], remarks: Sequence[Sequence[str]], width: int | None
) -> list[str]:
    """The fullest summary that fits a screen of this width, or with no width the whole of it.

    ``remarks`` are further lists of lines, which end it.
    """
    for lines in _ever_shorter(results, remarks):
        if not width or sum(math.ceil(len(line) / width) or 1 for line in lines) <= SCREEN:
            break
    return lines


def _ever_shorter(
    results: Sequence[Result], remarks: Sequence[Sequence[str]]
) -> Iterator[list[str]]:
    """The comparison gives way before what went wrong does."""
    key, table = comparison(results)
    rows = aligned(table)
    counts = range(min(len(rows), SCREEN), 1, -1)
    comparisons = [
        ["", COMPARISON_NOTE, *_indented(key + _first(rows, count))] if rows else []
        for count in (len(rows), *counts)
    ]
    yield [*_whole(results), *comparisons[0], *itertools.chain(*remarks)]
    comparisons += [[f"Run with -v for the comparison of {len(key)} separators."]] * bool(key)
    for most in range(_LONGEST_LIST, 0, -1):
        start = list(_short(results, most))
        end = [line for each in remarks for line in _first(each, most)]
        yield from ([*start, *middle, *end] for middle in comparisons)


def _whole(results: Sequence[Result]) -> Iterator[str]:
    for name, group in by_suite(results).items():
        yield f"{name}: {tally(group)}"
        rows = [result for result in group if result["outcome"] != "skipped"]
        lines = aligned(verdict_table(rows), text_columns=3) if rows else []
        skips = Counter(result["message"] for result in group if result["outcome"] == "skipped")
        lines += (f"{count} skipped: {reason}" for reason, count in skips.items())
        yield from _indented(
            [
                *lines,
                *_unchecked(group),
                *_warnings(group),
                *notes(group),
                *_causes(group),
                *_xfail_entries(group),
            ]
        )
    if any(result["outcome"] != "skipped" for result in results):
        yield VERDICTS_NOTE


def _short(results: Sequence[Result], most: int) -> Iterator[str]:
    """No list in it is much longer than ``most``."""
    suites = by_suite(results)
    failing = by_suite(result for result in results if result["outcome"] == "failed")
    if len(suites) <= most:
        for name, group in suites.items():
            yield f"{name}: {tally(group)}"
            yield from _indented(_unchecked(group))
            yield from _indented(_first(_warnings(group), most) + _first(_causes(group), most))
            if len(entries := _xfail_entries(group)) <= most + 3:
                yield from _indented(entries)
    else:
        yield from _first([f"{name}: {tally(suites[name])}" for name in failing | suites], most)
        yield from _first(_warnings(results), most) + _first(_causes(results), most)
    yield from _first(notes(results), most)
    if results:
        more = ", the xfail entries" * bool(failing)
        yield f"Run with -v for each scenario's figures{more}, and why any was skipped."


def _first(lines: Sequence[str], most: int) -> list[str]:
    if len(lines) <= most + 1:
        return list(lines)
    return [*lines[:most], f"… and {len(lines) - most} more, which -v shows."]


def _unchecked(results: Sequence[Result]) -> list[str]:
    """One line on the skipped tests, with the change that would let most of them run."""
    skipped = [result for result in results if result["outcome"] == "skipped"]
    if not skipped:
        return []
    line = "1 test was skipped." if len(skipped) == 1 else f"{len(skipped)} tests were skipped."
    remedies = Counter(result["remedy"] for result in skipped if result["remedy"])
    if not remedies:
        return [line]
    ((remedy, count),) = remedies.most_common(1)
    which = "it" if len(skipped) == 1 else f"{count} of them"
    return [f"{line} {remedy[0].upper()}{remedy[1:]} to run {which}."]


def _warnings(results: Sequence[Result]) -> list[str]:
    warned = Counter(text.partition("\n")[0] for result in results for text in result["warnings"])
    return [f"Warned in {count}: {text}" for text, count in warned.most_common()]


def _causes(results: Sequence[Result]) -> list[str]:
    """Those that several failures share."""
    groups = alike(result for result in results if result["outcome"] == "failed")
    return [
        f"{len(group)} failed alike: {_shortened(group[0]['headline'])}"
        for group in sorted(groups, key=len, reverse=True)
        if len(group) > 1
    ]


def _shortened(text: str) -> str:
    return textwrap.shorten(text, 200, placeholder=" …")


def baseline_lines(
    results: Sequence[Result], entries: Entries, path: Path, *, has_lost: bool
) -> Iterator[str]:
    """``has_lost`` says that the scenarios together have shown a loss."""
    compared = [result for result in results if result["baseline_change_db"] is not None]
    improved = sum(result["improved"] for result in compared)
    n_draws = sum(len(result["baseline_draws"]["score"]) for result in compared)
    yield f"Compared {len(compared)} results with {path}, on {n_draws} draws; {improved} improved."
    changed = [each for each in compared if each["answer_changed"] and each["outcome"] == "passed"]
    if changed and not has_lost:
        yield f"  {len(changed)} answers changed without getting worse."
    for name, group in by_separator(results).items():
        stored = entries_of(name, group[0]["aliases"], entries).keys()
        passed = {result["scenario"] for result in group if result["outcome"] == "passed"}
        if new := passed - stored:
            yield f"  {name}: not yet stored, so judged by the gate alone: {some(sorted(new))}."
        if absent := stored - {result["scenario"] for result in group}:
            yield f"  {name}: stored, but not run: {some(sorted(absent))}."


def _xfail_entries(results: Sequence[Result]) -> list[str]:
    # Only the gate's own failures: a stale entry or a loss against the baseline is not accepted so.
    failed = [r for r in of_scenarios(results) if r["gate_failed"] and r["outcome"] == "failed"]
    partly = {result["scenario"] for result in results if result["outcome"] == "passed"}
    names = dict.fromkeys(
        case_name(r) if r["scenario"] in partly else r["scenario"] for r in failed
    )
    entries = [
        f'    {json.dumps(glob.escape(name), ensure_ascii=False)}: "give the reason",'
        for name in names
    ]
    advice = "To accept these failures as known, pass to conformance():"
    return [advice, "xfail={", *entries, "}"] if entries else []


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
