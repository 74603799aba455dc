"""The baseline file: sorted JSON, replaced whole or not at all."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from .._text import read_text, write_atomically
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
    if not path.exists():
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


def update_baseline(path: Path, results: Iterable[Mapping[str, Any]]) -> int:
    """Store the results that passed, keep every other entry, and return how many were stored."""
    entries, stored = read_baseline(path, may_be_missing=True), 0
    for result in results:
        if result["outcome"] == "passed" and len(result["scores_db"]) >= TRIALS:
            entry = {key: result[key] for key in _DESCRIPTION}
            entry |= {key: result[key][:TRIALS] for key in _BY_TRIAL}
            entries.setdefault(result["separator"], {})[result["scenario"]] = entry
            stored += 1
    if stored:
        document = {"format": FORMAT, "entries": entries}
        write_atomically(path, json.dumps(document, indent=1, sort_keys=True) + "\n")
    return stored


def _is_whole(entry: Any) -> bool:
    return (
        isinstance(entry, dict)
        and all(key in entry for key in _DESCRIPTION)
        and all(_is_one_number_a_trial(entry.get(key)) for key in _BY_TRIAL)
    )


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
