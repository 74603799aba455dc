"""The baseline file: sorted JSON, replaced whole or not at all."""

import hashlib
import json
import math
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from .._text import is_missing, read_text, write_atomically
from .._validation import BadInput

Entry: TypeAlias = dict[str, Any]
# By separator, then by scenario.
Entries: TypeAlias = dict[str, dict[str, Entry]]

FORMAT = 1
TRIALS = 30
MAX_BYTES = 2**26
_DESCRIPTION = ("seed", "parameters", "metric", "encoder")
_BY_TRIAL = ("scores_db", "fingerprints")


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
            f"format {FORMAT}. Upgrade pytest-icafair."
        )
    if version != FORMAT or not isinstance(document.get("entries"), dict):
        raise _damaged(path, "it lacks the format and entries of a baseline")
    for separator, scenarios in document["entries"].items():
        if not isinstance(scenarios, dict):
            raise _damaged(path, f"{separator} holds no scenarios")
        for scenario, entry in scenarios.items():
            if not _is_whole(entry):
                raise _damaged(path, f"the entry for {separator} on {scenario} is not whole")
    return dict(document["entries"])


def entries_of(separator: str, entries: Entries) -> dict[str, Entry]:
    return entries.get(_stored_name(separator, entries), {})


def _stored_name(separator: str, entries: Entries) -> str:
    """pytest's import modes give one test file the names ``test_it`` and ``tests.test_it``."""
    if separator in entries:
        return separator
    aliases = [
        name for name in entries if name.endswith(f".{separator}") or separator.endswith(f".{name}")
    ]
    return aliases[0] if len(aliases) == 1 else separator


def update_baseline(path: Path, results: Iterable[Mapping[str, Any]]) -> int:
    """Store what passed, drop what is now skipped, keep the rest, and say how many were stored."""
    from filelock import FileLock  # slow to import

    new = _new_entries(results)
    # Not beside the baseline, where it would be left in the user's repository.
    digest = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir(), f"icafair-{digest}.lock"), mode=0o666):
        entries = read_baseline(path, may_be_missing=True)
        before, names = json.dumps(entries), {separator for separator, _ in new}
        for name in names - entries.keys():
            alias = _stored_name(name, entries)
            entries[name] = {} if alias in names else entries.pop(alias)
        for (separator, scenario), entry in new.items():
            entries[separator].pop(scenario, None)
            entries[separator] |= {scenario: entry} if entry else {}
        entries = {name: scenarios for name, scenarios in entries.items() if scenarios}
        if json.dumps(entries) != before:
            document = {"format": FORMAT, "entries": entries}
            write_atomically(path, json.dumps(document, indent=1, sort_keys=True) + "\n")
    return sum(entry is not None for entry in new.values())


def _new_entries(results: Iterable[Mapping[str, Any]]) -> dict[tuple[str, str], Entry | None]:
    """None stands for an entry to drop."""
    new: dict[tuple[str, str], Entry | None] = {}
    for result in results:
        key = result["separator"], result["scenario"]
        if result["outcome"] == "skipped":
            new.setdefault(key, None)
        elif result["outcome"] == "passed" and len(result["scores_db"]) >= TRIALS:
            entry = {name: result[name] for name in _DESCRIPTION}
            entry |= {name: result[name][:TRIALS] for name in _BY_TRIAL}
            entry |= _optional(result)
            if (new.get(key) or entry) != entry:
                raise BadInput(
                    f"Nothing was stored: two tests ran {key[0]} on a scenario named {key[1]!r}, "
                    "with different results. Give each Scenario its own name=."
                )
            new[key] = entry
    return new


def _optional(result: Mapping[str, Any]) -> Entry:
    """The figures that only some separators give, where every draw gave them."""
    draws = len(result["scores_db"])
    parts = {name: each[:TRIALS] for name, each in result["parts_db"].items() if len(each) == draws}
    iterations = result["iterations"][:TRIALS] if len(result["iterations"]) == draws else None
    return {key: each for key, each in (("parts_db", parts), ("iterations", iterations)) if each}


def _is_whole(entry: Any) -> bool:
    if not (isinstance(entry, dict) and isinstance(parts := entry.get("parts_db", {}), dict)):
        return False
    series = [entry.get(key) for key in _BY_TRIAL] + list(parts.values())
    series += [entry["iterations"]] if "iterations" in entry else []
    return all(key in entry for key in _DESCRIPTION) and all(map(_is_one_number_a_trial, series))


def _is_one_number_a_trial(values: Any) -> bool:
    return (
        isinstance(values, list)
        and len(values) == TRIALS
        and all(type(value) in (int, float) and -math.inf < value < math.inf for value in values)
    )


def _damaged(path: Path, cause: str) -> BadInput:
    return BadInput(
        f"The baseline {path} is damaged: {cause}. Restore it, or delete it and run with "
        "--icafair-update."
    )
