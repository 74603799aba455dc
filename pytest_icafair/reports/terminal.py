"""The summary at the end of a run."""

import glob
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._text import aligned, some
from ..gates.baseline_file import Entries, entries_of
from .results import Result, by_separator, notes, of_scenarios, tally
from .tables import COMPARISON_NOTE, VERDICTS_NOTE, comparison, verdict_table


def summary_lines(results: Sequence[Result]) -> Iterator[str]:
    for name, group in by_separator(results).items():
        yield f"{name}: {tally(group)}"
        if judged := [result for result in group if result["outcome"] != "skipped"]:
            yield from _indented(aligned(verdict_table(judged), text_columns=3))
        skips = Counter(result["message"] for result in group if result["outcome"] == "skipped")
        yield from (f"  {count} skipped: {reason}" for reason, count in skips.items())
        yield from _indented(notes(group))
        yield from _indented(_xfail_entries(group))
        yield ""
    yield VERDICTS_NOTE
    key, table = comparison(results)
    if table:
        yield from ["", COMPARISON_NOTE, *_indented([*key, *aligned(table)])]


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


def _xfail_entries(results: Sequence[Result]) -> list[str]:
    # Only the gate's own failures: a stale entry or a loss against the baseline is not accepted so.
    failed = [result for result in of_scenarios(results) if result["gate_failed"]]
    entries = [
        f'    {json.dumps(glob.escape(result["scenario"]), ensure_ascii=False)}: "give the reason",'
        for result in failed
        if result["outcome"] == "failed"
    ]
    advice = "To accept these failures as known, pass to conformance():"
    return [advice, "xfail={", *entries, "}"] if entries else []


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
