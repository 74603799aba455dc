"""``options=`` and ``fast=``: many variants, or a slow method, at about one fit a scenario."""

import itertools
import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_icafair import conformance, reference
from pytest_icafair.separators.variants import variants_of

HEAD = """
import os
from sklearn.decomposition import FastICA
from pytest_icafair import *
from tests import faults

def ica(X, n_sources, seed, a=0, b="x", unused=None):
    X = X[:, : X.shape[1] // 2] if os.environ.get("WORSE") == b else X
    W = (1 + a) * reference.efica(X, n_sources=n_sources, seed=seed + (b == "y"))
    return faults.spoilt(W) if BROKEN else W
OPTIONS = {"a": [0, 1, 2], "b": ["x", "y"], "unused": [None, 5]}
"""
BASELINE = "--icafair-baseline=scores.json", "--icafair-scenarios=noise-low"


@pytest.fixture
def write(user):
    def write(call="conformance(ica, options=OPTIONS, scenarios='quick')", broken="False"):
        user.write("test_it.py", f"{HEAD.replace('BROKEN', broken)}\ntest_ica = {call}")

    return write


@given(st.lists(st.integers(1, 5), min_size=2, max_size=7))
def test_few_variants_cover_every_pair(sizes):
    grid = {f"o{index}": list(range(size)) for index, size in enumerate(sizes)}
    rows = [variant.values for variant in variants_of(grid)]
    assert rows[0] == dict.fromkeys(grid, 0)
    for one, other in itertools.combinations(grid, 2):
        pairs = {(row[one], row[other]) for row in rows}
        assert pairs == set(itertools.product(grid[one], grid[other]))
    assert len(rows) <= 2 * math.prod(sorted(sizes)[-2:]) + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 3}, "must be a dict of lists"),
        ({"seed": "ab"}, "must be a dict of lists"),
        ({"seed": []}, "must be a dict of lists"),
        ([], "must be a dict of lists"),
        ({"sede": [1]}, "no option 'sede'. Did you mean 'seed'"),
        ([{"seed": [1]}, {"seed": [1]}], "look the same"),
        ({"seed": range(99), "n_sources": range(99)}, "more than 200 variants"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        conformance(reference.efica, options=options)


def test_a_variant_costs_one_fit_and_an_ignored_option_is_named(user, write):
    write()
    result, results = user.results()
    result.assert_outcomes(passed=30)
    assert sum(each["trials"] for each in results) == 5 * (8 + 5)
    assert re.findall(r"Is (\w+) ignored", result.text) == ["unused"]
    user.run("-k", "noise-low and a:2").assert_outcomes(passed=2)


@pytest.mark.parametrize(
    ("broken", "failed", "follows"),
    [("b == 'y'", 12, "b='y': changing it"), ("a == 2 and b == 'x'", 4, "a=2, b='x' together")],
)
@pytest.mark.slow
def test_a_failure_says_what_it_follows_and_is_printed_once(user, write, broken, failed, follows):
    write(broken=broken)
    result = user.run("-k", "noise", "-rN")
    result.assert_outcomes(passed=24 - failed, failed=failed)
    assert result.text.count(f"The failure follows {follows}") == 1
    assert f"{failed} failed alike" in result.text
    user.rerun(result).assert_outcomes(failed=1)


@pytest.mark.slow
def test_xfail_knows_the_variants(user, write):
    call = "conformance(ica, options=OPTIONS, scenarios='noise-low', %s)"
    write(call % "", "a == 2")
    entries = re.search(r"xfail=\{.*?\}", user.run().text, re.DOTALL).group()
    for xfail in (entries, "xfail={'*a:2*': 'known'}"):
        write(call % xfail, "a == 2")
        user.run().assert_outcomes(passed=4, xfailed=2)


def test_baselines_know_the_variants(user, write, monkeypatch):
    write("conformance(ica, options={'b': ['x', 'y']})")
    user.run(*BASELINE, "--icafair-update")
    entries = json.loads((user.path / "scores.json").read_text())["entries"]
    assert list(entries) == ["test_it:ica", "test_it:ica(b='y')"]
    monkeypatch.setenv("WORSE", "y")
    outcomes = {each["variant"]: each["outcome"] for each in user.results(*BASELINE)[1]}
    assert outcomes == {"b:x": "passed", "b:y": "failed"}


def test_more_iterations_fail_a_baseline(user, write):
    user.write(
        "test_it.py",
        """
from pathlib import Path
from sklearn.decomposition import FastICA
from pytest_icafair import *
def ica(X, seed):
    model = FastICA(random_state=seed).fit(X.T)
    n_iter = model.n_iter_ * int(Path("times").read_text())
    return Separation(unmixing=model.components_, n_iter=n_iter)
test_ica = conformance(ica)
""",
    )
    user.write("times", "1")
    user.run(*BASELINE, "--icafair-update")
    user.run(*BASELINE).assert_outcomes(passed=1)
    user.write("times", "2")
    assert "iterations rose to a median of 1.8 times" in user.run(*BASELINE).text


def test_fuzz_knows_the_variants(user, write):
    write("fuzz(ica, options={'b': ['x', 'y']}, examples=3)", "b == 'y'")
    result = user.run()
    result.assert_outcomes(passed=1, failed=1)
    user.write("failure.toml", re.search(r"\[\[scenario\]\]\n(\w+ = .*\n)+", result.text).group())
    user.rerun(result).assert_outcomes(failed=1)


def test_options_that_both_have_go_to_both(user, write):
    options = "{'fun': ['logcosh', 'cube'], 'whiten_solver': ['eigh']}"
    like = "lambda X, n_sources, fun='exp': FastICA(n_sources, fun=fun).fit(X.T).components_"
    write(f"conformance(FastICA(), options={options}, like={like}, scenarios='parity-mixed')")
    user.run("-k", "mixed").assert_outcomes(passed=2)


def test_fast_takes_few_fits_and_says_what_it_can_miss(user):
    result, results = user.results("--icafair=tests.contracts.models:Sound", "--icafair-fast")
    assert result.ret == pytest.ExitCode.OK
    assert sum(each["trials"] for each in results) <= 90
    assert "is likely to be missed" in result.text


def test_fast_runs_the_whole_gate_after_a_miss(user, write):
    write("conformance(ica, fast=True, scenarios='noise-low')", "True")
    assert "missed 8 of 8 draws" in user.run().text


def test_one_cause_is_told_once(user, write):
    write("conformance(lambda X: 1 / 0, scenarios='quick')")
    result = user.run("-rN")
    result.assert_outcomes(failed=5)
    assert result.text.count("failed at once") == 1
    assert "5 failed alike: The separator raised ZeroDivisionError" in result.text


def test_warnings_show_when_tests_pass(user, write):
    write("conformance(FastICA(tol=0, max_iter=30), scenarios='noise-high')")
    result = user.run()
    result.assert_outcomes(passed=1)
    assert "ConvergenceWarning" in result.text


def test_the_time_of_a_fit_leaves_out_the_first_call(user, write, monkeypatch):
    ticks = itertools.chain([0, 0, 0, 100], itertools.count(100))
    clock = type("Clock", (), {"perf_counter": staticmethod(ticks.__next__)})
    monkeypatch.setattr("pytest_icafair.separators.calling.time", clock)
    write("conformance(ica, scenarios='noise-high')")
    assert user.results()[1][0]["seconds_per_fit"] == 1
