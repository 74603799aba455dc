"""A tidy table: a row for each separator, scenario and draw."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from .results import Result, listed

_ABOUT = ("separator", "variant", "libraries", "study", "scenario", "outcome", "metric", "seed")
_FIGURES = (
    *("draw", "worst_db", "mean_db", "bound_db", "reference_db", "amari_index", "md_index"),
    *("iterations", "seconds", "sources_db"),
)
# A spreadsheet takes text that starts with one of these for a formula, quoted or not.
_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def render_csv(results: Sequence[Result]) -> str:
    keys = list(dict.fromkeys(key for result in results for key in result["swept"]))
    lines = [_line([*_ABOUT, *(f"sweep.{k}" if k in _FIGURES else k for k in keys), *_FIGURES])]
    for result in results:
        about = [(result | {"libraries": listed(result["libraries"])})[key] for key in _ABOUT]
        # One study may fix what another sweeps.
        about += [(result["parameters"] | result["swept"]).get(key) for key in keys]
        # An assertion has a score but no draws. A result with neither still gets one row.
        draws = result["draws"] or [{"worst_db": score} for score in result["scores_db"]] or [{}]
        lines += [_line([*about, *map(draw.get, _FIGURES)]) for draw in draws]
    return "".join(lines)


def _line(values: Iterable[Any]) -> str:
    # Before Python 3.12, the csv module cannot quote all text and yet leave a missing cell empty.
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: Any) -> str:
    """Text is quoted and numbers are not. A cell that does not apply has nothing in it."""
    if value is None or value == "":
        return ""
    if isinstance(value, list | bool):
        return _quoted(json.dumps(value, ensure_ascii=False))
    if isinstance(value, int | float):
        return str(value)
    text = str(value)
    if text.lstrip().startswith(_FORMULA):
        text = f"'{text}"
    return _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
