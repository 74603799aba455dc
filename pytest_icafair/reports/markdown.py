"""A report fit for a GitHub job summary."""

import html
import re
from collections.abc import Sequence

from .._text import some
from .comparison import COMPARISON_NOTE, comparison
from .results import Result, alike, by_suite, case_name, notes, suite_name, tally
from .tables import VERDICTS_NOTE, Table, verdict_table

# GitHub refuses a job summary over 1 MiB.
_MAX_MESSAGES, _MAX_MESSAGE_LENGTH = 100, 4000
# An underscore inside a word is plain text, and names are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|~$#!@]|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])")


def render_markdown(results: Sequence[Result], errors: Sequence[str], versions: str) -> str:
    blocks = ["# ICA conformance", *(f"**Failed:** {_text(error)}" for error in errors)]
    blocks.append(f"{tally(results)}. {VERDICTS_NOTE}")
    for name, group in by_suite(results).items():
        blocks += [f"## {_text(name)}", f"{tally(group)}.", *map(_text, notes(group))]
        blocks.append(_table(verdict_table(group), 3))
    key, table = comparison(results)
    if table:
        legend = "\n".join(f"- {_text(line)}" for line in key)
        blocks += ["## Comparison", COMPARISON_NOTE, legend, _table(table, 1)]
    failures = alike(result for result in results if result["outcome"] == "failed")
    if failures:
        blocks.append("## Failures")
    for first, *rest in failures[:_MAX_MESSAGES]:
        message = html.escape(first["message"][:_MAX_MESSAGE_LENGTH], quote=False)
        title = _text(f"{suite_name(first)}: {case_name(first)}")
        blocks += [f"### {title}", f"<pre>{message}</pre>"]
        if rest:
            names = some([case_name(result) for result in rest], _MAX_MESSAGES)
            blocks.append(f"{len(rest)} more failed alike: {_text(names)}.")
    if unshown := sum(map(len, failures[_MAX_MESSAGES:])):
        blocks.append(f"{unshown} more failures are in pytest's output.")
    blocks.append(_text(versions))
    return "\n\n".join(blocks) + "\n"


def _table(table: Table, text_columns: int) -> str:
    heading, *rows = [[_text(cell) for cell in row] for row in table]
    rule = ["---" if index < text_columns else "---:" for index in range(len(heading))]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows])


def _text(text: str) -> str:
    return html.escape(_MARKUP.sub(r"\\\g<0>", " ".join(text.split())), quote=False)
