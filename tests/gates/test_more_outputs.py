"""Answers with more outputs than channels, and mixings with more columns than channels."""

import numpy as np
import pytest

from pytest_icafair import (
    Mixture,
    Scenario,
    Separation,
    Shortfall,
    assert_mer,
    assert_sinr,
    check,
    metrics,
    noisy_mixture,
    reference,
)
from pytest_icafair._validation import BadInput
from pytest_icafair.scoring.luck import Luck
from tests.crossing.program import whitening


def lines(angles):
    return np.array([np.cos(angles), np.sin(angles)])


def sparse_mixture(rng):
    """Three sources, each heard a tenth of the time, in two channels."""
    A = lines(rng.uniform(0, np.pi) + np.arange(3) + rng.uniform(-0.2, 0.2, 3))
    S = rng.laplace(size=(3, 5000)) * (rng.random((3, 5000)) < 0.1)
    return Mixture(A @ S + 0.01 * rng.standard_normal((2, 5000)), S, A, 0.01)


def clustering(X, n_sources):
    """The peaks of a histogram of the loud samples' directions."""
    loud = X[:, np.hypot(*X) > 0.3]
    counts, edges = np.histogram(np.arctan2(loud[1], loud[0]) % np.pi, 180, (0, np.pi))
    peaks = []
    for _ in range(n_sources):
        peaks.append(counts.argmax())
        counts[(peaks[-1] + np.arange(-10, 11)) % 180] = 0
    return Separation(mixing=lines(edges[peaks] + np.pi / 360))


def padded(X):
    """A sound answer, after three times as many outputs that hold nothing in particular."""
    spare = np.random.default_rng(0).standard_normal((3 * len(X), len(X)))
    return np.vstack([spare, reference.efica(X)])


WIDE = sparse_mixture(np.random.default_rng(0))


@pytest.mark.parametrize("n_sources", [2, 4])
def test_the_best_match_of_each_source_is_scored(n_sources):
    mixture = noisy_mixture(n_sources, rng=0)
    W = padded(mixture.X)
    for answer in (W, W @ mixture.X, Separation(unmixing=W, sources=W @ mixture.X)):
        assert_sinr(answer, mixture, fraction=0.5)
        assert_mer(answer, mixture, min_db=20)
    with pytest.raises(Shortfall):
        assert_sinr(W[:-1], mixture, fraction=0.5)


@pytest.mark.parametrize("name", ["noise-2-sources", "noise-high", "robust-offset"])
def test_spare_outputs_pass_the_librarys_scenarios(name):
    assert check(padded, name).passed


@pytest.mark.parametrize("count", [3, 8, 16])
@pytest.mark.parametrize("threshold", [{"fraction": 0.1}, {"min_mer_db": 12}])
def test_outputs_that_are_not_aimed_never_pass(count, threshold):
    def fan(X):
        return lines(np.arange(count) * np.pi / count).T @ whitening(X, 2)

    def random(X, rng):
        return rng.standard_normal((count, 2)) @ whitening(X, 2)

    for separator in (fan, random):
        assert check(separator, Scenario(n_sources=2, **threshold)).outcome == "failed"


def test_a_fan_that_meets_the_threshold_is_told_why_it_fails():
    fan = lines(np.arange(24) * np.pi / 24)
    assert metrics.mer_db(fan, WIDE.mixing).min() > 20
    with pytest.raises(Shortfall, match="too many outputs to rule out luck"):
        assert_mer(Separation(mixing=fan), WIDE, min_db=20)


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize("n_sources", [2, 5])
def test_a_random_output_beats_luck_as_often_as_the_formula_says(n_sources, is_complex):
    identity = np.eye(n_sources)
    mixture = noisy_mixture(mixing=identity, sigma=0, complex=is_complex, rng=0)
    real, imaginary = np.random.default_rng(0).standard_normal((2, 100_000, n_sources))
    power = real**2 + is_complex * imaginary**2
    sinr_db = 10 * np.log10(power[:, 0] / power[:, 1:].sum(axis=1))
    share = (sinr_db > Luck(10, mixture).sinr_db(np.array([np.inf]))).mean()
    assert 10 * share == pytest.approx(0.25, abs=0.02)


def test_too_many_outputs_are_refused():
    with pytest.raises(BadInput, match="at most 24 outputs"):
        assert_mer(Separation(mixing=np.ones((2, 25))), WIDE, min_db=20)


def test_each_part_gives_a_wide_mixing():
    A = WIDE.mixing
    W = metrics.mmse_unmixing(A, 0.01)
    for answer in (Separation(mixing=-2 * A[:, ::-1]), WIDE.sources, W):
        assert_mer(answer, WIDE, min_db=20)
    for wrong in (A[:, :2], A[:, [0, 1, 1]]):
        with pytest.raises(Shortfall):
            assert_mer(Separation(mixing=wrong), WIDE, min_db=20)


def test_a_scenario_judges_a_wide_mixing():
    drawn = Scenario(draw=sparse_mixture, min_mer_db=25)
    assert check(clustering, drawn).passed
    assert check(lambda X: whitening(X, 2), drawn).outcome == "failed"
    fixed = Scenario(mixing=lines(np.array([0.3, 1.2, 2.4])), min_mer_db=25)
    assert check(lambda X: Separation(mixing=np.array(fixed.mixing)), fixed).passed
    with pytest.raises(BadInput, match="judge the mixing by its MER"):
        check(clustering, Scenario(draw=sparse_mixture, fraction=0.5))


@pytest.mark.slow
def test_a_wide_mixing_has_reports_and_a_baseline(user):
    user.write(
        "test_it.py",
        "import numpy as np\nfrom pytest_icafair import *\n"
        "from tests.gates.test_more_outputs import clustering, sparse_mixture\n"
        "def rows(X): return clustering(X, 3).mixing.T @ np.linalg.inv(X @ X.T)\n"
        "mine = Scenario(draw=sparse_mixture, min_mer_db=25)\n"
        "test_mixing = conformance(clustering, scenarios=mine)\n"
        "test_unmixing = conformance(rows, scenarios=mine)\n",
    )
    for more in ("--icafair-update", "--icafair-report=a.html", "--icafair-exact"):
        user.run("--icafair-baseline=a.json", more).assert_outcomes(passed=2)
