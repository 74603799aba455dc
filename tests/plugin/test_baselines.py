import json
import sys

import pytest

from tests.gates.test_baseline import FORMAT_1

SEPARATOR = """
import itertools, os
import numpy as np
from sklearn.decomposition import FastICA
from pytest_icafair import Separation, reference

calls = itertools.count()

def separate(X, seed):
    change = os.environ.get("CHANGE")
    if change == "half":
        X = X[:, : X.shape[1] // 2]
    if change == "reordered":
        X = X[:, ::-1]
    if change == "broken":
        return np.eye(len(X))
    if change == "interrupted" and next(calls) > 18:
        raise KeyboardInterrupt
    if change == "one in eight" and seed % 8 == 0:
        return np.eye(len(X))
    if change == "other starts":
        seed += 1
    if change == "better":
        W = reference.efica(X)
        return Separation(unmixing=W, mixing=np.linalg.inv(W))
    model = FastICA(random_state=seed).fit(X.T)
    if change == "mixing":
        model.mixing_ += 0.03 * np.roll(model.mixing_, 1, axis=1)
    return Separation(unmixing=model.components_, mixing=model.mixing_)
"""
BASELINE = "--icafair=mine:separate", "--icafair-baseline=scores.json"
LOW, UPDATE = "--icafair-scenarios=noise-low", "--icafair-update"


@pytest.fixture
def stored(user):
    user.write("mine.py", SEPARATOR)
    user.run(*BASELINE, LOW, UPDATE).assert_outcomes(passed=1)
    return user.path / "scores.json"


@pytest.mark.slow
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


@pytest.mark.slow
def test_harmless_changes_pass(user, stored, monkeypatch):
    user.run(*BASELINE, LOW, "-n", "2").assert_outcomes(passed=1)
    monkeypatch.setenv("CHANGE", "other starts")
    assert user.run(*BASELINE, LOW).ret == pytest.ExitCode.OK
    monkeypatch.setenv("CHANGE", "reordered")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    user.run(*BASELINE, LOW, subprocess=True).assert_outcomes(passed=1)


@pytest.mark.slow
def test_an_improvement_is_reported(user, monkeypatch):
    user.write("mine.py", SEPARATOR)
    arguments = *BASELINE, "--icafair-scenarios=noise-long-sub-gaussian"
    user.run(*arguments, UPDATE)
    monkeypatch.setenv("CHANGE", "better")
    result = user.run(*arguments)
    result.assert_outcomes(passed=1)
    assert "passed, improved" in result.text


@pytest.mark.slow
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


@pytest.mark.slow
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


def test_unchanged_code_costs_no_more_than_a_plain_run(user):
    arguments = "--icafair=pytest_icafair.reference:jade", "--icafair-scenarios=noise-[hl][io][gw]*"
    user.run(*arguments, BASELINE[1], UPDATE)
    plain, compared = (
        sum(each["trials"] for each in user.results(*arguments, *more)[1])
        for more in ([], [BASELINE[1]])
    )
    assert compared == plain


@pytest.mark.slow
def test_a_loss_on_one_draw_in_eight_fails_the_run(user, monkeypatch):
    user.write("mine.py", SEPARATOR)
    arguments = *BASELINE, "--icafair-scenarios=noise-*"
    user.run(*arguments, UPDATE)
    monkeypatch.setenv("CHANGE", "one in eight")
    assert user.run(BASELINE[0], *arguments[2:]).ret == pytest.ExitCode.OK
    result, results = user.results(*arguments)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "got worse than its baseline" in result.text
    (low,) = (each for each in results if each["scenario"] == "noise-low")
    assert low["misses"] == sum(score < low["required_db"] for score in low["scores_db"]) > 0


def test_each_part_of_the_answer_is_compared(user, stored, monkeypatch):
    monkeypatch.setenv("CHANGE", "mixing")
    user.run(BASELINE[0], LOW).assert_outcomes(passed=1)
    assert "the score of the mixing fell" in user.run(*BASELINE, LOW).text


def test_a_stored_scenario_that_is_now_skipped_fails_until_an_update(user):
    arguments = "--icafair=pytest_icafair.reference:jade", BASELINE[1], LOW
    arguments += ("--icafair-scenarios=noise-bpsk",)
    user.run(*arguments, UPDATE).assert_outcomes(passed=2)
    arguments += ("--icafair-sources=super-gaussian",)
    result = user.run(*arguments)
    result.assert_outcomes(passed=1, failed=1)
    assert "has a baseline but is skipped: needs sub-gaussian" in result.text
    user.run(*arguments, UPDATE)
    user.run(*arguments).assert_outcomes(passed=1, skipped=1)


def test_a_new_scenario_is_judged_by_its_gate_and_a_new_separator_fails(user, stored):
    result = user.run(*BASELINE, LOW, "--icafair-scenarios=noise-high")
    assert result.ret == pytest.ExitCode.OK
    assert "not yet stored, so judged by the gate alone: noise-high" in result.text
    result = user.run("--icafair=pytest_icafair.reference:jade", BASELINE[1], LOW)
    assert "has no entry for pytest_icafair.reference:jade" in result.text


def test_storing_or_comparing_nothing_is_an_error(user, stored):
    user.write("test_other.py", "def test(): pass")
    for arguments, message in [
        ([BASELINE[1], UPDATE], "Nothing was stored"),
        ([BASELINE[1]], "Nothing was compared"),
        ([*BASELINE, "--icafair-scenarios=noise-high"], "Nothing was compared"),
    ]:
        result = user.run(*arguments)
        assert result.ret == pytest.ExitCode.TESTS_FAILED
        assert message in result.text
    assert user.run("-o", "icafair_baseline=scores.json").ret == pytest.ExitCode.OK


def test_two_scenarios_of_one_name_are_not_stored_over_each_other(user):
    user.write(
        "test_it.py",
        "from pytest_icafair import *\n"
        "test_a = conformance(reference.jade, scenarios=Scenario(sigma=0.1))\n"
        "test_b = conformance(reference.jade, scenarios=Scenario(sigma=0.2))",
    )
    result = user.run(BASELINE[1], UPDATE)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "Give each Scenario its own name=" in result.text


def test_another_import_mode_finds_the_entry(user):
    user.write(
        "checks/test_it.py",
        "from pytest_icafair import *\ndef f(X): return reference.jade(X)\ntest = conformance(f)",
    )
    user.run(BASELINE[1], LOW, UPDATE)
    user.run(BASELINE[1], LOW, "--import-mode=importlib").assert_outcomes(passed=1)
    user.run(BASELINE[1], LOW, "--import-mode=importlib", UPDATE)
    entries = json.loads((user.path / "scores.json").read_text())["entries"]
    assert list(entries) == ["checks.test_it:f"]


@pytest.mark.parametrize("options", [[], [UPDATE], ["--icafair-report=report.json"]])
def test_a_loop_of_links_is_refused(user, options):
    (user.path / "scores.json").symlink_to("scores.json")
    result = user.run("--icafair=pytest_icafair.reference:jade", BASELINE[1], *options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "scores.json: Too many levels" in result.text
