import json
import sys

import pytest

from tests.gates.test_baseline import FORMAT_1

SEPARATOR = """
import itertools, os
import numpy as np
from sklearn.decomposition import FastICA
from pytest_icafair import reference

calls = itertools.count()

def separate(X, seed):
    change = os.environ.get("CHANGE")
    if change == "half":
        X = X[:, : X.shape[1] // 2]
    if change == "reordered":
        X = X[:, ::-1]
    if change == "broken":
        return np.eye(len(X))
    if change == "interrupted" and next(calls) > 45:
        raise KeyboardInterrupt
    if change == "better":
        return reference.efica(X)
    return FastICA(random_state=seed).fit(X.T).components_
"""
BASELINE = "--icafair=mine:separate", "--icafair-baseline=scores.json"
LOW, UPDATE = "--icafair-scenarios=noise-low", "--icafair-update"


@pytest.fixture
def stored(user):
    user.write("mine.py", SEPARATOR)
    user.run(*BASELINE, LOW, UPDATE).assert_outcomes(passed=1)
    return user.path / "scores.json"


def test_half_the_samples_pass_the_gate_but_not_the_baseline(user, stored, monkeypatch):
    monkeypatch.setenv("CHANGE", "half")
    user.run(BASELINE[0], LOW).assert_outcomes(passed=1)
    for options in ([], ["-n", "2"]):
        result = user.run(*BASELINE, LOW, *options)
        result.assert_outcomes(failed=1)
        assert "got worse than its baseline: SINR fell by a median of" in result.text
        assert "xfail=" not in result.text
    user.rerun(result).assert_outcomes(failed=1)


def test_a_loss_of_three_tenths_of_a_decibel_is_caught(user, stored):
    document = json.loads(stored.read_text())
    entry = document["entries"]["mine:separate"]["noise-low"]
    entry["scores_db"] = [score + 0.3 for score in entry["scores_db"]]
    stored.write_text(json.dumps(document))
    assert "fell by a median of 0.30 dB" in user.run(*BASELINE, LOW).text


def test_harmless_changes_pass(user, stored, monkeypatch):
    user.run(*BASELINE, LOW, "-n", "2").assert_outcomes(passed=1)
    monkeypatch.setenv("CHANGE", "reordered")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    user.run(*BASELINE, LOW, subprocess=True).assert_outcomes(passed=1)


def test_an_improvement_is_reported(user, monkeypatch):
    user.write("mine.py", SEPARATOR)
    arguments = *BASELINE, "--icafair-scenarios=noise-long-sub-gaussian"
    user.run(*arguments, UPDATE)
    monkeypatch.setenv("CHANGE", "better")
    result = user.run(*arguments)
    result.assert_outcomes(passed=1)
    assert "passed, improved" in result.text


def test_updating_keeps_other_entries_and_stores_no_failure(user, stored, monkeypatch):
    def entries():
        return json.loads(stored.read_text())["entries"]["mine:separate"]

    before = entries()["noise-low"]
    monkeypatch.setenv("CHANGE", "broken")
    user.run(*BASELINE, LOW, UPDATE).assert_outcomes(failed=1)
    monkeypatch.setenv("CHANGE", "interrupted")
    result = user.run(*BASELINE, "--icafair-scenarios=quick", UPDATE, subprocess=True)
    assert result.ret == pytest.ExitCode.INTERRUPTED
    assert list(entries()) == ["noise-low", "noise-super-gaussian"]
    assert entries()["noise-low"] == before


@pytest.mark.parametrize(
    ("edit", "options", "message"),
    [
        (None, ["--icafair-scenarios=noise-high"], "has no entry for mine:separate on noise-high"),
        (None, ["--icafair-seed=1"], "the seed was 0 and is now 1"),
        ({"parameters": {"sigma": 0.5}}, [], "the scenario was {'sigma': 0.5}"),
        ({"encoder": "LAME 2"}, [], "the encoder was LAME 2"),
        ({"fingerprints": [0] * 30}, [], "another random stream"),
    ],
)
def test_other_draws_neither_pass_nor_count_as_a_regression(user, stored, edit, options, message):
    document = json.loads(stored.read_text())
    document["entries"]["mine:separate"]["noise-low"] |= edit or {}
    stored.write_text(json.dumps(document))
    result = user.run(*BASELINE, LOW, *options)
    result.assert_outcomes(failed=1)
    assert message in result.text
    assert "got worse" not in result.text


def test_separators_never_share_an_entry_and_either_interface_finds_its_own(user):
    user.write(
        "test_it.py",
        """
from sklearn.decomposition import FastICA
from pytest_icafair import conformance, reference
test_a = conformance(lambda X: reference.jade(X))
test_b = conformance(lambda X: reference.efica(X))
test_c = conformance(FastICA())
test_d = conformance(FastICA(fun="exp"))
""",
    )
    user.run(BASELINE[1], LOW, UPDATE, "-n", "2").assert_outcomes(passed=4)
    assert len(json.loads((user.path / "scores.json").read_text())["entries"]) == 4
    user.run("--icafair=sklearn.decomposition:FastICA", BASELINE[1], LOW).assert_outcomes(passed=1)


@pytest.mark.skipif(sys.platform != "linux", reason="stored on Linux")
def test_a_format_1_baseline_still_matches_the_draws(user):
    arguments = "--icafair=pytest_icafair.reference:jade", f"--icafair-baseline={FORMAT_1}"
    user.run(*arguments, LOW).assert_outcomes(passed=1)
