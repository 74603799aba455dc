"""One running program, with the end of what it printed and a way to end all that it started."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from . import leftovers

_TAIL_BYTES, _TAIL_LINES = 2000, 12
# A program that hangs while it prints must not fill the disk.
_MOST_PRINTED = 2**24


class Process:
    def __init__(
        self,
        words: Sequence[str],
        folder: Path,
        *,
        takes_lines: bool,
        env: Mapping[str, str] | None = None,
    ) -> None:
        # Not a pipe, which would stop the program when full, and stay open in its children.
        self._printed = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (kill closes it)
        try:
            self._child = subprocess.Popen(
                words,
                bufsize=0,
                stdin=subprocess.PIPE if takes_lines else subprocess.DEVNULL,
                stdout=self._printed,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=env,
                start_new_session=True,  # so that its children are a group of their own
            )
        except BaseException:
            self._printed.close()
            raise
        leftovers.add_process_group(self._child.pid)

    @property
    def status(self) -> int | None:
        """The exit status, or None while the process runs."""
        return self._child.poll()

    def send(self, line: str) -> None:
        assert self._child.stdin
        with suppress(OSError):  # it has died, which waiting will show
            self._child.stdin.write(os.fsencode(line) + b"\n")

    def wait(self, seconds: float, until: Path | None = None) -> bool:
        """Whether it exits in time, or creates the file ``until``."""
        start = time.monotonic()
        while self.status is None and not (until and until.exists()):
            if (waited := time.monotonic() - start) > seconds:
                return False
            if os.fstat(self._printed.fileno()).st_size > _MOST_PRINTED:
                self.forget_printed()
            # Poll less often as time passes, so that waiting adds about 2% to any fit.
            time.sleep(min(0.0002 + waited / 25, 0.05))
        return True

    def last_printed(self) -> list[str]:
        self._printed.seek(max(0, os.fstat(self._printed.fileno()).st_size - _TAIL_BYTES))
        lines = self._printed.read(_TAIL_BYTES).decode(errors="replace").splitlines()
        return [line.rstrip() for line in lines if line.strip()][-_TAIL_LINES:]

    def forget_printed(self) -> None:
        self._printed.seek(0)
        self._printed.truncate()

    def finish(self, seconds: float) -> None:
        """End its input, and give it time to tidy up before it is killed."""
        try:
            if self._child.stdin:
                self._child.stdin.close()
            self.wait(seconds)
        finally:
            self.kill()

    def kill(self) -> None:
        """Kill the process and its children, which may still run after it has exited."""
        if sys.platform == "win32":
            subprocess.run(f"taskkill /F /T /PID {self._child.pid}", capture_output=True)
        else:
            leftovers.kill_process_group(self._child.pid)
        leftovers.forget_process_group(self._child.pid)
        self._child.wait()
        if self._child.stdin:
            self._child.stdin.close()
        self._printed.close()
