"""How assertions hand their verdicts to the running test, without importing pytest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class Recorder(NamedTuple):
    """The verdicts reached in one test, and the command that reruns it."""

    verdicts: list[Any]
    rerun: Callable[[], str]
    # Whether a report will show figures that a passing assertion need not compute.
    detailed: bool


# A stack, because pytester runs one session inside a test of another.
_stack: list[Recorder | None] = [None]


@contextmanager
def recording(recorder: Recorder | None) -> Iterator[None]:
    _stack.append(recorder)
    try:
        yield
    finally:
        _stack.pop()


def current() -> Recorder | None:
    return _stack[-1]
