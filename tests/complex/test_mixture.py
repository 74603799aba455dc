"""Complex draws, held against direct formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pytest_icafair import Mixture, Scenario, fair_mixing_matrix, metrics, noisy_mixture
from pytest_icafair._validation import BadInput
from pytest_icafair.scenario.drawing import draw


@pytest.mark.parametrize("n_channels", [4, 7])
def test_the_matrices_are_exactly_fair(n_channels):
    drawn = noisy_mixture(complex=True, n_channels=n_channels, rng=0).mixing
    for A in (drawn, fair_mixing_matrix(4, n_channels=n_channels, complex=True, rng=1)):
        assert np.linalg.norm(A.imag) > 0.5 * np.linalg.norm(A.real)
        assert_allclose(np.linalg.cond(A), 5)
        for sigma in (0.01, 1):
            errors = np.diag(np.linalg.inv(np.eye(4) + A.conj().T @ A / sigma**2))
            assert_allclose(errors, errors[0].real)


@pytest.mark.parametrize(
    ("name", "fourth_moment", "pseudo_variance"),
    [
        ("super-gaussian", 6, 0),
        ("sub-gaussian", 4 / 3, 0),
        ("qpsk", 1, 0),
        ("16-qam", 1.32, 0),
        ("gaussian", 2, 0),
        ("coloured", 2, 0),
        ("bpsk", 1, 1),
    ],
)
def test_each_source_has_its_moments(name, fourth_moment, pseudo_variance):
    S = noisy_mixture(2, 100_000, sources=name, complex=True, rng=0).sources
    assert_allclose(np.cov(S), np.eye(2), atol=0.03)
    assert_allclose((np.abs(S) ** 4).mean(), fourth_moment, rtol=0.05)
    assert_allclose(np.abs((S**2).mean(axis=1)), pseudo_variance, atol=0.04)


@pytest.mark.parametrize("noise", ["white", "correlated", "source", [[2, 1j], [-1j, 1]]])
def test_the_noise_is_circular_and_has_its_covariance(noise):
    mixture = noisy_mixture(2, 50_000, noise=noise, complex=True, rng=0)
    N, expected = mixture.X - mixture.mixing @ mixture.sources, mixture.noise_covariance
    assert_allclose(np.cov(N), expected, atol=0.03 * np.abs(expected).max())
    assert np.abs(N @ N.T / 50_000).max() < 0.03 * np.abs(expected).max()
    assert_allclose(mixture.covariance, np.cov(mixture.X, bias=True))


def test_the_bound_of_a_target_counts_the_rest_as_noise():
    mixture = noisy_mixture(complex=True, rng=0)
    one = mixture.of([1])
    whole = metrics.sinr_bound(mixture.mixing, 0.1)
    assert_allclose(metrics.sinr_bound(one.mixing, one.noise), whole[1])


def test_a_mixture_of_the_users_own_is_scaled_to_unit_variance():
    drawn = noisy_mixture(complex=True, rng=0)
    own = Mixture(drawn.X, 3j * drawn.sources + 1e4, drawn.mixing / 3j, 0.1)
    assert_allclose(own.sources.std(axis=1), 1)
    assert_allclose(np.abs(own.mixing), np.abs(drawn.mixing))


def test_awkward_conditions_are_complex():
    X = draw(Scenario(complex=True, sigma=0.03, awkward=["offset", "float32"]), 0, 0).X
    assert X.dtype == np.complex64
    assert np.abs(X.mean(axis=1).imag).max() > 100 * X.std(axis=1).min()


def test_false_draws_what_leaving_it_out_draws():
    assert Scenario(complex=False).parameters == Scenario().parameters


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: noisy_mixture(sources="qpsk"), "need complex=True"),
        (lambda: noisy_mixture(mixing=1j * np.eye(2)), "mixing must be real"),
        (lambda: noisy_mixture(sources=1j * np.eye(2, 9)), "sources must be real"),
        (lambda: noisy_mixture(sources="speech", complex=True), "cannot be 'speech'"),
        (lambda: noisy_mixture(sources=1.5, complex=True), "cannot be 1.5"),
        (lambda: noisy_mixture(audio="a.wav", complex=True), "recordings are real"),
        (lambda: Scenario(complex=True, awkward="int16"), "int16 cannot go with complex"),
        (lambda: Scenario(complex=True, kbps=64), "complex cannot go with kbps"),
        (lambda: Scenario(complex="yes"), "true or false"),
        (lambda: Scenario(complex=True, mixing=1j * np.eye(2)), "Make the mixture in draw="),
        (lambda: Mixture(np.eye(2, 9), 1j * np.eye(2, 9), np.eye(2), 0.1), "X is real"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(BadInput, match=message):
        make()
