"""Find every array and number that a call left behind, each with the expression that gives it."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..separators.signatures import needs_no_arguments
from .layout import literal

_DEPTH = 3
_MOST_ITEMS = 12
_GETTERS = ("get_", "unmixing", "demixing", "mixing", "components", "sources")


def values_in(expression: str, value: Any, depth: int = _DEPTH) -> Iterator[tuple[str, Any]]:
    if isinstance(value, bool | int | np.integer | np.bool_):
        yield expression, value
    elif hasattr(value, "shape") and hasattr(value, "ndim"):
        yield expression, value
        # A mixture of ICA models has an axis for the models, even when there is just one.
        if value.ndim == 3 and 1 in value.shape:
            yield f"{expression}[{':, ' * list(value.shape).index(1)}0]", value.squeeze()
    elif depth:
        for suffix, member in _members(value):
            yield from values_in(expression + suffix, member, depth - 1)


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        keys = [key for key in value if isinstance(key, str)]
        yield from ((f"[{literal(key)}]", value[key]) for key in keys[:100])
    elif isinstance(value, tuple | list):
        if len(value) <= _MOST_ITEMS:
            yield from ((f"[{index}]", item) for index, item in enumerate(value))
    elif type(value).__module__ not in ("builtins", "numpy") and not inspect.isroutine(value):
        yield from _attributes(value)


def _attributes(holder: Any) -> Iterator[tuple[str, Any]]:
    for name in dir(holder):
        if name.startswith("__"):
            continue
        try:
            member = getattr(holder, name)
            is_getter = inspect.ismethod(member) and name.startswith(_GETTERS)
            if is_getter and needs_no_arguments(member):
                yield f".{name}()", member()
            elif not (inspect.isroutine(member) or inspect.isclass(member)):
                yield f".{name}", member
        except Exception:  # a property that is not ready, or a method that needs more
            continue
