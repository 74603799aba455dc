"""What the mutation benchmark counts as a kill."""

from types import SimpleNamespace

import pytest

from . import judges
from .children import Run
from .verdicts import Verdicts, is_kill

SUBJECT = SimpleNamespace(name="picard", version="1")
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
    def run_each(command, subject, mutants, work):
        cpu = 60 if "--icafair-update" in command.arguments else 2
        return [(None, Run("survived", cpu, ["a test"], [], ""))]

    monkeypatch.setattr(judges, "run_each", run_each)
    command = judges.prepare("baseline", SUBJECT, tmp_path, tmp_path)
    assert command.cpu_limit == judges.PATIENCE * 60
