"""What each judge runs, once the unchanged library has been seen to pass it."""

import dataclasses
import math
import sys
from pathlib import Path

from .children import Command, run_each

HERE = Path(__file__).parent
PLUGIN_JUDGES = ["plain", "baseline", "fast"]
JUDGES = ["own", "output", *PLUGIN_JUDGES]
MAX_LINES = 15
PATIENCE = 5  # times the unchanged library's CPU time


def prepare(judge, subject, cache, work):
    """The Command to run on each mutant, or None if this judge cannot sit."""

    def unchanged(command):
        [(_, run)] = run_each(command, subject, [None], work)
        return run

    def must_pass(command):
        run = unchanged(command)
        if run.outcome != "survived" or not run.passed:
            sys.exit(f"{run.output}\nThe unchanged library does not pass the judge {judge!r}.")
        return run

    storing_cpu = 0
    if judge == "own":
        root = subject.tests_root(cache)
        command = Command((str(root / subject.tests), f"--rootdir={root}"))
        run = unchanged(command)
        print(f"own: the unchanged library passes {len(run.passed)} and fails {len(run.failed)}")
        if not run.passed:
            why = next((line for line in run.output.splitlines() if "Error" in line), run.output)
            print(f"own: these tests cannot run here: {why}")
            return None
        command = dataclasses.replace(command, ignored=frozenset(run.failed))
    elif judge == "output":
        command = Command(("test_it.py",), (HERE / subject.probe).read_text())
        must_pass(command)  # the first run stores the outputs
    else:
        baseline = f"--icafair-baseline={work / 'baseline.json'}"
        options = {"plain": (), "baseline": (baseline,), "fast": ("--icafair-fast",)}[judge]
        command = Command(("test_it.py", *options), users_file(subject))
        if judge == "baseline":
            # Changed code is fitted on every stored draw, as in this run. The unchanged library
            # is compared on far fewer draws, so its time alone would set too low a limit.
            update = Command((*command.arguments, "--icafair-update"), command.test_file)
            storing_cpu = must_pass(update).cpu

    run = must_pass(command)
    limit = math.ceil(PATIENCE * max(run.cpu, storing_cpu, 1))
    print(f"{judge}: {len(run.passed)} passed in {run.cpu:.1f} s of CPU; the limit is {limit} s")
    return dataclasses.replace(command, arguments=(*command.arguments, "-x"), cpu_limit=limit)


def users_file(subject):
    path = HERE / "users" / f"{subject.name}.py"
    text = path.read_text()
    if (length := len(text.splitlines())) > MAX_LINES:
        sys.exit(f"{path} has {length} lines, and a user's file may have {MAX_LINES}.")
    return text
