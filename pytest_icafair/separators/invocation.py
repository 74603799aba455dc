"""Run a separator once, so that nothing it does reaches another trial or test."""

import random
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ..mixtures.mixture import Mixture
from .adapter import Adapter, Answer


@dataclass
class Invocation:
    answer: Answer = field(default_factory=lambda: Answer(None))
    crash: BaseException | None = None
    seconds: float = 0.0
    warnings: set[str] = field(default_factory=set)
    changed_input: bool = False
    changed_error_state: bool = False


def invoke(adapter: Adapter, mixture: Mixture, seed: int, global_seed: int) -> Invocation:
    """``seed`` is offered to the separator; ``global_seed`` starts the global generators."""
    X = mixture.X
    outcome = Invocation()
    with isolated(global_seed) as caught:
        error_state = np.geterr()
        start = time.perf_counter()
        try:
            outcome.answer = adapter.separate(X, seed, len(mixture.sources))
        except (Exception, SystemExit) as error:
            outcome.crash = error
        outcome.seconds = time.perf_counter() - start
        outcome.changed_error_state = np.geterr() != error_state
    outcome.warnings = {f"{each.category.__name__}: {each.message}"[:300] for each in caught}
    outcome.changed_input = X.shape != mixture.observed.shape or not all(
        map(np.array_equal, X, mixture.observed)
    )
    return outcome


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
