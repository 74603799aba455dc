"""The checks that each of a scenario's keys gets alone, without regard to the other keys."""

import re
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .._validation import BadInput, fraction_of_bound, number, one_of, whole_number
from ..contracts import CONTRACTS
from ..mixtures.conditions import check_conditions
from ..mixtures.matrices import MAX_CONDITION


class Defaults(NamedTuple):
    pass_rate: float
    contract: str
    trials: int | None = None


BY_KIND = {
    "accuracy": Defaults(0.9, "separates"),
    "robustness": Defaults(0.97, "fits-cleanly"),
    "measurement": Defaults(1, "separates", trials=30),
}
MAX_TRIALS = 10_000
_RANGES = {
    "condition": (1, MAX_CONDITION),
    "alpha": (0, 0.999),
    "level_db": (-120, 120),
    "min_mer_db": (0, 300),
    "min_bin_mer_db": (0, 300),
    "pass_rate": (0.9, 1),
}
_ONE_LINE = r"(?!\s*$)[^\x00-\x1f\x7f-\x9f\u2028\u2029]+"
_MAY_BE_LISTS = ("sources", "mixing", "noise", "awkward", "targets", "artefacts")


def checked(key: str, value: Any) -> Any:
    """The value in the form in which a scenario holds it."""
    return _checked(key, _frozen(value))


def _frozen(value: Any) -> Any:
    """Hashable, and with one spelling for each number, so that 1 and 1.0 draw the same."""
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(_frozen, value))
    if isinstance(value, complex | np.complexfloating):
        raise BadInput("A scenario cannot hold complex numbers. Make the mixture in draw=.")
    if isinstance(value, Real) and not isinstance(value, bool) and abs(value) < 1e15:  # type: ignore[operator]
        return int(float(value)) if float(value).is_integer() else float(value)
    return value


def _checked(key: str, value: Any) -> Any:
    if isinstance(value, tuple) and key not in _MAY_BE_LISTS:
        raise BadInput(f"{key} takes one value. To try several, use sweep.{key} = {list(value)}.")
    if key == "name" and not (isinstance(value, str) and re.fullmatch(_ONE_LINE, value)):
        raise BadInput(f"name must be one line of text, not {value!r}.")
    if key == "kind":
        one_of(key, value, BY_KIND)
    if key == "repeat" and not isinstance(value, bool):
        raise BadInput(f"repeat must be true or false, not {value!r}.")
    if key in ("targets", "artefacts") and isinstance(value, int | str):
        return (value,)
    if key == "awkward":
        return check_conditions(value if isinstance(value, tuple) else [value])
    if value is None:
        return None
    if key == "complex":
        if not isinstance(value, bool):
            raise BadInput(f"complex must be true or false, not {value!r}.")
        return value or None  # so that false draws what leaving it out draws
    if key == "contract":
        one_of(key, value, CONTRACTS)
    if key in _RANGES:
        number(key, value, *_RANGES[key])
    if key == "fraction":
        fraction_of_bound(value)
    if key == "n_outputs":
        whole_number(key, value)
    if key == "trials":
        whole_number(key, value, 1, MAX_TRIALS)
    return value
