"""A process that runs our functions on the user's code, and that can be killed."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .._validation import BadInput
from ..separators.process import Process

T = TypeVar("T")

# Importing a large library can take this long on a cold disk.
_SECONDS_TO_IMPORT = 180


class Lost(Exception):
    """A job gave no result. The message completes "it"."""


class TimedOut(Lost):
    """A job was killed."""


class Worker:
    def __init__(self, folder: Path, scratch: Path, prepare: Callable[[], object]) -> None:
        """Jobs run in ``folder``. ``prepare`` imports the target, and is not timed with a job."""
        self._folder, self._prepare = folder, prepare
        self._job, self._result = scratch / "job.pickle", scratch / "result.pickle"
        self._process: Process | None = None

    def run(self, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
        if self._process is None:
            words = [sys.executable, "-m", f"{__package__}.jobs"]
            self._process = Process(words, self._folder, takes_lines=True, env=environment())
            self._send(self._process, _SECONDS_TO_IMPORT, self._prepare, ())
        result: T = self._send(self._process, seconds, function, arguments)
        return result

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None

    def _send(self, process: Process, seconds: float, function: Any, arguments: Any) -> Any:
        self._result.unlink(missing_ok=True)
        self._job.write_bytes(pickle.dumps((function, arguments, self._result)))
        process.forget_printed()
        process.send(str(self._job))
        finished = process.wait(seconds, until=self._result)
        if not self._result.exists():
            status = process.status
            self.close()
            if finished:
                raise Lost(f"ended the process, with status {status}")
            raise TimedOut(f"did not finish in {seconds:.0f} s")
        result, error = pickle.loads(self._result.read_bytes())
        if error:
            raise error
        return result


def environment() -> dict[str, str]:
    """For a process that imports what this one can, and opens no windows."""
    variables = {
        name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")
    }
    return variables | {"PYTHONPATH": os.pathsep.join(sys.path), "MPLBACKEND": "agg"}


def serve() -> None:
    """Run the job that each line of the input names."""
    # The user's code must not read our lines, or wait for a key.
    with os.fdopen(os.dup(0), "rb") as lines, open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
        for line in lines:
            job = Path(os.fsdecode(line.rstrip(b"\n")))
            function, arguments, result = pickle.loads(job.read_bytes())
            draft = result.with_suffix(".draft")
            draft.write_bytes(pickle.dumps(_outcome(function, arguments)))
            draft.replace(result)


def _outcome(function: Callable[..., Any], arguments: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except BadInput as error:
        return None, BadInput(str(error))
    except BaseException as error:  # such as the exception of pytest.skip
        return None, Lost(f"raised {traceback.format_exception_only(error)[-1].strip()}")
