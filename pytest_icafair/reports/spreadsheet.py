"""A tidy table: a row for each separator, scenario and draw."""

import csv
import io
import json
from collections.abc import Sequence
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
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    table.writerow([*_ABOUT, *(f"sweep.{k}" if k in _FIGURES else k for k in keys), *_FIGURES])
    for result in results:
        about = [(result | {"libraries": listed(result["libraries"])})[key] for key in _ABOUT]
        # One study may fix what another sweeps.
        about += [(result["parameters"] | result["swept"]).get(key) for key in keys]
        # An assertion has only its score, and what has none still gets a row.
        draws = result["draws"] or [{"worst_db": score} for score in result["scores_db"]] or [{}]
        table.writerows(map(_cell, [*about, *map(draw.get, _FIGURES)]) for draw in draws)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, list | bool):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA) else value
