import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pytest_icafair import fair_mixing_matrix, metrics, noisy_mixture

generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(1, 7)


@given(generators, sizes, sizes, st.floats(1e-3, 10), st.floats(0, 1))
def test_no_unmixing_beats_the_bound(rng, n_channels, n_sources, sigma, distance):
    A = rng.standard_normal((n_channels, n_sources))
    best, bound = metrics.mmse_unmixing(A, sigma), metrics.sinr_bound(A, sigma)
    W = best + distance**4 * rng.standard_normal(best.shape)
    assert (metrics.sinr(W, A, sigma) <= bound * (1 + 1e-9)).all()
    assert_allclose(metrics.sinr(best, A, sigma), bound, rtol=1e-7)


@given(generators, st.integers(2, 7), st.integers(0, 150))
def test_scores_ignore_scale_sign_and_order(rng, n_sources, decades):
    mixture = noisy_mixture(n_sources, 300, rng=rng)
    A, S = mixture.mixing, mixture.sources
    W = np.linalg.inv(A) + 0.2 * rng.standard_normal(A.shape)
    gains = rng.choice([-1, 1], n_sources) * 10 ** rng.uniform(-decades, decades, n_sources)
    shuffle = (np.eye(n_sources) * gains)[rng.permutation(n_sources)]
    assert_allclose(metrics.sinr(shuffle @ W, A, 0.1), metrics.sinr(W, A, 0.1))
    assert_allclose(metrics.sir(shuffle @ W, A), metrics.sir(W, A))
    estimate, Y = np.linalg.inv(W), W @ mixture.X
    assert_allclose(metrics.mer_db(estimate @ shuffle, A), metrics.mer_db(estimate, A))
    assert_allclose(
        metrics.signal_sinr(shuffle @ (Y + 1e3), S), metrics.signal_sinr(Y, S), rtol=1e-6
    )
    assert_allclose(metrics.gmi(shuffle @ Y), metrics.gmi(Y))


def test_fair_matrices_give_one_bound_for_2_to_256_sources():
    for n_sources in range(2, 257):
        bound = metrics.sinr_bound(fair_mixing_matrix(n_sources, rng=n_sources), 0.5)
        assert_allclose(bound, bound[0], rtol=1e-10)


@given(generators, st.integers(2, 256), st.integers(0, 9), st.floats(1, 1e3), st.floats(1e-3, 10))
def test_fair_matrices_are_exact(rng, n_sources, spare, condition, sigma):
    A = fair_mixing_matrix(n_sources, n_channels=n_sources + spare, condition=condition, rng=rng)
    bound = metrics.sinr_bound(A, sigma)
    assert_allclose(bound, bound[0], rtol=1e-9)
    assert_allclose(np.linalg.cond(A), condition)
    assert_allclose(np.linalg.norm(np.linalg.pinv(A), axis=1), 1)


def test_signal_sinr_is_the_squared_correlation_over_its_complement():
    rng = np.random.default_rng(0)
    S = rng.laplace(size=(3, 500))
    Y = S + [[0.1], [0.3], [1]] * rng.standard_normal(S.shape) + 2
    rho = np.diag(np.corrcoef(Y, S)[:3, 3:])
    assert_allclose(metrics.signal_sinr(Y[[1, 2, 0]], S), rho**2 / (1 - rho**2))


def test_near_perfect_estimates_keep_their_digits():
    S, error = np.random.default_rng(0).standard_normal((2, 2, 4000))
    assert_allclose(10 * np.log10(metrics.signal_sinr(S + 1e-10 * error, S)), 200, atol=0.5)
    assert (metrics.signal_sinr(S, S) > 1e28).all()
    assert (metrics.sir(np.eye(2), np.eye(2)) == np.inf).all()


@pytest.mark.parametrize("rows", [[0, 1, 3], [0, 1, 1], [0, 1]], ids=["dead", "twice", "missing"])
@pytest.mark.filterwarnings("error")
def test_a_lost_source_is_a_very_bad_score(rows):
    mixture = noisy_mixture(3, 2000, sigma=0.01, rng=0)
    A, S = mixture.mixing, mixture.sources
    W = np.vstack([np.linalg.inv(A), np.zeros(3)])[rows]
    for scores in (metrics.sinr(W, A, 0.01), metrics.signal_sinr(W @ mixture.X, S)):
        assert scores[:2].min() > 1000
        assert 0 <= scores[2] < 0.01
    assert -300 <= metrics.mer_db(np.c_[A, np.zeros(3)][:, rows], A)[2] < 20


def test_by_bin_metrics_take_each_bin_alone():
    A = np.array([[1, 0.1], [0.1, 1]])
    stack = [np.eye(2) * 1j, A[:, ::-1] * np.exp(2j)]
    assert_allclose(metrics.mer_by_bin_db(stack, A), [[20, 20], [300, 300]], atol=1e-9)
    first, second = np.exp(2j * np.pi * np.outer([1, 2], np.arange(32)) / 16)
    spectra = [[first, second], [first, 1j * first + second], [first, 0 * second]]
    assert_allclose(metrics.gmi_by_bin(spectra, frames=2), [0, np.log(2) / 2, 0], atol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.sinr_bound(np.eye(2), -0.1), "sigma must be at least 0"),
        (lambda: metrics.sinr_bound(np.eye(2), np.eye(3)), "must be 2 × 2"),
        (lambda: metrics.sinr_bound(np.eye(2), [[1, 2], [2, 1]]), "negative eigenvalue"),
        (lambda: metrics.sinr_bound(np.eye(2), [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: metrics.sinr(np.eye(3), np.eye(2), 0.1), "a column for each"),
        (lambda: metrics.sinr([[np.nan, 1]], np.eye(2), 0.1), "W holds NaN"),
        (lambda: metrics.mer_db(np.eye(3), np.eye(2)), "a row for each"),
        (lambda: metrics.signal_sinr(np.ones((9, 2)), np.ones((2, 9))), "same number of samples"),
        (lambda: metrics.signal_sinr([[1, np.inf, 2]], [[1, 2, 4]]), "NaN or infinity"),
        (lambda: metrics.gmi(np.ones((100, 2))), "Signals are rows"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
