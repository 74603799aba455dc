"""Checks on single values. Each error names the value and says what to change."""

import difflib
import importlib
import math
import pkgutil
from collections.abc import Collection
from numbers import Integral, Real
from types import ModuleType
from typing import Any


class BadInput(ValueError):
    """A user's mistake, shown as its message alone. Any other error keeps its traceback."""


class MissingExtra(ImportError):
    """An optional dependency is needed and is not installed."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module that one of our extras brings."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtra(
            f"{purpose} needs the '{extra}' extra ({error}): pip install 'pytest-icafair[{extra}]'"
        ) from None


def load_target(target: str, option: str = "--icafair") -> Any:
    """Import the ``module:name`` that an option gives."""
    module, _, name = target.partition(":")
    if not (module and name) or module.endswith(".py"):
        raise BadInput(
            f"{option}={target} must be MODULE:NAME, as in sklearn.decomposition:FastICA or "
            "my_module:separate."
        )
    try:
        return pkgutil.resolve_name(target)
    except (Exception, SystemExit) as error:
        raise BadInput(
            f"{option}={target} cannot be imported: {type(error).__name__}: {error}. Check the "
            "spelling, and that the module is installed or in the current folder."
        ) from None


def suggest(word: object, valid: Collection[str]) -> str:
    """Say which valid word is nearest, or list them all if none is near."""
    choices = ", ".join(list(valid)[:20])
    if len(valid) > 20:
        choices += ", …"
    nearest = difflib.get_close_matches(str(word).lower(), list(valid), n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {choices}."


def one_of(name: str, value: object, valid: Collection[str]) -> str:
    if not isinstance(value, str) or value not in valid:
        raise BadInput(f"{name} cannot be {value!r}. {suggest(value, valid)}")
    return value


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise BadInput(f"{name} must be a number, not {value!r}.")
    if value != value or value in (math.inf, -math.inf):
        raise BadInput(f"{name} must be finite, not {value}.")
    if value < low:
        raise BadInput(f"{name} must be at least {low:,.10g}, not {value}.")
    if not value <= high:
        raise BadInput(f"{name} must be at most {high:,.10g}, not {value}.")
    return float(value)


def whole_number(name: str, value: object, low: float = 1, high: float = math.inf) -> int:
    checked = number(name, value, low, high)
    if not checked.is_integer():
        raise BadInput(f"{name} must be a whole number, not {value}.")
    return int(value) if isinstance(value, Integral) else int(checked)


def fraction_of_bound(value: object) -> float:
    fraction = number("fraction", value)
    if not 0 < fraction <= 1:
        hint = f" For {fraction:g}%, write {fraction / 100:g}." if 1 < fraction <= 100 else ""
        raise BadInput(f"fraction must be above 0 and at most 1, not {value}.{hint}")
    return fraction
