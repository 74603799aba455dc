"""Without ``n_sources``, there is one output for each dimension that the channels really have."""

import numpy as np
import pytest

from pytest_icafair import fair_mixing_matrix, metrics, noisy_mixture, reference, stft

SOURCES = noisy_mixture(4, 8000, sources="non-stationary", rng=0).sources
MIXING = np.random.default_rng(0).standard_normal((5, 4))
DEFICIENT = {
    "average": MIXING - MIXING.mean(axis=0),
    "duplicate": MIXING[[0, 1, 2, 3, 0]],
    "interpolated": np.vstack([MIXING[:4], [0.4, 0.3, 0.2, 0.1] @ MIXING[:4]]),
}
FULL = {
    "condition 1e3": fair_mixing_matrix(4, condition=1e3, rng=0),
    "condition 1e4": fair_mixing_matrix(4, condition=1e4, rng=0),
}
STORAGE = {
    "exact": lambda X: X,
    "float32": lambda X: X.astype(np.float32),
    "cast back": lambda X: X.astype(np.float32).astype(np.float64),
}


@pytest.mark.parametrize("storage", STORAGE)
@pytest.mark.parametrize("problem", DEFICIENT | FULL)
@pytest.mark.parametrize("name", sorted({*reference.__all__} - {"auxiva"}))
def test_there_is_an_output_for_each_source_and_no_other(name, problem, storage):
    plain = (DEFICIENT | FULL)[problem]
    gains = np.geomspace(1, 2000, len(plain))[:, None]
    for A in (plain, gains * plain, 1e-13 * plain):
        X = A @ SOURCES
        levels = (X.std(axis=1) * np.linspace(-1, 0.9, len(X)))[:, None]
        for offset in (0, 9, 1000):
            W = getattr(reference, name)(STORAGE[storage](X + offset * levels))
            assert len(W) == 4
            assert metrics.sir(W, A).min() > 10


@pytest.mark.parametrize("storage", STORAGE)
@pytest.mark.parametrize("problem", DEFICIENT | FULL)
def test_the_same_holds_by_bin(problem, storage):
    A = (DEFICIENT | FULL)[problem]
    stack = reference.pham_cardoso(stft(STORAGE[storage](A @ SOURCES), 16))
    assert stack.shape[1:] == A.T.shape
    assert np.median([metrics.sir(W, A).min() for W in stack]) > 10
