"""An update loses nothing, and a comparison judges every way of running."""

import json

import pytest

SEPARATOR = """
import os, numpy as np, pytest
from pytest_icafair import conformance, reference

def separate(X, n_sources, seed, b="x"):
    change = os.environ.get("CHANGE")
    if change == "absent" or (change == "no float32" and X.dtype == np.float32):
        pytest.skip("not here")
    if change == b and seed % 3 == 0:
        return np.eye(n_sources, len(X))
    if change and change.startswith("stalls") and (seed + int(change[6:]) * 7919) % 33 == 0:
        return np.eye(n_sources, len(X))
    return reference.jade(X, n_sources=n_sources)
"""
BASELINE, UPDATE = "--icafair-baseline=scores.json", "--icafair-update"
LOW, MINE = "--icafair-scenarios=noise-low", "--icafair=ica:separate"


@pytest.fixture
def file(user):
    user.write("ica.py", SEPARATOR)
    return user.path / "scores.json"


def test_a_module_with_a_similar_name_does_not_take_over_the_entries(user, file):
    user.write("port/ica.py", SEPARATOR)
    user.run(MINE, LOW, BASELINE, UPDATE)
    user.run("--icafair=port.ica:separate", LOW, BASELINE, UPDATE)
    assert list(json.loads(file.read_text())["entries"]) == ["ica:separate", "port.ica:separate"]


def test_an_update_that_fails_changes_nothing(user, file, monkeypatch):
    user.run(MINE, LOW, BASELINE, UPDATE)
    before = file.read_bytes()
    monkeypatch.setenv("CHANGE", "absent")
    assert user.run(MINE, LOW, BASELINE, UPDATE).ret == pytest.ExitCode.TESTS_FAILED
    assert file.read_bytes() == before


def test_a_separator_that_now_skips_a_stored_scenario_fails(user, file, monkeypatch):
    arguments = MINE, LOW, "--icafair-scenarios=robust-float32", BASELINE
    user.run(*arguments, UPDATE)
    monkeypatch.setenv("CHANGE", "no float32")
    result = user.run(*arguments)
    result.assert_outcomes(passed=1, failed=1)
    assert "has a baseline but is skipped: not here" in result.text


@pytest.mark.parametrize(
    ("change", "how"), [("y", "options={'b': ['x', 'y']}"), ("x", "fast=True")]
)
def test_variants_and_fast_runs_are_compared_on_several_draws(user, file, monkeypatch, change, how):
    user.write("test_it.py", f"from ica import *\ntest_it = conformance(separate, {how})")
    user.run(LOW, BASELINE, UPDATE)
    monkeypatch.setenv("CHANGE", change)
    result, results = user.results(LOW, BASELINE)
    assert len(results[-1]["scores_db"]) > 10
    assert result.ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.slow
def test_other_starts_do_not_fail_a_method_that_sometimes_stalls(user, file, monkeypatch):
    arguments = MINE, BASELINE, "--icafair-scenarios=noise-*", "--icafair-scenarios=robust-[d-l]*"
    monkeypatch.setenv("CHANGE", "stalls0")
    user.run(*arguments, UPDATE)
    for starts in range(1, 5):
        monkeypatch.setenv("CHANGE", f"stalls{starts}")
        assert user.run(*arguments).ret == pytest.ExitCode.OK


def test_an_update_adds_no_draws_to_a_measurement(user, file):
    user.write("m.toml", '[[scenario]]\nname = "m"\nkind = "measurement"\ntrials = 3')
    user.run(MINE, "--icafair-scenarios=m.toml", BASELINE, UPDATE, "--icafair-report=m.csv")
    assert len((user.path / "m.csv").read_text().splitlines()) == 1 + 3
    assert user.run(MINE, "--icafair-scenarios=m.toml", BASELINE).ret == pytest.ExitCode.OK
