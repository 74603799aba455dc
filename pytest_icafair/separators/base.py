"""What every kind of separator has: declared abilities, and a run from a request to plain data."""

import copy
import functools
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from .._validation import BadInput, MissingExtra, one_of, suggest
from ..metrics.arrays import Array
from ..mixtures.mixture import copy_of
from ..mixtures.sources import KINDS
from .isolation import isolated
from .separation import BadAnswer, Parts, Separation

DEFAULT_KINDS = KINDS[:2]
# What a separator may be able to do, each as it ends "needs a separator that".
ABILITIES = {
    "seed": "takes a seed",
    "n_sources": "can be told the number of sources",
    "rank": "lets the number of sources be left out",
    "max_iter": "takes max_iter",
    "w_init": "takes w_init",
    "fit": "has a fit method",
    "transform": "has a transform method",
}


@dataclass(frozen=True)
class Request:
    """One fit. A separator is told as much of this as it has the ability to hear."""

    X: Array
    # None leaves the number to the separator.
    n_sources: int | None
    seed: int
    # Starts numpy's and Python's global generators.
    global_seed: int
    max_iter: int | None = None
    w_init: Array | None = None
    # The rest are for estimators. Whether to call fit and transform in place of fit_transform:
    by_fit: bool = False
    # Channels to fit the same instance on first.
    earlier: Array | None = None
    # Channels to transform with the fitted model.
    transform: tuple[Array, ...] = ()
    # For each signal, invert the outputs without the one most like it. None stands for no signal.
    reconstruct: tuple[Array | None, ...] = ()
    watch_parameters: bool = False
    name_outputs: bool = False


@dataclass
class Fit:
    """What came of a request. Signals are (rows, samples)."""

    answer: Any = None
    # The answer sorted into arrays, once it has been read.
    parts: Parts = field(default_factory=Parts)
    transformed: list[Array] = field(default_factory=list)
    reconstructed: list[Array] = field(default_factory=list)
    output_names: list[str] | None = None
    # Why there is no answer.
    crash: str | None = None
    # None for a separator's first call, which may be spent compiling.
    seconds: float | None = None
    warnings: set[str] = field(default_factory=set)
    changed_error_state: bool = False
    # What it was given and wrote to: "input", "w_init", or the names of its parameters.
    changed: list[str] = field(default_factory=list)

    @property
    def separation(self) -> Separation:
        """The answer's named parts, of which a bare array has none."""
        return self.answer if isinstance(self.answer, Separation) else Separation()

    @property
    def n_iter(self) -> int | None:
        """The iterations reported; the most, if there is a count for each component."""
        counts = np.asarray(self.separation.n_iter)
        return int(counts.max()) if counts.size and counts.dtype.kind in "iuf" else None

    @property
    def converged(self) -> bool | None:
        claim = self.separation.converged
        return None if claim is None else bool(np.all(claim))


class Separator(ABC):
    """A user's separator, with what it can be told and what it declares."""

    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        self.target, self._called = target, False
        self.abilities: set[str] = set()
        # For baselines and reports, if its kind knows better than an import path.
        self.own_name: str | None = None
        # The awkward conditions and contracts that would pass untested, each with why to skip it.
        self.blind_to: Mapping[str, str] = {}
        # Sizes that the user has fixed: a number of components, and that of an initial guess.
        self.own_n_sources: int | None = None
        self.only_n_sources: int | None = None
        inner = target.func if isinstance(target, functools.partial) else target
        self.by_bin: bool = getattr(inner, "icafair_by_bin", False)
        self.usual_kinds = check_kinds(getattr(inner, "icafair_sources", DEFAULT_KINDS))
        self.kinds = self.usual_kinds if sources is None else check_kinds(sources)

    def _note_fixed(self, role: str, value: Any) -> None:
        """Take note of a value that the user has set, and that we therefore leave alone."""
        if role == "seed":
            self.abilities.add(role)
        elif role == "n_sources" and isinstance(value, int | np.integer):
            self.own_n_sources = int(value)
        elif role == "w_init" and np.ndim(value) == 2:
            self.own_n_sources = self.only_n_sources = len(value)

    @staticmethod
    @abstractmethod
    def accepts(target: Any) -> bool: ...

    @abstractmethod
    def separate(self, request: Request) -> Any:
        """The part of a run that is timed."""

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """The options that can be set by name, with the values that they have now."""

    @abstractmethod
    def _configured(self, options: Mapping[str, Any]) -> Any:
        """The target, with these options."""

    def takes(self, option: str) -> bool:
        return option in self.options()

    def with_options(self, options: Mapping[str, Any]) -> Self:
        for name in options:
            if not self.takes(name):
                raise BadInput(
                    f"The separator has no option {name!r}. {suggest(name, self.options())}"
                )
        return type(self)(self._configured(options), self.kinds) if options else self

    def check_options(self) -> None:  # noqa: B027
        """Raise ``BadInput`` if it cannot run with the options that it has now."""

    def prepare(self, folder: Path) -> None:  # noqa: B027
        """Before the tests, raise ``BadInput`` if none could run. pytest began in ``folder``."""

    def close(self) -> None:  # noqa: B027
        """After the tests, end whatever it has kept running."""

    def read(self, outcome: Any, request: Request) -> Fit:
        """What ``separate`` gave, with whatever else the request asks of it."""
        return Fit(outcome)

    def hint(self, problem: str, request: Request) -> str:
        """What to add to the message of a crash, or of an answer that cannot be read."""
        return ""

    def footnote(self) -> str:
        """What any failed test's message should say of it, such as how to try it by hand."""
        return ""

    def run(self, request: Request) -> Fit:
        """Fit on a copy of X, so that nothing it does reaches another trial or test."""
        X, w_init, seconds = copy_of(request.X), copy.copy(request.w_init), 0.0
        with isolated(request.global_seed) as warned:
            error_state, start = np.geterr(), time.perf_counter()
            try:
                outcome = self.separate(replace(request, X=X, w_init=w_init))
                seconds = time.perf_counter() - start
                fit = self.read(outcome, request)
            except MissingExtra:
                raise
            except (Exception, SystemExit) as error:
                fit = Fit(crash=_describe(error))
            if self._called:
                fit.seconds = seconds or time.perf_counter() - start
            self._called = True
            fit.changed_error_state = np.geterr() != error_state
        fit.warnings = {text[:300] for text in warned}
        fit.changed += ["input"] * is_changed(X, request.X)
        fit.changed += ["w_init"] * is_changed(w_init, request.w_init)
        return fit


def is_changed(given: Array | None, original: Array | None) -> bool:
    if given is None or original is None:
        return False
    # A row at a time, so that the comparison takes little memory.
    return given.shape != original.shape or not all(map(np.array_equal, given, original))


def check_kinds(sources: Collection[str]) -> tuple[str, ...]:
    """The kinds declared, in their standard order."""
    names = [sources] if isinstance(sources, str) else sources
    declared = {one_of("sources", name, KINDS) for name in names}
    if not declared:
        raise BadInput(f"sources is empty. Declare at least one of: {', '.join(KINDS)}.")
    return tuple(kind for kind in KINDS if kind in declared)


def _describe(crash: BaseException) -> str:
    if isinstance(crash, BadAnswer):
        return str(crash)
    frames = traceback.extract_tb(crash.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    where = [f"  at {frame.filename}:{frame.lineno} in {frame.name}" for frame in theirs[-5:]]
    return "\n".join([f"The separator raised {type(crash).__name__}: {crash}", *where])
