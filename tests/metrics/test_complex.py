"""Complex input, against the definitions written out with plain inverses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pytest_icafair import metrics
from pytest_icafair._validation import BadInput


def normal(seed, *shape):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, *shape))
    return real + 1j * imaginary


def covariance(size):
    root = normal(1, size, size)
    return 0.1 * root @ root.conj().T


def test_a_known_bound():
    A = [[1, 0.5j, 0.2], [0.3, 1, 0.5j], [0.5j, 0.4, 1]]
    assert_allclose(metrics.sinr_bound(A, 0.1), [92.5, 88.6, 81.2], atol=0.05)


@pytest.mark.parametrize("shape", [(3, 3), (5, 3), (2, 3)], ids=str)
@pytest.mark.parametrize("white", [True, False], ids=["white", "hermitian"])
@pytest.mark.parametrize("part", [np.asarray, np.real], ids=["complex", "real"])
def test_the_bound_and_the_unmixing_that_reaches_it(shape, white, part):
    A = part(normal(0, *shape))
    noise = 0.09 * np.eye(len(A)) if white else covariance(len(A))
    sigma = 0.3 if white else noise
    W = A.conj().T @ np.linalg.inv(A @ A.conj().T + noise)
    error = np.linalg.inv(np.eye(3) + A.conj().T @ np.linalg.inv(noise) @ A)
    bound = 1 / np.diag(error).real - 1
    assert np.isrealobj(metrics.sinr_bound(A, sigma))
    assert_allclose(metrics.sinr_bound(A, sigma), bound)
    assert_allclose(metrics.mmse_unmixing(A, sigma), W)
    assert_allclose(metrics.sinr(W, A, sigma), bound)


def test_singular_noise_and_none():
    A = normal(0, 5, 3)
    assert_allclose(metrics.sinr_bound(A, 0.04 * A @ A.conj().T), 25)
    assert_allclose(metrics.sinr_bound([[1, 2j]], 0), [1 / 4, 4])


def test_the_expansion():
    A, noise = normal(0, 4, 3), 1e-3 * covariance(4)
    M = np.linalg.inv(A.conj().T @ np.linalg.inv(noise) @ A)
    own = np.diag(M).real
    expansion = metrics.sinr_bound_expansion(A, noise)
    assert np.isrealobj(expansion)
    assert_allclose(expansion, 1 / own + np.diag(M @ M).real / own**2 - 1, rtol=1e-10)


def test_sir_mer_and_gmi():
    leaky = np.array([[1j, 0.1], [0.01j, -1]])
    A = normal(0, 2, 2)
    assert_allclose(metrics.sir(leaky @ np.linalg.inv(A), A), [1e2, 1e4])
    unitary = np.linalg.qr(A)[0]
    assert_allclose(metrics.mer_db(unitary @ leaky, unitary), [40, 20])
    S = A @ normal(1, 2, 100)
    R = S @ S.conj().T
    assert_allclose(metrics.gmi(S, 1), np.log(np.diag(R).prod() / np.linalg.det(R)).real / 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.sinr_bound(np.eye(2), [[1, 0.5j], [0.5j, 1]]), "Hermitian"),
        (lambda: metrics.sinr_bound(np.eye(2), 0.1j), "sigma must be a number"),
        (lambda: metrics.attainable_sinr(normal(0, 2, 2), 0.1, 100, 1), "must be real"),
        (lambda: metrics.attainable_sinr(np.eye(2), covariance(2), 100, 1), "must be real"),
        (lambda: metrics.signal_sinr(normal(0, 2, 9), np.eye(2, 9)), "must be real"),
        (lambda: metrics.bit_error_rate(np.eye(2, 9), normal(0, 2, 9)), "must be real"),
    ],
)
def test_what_has_no_complex_form_is_refused(call, message):
    with pytest.raises(BadInput, match=message):
        call()
