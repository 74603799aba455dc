"""Faults that a score on default settings cannot show. Each fails, and its sound twin passes."""

import os
import sys
import warnings

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import Separation, check, command, reference, time_frequency
from tests import faults, panel


def with_sources(centre):
    def separate(X):
        return reference.jade(X) @ (X - centre * X.mean(axis=1, keepdims=True))

    return separate


def checks_for_nan(X):
    return reference.jade(np.asarray_chkfinite(X))


def with_a_likelihood(log_cosh):
    """It reports a likelihood, on outputs that are scaled by their median size."""

    def separate(X):
        outputs = reference.jade(X) @ X
        log_cosh(outputs / np.median(np.abs(outputs), axis=1, keepdims=True))
        return outputs

    return separate


def projecting(filters_too):
    def separate(Z):
        W = reference.auxiva(Z)
        return W if filters_too else 3 * W, W @ Z

    return time_frequency(separate)


def with_a_rank_test(least_variance):
    def separate(X, n_sources=None):
        variances = np.linalg.eigvalsh(np.cov(X))
        return reference.jade(X, n_sources=int(np.sum(variances > least_variance(variances))))

    return separate


PAIRS = {
    "promise-zero-mean": (with_sources(True), with_sources(False), "A mean of zero was promised"),
    "promise-uses-seed": (faults.ica, lambda X, seed: reference.jade(X), "very same answer"),
    "promise-refuses-nan": (checks_for_nan, lambda X: reference.jade(np.nan_to_num(X)), "no error"),
    "promise-no-warnings-spike": (
        with_a_likelihood(lambda y: np.logaddexp(y, -y)),
        with_a_likelihood(lambda y: np.log(np.cosh(y))),
        "overflow encountered",
    ),
    "promise-projected-back-filters-room": (projecting(True), projecting(False), "of the filters"),
    "robust-eeg-units": (
        with_a_rank_test(lambda variances: 1e-12 * variances[-1]),
        with_a_rank_test(lambda variances: 1e-15),
        "estimate is too low",
    ),
}


@pytest.mark.parametrize("scenario", PAIRS)
def test_the_fault_fails_and_its_twin_passes(scenario):
    sound, faulty, message = PAIRS[scenario]
    assert check(sound, scenario)
    assert message in check(faulty, scenario).message.partition("Rerun")[0]


def test_an_absolute_rank_test_gets_past_the_older_scenario():
    assert check(PAIRS["robust-eeg-units"][1], "robust-small-units")


def test_a_time_frequency_separator_is_given_the_nan():
    careless = time_frequency(lambda Z: reference.auxiva(np.nan_to_num(Z)))
    assert "no error" in check(careless, "promise-refuses-nan-room").message


RANK_PROGRAM = """
import sys, numpy as np
from pytest_icafair import reference
for line in sys.stdin:
    source, target, done = line.rstrip("\\n").split("\\t")
    X = np.loadtxt(source, delimiter=",").T
    variances, directions = np.linalg.eigh(np.cov(X))
    kept = variances > float(sys.argv[1]) * variances[-1]
    K = (directions[:, kept] / np.sqrt(variances[kept])).T
    np.savetxt(target, reference.jade(K @ X) @ K, delimiter=",")
    open(done, "w").close()
"""


@pytest.mark.parametrize(("tolerance", "outcome"), [(1e-10, "passed"), (1e-16, "failed")])
@pytest.mark.slow
def test_a_program_is_asked_for_the_rank_after_rounding(tmp_path, tolerance, outcome):
    (tmp_path / "ica.py").write_text(RANK_PROGRAM)
    line = f'"{sys.executable}" "{tmp_path / "ica.py"}" {tolerance} {{input}} {{output}}'
    verdicts = [
        check(command(line, persistent=True), "contract-rank-average-reference+float32", seed=seed)
        for seed in range(1 if outcome == "passed" else 3)
    ]
    assert outcome in {verdict.outcome for verdict in verdicts}


def test_a_method_for_square_problems_is_not_asked_for_the_rank():
    square = lambda X: faults.ica(X, len(X), 0)  # noqa: E731
    assert check(square, "contract-rank-average-reference+float32").outcome == "skipped"


HEAD = """
from pytest_icafair import *
from tests import faults, panel
from tests.contracts.models import *
from tests.contracts.test_blind_spots import slow_route, sobi_of
"""


@pytest.fixture
def run(user):
    def run(call, *arguments):
        user.write("test_it.py", f"{HEAD}\ntest_it = {call}\n")
        return user.results("test_it.py::test_it", *arguments)

    return run


def outcomes(results):
    return {each["scenario"]: each["outcome"] for each in results}


def test_an_ignored_option_breaks_the_promise_that_options_matter(run):
    call = "conformance(lambda X, a=1, b=1: a * reference.jade(X), scenarios='noise-low', "
    call += "options=%s, promises=['options-matter'])"
    assert run(call % {"a": [1, 2]})[0].ret == pytest.ExitCode.OK
    result = run(call % {"a": [1, 2], "b": [1, 2]})[0]
    assert result.parseoutcomes()["failed"] == 1
    assert "Options that matter were promised. b=1 and b=2" in result.text


