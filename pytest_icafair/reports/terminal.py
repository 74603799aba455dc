"""The summary at the end of a run."""

import glob
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._text import aligned, some
from ..gates.baseline_file import Entries, entries_of
from .comparison import COMPARISON_NOTE, comparison
from .results import Result, by_separator, by_suite, case_name, notes, of_scenarios, tally
from .tables import VERDICTS_NOTE, verdict_table

# Without -v, the summary keeps to about a screen.
_MAX_ROWS, _MAX_LISTED = 12, 4


def summary_lines(results: Sequence[Result], *, verbose: bool) -> Iterator[str]:
    judged = [result for result in results if result["outcome"] != "skipped"]
    whole = verbose or len(judged) <= _MAX_ROWS
    most = None if verbose else _MAX_LISTED
    for name, group in by_suite(results).items():
        yield f"{name}: {tally(group)}"
        lines = []
        if whole and (rows := [result for result in group if result["outcome"] != "skipped"]):
            lines += aligned(verdict_table(rows), text_columns=3)
        skips = Counter(result["message"] for result in group if result["outcome"] == "skipped")
        if whole:
            lines += (f"{count} skipped: {reason}" for reason, count in skips.items())
        warned = Counter(text.partition("\n")[0] for result in group for text in result["warnings"])
        lines += _first(
            [f"Warned in {count}: {text}" for text, count in warned.most_common()], most
        )
        lines += _first(notes(group), most) + _first(_causes(group), most)
        yield from _indented([*lines, *_xfail_entries(group, None if verbose else _MAX_ROWS)])
    if judged:
        yield (
            VERDICTS_NOTE
            if whole
            else "Run with -v for each scenario's figures, and why any was skipped."
        )
    key, table = comparison(results)
    if table:
        yield from [
            "",
            COMPARISON_NOTE,
            *_indented([*key, *_first(aligned(table), None if verbose else _MAX_ROWS)]),
        ]


def _first(lines: list[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most + 1:
        return lines
    return [*lines[:most], f"… and {len(lines) - most} more, which -v shows."]


def _causes(results: Sequence[Result]) -> list[str]:
    """Those that several failures share."""
    causes = Counter(r["cause"] for r in results if r["outcome"] == "failed" and r["cause"])
    return [f"{count} failed alike: {cause}" for cause, count in causes.most_common() if count > 1]


def baseline_lines(results: Sequence[Result], entries: Entries, path: Path) -> Iterator[str]:
    compared = [result for result in results if result["baseline_change_db"] is not None]
    improved = sum(result["improved"] for result in compared)
    yield f"Compared {len(compared)} results with {path}; {improved} improved."
    for name, group in by_separator(results).items():
        stored = entries_of(name, entries).keys()
        passed = {result["scenario"] for result in group if result["outcome"] == "passed"}
        if new := passed - stored:
            yield f"  {name}: not yet stored, so judged by the gate alone: {some(sorted(new))}."
        if absent := stored - {result["scenario"] for result in group}:
            yield f"  {name}: stored, but not run: {some(sorted(absent))}."


def _xfail_entries(results: Sequence[Result], most: int | None) -> list[str]:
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
    if most is not None and len(entries) > most:
        return ["To accept these failures as known, run with -v for the xfail entries."]
    advice = "To accept these failures as known, pass to conformance():"
    return [advice, "xfail={", *entries, "}"] if entries else []


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
