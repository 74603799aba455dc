"""Call the user's code once, and report what it did besides returning."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._validation import MissingExtra
from ..metrics.arrays import Array
from ..mixtures.mixture import copy_of
from .isolation import isolated
from .separation import BadAnswer, StftSeparation

_LONGEST_WARNING = 300


class Crash(BadAnswer):
    """The separator raised ``error``."""

    def __init__(self, error: BaseException) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
        places = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in theirs[-5:]]
        kind = type(error).__name__
        lines = [f"The separator raised {kind}: {error}", *(f"  at {each}" for each in places)]
        # Errors of the same type from the same line have the same cause, even if messages differ.
        cause = f"The separator raised {kind} at {places[-1]}." if places else None
        super().__init__("\n".join(lines), cause)
        self.error = error


@dataclass(frozen=True)
class Call:
    result: Any
    # Why there is no result.
    error: BadAnswer | None
    seconds: float
    warnings: frozenset[str]
    changed_input: bool
    changed_error_state: bool


def call_isolated(function: Callable[..., Any], global_seed: int, *signals: Array) -> Call:
    """Call it on copies of ``signals``, so that nothing it does reaches another draw or test."""
    copies = [copy_of(each) for each in signals]
    result, error = None, None
    with isolated(global_seed) as warned:
        error_state, start = np.geterr(), time.perf_counter()
        try:
            result = function(*copies)
        except MissingExtra:
            raise
        except BadAnswer as bad_answer:
            error = bad_answer
        except (Exception, SystemExit) as raised:
            error = Crash(raised)
        seconds = time.perf_counter() - start
        changed_error_state = np.geterr() != error_state
    changed_input = any(map(is_changed, copies, signals))
    if isinstance(result, StftSeparation) and result.changed_input:
        changed_input = True
    warnings = frozenset(text[:_LONGEST_WARNING] for text in warned)
    return Call(result, error, seconds, warnings, changed_input, changed_error_state)


def is_changed(given: Array, original: Array) -> bool:
    # A row at a time, so that the comparison takes little memory.
    return given.shape != original.shape or not all(map(_is_same_row, given, original))


def _is_same_row(given: Array, original: Array) -> bool:
    # Allowing for NaN is slower, so that comes second.
    return np.array_equal(given, original) or np.array_equal(given, original, equal_nan=True)
