"""Run pytest in forked children, each of which imports one mutant in place of the real module."""

import importlib
import itertools
import os
import pkgutil
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from dataclasses import dataclass, field, replace
from importlib.machinery import SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path

import numpy as np
import pytest

import pytest_icafair

MEMORY = 4 * 2**30
PRELOAD = ["hypothesis", "scipy.optimize", "scipy.signal", "scipy.stats", "soundfile"]
# No `addopts` or conftest of this project applies, since each child has a folder of its own.
COMMON = ["-q", "--tb=short", "-p", "no:randomly", "-p", "no:cacheprovider", "-c", "pytest.ini"]


@dataclass(frozen=True)
class Command:
    arguments: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)  # the text of each, by name
    entry_point: str | None = None  # if it tests only one
    ignored: frozenset[str] = frozenset()  # ids of tests that are not to be run
    cpu_limit: int = 3600

    def plus(self, argument):
        return replace(self, arguments=(*self.arguments, argument))


@dataclass(frozen=True)
class Run:
    outcome: str  # "survived", "killed" or "timeout"
    cpu: float
    passed: list[str]
    failed: list[str]
    output: str
    failure: str = ""  # the text of the first


def preload(subject):
    """Import once what every child would. This also shields a run from edits to the plugin."""
    plugin = pkgutil.walk_packages(pytest_icafair.__path__, "pytest_icafair.")
    for name in [*PRELOAD, *subject.preload, *(module.name for module in plugin)]:
        importlib.import_module(name)
    if early := [path for path in subject.files if _module(path) in sys.modules]:
        sys.exit(f"Imported before it could be mutated: {', '.join(early)}")


def run_each(command, subject, mutants, jobs=1):
    """Yield each mutant with its Run, as they finish. None stands for the unchanged library."""
    waiting, running = iter(mutants), {}
    while True:
        for mutant in itertools.islice(waiting, jobs - len(running)):
            folder = Path(tempfile.mkdtemp(prefix="mutant-"))
            sys.stdout.flush()
            if (pid := os.fork()) == 0:
                try:
                    os._exit(_child(command, subject, mutant, folder))
                finally:  # never return into the parent's code
                    traceback.print_exc()
                    os._exit(1)
            running[pid] = mutant, folder
        if not running:
            return
        pid, status, usage = os.wait4(-1, 0)
        mutant, folder = running.pop(pid)
        code = os.waitstatus_to_exitcode(status)
        if code in (-signal.SIGTERM, -signal.SIGKILL):
            sys.exit("A child was stopped from outside, which says nothing of its mutant.")
        outcome = {0: "survived", -signal.SIGXCPU: "timeout"}.get(code, "killed")
        passed, failed, *texts = ((folder / name).read_text() for name in _Recorder.FILES)
        shutil.rmtree(folder)
        cpu = usage.ru_utime + usage.ru_stime
        yield mutant, Run(outcome, cpu, passed.splitlines(), failed.splitlines(), *texts)


def _child(command, subject, mutant, folder):
    os.chdir(folder)
    for name in (*_Recorder.FILES, "pytest.ini"):
        Path(name).touch()
    for name, text in command.files.items():
        Path(name).write_text(text)
    log = os.open("output", os.O_WRONLY)
    os.dup2(log, 1)
    os.dup2(log, 2)
    # CPU time, not the clock's, so that a loaded machine kills nothing.
    resource.setrlimit(resource.RLIMIT_CPU, (command.cpu_limit, command.cpu_limit + 5))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if mutant:
        sys.meta_path.insert(0, MutantImporter(mutant, subject.installed))
    np.random.seed(0)  # noqa: NPY002 (some libraries' tests draw without a seed)
    code = pytest.main([*COMMON, *command.arguments], plugins=[_Recorder(command.ignored)])
    sys.stdout.flush()
    return int(code)


def _module(path):
    return path.removesuffix(".py").replace("/", ".")


class MutantImporter(SourceFileLoader):
    """Finds and loads one module, mutated in memory. No bytecode is read or written."""

    def __init__(self, mutant, root):
        super().__init__(_module(mutant.path), str(root / mutant.path))
        self.mutant = mutant

    def find_spec(self, name, path=None, target=None):
        return spec_from_file_location(name, self.path, loader=self) if name == self.name else None

    def get_code(self, name):
        return self.source_to_code(self.mutant.apply(self.get_data(self.path)), self.path)


class _Recorder:
    """A pytest plugin that writes ids as it goes, since the child may die at any moment."""

    FILES = ("passed", "failed", "output", "failure")

    def __init__(self, ignored):
        self.ignored, self.folder = ignored, Path.cwd()

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid not in self.ignored]

    def pytest_runtest_logreport(self, report):
        if report.failed or (report.passed and report.when == "call"):
            with (self.folder / report.outcome).open("a") as file:
                print(report.nodeid, file=file)
        if report.failed and not (self.folder / "failure").read_text():
            (self.folder / "failure").write_text(report.longreprtext)

    pytest_collectreport = pytest_runtest_logreport
