"""The small, fixed problems on which the probe calls a library."""

import numpy as np

CHANNELS, SAMPLES, FRAMES, BINS, MATRICES = 3, 400, 40, 5, 6


def whitened(X):
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[0] * np.sqrt(len(X))


def signals(seed, n_uniform, channels=CHANNELS):
    """(samples, channels), with a mean."""
    rng = np.random.default_rng(seed)
    sources = rng.laplace(size=(SAMPLES, channels))
    sources[:, :n_uniform] = rng.uniform(-1, 1, (SAMPLES, n_uniform))
    return sources @ rng.normal(size=(channels, channels)) + rng.normal(size=channels)


def stft(seed, silent_frames):
    """(frames, bins, channels)."""
    rng = np.random.default_rng(seed)
    sources = _complex(rng, FRAMES, BINS, CHANNELS) * rng.exponential(size=(FRAMES, 1, CHANNELS))
    sources[:silent_frames] = 0
    return np.einsum("fcs,tfs->tfc", _complex(rng, BINS, CHANNELS, CHANNELS), sources)


def covariances(seed, channels=CHANNELS, is_complex=False):
    """(matrices, channels, channels), of sources whose levels change."""
    rng = np.random.default_rng(seed)
    sources = rng.normal(size=(MATRICES, channels, SAMPLES))
    sources *= rng.uniform(0.3, 3, (MATRICES, channels, 1))
    mixing = _complex(rng, channels, channels)
    X = (mixing if is_complex else mixing.real) @ sources
    return X @ X.conj().swapaxes(1, 2) / SAMPLES


def _complex(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


SIGNALS = [signals(0, n_uniform=0), signals(1, n_uniform=1), signals(2, n_uniform=2, channels=5)]
PROBLEMS = {
    "signals": SIGNALS,
    "white signals": [whitened(X) for X in SIGNALS],
    "stft": [stft(0, silent_frames=0), stft(1, silent_frames=0), stft(2, silent_frames=3)],
    "covariances": [covariances(0), covariances(1, channels=5), covariances(2, is_complex=True)],
}
