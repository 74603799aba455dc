"""What every kind of separator has: what it can be told, and a way to make a fresh instance."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from .._validation import BadInput, one_of, suggest
from ..metrics.arrays import Array
from ..mixtures.sources import KINDS, NON_CIRCULAR
from .forms import SIGNALS, Form

DEFAULT_KINDS = KINDS[:2]


class Ability(NamedTuple):
    # Completes "needs a separator that".
    description: str
    # What would give it this ability, as in "Let it take a seed to run 2 of them".
    remedy: str


_AS_AN_ESTIMATOR = "give an estimator with fit and transform"
ABILITIES = {
    "seed": Ability("takes a seed", "let it take a seed"),
    "any seed": Ability("takes a seed, and leaves its value to the suite", "let it take a seed"),
    "n_sources": Ability("can be told the number of sources", "let it take n_components"),
    "rank": Ability("lets the number of sources be left out", "let n_components default to None"),
    "max_iter": Ability("takes max_iter", "let it take max_iter"),
    "w_init": Ability("takes w_init", "let it take w_init"),
    "fit": Ability("has a fit method", _AS_AN_ESTIMATOR),
    "partial_fit": Ability("has a partial_fit method", "give an estimator with partial_fit"),
    "transform": Ability("has a transform method", _AS_AN_ESTIMATOR),
}


@dataclass(frozen=True)
class Settings:
    """What one fit is told. A separator gets only the settings that it has a parameter for."""

    # None leaves the number to the separator.
    n_sources: int | None
    seed: int
    max_iter: int | None = None
    w_init: Array | None = None


@dataclass(frozen=True)
class Instance:
    """A separator with its settings. An estimator's instance has more methods."""

    # Takes (channels, samples), and returns an array or a Separation.
    separate: Callable[[Array], Any]


class Separator(ABC):
    """A user's separator, with what it can be told and what it declares."""

    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        self.target = target
        self.abilities: set[str] = set()
        # Its name in baselines and reports, if that is not to be an import path.
        self.own_name: str | None = None
        # The awkward conditions and contracts that cannot be tested on it, each with the reason.
        self.untestable: Mapping[str, str] = {}
        # The number of components that the user has set.
        self.fixed_count: int | None = None
        # The size of the user's own w_init. No other number of sources can be fitted.
        self.guess_size: int | None = None
        # Whether it has been called. The first call is not timed, because it may compile code.
        self.is_warm = False
        # Whether any of its answers could be read.
        self.has_answered = False
        inner = unwrap_partial(target)
        self.form: Form = getattr(inner, "icafair_form", SIGNALS)
        self.usual_kinds = check_kinds(getattr(inner, "icafair_sources", DEFAULT_KINDS))
        self.kinds = self.usual_kinds if sources is None else check_kinds(sources, self.form)

    def _note_filled(self, settings: Collection[str]) -> None:
        """Take note of the settings that each fit will give it."""
        self.abilities.update(settings)
        if "seed" in settings:
            self.abilities.add("any seed")

    def _note_fixed(self, setting: str, value: Any) -> None:
        """Take note of a value that the user has set, and that we therefore leave alone."""
        is_integer = isinstance(value, int | np.integer)
        # A generator does not count as a seed: its state changes with each fit.
        is_generator = isinstance(value, np.random.RandomState | np.random.Generator)
        if setting == "seed" and not is_generator:
            self.abilities.add(setting)
        elif setting == "n_sources" and is_integer:
            self.fixed_count = int(value)
        elif setting == "w_init" and np.ndim(value) == 2:
            self.fixed_count = self.guess_size = len(value)

    @staticmethod
    @abstractmethod
    def accepts(target: Any) -> bool:
        """Whether the user's object is a separator of this kind."""

    @abstractmethod
    def build(self, settings: Settings) -> Any:
        """A fresh instance, whose ``separate`` method makes one fit."""

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """The separator's named options, with their current values."""

    @abstractmethod
    def _configured(self, options: Mapping[str, Any]) -> Any:
        """The target, with these options."""

    def names(self, option: str) -> bool:
        """Whether it has this option by name, and not only through ``**kwargs``."""
        return option in self.options()

    def takes(self, option: str) -> bool:
        return self.names(option)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        for name in options:
            if not self.takes(name):
                raise BadInput(self._no_such_option(name))
        if not options:
            return self
        return type(self)(self._configured(options), self.kinds)

    def with_kinds(self, sources: Collection[str]) -> Self:
        other = copy.copy(self)
        other.kinds = check_kinds(sources, self.form)
        return other

    def _no_such_option(self, name: str) -> str:
        return f"The separator has no option {name!r}. {suggest(name, self.options())}"

    def check_options(self) -> None:  # noqa: B027
        """Raise ``BadInput`` if it cannot run with the options that it has now."""

    def prepare(self, folder: Path) -> None:  # noqa: B027
        """Before the tests, raise ``BadInput`` if none could run. ``folder`` is pytest's folder."""

    def check_ready(self) -> None:  # noqa: B027
        """Before a fit, raise ``BadInput`` for a mistake that would be taken for a crash."""

    def close(self) -> None:  # noqa: B027
        """After the tests, end whatever it has kept running."""

    def hint(self, problem: str, X: Array) -> str:
        """What to add to the message of a crash, or of an answer that cannot be read."""
        return ""

    def footnote(self) -> str:
        """What any failed test's message should add, such as how to try it by hand."""
        return ""


def unwrap_partial(target: Any) -> Any:
    return target.func if isinstance(target, functools.partial) else target


def is_estimator(target: Any) -> bool:
    return any(hasattr(unwrap_partial(target), name) for name in ("fit", "fit_transform"))


def bound_keywords(target: Any) -> dict[str, Any]:
    return dict(target.keywords) if isinstance(target, functools.partial) else {}


def check_kinds(sources: Collection[str], form: Form = SIGNALS) -> tuple[str, ...]:
    """The kinds declared, in their standard order."""
    names = [sources] if isinstance(sources, str) else sources
    declared = {one_of("sources", name, form.kinds) for name in names}
    if not declared:
        raise BadInput(f"sources is empty. Declare at least one of: {', '.join(form.kinds)}.")
    if declared == {NON_CIRCULAR}:  # it says nothing of the sources' kind
        declared.update(DEFAULT_KINDS)
    return tuple(kind for kind in form.kinds if kind in declared)
