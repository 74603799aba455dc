import numpy as np
import pytest
from scipy import optimize, special, stats

from pytest_icafair import fair_mixing_matrix, metrics, noisy_mixture


def db(value):
    return 10 * np.log10(value)


@pytest.mark.parametrize("shape", [1.5, 4, 8])
def test_without_noise_it_is_the_cramer_rao_bound(shape):
    kappa = shape**2 * special.gamma(2 - 1 / shape) * special.gamma(3 / shape)
    kappa /= special.gamma(1 / shape) ** 2
    exact = 5000 * (kappa**2 - 1) / (3 * kappa)
    estimate = metrics.attainable_sinr(fair_mixing_matrix(4, rng=0), 0, 5000, shape)
    np.testing.assert_allclose(estimate, exact, rtol=0.01)


def maximum_likelihood(mixture, shape, sigma):
    """Solve the likelihood equations with the true noisy density, starting from the truth."""
    grid = np.linspace(-15, 15, 6001)
    density = stats.gennorm.pdf(grid * stats.gennorm.std(shape), shape)
    density = np.convolve(density, stats.norm.pdf(grid, scale=sigma), "same") + 1e-30
    score = -np.gradient(np.log(density), grid)
    start = np.linalg.inv(mixture.mixing)
    Y, size = start @ mixture.X, len(start)

    def equations(flat):
        outputs = flat.reshape(size, size) @ Y
        return (np.interp(outputs, grid, score) @ outputs.T / Y.shape[1] - np.eye(size)).ravel()

    return optimize.root(equations, np.eye(size).ravel()).x.reshape(size, size) @ start


@pytest.mark.parametrize(("shape", "sigma"), [(1, 0.03), (1, 0.2), (4, 0.01), (8, 0.05)])
@pytest.mark.slow
def test_it_agrees_with_simulated_maximum_likelihood(shape, sigma):
    draws = [noisy_mixture(sources=shape, sigma=sigma, condition=1, rng=seed) for seed in range(40)]
    errors = [1 / metrics.sinr(maximum_likelihood(m, shape, sigma), m.mixing, sigma) for m in draws]
    estimate = metrics.attainable_sinr(draws[0].mixing, sigma, 5000, shape)[0]
    assert db(1 / np.mean(errors)) == pytest.approx(db(estimate), abs=0.7)


def test_two_gaussian_sources_cannot_be_told_apart():
    estimate = metrics.attainable_sinr(np.eye(4), 0.1, 5000, [2, 2, 0.1, "bpsk"])
    assert (estimate[:2] == 0).all()
    assert (estimate[2:] > 90).all()
