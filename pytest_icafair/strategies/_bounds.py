"""The limits that a user puts on a strategy."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

from .._validation import BadInput, number

# One value, or (lowest, highest).
Bounds: TypeAlias = float | Sequence[float]
Number = TypeVar("Number", int, float)


def limits(name: str, bounds: Bounds, least: float, most: float) -> tuple[float, float]:
    pair = tuple(bounds) if isinstance(bounds, Sequence) else (bounds, bounds)
    if len(pair) != 2:
        raise BadInput(f"{name} must be one value or (lowest, highest), not {bounds!r}.")
    low = number(name, pair[0], least, most)
    return low, number(f"The highest {name}", pair[1], low, most)


def clamp(value: Number, low: Number, high: Number) -> Number:
    return max(low, min(value, high))
