import numpy as np
import pytest
from scipy import special

from pytest_icafair import metrics, noisy_mixture, reference, stft
from pytest_icafair.reference import _efica, _whitening


def interference_db(separator, mixtures):
    return 10 * np.log10(np.mean([1 / metrics.sir(separator(m.X), m.mixing) for m in mixtures]))


@pytest.mark.parametrize("shape", [4, 8])
@pytest.mark.slow
def test_efica_comes_near_the_cramer_rao_bound_and_beats_fastica(shape):
    mixtures = [noisy_mixture(4, 10_000, sources=shape, sigma=0, rng=seed) for seed in range(80)]
    kappa = shape**2 * special.gamma(2 - 1 / shape) * special.gamma(3 / shape)
    kappa /= special.gamma(1 / shape) ** 2
    bound_db = 10 * np.log10(3 * kappa / (kappa**2 - 1) / 10_000)
    efica_db = interference_db(reference.efica, mixtures)
    assert efica_db == pytest.approx(bound_db, abs=1.5)
    assert efica_db < interference_db(reference.fastica, mixtures)


def test_efica_leaves_a_saddle_point():
    sources = noisy_mixture(3, rng=0).sources
    rotation = _whitening.orthogonalise(np.array([[1.0, 0, 1], [0, 1, 0], [1, 0, -1]]))
    assert _efica._leave_saddles(sources, rotation)
    assert metrics.sir(rotation, np.eye(3)).min() > 1e6
    assert not _efica._leave_saddles(sources, rotation)


@pytest.mark.parametrize("n_sources", [2, 5])
@pytest.mark.parametrize("by_bin", [False, True], ids=["real", "complex"])
@pytest.mark.slow
def test_pham_cardoso_agrees_with_pyriemann(n_sources, by_bin):
    ajd = pytest.importorskip("pyriemann.geometry.ajd")
    rng = np.random.default_rng(0)
    X = noisy_mixture(n_sources, 32_000, sources="non-stationary", rng=rng).X
    if by_bin:
        signals = (np.eye(n_sources) + 0.3j * rng.random((n_sources, n_sources))) @ stft(X, 16)[
            ..., :4000
        ]
        ours = reference.pham_cardoso(signals, n_blocks=20)
    else:
        signals, ours = (
            [X - X.mean(axis=1, keepdims=True)],
            [reference.pham_cardoso(X, n_blocks=20)],
        )
    for signal, unmixing in zip(signals, ours, strict=True):
        covariances = np.array([block @ block.conj().T for block in np.split(signal, 20, axis=1)])
        theirs = ajd.ajd_pham(covariances, eps=1e-14, n_iter_max=500)[0]
        assert metrics.sir(unmixing, np.linalg.inv(theirs)).min() > 1e6


@pytest.mark.filterwarnings("error")
def test_pham_cardoso_survives_silent_and_singular_bins():
    spectra = stft(noisy_mixture(2, sources="non-stationary", rng=0).X, 16)
    spectra[0], spectra[1, 1], spectra[2, :, :300] = 0, spectra[1, 0], 0
    assert np.isfinite(reference.pham_cardoso(spectra)).all()


@pytest.mark.parametrize("name", ["efica", "jade", "pham_cardoso"])
def test_edges(name):
    separator = getattr(reference, name)
    assert separator(noisy_mixture(1, rng=0).X).shape == (1, 1)
    with pytest.raises(ValueError, match=r"shape \(channels, samples\)"):
        separator(noisy_mixture(rng=0).X.T)
    with pytest.raises(ValueError, match="NaN or infinity"):
        separator(np.full((2, 100), np.nan))
