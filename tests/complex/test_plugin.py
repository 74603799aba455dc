"""The plugin's other features, on complex signals."""

import pytest

from pytest_icafair import reference
from pytest_icafair.scenario.library import library, select
from pytest_icafair.separators import adapt

HEAD = """
import numpy as np
import pytest
from pytest_icafair import *
from tests.complex.methods import *
"""
STORED = "--icafair-baseline=baseline.json"


def suite(user, text):
    user.write("test_it.py", HEAD + text)


@pytest.fixture(autouse=True)
def _no_cached_test_files(monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)


def test_other_sets_and_globs_stay_real():
    globbed = select(["*-offset", "parity-*", "promise-*"], separator=adapt(reference.jade))
    for scenarios in (library("full"), globbed):
        assert not any(each.complex for each in scenarios)


def test_the_fixtures_take_the_marker(user):
    suite(
        user,
        """
@pytest.mark.icafair(complex=True, n_sources=3, sources=["qpsk", "16-qam"])
def test_it(ica_noisy_mixture, ica_mixing_matrix):
    assert np.iscomplexobj(ica_mixing_matrix) and np.iscomplexobj(ica_noisy_mixture.X)
    assert_sinr(jade(ica_noisy_mixture.X), ica_noisy_mixture, fraction=0.5)
""",
    )
    user.run().assert_outcomes(passed=6)


@pytest.mark.slow
def test_a_baseline_sees_a_loss_and_exact_sees_a_phase(user):
    def run(body, *arguments):
        text = f"def mine(X): return {body}\ntest_it = conformance(mine, scenarios='complex-qpsk')"
        suite(user, text)
        return user.run(STORED, *arguments)

    run("jade(X)", "--icafair-update").assert_outcomes(passed=1)
    run("jade(X)").assert_outcomes(passed=1)
    run("jade(X)", "--icafair-exact").assert_outcomes(passed=1)
    run("1j * jade(X)").assert_outcomes(passed=1)
    run("1j * jade(X)", "--icafair-exact").assert_outcomes(failed=1)
    run("jade(X[:, :600])").assert_outcomes(failed=1)


@pytest.mark.slow
def test_options_like_and_promises_get_complex_data(user):
    suite(
        user,
        """
def mine(X, phase=1):
    assert np.iscomplexobj(X)
    return (phase * fastica(X)).astype(X.dtype)

test_it = conformance(
    mine, scenarios="complex-qpsk", like=Estimator, options={"phase": [1, 1j]},
    promises=["unit-variance", "uncorrelated", "keeps-dtype", "no-warnings", "options-matter"],
)
""",
    )
    user.run().assert_outcomes(passed=13)
    suite(user, "test_it = conformance(jade, scenarios='complex-qpsk', like=fastica)")
    result = user.run()
    result.assert_outcomes(passed=1, failed=1)
    assert "agree with those of like=" in result.text


def test_a_known_failure_is_held_to_an_easy_complex_problem(user):
    known = "scenarios='complex-bpsk', sources=['non-circular'], xfail={'*': 'known'}"
    suite(user, f"test_it = conformance(fastica, {known})")
    user.run().assert_outcomes(xfailed=1)
    suite(user, f"test_it = conformance(real_part_alone, {known})")
    assert user.run().ret != 0


@pytest.mark.slow
def test_reports_show_a_failure(user):
    pytest.importorskip("matplotlib")
    suite(user, "test_it = conformance(conjugated_filters, scenarios='complex-q*')")
    files = ["a.html", "a.png", "a.md", "a.csv", "a.json"]
    user.run(*(f"--icafair-report={name}" for name in files)).assert_outcomes(failed=1)
    assert "A conjugate is missing" in (user.path / "a.html").read_text("utf-8")
    assert all((user.path / name).stat().st_size for name in files)


def test_fuzz_refuses(user):
    suite(user, "test_it = fuzz(fastica, complex=True)")
    assert "fuzz draws only real problems" in user.run().text


def test_real_scenarios_point_to_the_set(user):
    suite(user, "test_it = conformance(fastica, scenarios='noise-high')")
    assert 'scenarios="complex"' in user.run().text


@pytest.mark.slow
def test_writing_a_test_file_says_that_it_tries_only_real_signals(user):
    user.write("mine.py", HEAD + "def ica(X):\n    assert np.iscomplexobj(X)\n    return jade(X)")
    result = user.run("--icafair=mine:ica", "--icafair-write=test_it.py", subprocess=True)
    assert "Only real signals were tried" in result.text
    assert not (user.path / "test_it.py").exists()


def test_a_known_failure_on_a_complex_draw_of_ones_own(user):
    suite(
        user,
        """
def only_complex(X):
    assert np.iscomplexobj(X)
    return jade(X)

mine = Scenario(name="mine", draw=lambda rng: noisy_mixture(complex=True, rng=rng), fraction=0.999)
test_it = conformance(only_complex, scenarios=mine, xfail={"mine": "too strict"})
""",
    )
    result = user.run()
    result.assert_outcomes(xfailed=1)
    assert result.ret == pytest.ExitCode.OK
