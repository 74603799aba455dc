"""What each judge runs, once the unchanged library has been seen to pass it."""

import json
import math
from dataclasses import replace
from functools import partial

from .children import Command, run_each
from .own_tests import own_tests
from .written import written_files

PLUGIN_JUDGES = ["plain", "baseline", "exact"]
JUDGES = ["own", "output", *PLUGIN_JUDGES]
PATIENCE = 5  # times the unchanged library's CPU time
# The fuzz test is seeded and reads no baseline, so what passed it in a plain run would again.
NO_FUZZ = "--deselect=test_it.py::test_fuzz"
PROBE = """
from tests.mutation.probe import check

def test_same_answers():
    check({entry_points!r}, {path!r})
"""


class CannotJudge(Exception):
    """The unchanged library does not pass."""


def prepare(judge, subject, cache):
    """The Commands to run on each mutant, the cheapest first."""
    if judge in PLUGIN_JUDGES:
        files = written_files(subject, cache)
        makers = [partial(_plugin, judge, subject, *each) for each in files.items()]
    else:
        makers = [partial(_own if judge == "own" else _output, subject, cache)]
    commands = []
    for make in makers:
        try:
            commands.append(make())
        except CannotJudge as error:
            print(f"LEFT OUT of {judge!r}, since the unchanged library does not pass: {error}")
    return sorted(commands, key=lambda command: command.cpu_limit)


def _own(subject, cache):
    command = own_tests(subject, cache)
    run = _unchanged(command, subject, cache / f"{subject.label}-own.json", may_fail=True)
    return _limited(replace(command, ignored=frozenset(run["failed"])), run["cpu"])


def _output(subject, cache):
    answers = cache / f"{subject.label}-answers.pickle"
    text = PROBE.format(entry_points=subject.entry_points, path=str(answers))
    command = Command(files={"test_it.py": text})
    _unchanged(command, subject, cache / f"{subject.label}-storing.json")
    run = _unchanged(command, subject, cache / f"{subject.label}-output.json")
    return _limited(command, run["cpu"])


def _plugin(judge, subject, target, file):
    command = Command(files={file.name: file.read_text()}, entry_point=target)
    least_cpu = 0
    if judge != "plain":
        command = command.plus(f"--icafair-baseline={file.with_name('baseline.json')}")
        update = command.plus("--icafair-update").plus(NO_FUZZ)
        storing = _unchanged(update, subject, file.with_name("storing.json"), may_fail=True)
        # Storing can make more draws than the writer did, and so fail a test that it saw pass.
        command = replace(command, ignored=frozenset(storing["failed"]))
        if judge == "exact":
            command = command.plus("--icafair-exact")
        else:
            command = command.plus(NO_FUZZ)
            # Changed code is fitted on every stored draw, as in storing. The unchanged library
            # is compared on far fewer draws, so its time alone would set too low a limit.
            least_cpu = storing["cpu"]
    run = _unchanged(command, subject, file.with_name(f"{judge}-run.json"))
    return _limited(command, max(run["cpu"], least_cpu))


def _unchanged(command, subject, record, may_fail=False):
    """How the unchanged library fares. This is slow, so it is done once and kept in ``record``."""
    if not record.exists():
        [(_, run)] = run_each(command, subject, [None])
        if not run.passed or (run.outcome != "survived" and not may_fail):
            (log := record.with_suffix(".log")).write_text(run.output)
            raise CannotJudge(f"see {log}")
        record.write_text(
            json.dumps({"cpu": run.cpu, "passed": len(run.passed), "failed": run.failed})
        )
    run = json.loads(record.read_text())
    counts = f"{run['passed']} passed and {len(run['failed'])} failed"
    print(f"  {record.stem} {command.entry_point or ''}: {counts} in {run['cpu']:.1f} s of CPU")
    return run


def _limited(command, cpu):
    return replace(command.plus("-x"), cpu_limit=math.ceil(PATIENCE * max(cpu, 1)))
