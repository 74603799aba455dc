"""How gates hand verdicts to whoever runs them, without importing pytest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class Journal:
    """The verdicts reached in one test, and the command that reruns it."""

    def __init__(self, rerun: Callable[[], str], *, detailed: bool) -> None:
        self.rerun = rerun
        # Whether a report will show figures that a passing assertion need not compute.
        self.detailed = detailed
        self.verdicts: list[Any] = []


# A stack, because pytester runs one session inside a test of another.
_open: list[Journal] = []


@contextmanager
def keeping(journal: Journal) -> Iterator[None]:
    _open.append(journal)
    try:
        yield
    finally:
        _open.pop()


def record(verdict: Any) -> None:
    if _open:
        _open[-1].verdicts.append(verdict)


def wants_details() -> bool:
    return bool(_open) and _open[-1].detailed


def rerun_command() -> str | None:
    return _open[-1].rerun() if _open else None
