"""Tell a program that hangs on everything from a program that hangs on some inputs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..metrics.arrays import Array
from .base import Settings
from .fit_folders import temporary_folder
from .program import Hang
from .separation import BadAnswer

_MOST_IN_A_ROW = 3


@dataclass(frozen=True)
class Job:
    X: Array
    settings: Settings


# Runs the program on a job, with its files in the folder given.
RunProgram = Callable[[Path, Job], None]


class Hangs:
    """The timeouts of one variant of a command."""

    def __init__(self) -> None:
        self._in_a_row = 0
        self._last_answered: Job | None = None

    def run(self, run_program: RunProgram, folder: Path, job: Job) -> None:
        """Run the program, and count whether it hangs."""
        earlier_hangs, self._in_a_row = self._in_a_row, 0
        try:
            run_program(folder, job)
        except Hang:
            self._in_a_row = earlier_hangs + 1
            raise
        self._last_answered = job

    def refuse_if_it_always_hangs(self, run_program: RunProgram, job: Job) -> None:
        """Fail at once if the program finishes no input, so that tests do not all time out."""
        if self._in_a_row == _MOST_IN_A_ROW:
            # Those inputs may all have been hard, so try one that the program should finish.
            easy_job = self._last_answered or _with_easy_input(job)
            with temporary_folder() as folder, suppress(BadAnswer):
                self.run(run_program, folder, easy_job)
        if self._in_a_row > _MOST_IN_A_ROW:
            raise BadAnswer(
                f"The command hung {_MOST_IN_A_ROW} times in a row, and then on an easy input too, "
                "so it was not run."
            )


def _with_easy_input(job: Job) -> Job:
    """Three well-mixed sources with no noise, one of them sub-Gaussian."""
    rng = np.random.default_rng(0)
    sources = np.vstack([rng.laplace(size=(2, 5000)), rng.uniform(-2, 2, 5000)])
    mixing = np.eye(3) + 0.3
    return Job(mixing @ sources, replace(job.settings, n_sources=3))
