import numpy as np
import pytest
from numpy.testing import assert_allclose

from pytest_icafair import metrics, noisy_mixture

from . import exact_values


def cases(table):
    return pytest.mark.parametrize("case", table.values(), ids=table.keys())


@cases(exact_values.BOUND)
def test_bound_and_mmse_unmixing(case):
    noise = case.get("sigma", case.get("noise_covariance"))
    assert_allclose(metrics.sinr_bound(case["A"], noise), case["bound"], rtol=1e-9)
    assert_allclose(metrics.mmse_unmixing(case["A"], noise), case["mmse_unmixing"], rtol=1e-9)


@cases(exact_values.SINR)
def test_sinr_and_sir(case):
    assert_allclose(metrics.sinr(case["W"], case["A"], case["sigma"]), case["sinr"], rtol=1e-9)
    assert_allclose(metrics.sir(case["W"], case["A"]), case["sir"], rtol=1e-9)


@cases(exact_values.MER)
def test_mer(case):
    assert_allclose(metrics.mer_db(case["estimate"], case["A"]), case["mer_db"], atol=1e-4, rtol=0)


@cases(exact_values.GMI)
def test_gmi(case):
    assert_allclose(metrics.gmi(case["S"], case["frames"]), case["gmi"], rtol=1e-9)


def test_the_expansion_is_wrong_by_the_order_of_sigma_squared():
    A = exact_values.BOUND["square"]["A"]
    errors = [metrics.sinr_bound_expansion(A, s) - metrics.sinr_bound(A, s) for s in (0.02, 0.01)]
    assert_allclose(errors[0] / errors[1], 4, rtol=0.01)


def test_source_noise_gives_the_snr_also_when_its_covariance_is_singular():
    A = np.array(exact_values.BOUND["more channels"]["A"])
    covariance = 0.04 * A @ A.T
    assert_allclose(metrics.sinr_bound(A, covariance), 25)
    expected = A.T @ np.linalg.pinv(A @ A.T + covariance)
    assert_allclose(metrics.mmse_unmixing(A, covariance) @ A, expected @ A, atol=1e-12)


def test_a_noiseless_channel_is_used_and_not_dropped():
    bound = metrics.sinr_bound(np.eye(2), np.diag([0.25, 0]))
    assert bound[0] == pytest.approx(4)
    assert bound[1] > 1e14


def test_without_noise_only_missing_channels_limit_the_bound():
    assert (metrics.sinr_bound([[1, 2], [3, 4]], 0) == np.inf).all()
    assert_allclose(metrics.sinr_bound([[1, 1], [1, 1]], 0), 1)


@pytest.mark.parametrize(
    ("sigma", "inverse", "mmse"),
    [(0.1, 0.0238, 0.0131), (0.3, 0.2546, 0.1397), (0.5, 0.346, 0.2002)],
)
def test_bit_error_rates_match_the_exact_ones(sigma, inverse, mmse):
    A = np.array([[1, 1], [0, 0.2]])
    mixture = noisy_mixture(2, 1_000_000, sources="bpsk", mixing=A, sigma=sigma, rng=0)
    for W, exact in ((np.linalg.inv(A), inverse), (metrics.mmse_unmixing(A, sigma), mmse)):
        rate = metrics.bit_error_rate(-W[::-1] @ mixture.X, mixture.sources).mean()
        assert rate == pytest.approx(exact, abs=4 * (exact / 1e6) ** 0.5)
