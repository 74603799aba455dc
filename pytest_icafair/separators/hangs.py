"""Tell a program that hangs on everything from a program that hangs on some inputs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from .base import Request
from .fit_folders import temporary_folder
from .program import Hang
from .separation import BadAnswer

_MOST_IN_A_ROW = 3

# Runs the program on a request, with its files in the folder given.
RunProgram = Callable[[Path, Request], None]


class Hangs:
    """The timeouts of one variant of a command."""

    def __init__(self) -> None:
        self._in_a_row = 0
        self._last_answered: Request | None = None

    def run(self, run_program: RunProgram, folder: Path, request: Request) -> None:
        """Run the program, and count whether it hangs."""
        earlier_hangs, self._in_a_row = self._in_a_row, 0
        try:
            run_program(folder, request)
        except Hang:
            self._in_a_row = earlier_hangs + 1
            raise
        self._last_answered = request

    def refuse_if_it_always_hangs(self, run_program: RunProgram, request: Request) -> None:
        """Spare the remaining tests a timeout each, if the program cannot finish anything."""
        if self._in_a_row == _MOST_IN_A_ROW:
            # Those inputs may all have been hard, so try one that the program should finish.
            easy_request = self._last_answered or _with_easy_input(request)
            with temporary_folder() as folder, suppress(BadAnswer):
                self.run(run_program, folder, easy_request)
        if self._in_a_row > _MOST_IN_A_ROW:
            raise BadAnswer(
                f"The command hung {_MOST_IN_A_ROW} times in a row, and then on an easy input too, "
                "so it was not run."
            )


def _with_easy_input(request: Request) -> Request:
    """Three well-mixed sources with no noise, one of them sub-Gaussian."""
    rng = np.random.default_rng(0)
    sources = np.vstack([rng.laplace(size=(2, 5000)), rng.uniform(-2, 2, 5000)])
    mixing = np.eye(3) + 0.3
    return replace(request, X=mixing @ sources, n_sources=3)
