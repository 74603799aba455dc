"""The baseline file: JSON with one line for each test, replaced whole or not at all.

Format 1 had exactly 30 draws in every entry and one number on each line. Its entries are valid
in format 2 as they are.
"""

import hashlib
import json
import math
import statistics
import tempfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from .._text import is_missing, read_text, write_atomically
from .._validation import BadInput

Entry: TypeAlias = dict[str, Any]
# By separator, then by scenario.
Entries: TypeAlias = dict[str, dict[str, Entry]]

FORMAT = 2
MOST_DRAWS = 30
MAX_BYTES = 2**26
_DESCRIPTION = ("seed", "parameters", "metric", "encoder")
_BY_DRAW = ("scores_db", "fingerprints")


def read_baseline(path: Path, *, may_be_missing: bool = False) -> Entries:
    if is_missing(path):
        if may_be_missing:
            return {}
        raise BadInput(f"The baseline {path} does not exist. Make it with --icafair-update.")
    try:
        document = json.loads(read_text(path, MAX_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise _damaged(path, f"it is not JSON ({error})") from None
    except BadInput as error:
        raise BadInput(f"The baseline {path} {error}") from None
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int | float) and version > FORMAT:
        raise BadInput(
            f"The baseline {path} has the newer format {version}, and this version reads "
            f"formats up to {FORMAT}. Upgrade pytest-icafair."
        )
    if version not in (1, FORMAT) or not isinstance(document.get("entries"), dict):
        raise _damaged(path, "it lacks the format and entries of a baseline")
    for separator, scenarios in document["entries"].items():
        if not isinstance(scenarios, dict):
            raise _damaged(path, f"{separator} holds no scenarios")
        for scenario, entry in scenarios.items():
            if not _is_whole(entry):
                raise _damaged(path, f"the entry for {separator} on {scenario} is not whole")
    return dict(document["entries"])


def stored_name(separator: str, aliases: Collection[str], entries: Entries) -> str:
    """``aliases`` are the names that it has under pytest's other import modes."""
    return next((name for name in (separator, *aliases) if name in entries), separator)


def entries_of(separator: str, aliases: Collection[str], entries: Entries) -> dict[str, Entry]:
    return entries.get(stored_name(separator, aliases, entries), {})


def update_baseline(path: Path, results: Iterable[Mapping[str, Any]]) -> int:
    """Store what passed, drop what is now skipped, keep the rest, and say how many were stored."""
    from filelock import FileLock  # slow to import

    results = list(results)
    new = _new_entries(results)
    n_stored = sum(map(len, new.values()))
    # The lock is not beside the baseline, where it would be left in the user's repository.
    digest = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir(), f"icafair-{digest}.lock"), mode=0o666):
        entries = read_baseline(path, may_be_missing=True)
        if not n_stored:
            return 0
        for result in results:
            # A separator with no new entry keeps all of its old ones.
            if (separator := result["separator"]) not in new:
                continue
            aliases = [name for name in result["aliases"] if name not in new]
            entries[separator] = entries.pop(stored_name(separator, aliases, entries), {})
            if result["outcome"] == "skipped":
                entries[separator].pop(result["scenario"], None)
        for separator, scenarios in new.items():
            entries[separator] |= scenarios
        write_atomically(path, _as_text(entries))
    return n_stored


def _new_entries(results: Iterable[Mapping[str, Any]]) -> Entries:
    new: Entries = {}
    for result in results:
        if result["outcome"] != "passed":
            continue
        separator, scenario, entry = result["separator"], result["scenario"], _entry_of(result)
        other = new.setdefault(separator, {}).setdefault(scenario, entry)
        if not _same_draws_and_scores(entry, other):
            raise BadInput(
                f"Nothing was stored: two tests ran {separator} on a scenario named {scenario!r}, "
                "with different results. Give each Scenario its own name=."
            )
        new[separator][scenario] = max(other, entry, key=lambda each: len(each["scores_db"]))
    return new


def _same_draws_and_scores(first: Entry, second: Entry) -> bool:
    """Two suites may hold one scenario and store different numbers of its draws."""
    scores = zip(first["scores_db"], second["scores_db"], strict=False)
    return all(first[key] == second[key] for key in _DESCRIPTION) and all(a == b for a, b in scores)


def _entry_of(result: Mapping[str, Any]) -> Entry:
    count, n_draws = result["stored_draws"], len(result["scores_db"])
    entry = {name: result[name] for name in _DESCRIPTION}
    entry |= {name: result[name][:count] for name in _BY_DRAW}
    # Only some separators give these. They are stored if every draw gave them.
    parts = {
        name: each[:count] for name, each in result["parts_db"].items() if len(each) == n_draws
    }
    if parts:
        entry["parts_db"] = parts
    if len(result["iterations"]) == n_draws:
        entry["iterations"] = result["iterations"][:count]
    if result["answer"]:
        answer = result["answer"].items()
        entry["answer"] = {part: [float(f"{x:.9g}") for x in each] for part, each in answer}
    return entry


def _as_text(entries: Entries) -> str:
    blocks = []
    for separator, scenarios in sorted(entries.items()):
        lines = [
            f"  {json.dumps(name)}: {_as_line(each)}" for name, each in sorted(scenarios.items())
        ]
        blocks.append(f" {json.dumps(separator)}: {{\n" + ",\n".join(lines) + "\n }")
    return f'{{"format": {FORMAT}, "entries": {{\n' + ",\n".join(blocks) + "\n}}\n"


def _as_line(entry: Entry) -> str:
    """The median comes first, so that a diff shows how far a scenario has moved."""
    line = {"median_db": round(statistics.median(entry["scores_db"]), 1)}
    line |= {key: entry[key] for key in sorted(entry, key=_place) if key != "median_db"}
    return json.dumps(line, separators=(",", ":"))


def _place(key: str) -> tuple[bool, str]:
    return key != "scores_db", key


def _is_whole(entry: Any) -> bool:
    if not (isinstance(entry, dict) and isinstance(parts := entry.get("parts_db", {}), dict)):
        return False
    series: list[Any] = [entry.get(key) for key in _BY_DRAW] + list(parts.values())
    if "iterations" in entry:
        series.append(entry["iterations"])
    if not (all(key in entry for key in _DESCRIPTION) and all(map(_is_numbers, series))):
        return False
    answer = entry.get("answer", {})
    if not (
        isinstance(answer, dict) and all(_is_numbers(v) and len(v) == 2 for v in answer.values())
    ):
        return False
    return len({len(each) for each in series}) == 1


def _is_numbers(values: Any) -> bool:
    if not (isinstance(values, list) and 0 < len(values) <= MOST_DRAWS):
        return False
    return all(type(value) in (int, float) and -math.inf < value < math.inf for value in values)


def _damaged(path: Path, cause: str) -> BadInput:
    return BadInput(
        f"The baseline {path} is damaged: {cause}. Restore it, or delete it and run with "
        "--icafair-update."
    )
