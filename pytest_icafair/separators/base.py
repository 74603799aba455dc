"""What every kind of separator has: declared abilities, and a run from a request to plain data."""

import functools
import random
import time
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from .._validation import BadInput, MissingExtra, one_of
from ..metrics.arrays import Array
from ..mixtures.mixture import copy_of
from ..mixtures.sources import KINDS
from .separation import BadAnswer, Parts

DEFAULT_KINDS = KINDS[:2]
# What a separator may be able to do, each as it ends "needs a separator that".
ABILITIES = {
    "seed": "takes a seed",
    "n_sources": "can be told the number of sources",
    "transform": "has a transform method",
}


@dataclass(frozen=True)
class Request:
    """One fit. A separator is told as much of this as it has the ability to hear."""

    X: Array
    n_sources: int
    seed: int
    # Starts numpy's and Python's global generators.
    global_seed: int
    # Channels to transform with the fitted model.
    transform: tuple[Array, ...] = ()


@dataclass
class Fit:
    """What came of a request. Signals are (rows, samples)."""

    answer: Any = None
    # The answer sorted into arrays, once it has been read.
    parts: Parts = field(default_factory=Parts)
    transformed: list[Array] = field(default_factory=list)
    # Why there is no answer.
    crash: str | None = None
    seconds: float = 0.0
    warnings: set[str] = field(default_factory=set)
    changed_input: bool = False
    changed_error_state: bool = False


class Separator(ABC):
    """A user's separator, with what it can be told and what it declares."""

    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        self.target = target
        self.abilities: set[str] = set()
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

    def read(self, outcome: Any, request: Request) -> Fit:
        """What ``separate`` gave, with whatever else the request asks of it."""
        return Fit(outcome)

    def hint(self, problem: str, request: Request) -> str:
        """What to add to the message of a crash, or of an answer that cannot be read."""
        return ""

    def run(self, request: Request) -> Fit:
        """Fit on a copy of X, so that nothing it does reaches another trial or test."""
        X, seconds = copy_of(request.X), 0.0
        with isolated(request.global_seed) as caught:
            error_state, start = np.geterr(), time.perf_counter()
            try:
                outcome = self.separate(replace(request, X=X))
                seconds = time.perf_counter() - start
                fit = self.read(outcome, request)
            except MissingExtra:
                raise
            except (Exception, SystemExit) as error:
                fit = Fit(crash=_describe(error))
            fit.seconds = seconds or time.perf_counter() - start
            fit.changed_error_state = np.geterr() != error_state
        fit.warnings = {f"{each.category.__name__}: {each.message}"[:300] for each in caught}
        same = X.shape == request.X.shape and all(map(np.array_equal, X, request.X))
        fit.changed_input = not same
        return fit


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


@contextmanager
def isolated(global_seed: int) -> Iterator[list[warnings.WarningMessage]]:
    """Record warnings, and seed the global generators so that methods that use them repeat.

    Everything is put back afterwards, as is numpy's error state.
    """
    numpy_state, python_state, error_state = np.random.get_state(), random.getstate(), np.geterr()  # noqa: NPY002
    np.random.seed(global_seed)  # noqa: NPY002
    random.seed(global_seed)
    # numpy's defaults, so that a change shows even if an earlier test has made the same one.
    np.seterr(all="warn", under="ignore")
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default")
            yield caught
    finally:
        np.seterr(**error_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)
