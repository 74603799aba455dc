"""The folder for one fit's files: a temporary one, unless --icafair-keep asks for it."""

import itertools
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from . import leftovers


class Kept:
    """The fits of one test, each in a numbered folder."""

    def __init__(self, parent: Path, test: str) -> None:
        self._parent, self._numbers = parent, itertools.count()
        self._prefix = re.sub(r"[^\w.-]+", "-", f"{test[-50:]}-", flags=re.ASCII).lstrip("-.")

    @cached_property
    def folder(self) -> Path:
        """Made on first use, and new, so that nothing is overwritten."""
        return Path(tempfile.mkdtemp(prefix=self._prefix, dir=self._parent))

    def for_next_fit(self) -> Path:
        folder = self.folder / str(next(self._numbers))
        folder.mkdir()
        return folder


_stack: list[Kept | None] = [None]


@contextmanager
def keeping(parent: Path, test: str) -> Iterator[None]:
    _stack.append(Kept(parent, test))
    try:
        yield
    finally:
        _stack.pop()


def kept() -> Kept | None:
    return _stack[-1]


@contextmanager
def fit_folder() -> Iterator[Path]:
    if fits := kept():
        yield fits.for_next_fit()
    else:
        with temporary_folder() as folder:
            yield folder


@contextmanager
def temporary_folder() -> Iterator[Path]:
    directory = tempfile.TemporaryDirectory(prefix="icafair-")
    folder = Path(directory.name)
    try:
        leftovers.add_folder(folder)
        with directory:
            yield folder
    finally:
        leftovers.forget_folder(folder)
