"""Get a job done by a program: in a process of its own, or in one that is kept."""

import os
import shlex
import shutil
import signal
import weakref
from collections.abc import Sequence
from pathlib import Path

from .._validation import BadInput
from .process import Process
from .separation import BadAnswer

_SECONDS_TO_TIDY_UP = 2


class Hang(BadAnswer):
    """The program ran out of time."""


class Program:
    """Starts a new process for each job. The job's words are added to the command line."""

    def __init__(self, words: Sequence[str], timeout: float) -> None:
        self._words, self._timeout = words, timeout
        # Where it is looked for, and where it runs.
        self.folder = Path.cwd()
        self.is_found = False

    def find(self) -> str:
        name = self._words[0]
        here = self.folder / name
        on_path = shutil.which(name) if Path(name).name == name else None
        if found := on_path or _executable_at(here):
            self.is_found = True
            # Not resolved: a program may go by the name of its link.
            return str(Path(found).absolute())
        if os.path.isfile(here):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            raise BadInput(
                f"{here} is not executable. Put the program that runs it first, or use chmod +x."
            )
        raise BadInput(
            f"Cannot find the program {name} on the PATH or from {self.folder}. Install or build "
            "it, and put quotes around a path that has spaces."
        )

    def check(self, job: Sequence[str]) -> None:
        """Refuse words that cannot be passed on."""

    def run(self, job: Sequence[str], output: Path) -> None:
        """Return once it has written ``output``."""
        process = self._start(job, takes_lines=False)
        try:
            self._wait(process, "")
            if process.status:
                raise BadAnswer(_report(_how_it_ended(process), process))
            _require(output, process)
        finally:
            process.kill()

    def by_hand(self, job: Sequence[str], output: Path) -> str:
        """The same job, for a POSIX shell."""
        return shlex.join([self.find(), *self._words[1:], *job])

    def close(self) -> None:
        """End any process that is kept between jobs."""

    def _start(self, arguments: Sequence[str], *, takes_lines: bool) -> Process:
        words = [self.find(), *self._words[1:], *arguments]
        try:
            return Process(words, self.folder, takes_lines=takes_lines)
        except OSError as error:
            raise BadAnswer(
                f"{words[0]} cannot be started: {error.strerror}. If it is a script, check its #! "
                "line, or put the program that runs it first."
            ) from None

    def _wait(self, process: Process, advice: str, until: Path | None = None) -> None:
        if not process.wait(self._timeout, until):
            problem = f"was killed after {self._timeout:g} s"
            slow = "If it is only slow, give command() a longer timeout."
            raise Hang(f"{_report(problem, process)}\n{slow}{advice}")


class PersistentProgram(Program):
    """One process, which reads a line for each job and creates a file to say that it is done.

    The signal is a file, so it does not matter what the program prints or whether it flushes.
    """

    _LOOP = " It must read a line for each job, and then create the file in the line's last field."
    _process: Process | None = None

    def check(self, job: Sequence[str]) -> None:
        for word in job:
            if set(word) & set("\t\r\n"):
                raise BadInput(f"A persistent job is one line of fields, and cannot hold {word!r}.")

    def run(self, job: Sequence[str], output: Path) -> None:
        process, done = self._running(), _done_file(output)
        try:
            process.send("\t".join([*job, str(done)]))
            self._wait(process, self._LOOP, done)
            if not done.exists():
                report = _report(_how_it_ended(process), process)
                raise BadAnswer(report if process.status else f"{report}\n{self._LOOP.strip()}")
            _require(output, process)
        except BaseException:
            # Also after Ctrl-C or a test's own timeout, which leave it in the middle of a job.
            self._ending.detach()
            self._process = None
            process.kill()
            raise
        process.forget_printed()

    def by_hand(self, job: Sequence[str], output: Path) -> str:
        line = shlex.quote("\t".join([*job, str(_done_file(output))]))
        return f"printf '%s\\n' {line} | {super().by_hand([], output)}"

    def close(self) -> None:
        if self._process:
            self._process = None
            self._ending()

    def _running(self) -> Process:
        if self._process is None or self._process.status is not None:
            self.close()
            self._process = self._start([], takes_lines=True)
            # End the process even if no suite closes it, as after a call of check().
            self._ending = weakref.finalize(self, self._process.finish, _SECONDS_TO_TIDY_UP)
        return self._process


def _executable_at(path: Path) -> str | None:
    """On Windows, ./ica stands for ica.exe, or for ica with another extension in PATHEXT."""
    # Before Python 3.12, shutil.which does not try those extensions on a path that has a folder.
    extensions = os.environ.get("PATHEXT", "").split(";")
    for extension in [*filter(None, extensions), ""]:
        if found := shutil.which(f"{path}{extension}"):
            return found
    return None


def _done_file(output: Path) -> Path:
    return output.with_name("done")


def _require(output: Path, process: Process) -> None:
    if not output.exists():
        raise BadAnswer(_report("finished without writing {output}", process))


def _how_it_ended(process: Process) -> str:
    status = process.status or 0
    if status < 0:
        return f"died of signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def _report(problem: str, process: Process) -> str:
    if not (lines := process.last_printed()):
        return f"The command {problem}, and printed nothing."
    # Failures with the same first line are reported as one, so it must tell errors apart.
    telling = next((line for line in lines if "error" in line.lower()), lines[-1])
    rest = ["The end of what it printed:", *(f"  {line}" for line in lines)] if lines[1:] else []
    return "\n".join([f"The command {problem}: {telling.strip()}", *rest])
