"""All of an example's choices as one string of bytes, a byte for each.

If each choice were a separate draw, Hypothesis would follow each new example with six near copies.
Then 200 examples could miss a pair of conditions that one problem in twelve has. Hypothesis does
not mutate a single draw, so here every example is new. It still shrinks each byte toward 0, which
selects the first option.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from hypothesis import strategies as st

from .._validation import BadInput, number

T = TypeVar("T")
# One value, or (lowest, highest).
Bounds: TypeAlias = float | Sequence[float]

_COUNT = 22


class Choices:
    def __init__(self, positions: bytes) -> None:
        self._positions = iter(positions)

    def pick(self, options: Sequence[T]) -> T:
        """The first option is the plainest. Repeat an option to make it likelier."""
        return options[next(self._positions) * len(options) // 256]


def from_choices(build: Callable[[Choices], T]) -> st.SearchStrategy[T]:
    return st.binary(min_size=_COUNT, max_size=_COUNT).map(Choices).map(build)


def limits(name: str, bounds: Bounds, least: float, most: float) -> tuple[float, float]:
    pair = tuple(bounds) if isinstance(bounds, Sequence) else (bounds, bounds)
    if len(pair) != 2:
        raise BadInput(f"{name} must be one value or (lowest, highest), not {bounds!r}.")
    low = number(name, pair[0], least, most)
    return low, number(f"The highest {name}", pair[1], low, most)


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))


# Rough record lengths. ``_FORMS`` rounds them to lengths that break block-wise and FFT code.
# Zero stands for the shortest record that the problem allows.
_SIZES = (0, 0, 0, 0, 1000, 2000, 3000, 5000, 8000, 12_000, 20_000, 35_000, 66_000)


def _round(length: int) -> int:
    return math.ceil(length / 100) * 100


def _power_of_two(length: int) -> int:
    return 1 << (length - 1).bit_length()


def _prime(length: int) -> int:
    return next(
        n for n in itertools.count(length) if all(n % k for k in range(2, math.isqrt(n) + 1))
    )


# Each rounds a length up, and may use a small random number. The simplest comes first.
_FORMS: tuple[Callable[[int, int], int], ...] = (
    lambda length, _: _round(length),
    lambda length, _: _round(length) + 1,
    lambda length, _: _power_of_two(length),
    lambda length, _: _power_of_two(length) + 1,
    lambda length, _: _prime(length),
    lambda length, spare: length + spare,
)


def pick_length(choices: Choices, least: int, most: int) -> int:
    """Between ``least`` and ``most``, shrinking to the first round number."""
    size, form, spare = choices.pick(_SIZES), choices.pick(_FORMS), choices.pick(range(128))
    # Halving until the form fits keeps odd and prime lengths under a low limit.
    while size > least and form(size, spare) > most:
        size //= 2
    return min(form(max(size, least), spare), most)
