"""A failure says its own cause, once, and its rerun line brings it back."""

import re

import pytest

HEAD = """
import itertools, time
import numpy as np
from pytest_icafair import *

def by_option(X, n_sources, a=0):
    if a and X.dtype == np.int16:
        raise TypeError("no integers")
    if a and not X[:, 0].any():
        raise ValueError("no silence")
    return reference.jade(X, n_sources=n_sources)

seeds = []
def crashes_late(X, seed):
    seeds.append(seed)
    return 1 / 0 if len(seeds) == 11 else reference.jade(X)

def identity(X):
    return np.eye(len(X))
"""


@pytest.fixture
def run(user):
    def run(call, *arguments, **how):
        user.write("test_it.py", f"{HEAD}\ntest_it = {call}\n")
        return user.run(*arguments, **how)

    return run


def test_two_failures_that_follow_one_option_each_show_their_cause(run):
    scenarios = ["robust-silence", "robust-int16"]
    text = run(f"conformance(by_option, options={{'a': [0, 1]}}, {scenarios=})", "-rN").text
    assert "no integers" in text
    assert "no silence" in text


def test_failures_that_share_a_cause_keep_their_figures(user):
    result = user.run("--icafair=sklearn.decomposition:FastICA", "-k", "contract-rank", "-rN")
    assert "3 failed alike: With the count left out, channels of rank 4 gave 5" in result.text
    assert "rank … gave" not in result.text


def test_no_option_is_blamed_where_there_is_no_choice(run):
    result = run(
        "conformance(lambda X, a=0: identity(X), options={'a': [0]}, scenarios='noise-low')"
    )
    result.assert_outcomes(failed=1)
    assert "no one option" not in result.text


def test_many_values_with_one_answer_get_one_note(run):
    call = "conformance(by_option, options={'a': range(50)}, scenarios='noise-low')"
    assert len(re.findall("gave identical answers", run(call, "-v").text)) == 1


def test_the_rerun_of_a_late_crash_in_an_update_crashes_too(user, run):
    arguments = "--icafair-baseline=scores.json", "--icafair-update"
    result = run("conformance(crashes_late, scenarios='noise-low')", *arguments)
    assert "failed at once, on draw 10" in result.text
    assert "failed at once, on draw 10" in user.rerun(result).text


@pytest.mark.slow
def test_the_rerun_of_ones_own_parity_scenario_compares_again(user):
    user.write("mine.toml", '[[scenario]]\nname = "mine"\ncontract = "parity"\nn_sources = 6')
    result = user.run(
        "--icafair=pytest_icafair.reference:efica",
        "--icafair-like=pytest_icafair.reference:jade",
        "--icafair-scenarios=mine.toml",
        "-k=mine",
    )
    assert "mine missed" in user.rerun(result).text


def test_the_rerun_keeps_runxfail(user, run):
    call = "conformance(by_option, options={'a': [1]}, scenarios='*int16', xfail={'*int16': 'x'})"
    user.rerun(run(call, "--runxfail")).assert_outcomes(failed=1)


@pytest.mark.slow
def test_a_timeout_ends_a_search(user):
    user.write("test_it.py", f"{HEAD}\ntest_it = fuzz(lambda X: time.sleep(60))")
    result = user.pytester.runpytest_subprocess("--timeout=2", timeout=25)
    result.assert_outcomes(failed=1)


def test_a_mistake_in_a_test_file_is_shown_with_its_line_and_no_traceback(run):
    text = run("conformance(identity, scenarios=Scenario(rt60=0.1, min_mer_db=60))").text
    assert re.search(r"test_it\.py:\d+: min_mer_db cannot go with rt60", text)
    assert "__post_init__" not in text
