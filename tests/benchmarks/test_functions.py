import io

import fast_bss_eval.numpy
import numpy as np
import pytest
import soundfile
from pyriemann.geometry.ajd import ajd_pham
from scipy.stats import gennorm
from sklearn.decomposition import FastICA

from pytest_icafair import (
    fair_mixing_matrix,
    metrics,
    mp3_mixture,
    mp3_roundtrip,
    noisy_mixture,
    reference,
    stft,
)
from pytest_icafair.metrics.arrays import block_covariances
from pytest_icafair.mixtures.sources import draw_sources

SHAPES = [0.1, 0.3, 0.5, 0.8, 1, 1.5, 1.9, 2, 2.1, 2.5, 4, 8, 10]


@pytest.mark.parametrize(
    "size", [(4, 5000), (9, 7000), (3, 40_000), (13, 20_000), (64, 50_000)], ids=str
)
def test_signal_sinr(race, size):
    mixture = noisy_mixture(*size, rng=0)
    Y, S = np.linalg.solve(mixture.mixing, mixture.X), mixture.sources
    race(
        f"signal_sinr {size} / si_sdr",
        lambda: metrics.signal_sinr(Y, S),
        lambda: fast_bss_eval.numpy.si_sdr(S, Y),
        calls=5,
    )


@pytest.mark.parametrize("n_samples", [5000, 200_000])
def test_generalised_gaussian_sources(race, n_samples):
    rng = np.random.default_rng(0)
    race(
        f"13 shapes × {n_samples} / gennorm.rvs",
        lambda: draw_sources(SHAPES, n_samples, rng),
        lambda: [gennorm.rvs(shape, size=n_samples, random_state=rng) for shape in SHAPES],
    )


@pytest.mark.parametrize("n_sources", [13, 128])
def test_fair_matrix(race, n_sources):
    # Twenty seeds in a round, because the time to draw one is itself random.
    race(
        f"20 fair matrices of {n_sources} / drawing until it holds",
        lambda: [fair_mixing_matrix(n_sources, rng=seed) for seed in range(20)],
        lambda: [draw_until_it_holds(n_sources, np.random.default_rng(seed)) for seed in range(20)],
        rounds=1,
    )


def draw_until_it_holds(n_sources, rng):
    while True:
        inverse = rng.standard_normal((n_sources, n_sources))
        inverse /= np.linalg.norm(inverse, axis=1, keepdims=True)
        if np.linalg.cond(inverse) < 100:
            return np.linalg.inv(inverse)


@pytest.mark.parametrize("n_sources", [2, 4])
def test_pham_cardoso(race, n_sources):
    spectra = stft(mp3_mixture(n_sources=n_sources, n_samples=2**17, kbps=None, rng=0).X)
    race(
        f"pham_cardoso, 513 bins of {n_sources} / ajd_pham",
        lambda: reference.pham_cardoso(spectra),
        lambda: [ajd_pham(each) for each in block_covariances(spectra, 16)],
        rounds=3,
    )


@pytest.mark.parametrize("size", [(13, 5000), (32, 20_000)], ids=str)
@pytest.mark.parametrize("sources", ["super-gaussian", "mixed"])
@pytest.mark.parametrize("name", ["efica", "jade"])
def test_reference_separators(race, name, sources, size):
    draws = [noisy_mixture(*size, sources=sources, rng=seed).X for seed in range(3)]
    race(
        f"{name}, 3 draws of {size} {sources} / FastICA",
        lambda: [getattr(reference, name)(X) for X in draws],
        lambda: [FastICA(random_state=0).fit(X.T) for X in draws],
        rounds=3,
    )


@pytest.mark.parametrize("n_samples", [2**13, 2**16, 2**19])
def test_mp3_roundtrip(race, n_samples):
    X = mp3_mixture(kbps=None, n_samples=n_samples, rng=0).X

    def bare():
        stream = io.BytesIO()
        soundfile.write(
            stream, X.T, 22050, format="MP3", bitrate_mode="CONSTANT", compression_level=96 / 152
        )
        return soundfile.read(io.BytesIO(stream.getvalue()))

    race(f"mp3_roundtrip {n_samples} / soundfile", lambda: mp3_roundtrip(X, 22050, 64), bare)
