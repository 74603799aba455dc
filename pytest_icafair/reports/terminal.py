"""The summary at the end of a run."""

import glob
import json
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._text import aligned, some
from ..baselines.file import Entries, entries_of
from .comparison import COMPARISON_NOTE, comparison
from .results import Result, alike, by_separator, by_suite, case_name, notes, of_scenarios, tally
from .tables import VERDICTS_NOTE, verdict_table

# In the short summary, a list is cut after this many lines.
_LONGEST_LIST = 12


def summary_lines(
    results: Sequence[Result], remarks: Sequence[Sequence[str]], *, in_full: bool
) -> list[str]:
    """The full summary has a row for each test. The short one has counts, and cuts long lists.

    ``remarks`` are further lists of lines, which end the summary.
    """
    lines = list(_full_results(results) if in_full else _short_results(results))
    shown = list if in_full else _cut
    key, table = comparison(results)
    if table:
        lines += ["", COMPARISON_NOTE, *_indented(key + shown(aligned(table)))]
    for remark in remarks:
        lines += shown(remark)
    return lines


def _full_results(results: Sequence[Result]) -> Iterator[str]:
    for name, group in by_suite(results).items():
        yield f"{name}: {tally(group)}"
        rows = [result for result in group if result["outcome"] != "skipped"]
        lines = aligned(verdict_table(rows), text_columns=3) if rows else []
        skips = Counter(result["message"] for result in group if result["outcome"] == "skipped")
        lines += (f"{count} skipped: {reason}" for reason, count in skips.items())
        yield from _indented(
            [
                *lines,
                *_skipped_line(group),
                *_warnings(group),
                *notes(group),
                *_causes(group),
                *_xfail_entries(group),
            ]
        )
    if any(result["outcome"] != "skipped" for result in results):
        yield VERDICTS_NOTE


def _short_results(results: Sequence[Result]) -> Iterator[str]:
    for name, group in by_suite(results).items():
        yield f"{name}: {tally(group)}"
        yield from _indented(_skipped_line(group) + _cut(_warnings(group)) + _cut(_causes(group)))
        # The entries are code to paste, so they are shown whole or not at all.
        entries = _xfail_entries(group)
        if len(entries) <= _LONGEST_LIST:
            yield from _indented(entries)
    yield from _cut(notes(results))
    if any(result["outcome"] == "failed" for result in results):
        yield "Run with -v for each scenario's figures, the xfail entries, and why any was skipped."
    elif results:
        yield "Run with -v for each scenario's figures, and why any was skipped."


def _cut(lines: Sequence[str]) -> list[str]:
    if len(lines) <= _LONGEST_LIST:
        return list(lines)
    return [*lines[:_LONGEST_LIST], f"… and {len(lines) - _LONGEST_LIST} more, which -v shows."]


def _skipped_line(results: Sequence[Result]) -> list[str]:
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
    """One line for each cause that several failures share."""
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
    # An xfail entry cannot accept a loss against the baseline, or an entry that is out of date.
    failed = [r for r in of_scenarios(results) if r["gate_failed"] and r["outcome"] == "failed"]
    # If another variant passed the scenario, the entry must name the variant that failed.
    passed = {result["scenario"] for result in results if result["outcome"] == "passed"}
    names = dict.fromkeys(
        case_name(r) if r["scenario"] in passed else r["scenario"] for r in failed
    )
    entries = [
        f'    {json.dumps(glob.escape(name), ensure_ascii=False)}: "give the reason",'
        for name in names
    ]
    advice = "To accept these failures as known, pass to conformance():"
    return [advice, "xfail={", *entries, "}"] if entries else []


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
