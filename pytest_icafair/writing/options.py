"""Try each value of the target's options, and decide which test of the file gets it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from . import abilities
from .abilities import Outcome
from .asking import Asker, Problem
from .parameters import Parameter
from .recipe import OtherUnmixing, Recipe

Grid = dict[str, list[Any]]

_MOST_VALUES, _MOST_OPTIONS, _MOST_BRIEFLY_TESTED = 5, 6, 6
# The main test needs a variant for each pair of values of two options. This counts the default.
_MOST_COMBINED_VALUES = 4
# Each value of the main test runs the whole suite once more, so their easy fits may take only
# this long together.
_SECONDS_FOR_VALUES = 0.6
_MOST_SLOWDOWN = 2
# Options that are never tried, with the reason.
_NOT_OPTIONS = {
    r"verbos|print|debug|display|show|plot|progress|log_|logg|quiet|silent|record|time_|track": (
        "only changes what is shown"
    ),
    r"save|checkpoint|write|cache|path|file|dir": "may write files",
    r"device|gpu|cuda|backend|compile|jit|jax|thread|jobs": "depends on the machine",
    r"^copy|overwrite|inplace|in_place": "lets the input be changed",
    r"^(return|ret|compute|full)_": "changes what is returned",
}
_HARD = (("condition", 100), ("awkward", "offset"))
_WHITENED = (("condition", 1),)


@dataclass(frozen=True, kw_only=True)
class Options:
    # The values that the main test combines with each other.
    combined: Grid = field(default_factory=dict)
    # Settings that the main test runs each on its own. They are values that the target declares
    # and that do not work, and values that work only together with a value of another option.
    apart: list[Grid] = field(default_factory=list)
    # Values that get the quick scenarios, on the first kind of source. They separate no other
    # kind, or they are numbers that we chose, or the main test has no time for them.
    brief: Grid = field(default_factory=dict)
    # Values that need data that are already centred or whitened.
    whitened: Grid = field(default_factory=dict)
    # Each option or value that is not tested, with the reason.
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def are_any(self) -> bool:
        return bool(self.combined or self.apart or self.brief or self.whitened)


def candidates(recipe: Recipe) -> Iterator[Parameter]:
    """The parameters that the adapter does not set, and that have other values."""
    if recipe.target.kind == "ready":
        return
    given = {each.name for each in recipe.arguments}
    for parameter in recipe.target.parameters:
        # Besides a matrix, w_init may take the name of a way to start.
        names_a_start = parameter.name == "w_init" and isinstance(parameter.default, str)
        if (parameter.name not in given or names_a_start) and _other_values(parameter):
            yield parameter


class OptionSorter:
    def __init__(
        self,
        asker: Asker,
        recipe: Recipe,
        kinds: tuple[str, ...] | None,
        seconds_per_fit: float,
        say: Callable[[str], None],
    ) -> None:
        self._asker, self._kinds, self._say = asker, kinds, say
        self._recipe = replace(recipe, takes_options=True)
        self._options = Options()
        self._seconds_per_fit, self._seconds_left = seconds_per_fit, _SECONDS_FOR_VALUES
        first, *others = kinds or [None]
        self._easy = Problem(first)
        self._other_kind = Problem(others[0]) if others else None
        self._hard: Problem | None = Problem(first, _HARD)
        if not kinds or self._separates(Problem(first, _HARD), {}).problem:
            self._hard = None
        # The values that separate only the first kind of source.
        self._narrow: list[dict[str, Any]] = []

    def sort(self) -> tuple[Recipe, Options]:
        """The recipe is returned too, since some value may need its answer read in another way."""
        for parameter in candidates(self._recipe):
            self._sort_values_of(parameter)
        for setting in self._narrow:
            self._look_for_a_partner(setting)
        return replace(self._recipe, takes_options=self._options.are_any), self._options

    def _sort_values_of(self, parameter: Parameter) -> None:
        name, values = parameter.name, _other_values(parameter)
        if reason := self._why_not_tried(name, [parameter.default, *values[:_MOST_VALUES]]):
            self._options.left_out[name] = reason
            return
        for value in values[:_MOST_VALUES]:
            self._sort_value(parameter, value)
        for value in values[_MOST_VALUES:]:
            if value in parameter.declared_values:
                self._leave_out(name, value, "there are enough values already")

    def _why_not_tried(self, name: str, values: list[Any]) -> str | None:
        for names, reason in _NOT_OPTIONS.items():
            if re.search(names, name.lower()):
                return reason
        arguments = self._kinds, self._asker.seed, name, values
        if self._asker.ask(abilities.is_swallowed, self._recipe, *arguments):
            return "changes nothing on an easy problem"
        return None

    def _sort_value(self, parameter: Parameter, value: Any) -> None:
        name, setting = parameter.name, {parameter.name: value}
        n_brief = sum(map(len, self._options.brief.values()))
        if n_brief >= _MOST_BRIEFLY_TESTED and not self._has_room(name, self._seconds_per_fit):
            self._leave_out(name, value, "there are enough values already")
            return
        easy = self._separates_in_some_reading(self._easy, name, value)
        self._say(f"  {name}={value!r}: {'fails' if easy.problem else 'works'}")
        # The main test also combines it with the defaults of other options, which may be slower.
        seconds = max(easy.seconds, self._seconds_per_fit)
        if value in parameter.guessed_values:
            # If it fails or is slow, that says more about our guess than about the target.
            if not easy.problem and easy.seconds <= _MOST_SLOWDOWN * self._seconds_per_fit:
                _add(self._options.brief, name, value)
        elif easy.problem:
            self._sort_failing_value(parameter, value, easy)
        elif not self._has_room(name, seconds):
            _add(self._options.brief, name, value)
        elif isinstance(value, bool) and self._fails(self._hard, setting):
            _add(self._options.whitened, name, value)
        elif self._does_not_suit_the_other_kind(setting):
            _add(self._options.brief, name, value)
            self._narrow.append(setting)
        else:
            self._options.combined.setdefault(name, [parameter.default]).append(value)
            self._seconds_left -= seconds

    def _sort_failing_value(self, parameter: Parameter, value: Any, easy: Outcome) -> None:
        name = parameter.name
        # A named method that needs whitened data has lost its whitening, which is a fault.
        if self._kinds and not isinstance(value, str):
            whitened = replace(self._easy, changes=_WHITENED)
            if not self._separates_in_some_reading(whitened, name, value).problem:
                _add(self._options.whitened, name, value)
                return
        has_ended = easy.has_crashed or easy.seconds > 0
        if isinstance(value, str) and value in parameter.declared_values and has_ended:
            self._add_broken(name, value, easy)
        elif value in parameter.mentioned_values and easy.has_crashed:
            self._say(f"  {name}={value!r}: its docstring only mentions that word")
        elif easy.seconds > 0:
            self._leave_out(name, value, "does not separate")
        else:
            self._leave_out(name, value, str(easy.problem))

    def _add_broken(self, name: str, value: Any, easy: Outcome) -> None:
        """The main test lists it as a known failure, so that the maintainer hears of it."""
        if easy.seconds > self._seconds_left:
            self._leave_out(name, value, "does not separate")
            return
        self._seconds_left -= easy.seconds
        for grid in self._options.apart:
            if name in grid:
                grid[name].append(value)
                return
        self._options.apart.append({name: [value]})

    def _look_for_a_partner(self, setting: dict[str, Any]) -> None:
        """A value of another option may give back the other kind, as extended Infomax does."""
        partners = [
            {name: value}
            for name, values in self._options.combined.items()
            for value in values[1:]
            if name not in setting
        ]
        for partner in partners:
            if self._seconds_per_fit > self._seconds_left:
                return
            both = setting | partner
            if not (self._fails(self._other_kind, both) or self._fails(self._easy, both)):
                self._options.apart.append({name: [value] for name, value in both.items()})
                self._seconds_left -= self._seconds_per_fit
                return

    def _separates_in_some_reading(self, problem: Problem, name: str, value: Any) -> Outcome:
        """If the answer separates only when it is read in another way, the recipe learns that."""
        outcome = self._separates(problem, {name: value})
        has_ended = outcome.has_crashed or outcome.seconds > 0
        if not (outcome.problem and has_ended):
            return outcome
        for reading in _other_readings(self._recipe, name, value):
            recipe = replace(self._recipe, other_unmixing=reading)
            other = self._asker.separates(recipe, problem, {name: value})
            if not other.problem:
                self._recipe = recipe
                return other
        return outcome

    def _has_room(self, name: str, seconds: float) -> bool:
        """Whether the main test can take one more value, whose easy fit takes this long."""
        combined = self._options.combined
        if seconds > self._seconds_left:
            return False
        if name in combined:
            return len(combined[name]) < _MOST_COMBINED_VALUES
        return len(combined) < _MOST_OPTIONS

    def _does_not_suit_the_other_kind(self, setting: dict[str, Any]) -> bool:
        """A crash is a fault, and so is for the main test to report."""
        if self._other_kind is None:
            return False
        outcome = self._separates(self._other_kind, setting)
        return bool(outcome.problem) and not outcome.has_crashed

    def _fails(self, problem: Problem | None, setting: dict[str, Any]) -> bool:
        return problem is not None and self._separates(problem, setting).problem is not None

    def _separates(self, problem: Problem, setting: dict[str, Any]) -> Outcome:
        return self._asker.separates(self._recipe, problem, setting)

    def _leave_out(self, name: str, value: Any, reason: str) -> None:
        self._options.left_out[f"{name}={value!r}"] = reason


def _add(grid: Grid, name: str, value: Any) -> None:
    grid.setdefault(name, []).append(value)


def _other_readings(recipe: Recipe, name: str, value: Any) -> Iterator[OtherUnmixing]:
    """Where the unmixing may be, if this value changes what the target returns."""
    matrix, times, whitening = (recipe.parts.get("unmixing") or "").partition(" @ ")
    # The adapter has room for one exception.
    if not matrix or recipe.as_estimator or recipe.other_unmixing:
        return
    transposed = matrix.removesuffix(".T") if matrix.endswith(".T") else f"{matrix}.T"
    yield OtherUnmixing(name, value, f"{transposed}{times}{whitening}", is_transposed=True)
    # A target that is told not to whiten has no whitening matrix to return.
    if whitening and not recipe.feed.is_whitened:
        yield OtherUnmixing(name, value, matrix)


def _other_values(parameter: Parameter) -> list[Any]:
    if parameter.is_required or parameter.default is ...:
        return []
    values = [*parameter.declared_values, *parameter.mentioned_values, *parameter.guessed_values]
    return [value for value in values if repr(value) != repr(parameter.default)]
