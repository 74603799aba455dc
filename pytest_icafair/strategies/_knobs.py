"""All of an example's choices as one string of bytes, a byte for each.

Given separate draws, Hypothesis follows each new example with six near copies of it, and 200
examples miss a pair of conditions that one problem in twelve has. It does not mutate a single
draw, so every example is new, and it still shrinks each byte alone toward the first option.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

T = TypeVar("T")

_COUNT = 22


class Knobs:
    def __init__(self, positions: bytes) -> None:
        self._positions = iter(positions)

    def pick(self, options: Sequence[T]) -> T:
        """The first option is the plainest. Repeat an option to make it likelier."""
        return options[next(self._positions) * len(options) // 256]


def from_knobs(build: Callable[[Knobs], T]) -> st.SearchStrategy[T]:
    return st.binary(min_size=_COUNT, max_size=_COUNT).map(Knobs).map(build)
