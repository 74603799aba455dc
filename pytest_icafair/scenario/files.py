"""Read scenarios from TOML."""

import itertools
import math
import tomllib
from collections import Counter
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from typing import Any

from .._text import read_text
from .._validation import BadInput, suggest, whole_number
from .model import KEYS, Scenario, Sweep

FORMAT = 1
MAX_BYTES = 2**20
MAX_SCENARIOS = 1000


def read_scenarios(file: Traversable) -> list[Scenario]:
    """Every ``[[scenario]]`` of a file, with its sweeps expanded."""
    try:
        return _scenarios(tomllib.loads(read_text(file, MAX_BYTES)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{file}: is not valid TOML: {error}.") from None
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None


def _scenarios(document: dict[str, Any]) -> list[Scenario]:
    if whole_number("format", document.get("format", FORMAT)) > FORMAT:
        raise BadInput(
            f"has format {document['format']!r}, and this version reads format {FORMAT}. "
            "Upgrade pytest-icafair."
        )
    for key in document:
        if key in KEYS:
            raise BadInput(f"{key} must come after a [[scenario]] line.")
        if key not in ("format", "scenario"):
            raise BadInput(f"unknown key {key!r}. {suggest(key, ('format', 'scenario'))}")
    tables = document.get("scenario")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise BadInput("has no scenario. Start each with [[scenario]], in double brackets.")
    settings: list[dict[str, Any]] = []
    for position, table in enumerate(tables, 1):
        try:
            settings += _swept(table, MAX_SCENARIOS - len(settings))
        except BadInput as error:
            raise BadInput(f"scenario {table.get('name', position)!r}: {error}") from None
    scenarios = [_scenario(each) for each in settings]
    name, count = Counter(scenario.name for scenario in scenarios).most_common(1)[0]
    if count > 1:
        raise BadInput(f"{count} scenarios have the name {name!r}. Give each its own.")
    return scenarios


def _scenario(settings: dict[str, Any]) -> Scenario:
    try:
        return Scenario(**settings)
    except BadInput as error:
        raise BadInput(f"scenario {settings['name']!r}: {error}") from None


def _swept(table: dict[str, Any], room: int) -> Iterator[dict[str, Any]]:
    fixed = dict(table)
    sweep = fixed.pop("sweep", {})
    if not isinstance(sweep, dict):
        raise BadInput("sweep must hold keys and lists, as in sweep.sigma = [0.1, 0.3].")
    for key in (*fixed, *sweep):
        if key not in KEYS:
            raise BadInput(f"unknown key {key!r}. {suggest(key, (*KEYS, 'sweep'))}")
    if fixed.get("name", "") == "":
        raise BadInput("it needs a name.")
    for key, values in sweep.items():
        if not (isinstance(values, list) and values):
            raise BadInput(f"sweep.{key} must be a list of values, not {values!r}.")
        if key in fixed:
            raise BadInput(f"{key} is both set and swept. Keep one.")
    if math.prod(map(len, sweep.values())) > room:
        raise BadInput(f"a file may hold {MAX_SCENARIOS:,} scenarios at most, sweeps included.")
    for values in itertools.product(*sweep.values()):
        chosen = dict(zip(sweep, values, strict=True))
        labels = [label(key, value) for key, value in chosen.items()]
        name = "-".join([str(fixed["name"]), *labels]) if labels else fixed["name"]
        yield fixed | chosen | {"name": name, "sweep": Sweep(fixed["name"], chosen)}


def label(key: str, value: Any) -> str:
    """A swept value as part of a test id, in characters that ``-k`` accepts."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return "+".join(label("", item) for item in value) or "plain"
    return f"{key}{value:.12g}" if isinstance(value, float) else f"{key}{value}"