def test_an_overwritten_guess_does_not_hide_a_transposed_one(run):
    model = "twin(start=lambda s, n: overwrite_the_guess(s, n).T)"
    call = f"conformance({model}, scenarios='contract-guess-*', xfail={{'*unchanged': 'known'}})"
    found = outcomes(run(call)[1])
    assert found["contract-guess-unchanged"] == "xfailed"
    assert found["contract-guess-orientation"] == "failed"


def test_one_known_side_effect_leaves_the_other_tests_running(run):
    call = "conformance(faults.centres_in_place, scenarios=['robust-gains', 'contract-input*'], %s)"
    assert set(outcomes(run(call % "")[1]).values()) == {"failed"}
    known = outcomes(run(call % "xfail={'contract-input-unchanged': 'known'}")[1])
    assert known == {"contract-input-unchanged": "xfailed", "robust-gains": "passed"}


def sobi_of(sweeps):
    def separate(X):
        white, whitener = panel.whitened(X)
        lagged = np.array([white[:, lag:] @ white[:, :-lag].T for lag in range(1, 13)])
        return panel.joint_rotation(lagged + lagged.transpose(0, 2, 1), sweeps) @ whitener

    return separate


@pytest.mark.parametrize(("sweeps", "status"), [(50, 0), (2, 1)])
@pytest.mark.slow
def test_a_second_order_method_gets_a_range_of_sizes(run, sweeps, status):
    result, results = run(f"conformance(sobi_of({sweeps}), sources=['coloured'])")
    assert result.ret == status
    assert sum(r["kind"] == "accuracy" and r["outcome"] != "skipped" for r in results) >= 9


def slow_route(X, seed, max_iter=200):
    """It reports no count, and takes as many steps as the environment says."""
    if max_iter < int(os.environ["STEPS"]) + seed % 3:
        warnings.warn("It did not converge.", stacklevel=1)
    return reference.jade(X)


@pytest.mark.slow
def test_a_slower_route_fails_the_baseline_of_a_method_that_reports_no_count(run, monkeypatch):
    call, baseline = "conformance(slow_route)", "--icafair-baseline=b.json"
    monkeypatch.setenv("STEPS", "5")
    assert sum(each["trials"] for each in run(call, baseline, "--icafair-update")[1]) <= 550
    assert run(call, baseline)[0].ret == pytest.ExitCode.OK
    monkeypatch.setenv("STEPS", "28")
    result = run(call, baseline)[0]
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "iterations rose to a median of" in result.text


def test_the_summary_says_what_would_unlock_the_skipped_tests(run):
    call = "conformance(reference.jade, scenarios=['quick', 'contract-recon*', 'contract-mix*'])"
    line = "3 tests were skipped. Return the mixing matrix and the mean to run"
    assert line in run(call)[0].text


def transposed_whitening(X, n_sources, seed):
    white, K = panel.whitened(X, n_sources)
    return faults.ica(white, n_sources, seed, whiten=lambda Z, _: (Z, np.eye(len(Z)))) @ K.T


def standardised_mixing(X):
    A = np.linalg.inv(reference.jade(X))
    return Separation(mixing=(A - A.mean(axis=0)) / A.std(axis=0))


@pytest.mark.parametrize(
    ("separator", "scenario", "finding"),
    [
        (transposed_whitening, "noise-super-gaussian", "The whitening matrix is transposed"),
        (faults.FAULTY["one-mean-for-all"], "robust-offset", "passes without the awkward"),
        (standardised_mixing, "noise-mixed", "The mixing matrix is standardised"),
        (FastICA(whiten_solver="eigh"), "robust-tiny-units", "passes without the awkward"),
        (faults.infomax_without_the_extension, "noise-sub-gaussian", "would switch off the check"),
        (faults.infomax_without_the_extension, "noise-bpsk", "it separates super-Gaussian"),
        (panel.sobi, "noise-super-gaussian", "it separates coloured sources"),
        (panel.block_rotation, "noise-mixed", "it separates non-stationary sources"),
    ],
)
def test_the_diagnosis_is_the_right_one_and_no_other(separator, scenario, finding):
    (only,) = check(separator, scenario).diagnosis
    assert finding in only


def test_no_declaration_is_advised_for_a_failure_that_follows_an_option(run):
    ica = "lambda X, n_sources, seed, f=0: f(X, n_sources, seed)"
    options = "{'f': [faults.ica, faults.infomax_without_the_extension]}"
    text = run(f"conformance({ica}, options={options}, scenarios='noise-sub-gaussian')")[0].text
    assert "The failure follows f=" in text
    assert "declare" not in text


def test_a_fault_on_offsets_is_not_taken_for_a_changed_input():
    """Listing that test as a known failure would switch its check off everywhere."""

    def never_centres(X):
        return reference.jade(np.hstack([X, -X]))

    assert check(never_centres, "robust-offset").outcome == "failed"
    assert check(never_centres, "contract-input-unchanged").passed
    assert check(faults.centres_in_place, "contract-input-unchanged").outcome == "failed"
