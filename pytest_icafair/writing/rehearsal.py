"""Run a draft with pytest in another process, and carry on past a test that hangs or exits."""

import json
import re
import sys
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from .._validation import BadInput
from ..separators.process import Process
from .known import Result
from .worker import environment

# The plugin that reports each test, and the variable that names its file.
REPORTER, EVENTS_VARIABLE = "pytest_icafair.plugin.events", "ICAFAIR_EVENTS"
_SECONDS_TO_START, _SECONDS_BETWEEN_REPORTS = 180, 10
_MOST_LOST = 4


class Rehearsal:
    def __init__(
        self,
        folder: Path,
        scratch: Path,
        options: Sequence[str],
        limit: float,
        say: Callable[[str], None],
    ) -> None:
        """``options`` are for pytest, and ``limit`` is the time that one test may take."""
        self._folder, self._options, self._limit, self._say = folder, options, limit, say
        self._file, self._events = scratch / "test_draft.py", scratch / "events.jsonl"
        self._ini = scratch / "pytest.ini"
        self._ini.touch()

    def run(self, text: str, done: Collection[Result] = ()) -> list[Result]:
        """The results of the draft's tests. Those in ``done`` are not run again."""
        self._file.write_text(text, encoding="utf-8")
        events = [{"test": f"{each.suite}[{each.name}]", "is_earlier": True} for each in done]
        self._events.write_text("".join(f"{json.dumps(each)}\n" for each in events))
        lost: list[Result] = []
        while len(lost) < _MOST_LOST and (result := self._run_until_lost()):
            self._say(f"  {result.name}: it {result.reason}.")
            lost.append(result)
        finished = [_result(each) for each in self._read() if "outcome" in each]
        return [*done, *finished, *lost]

    def _run_until_lost(self) -> Result | None:
        """Run the tests that have not started yet, and return the one that was lost, if any."""
        words = [sys.executable, "-B", "-m", "pytest", str(self._file), "-c", str(self._ini), "-q"]
        words += ["-p", REPORTER, "-p", "no:cacheprovider", "-p", "no:randomly", "--tb=short"]
        words += [f"--rootdir={self._ini.parent}", *self._options]
        variables = environment() | {EVENTS_VARIABLE: str(self._events)}
        n_earlier = len(self._read())
        process = Process(words, self._folder, takes_lines=False, env=variables)
        try:
            has_ended = self._wait(process, n_earlier)
            events, status = self._read()[n_earlier:], process.status
            if not events and status != 5:  # which is pytest's status for no tests
                raise BadInput("\n".join(["The draft cannot be run:", *process.last_printed()]))
        finally:
            process.kill()
        if not events or "outcome" in events[-1]:
            return None
        how = "ended the process" if has_ended else "did not finish in time"
        return _result(events[-1] | {"outcome": "lost", "headline": how})

    def _wait(self, process: Process, n_earlier: int) -> bool:
        """Whether pytest ended. It is given up on if a single test takes too long."""
        size, limit = self._events.stat().st_size, float(_SECONDS_TO_START)
        last_event = last_report = time.monotonic()
        while not process.wait(0.2):
            now = time.monotonic()
            if self._events.stat().st_size != size:
                size, last_event, limit = self._events.stat().st_size, now, self._limit
            if now - last_event > limit:
                return False
            if now - last_report > _SECONDS_BETWEEN_REPORTS:
                last_report = now
                self._say(f"  {(len(self._read()) - n_earlier) // 2} tests so far")
        return True

    def _read(self) -> list[dict[str, Any]]:
        # The last piece is empty, or is a line that is still being written.
        return [json.loads(line) for line in self._events.read_text("utf-8").split("\n")[:-1]]


def _result(event: dict[str, Any]) -> Result:
    message = event.get("message") or ""
    # A low score with no diagnosis has no headline, and the line with its figures stands for it.
    reason = event.get("headline") or message.partition("\n")[2].partition("\n")[0] or message
    # Beside a scenario's name, the reader needs to hear what fails, and not what passes.
    reason = re.sub(r"The same draw passes without .*\((.*)\)", r"Cannot separate with \1", reason)
    return Result(
        suite=event["test"].partition("[")[0],
        scenario=event["scenario"],
        variant=event["variant"],
        outcome=event["outcome"],
        can_be_known=bool(event.get("gate_failed")),
        cause=(event.get("cause") or event["scenario"]).partition(" It follows ")[0],
        reason=reason.replace("The separator raised", "Raises").partition(" It follows ")[0],
        message=message,
    )
