"""Take values of options out of a draft."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..separators.variants import variants_of
from .draft import Draft
from .known import Result
from .options import Grid

TOO_LONG = "the file would be too long"


def label_of(name: str, value: Any) -> str:
    """As in a test's id."""
    return variants_of({name: [value]})[0].label


def most_failing(
    grids: Sequence[Grid], failed: Sequence[Result], results: Sequence[Result]
) -> tuple[str, Any]:
    """The value, other than a default, with the largest share of failing tests."""
    n_failed = Counter(label for each in failed for label in each.values)
    n_run = Counter(label for each in results for label in each.values)

    def share(setting: tuple[str, Any]) -> float:
        return n_failed[label_of(*setting)] / max(n_run[label_of(*setting)], 1)

    first, *apart = grids
    settings = [(name, value) for name, values in first.items() for value in values[1:]]
    settings += [(name, value) for grid in apart for name in grid for value in grid[name]]
    return max(settings, key=share)


def without_value(draft: Draft, name: str, value: Any) -> Draft:
    def without(grid: Grid) -> Grid:
        return {
            key: [each for each in values if key != name or repr(each) != repr(value)]
            for key, values in grid.items()
        }

    first, *apart = map(without, draft.options)
    # An option of the first grid that has only its default left need not be given.
    first = {key: values for key, values in first.items() if len(values) > 1}
    grids = (first, *(grid for grid in apart if all(grid.values())))
    left_out = draft.left_out | {f"{name}={value!r}": TOO_LONG}
    return replace(draft, options=grids if any(grids) else (), left_out=left_out)


def without_side_option(draft: Draft, test: str, name: str, reason: str) -> Draft:
    grid = draft.side_options[test]
    rest = {key: values for key, values in grid.items() if key != name}
    dropped = {f"{name}={value!r}": reason for value in grid.get(name, [])}
    recipe, other = draft.recipe, draft.recipe.other_unmixing
    if other and other.option == name and other.value in grid.get(name, []):
        recipe = replace(recipe, other_unmixing=None)
    return replace(
        draft,
        recipe=recipe,
        side_options=draft.side_options | {test: rest},
        left_out=draft.left_out | dropped,
    )
