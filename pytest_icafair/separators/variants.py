"""``options=``: a few variants of a separator that between them have every pair of values."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from .._validation import BadInput

# Each option's values.
Grid: TypeAlias = Mapping[str, Sequence[Any]]

MAX_VARIANTS = 200
_MAX_OPTIONS = 30
_FORM = (
    'options must be a dict of lists, as in {"fun": ["logcosh", "exp"]}, or a list of such dicts'
)
_TOO_MANY = f"options needs more than {MAX_VARIANTS} variants. Give fewer values."


class CheckedGrid(dict[str, Sequence[Any]]):
    """Each option's values, with the text for each value. All of a grid's variants share it."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.texts = {name: _texts_of(values) for name, values in grid.items()}


def _texts_of(values: Sequence[Any]) -> list[str]:
    """A text for each value that is the same in every run, and differs from the others."""
    texts = [
        repr(value) if is_literal(value) else getattr(value, "__name__", type(value).__name__)
        for value in values
    ]
    counts = Counter(texts)
    return [text if counts[text] == 1 else f"{text}#{index}" for index, text in enumerate(texts)]


@dataclass(frozen=True, eq=False)
class Variant:
    grid: CheckedGrid
    # The place of each option's value in its list. Values may be arrays, which do not compare.
    choice: Mapping[str, int]

    @property
    def values(self) -> dict[str, Any]:
        return {name: self.grid[name][index] for name, index in self.choice.items()}

    @property
    def has_a_choice(self) -> bool:
        """Whether some option of its grid has two values."""
        return any(len(values) > 1 for values in self.grid.values())

    @property
    def label(self) -> str:
        """For a test's id, in characters that ``-k`` accepts."""
        texts = (re.sub(r"[^\w.+-]+", "_", self._text(name)).strip("_") for name in self.choice)
        return "-".join(f"{name}:{text}" for name, text in zip(self.choice, texts, strict=True))

    def describe(self, *names: str) -> str:
        return ", ".join(f"{name}={self._text(name)}" for name in names)

    def swapping(self, name: str) -> Iterator["Variant"]:
        """This variant with each other value of one option, or without it if it has but one."""
        others = [index for index in range(len(self.grid[name])) if index != self.choice[name]]
        for index in others:
            yield replace(self, choice={**self.choice, name: index})
        if not others:
            yield replace(self, choice={k: v for k, v in self.choice.items() if k != name})

    def _text(self, name: str) -> str:
        return self.grid.texts[name][self.choice[name]]


NO_OPTIONS = Variant(CheckedGrid({}), {})


def variants_of(options: Grid | Sequence[Grid] | None) -> list[Variant]:
    """Each grid's first variant has the first value of every option."""
    if options is None:
        return [NO_OPTIONS]
    grids = [options] if isinstance(options, Mapping) else options
    if not (isinstance(grids, Sequence) and grids):
        raise BadInput(f"{_FORM}, not {options!r:.80}.")
    every = (Variant(grid, row) for grid in map(_checked, grids) for row in _covering_rows(grid))
    found = list(itertools.islice(every, MAX_VARIANTS + 1))
    if len(found) > MAX_VARIANTS:
        raise BadInput(_TOO_MANY)
    if len({variant.label for variant in found}) < len(found):
        raise BadInput("Two variants in options look the same. Give each combination once.")
    return found


def _checked(grid: object) -> CheckedGrid:
    if not isinstance(grid, Mapping):
        raise BadInput(f"{_FORM}, not {grid!r:.80}.")
    for name, values in grid.items():
        if not (isinstance(name, str) and isinstance(values, list | tuple | range) and values):
            raise BadInput(f"{_FORM}. {name!r} has {values!r:.80}.")
        if len(values) > MAX_VARIANTS or len(grid) > _MAX_OPTIONS:
            raise BadInput(
                f"options takes {_MAX_OPTIONS} options of {MAX_VARIANTS} values at most."
            )
    # Each pair of values of the two longest options needs a variant of its own. Check that now,
    # because listing all the pairs of a large grid takes gigabytes.
    two_longest = sorted(map(len, grid.values()))[-2:]
    if math.prod(two_longest) > MAX_VARIANTS:
        raise BadInput(_TOO_MANY)
    return CheckedGrid(grid)


def _covering_rows(grid: Grid) -> Iterator[dict[str, int]]:
    """Rows that cover every pair of values. Each starts from a missing pair, and grows greedily."""
    cells = [[(name, index) for index in range(len(values))] for name, values in grid.items()]
    groups = itertools.combinations(cells, min(len(cells), 2))
    # The longest lists first, since they set how many rows there must be.
    ordered = sorted(groups, key=lambda group: -sum(map(len, group)))
    missing = dict.fromkeys(frozenset(pair) for g in ordered for pair in itertools.product(*g))
    while missing:
        row = dict(next(iter(missing)))
        for options in cells:
            if options[0][0] not in row:
                gains = [sum(frozenset((c, o)) in missing for o in row.items()) for c in options]
                row.update([options[gains.index(max(gains))]])
        for pair in itertools.combinations(row.items(), min(len(cells), 2)):
            missing.pop(frozenset(pair), None)
        yield {name: row[name] for name in grid}


def is_literal(value: Any) -> bool:
    """Whether ``repr`` shows the whole value, and is the same in every run."""
    if isinstance(value, dict):
        return is_literal(list(value.items()))
    if isinstance(value, list | tuple):
        return all(map(is_literal, value))
    return value is None or type(value) in (bool, int, float, str)
