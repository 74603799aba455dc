"""Streams with the rest of the plugin."""

import pytest

pytestmark = pytest.mark.slow

HEADER = """
from pytest_icafair import Scenario, conformance, fuzz, reference, time_frequency
from tests.online.learners import tracker

def mine(X, rate=0.05):
    return {gain} * tracker(X, rate * {speed})

"""


def write(user, suite, gain=1, speed=1):
    user.write("test_it.py", HEADER.format(gain=gain, speed=speed) + f"test_it = {suite}")


@pytest.fixture(autouse=True)
def _no_bytecode(monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)


def test_the_set_is_added_to_standard_and_suits_the_separator(user):
    write(user, 'conformance(mine, scenarios=["standard", "online"])')
    text = user.run("--collect-only", "-q").text
    assert "[online-tracking]" in text
    assert "[noise-high]" in text
    assert "[online-room]" not in text
    write(user, 'conformance(time_frequency(reference.auxiva), scenarios="online")')
    user.run().assert_outcomes(passed=1)


def test_options_and_reports(user):
    write(user, 'conformance(mine, scenarios="online", options={"rate": [0.05, 0.1, 1e-5]})')
    reports = [f"--icafair-report=out.{kind}" for kind in ("html", "md", "csv")]
    result, results = user.results(*reports)
    result.assert_outcomes(passed=4, failed=2)
    assert {each["scenario"] for each in results} == {"online-steady", "online-tracking"}
    for kind in ("html", "md", "csv"):
        assert "online-tracking" in (user.path / f"out.{kind}").read_text("utf-8")


def test_like_adds_parity_on_ordinary_problems(user):
    write(user, 'conformance(reference.jade, scenarios="online-steady", like=reference.efica)')
    _, results = user.results()
    outcomes = {each["scenario"]: each["outcome"] for each in results}
    assert outcomes.pop("online-steady") == "passed"
    assert outcomes
    assert all(name.startswith("parity-") for name in outcomes)


def test_baselines_see_a_lower_score_and_exact_sees_any_change(user):
    suite, baseline = 'conformance(mine, scenarios="online-tracking")', "--icafair-baseline=b.json"
    write(user, suite)
    user.run(baseline, "--icafair-update").assert_outcomes(passed=1)
    user.run(baseline, "--icafair-exact").assert_outcomes(passed=1)
    write(user, suite, gain=2)
    user.run(baseline).assert_outcomes(passed=1)
    user.run(baseline, "--icafair-exact").assert_outcomes(failed=1)
    write(user, suite, speed=3)
    user.run().assert_outcomes(passed=1)
    user.run(baseline).assert_outcomes(failed=1)


def test_fuzz_says_that_it_draws_no_streams(user):
    write(user, "fuzz(mine, learning=0.5)")
    result = user.run()
    assert result.ret != pytest.ExitCode.OK
    assert "A search draws no streams" in result.text
