"""What the mutation benchmark counts as a kill."""

from types import SimpleNamespace

import pytest

from . import judges, report, trial
from .children import Command, Run
from .mutants import Mutant
from .verdicts import Verdicts, is_kill

SUBJECT = SimpleNamespace(label="picard-1", sole_callers={"a.py": "m:a"})
MUTANT = SimpleNamespace(key="a mutant")


@pytest.mark.parametrize(
    ("plain", "baseline", "killed"),
    [("survived", "timeout", False), ("survived", "killed", True), ("timeout", "timeout", True)],
)
def test_a_slow_baseline_run_is_no_kill(tmp_path, plain, baseline, killed):
    verdicts = Verdicts(tmp_path, SUBJECT)
    verdicts.put(MUTANT, "plain", Run(plain, 1, [], [], ""))
    verdicts.put(MUTANT, "baseline", Run(baseline, 1, [], [], ""))
    assert is_kill(verdicts.get(MUTANT, "baseline")) == killed


def test_a_baseline_run_has_time_to_fit_every_stored_draw(tmp_path, monkeypatch):
    def run_each(command, subject, mutants):
        cpu = 60 if "--icafair-update" in command.arguments else 2
        return [(None, Run("survived", cpu, ["a test"], [], ""))]

    monkeypatch.setattr(judges, "run_each", run_each)
    (file := tmp_path / "test_it.py").touch()
    monkeypatch.setattr(judges, "written_files", lambda subject, cache: {"m:a": file})
    [command] = judges.prepare("baseline", SUBJECT, tmp_path)
    assert command.cpu_limit == judges.PATIENCE * 60


def test_a_plain_kill_spares_a_baseline_run_but_no_exact_one(tmp_path):
    verdicts = Verdicts(tmp_path, SUBJECT)
    for judge in ("output", "plain"):
        verdicts.put(MUTANT, judge, Run("killed", 1, [], [], ""))
    assert not trial.is_due(MUTANT, "baseline", verdicts, redo=None)
    assert trial.is_due(MUTANT, "exact", verdicts, redo=None)


def test_a_mutant_faces_each_file_that_calls_it_until_one_kills_it(monkeypatch):
    weak, strong, private = (Mutant(f"{name}.py", 1, 0, 0, "", "") for name in "wsa")

    def run_each(command, subject, mutants, jobs):
        for mutant in mutants:
            yield mutant, Run("killed" if mutant is weak else "survived", 1, [], [], command)

    monkeypatch.setattr(trial, "run_each", run_each)
    a, b = Command(entry_point="m:a"), Command(entry_point="m:b")
    runs = trial.final_runs([a, b], SUBJECT, [weak, strong, private], jobs=1)
    assert [(mutant, run.output) for mutant, run in runs] == [(weak, a), (private, a), (strong, b)]


def test_a_library_without_tests_stays_out_of_the_ratios_to_own():
    killed = {judge: {"outcome": "killed"} for judge in judges.JUDGES}
    row = report.row([killed, killed | {"own": None}])
    assert row[:6] == (2, "1/1", "2/2", "2/2", "1/1 = 1.00", "1/1 = 1.00")
