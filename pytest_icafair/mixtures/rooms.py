"""Impulse responses of a small room: a direct path, and a tail of decaying noise."""

import numpy as np
from scipy import fft

from ..metrics.arrays import Array

_SPACING_METRES, _SOUND_METRES_PER_SECOND = 0.08, 343.0
_DIRECT_TO_REVERBERANT_DB = 10.0
# Taps on each side of a fractional delay.
_HALF_WIDTH = 16
# A reflection can be stronger than the direct sound, which then comes before the peak.
_BEFORE_PEAK_SECONDS = 0.05


def draw_responses(
    n_sources: int, n_channels: int, rt60: float, sample_rate: int, rng: np.random.Generator
) -> Array:
    """(channels, sources, taps), for a line of microphones and sources spread in front of it."""
    # One source in each sector, away from its edges, so that no two come from one direction.
    places = (rng.permutation(n_sources) + rng.uniform(0.25, 0.75, n_sources)) / n_sources
    lag = _SPACING_METRES / _SOUND_METRES_PER_SECOND * sample_rate
    delays = np.outer(np.arange(n_channels), lag * (2 * places - 1))
    delays += _HALF_WIDTH - delays.min(axis=0)
    direct_end = int(delays.max()) + _HALF_WIDTH + 1
    offsets = np.arange(direct_end) - delays[..., None]
    window = np.cos(np.pi / 2 * np.clip(offsets / _HALF_WIDTH, -1, 1)) ** 2
    tail = rng.standard_normal((n_channels, n_sources, round(rt60 * sample_rate)))
    # Down by 60 dB at its end.
    tail *= 10 ** (-3 * np.linspace(0, 1, tail.shape[-1]))
    tail *= 10 ** (-_DIRECT_TO_REVERBERANT_DB / 20) / np.linalg.norm(tail, axis=-1, keepdims=True)
    responses = np.zeros((n_channels, n_sources, direct_end + tail.shape[-1]))
    responses[..., :direct_end] = np.sinc(offsets) * window
    start = direct_end - _HALF_WIDTH
    responses[..., start : start + tail.shape[-1]] += tail
    return responses


def without_long_latency(responses: Array, n_samples: int, sample_rate: int) -> Array:
    """Measured responses, less the delay that they share if it would silence half the record."""
    heard = responses[responses.any(axis=-1)]
    first_peak = int(np.abs(heard).argmax(axis=-1).min())
    if 2 * first_peak <= n_samples:
        return responses
    return responses[..., max(first_peak - round(_BEFORE_PEAK_SECONDS * sample_rate), 0) :]


def convolve(responses: Array, sources: Array) -> tuple[Array, Array]:
    """The channels, and each source's image: its part of the first channel."""
    n_samples, taps = sources.shape[1], responses.shape[-1]
    # Overlap-save, in blocks so short that transforming the responses costs next to nothing.
    size = fft.next_fast_len(min(8 * taps, n_samples + taps), real=True)
    step = size - taps + 1
    padded = np.pad(sources, [(0, 0), (taps - 1, -n_samples % step)])
    blocks = fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, size, axis=1)[:, ::step])
    filters = fft.rfft(responses, size)[:, :, None]

    def in_time(spectra: Array) -> Array:
        kept = fft.irfft(spectra, size)[..., taps - 1 :]
        return np.asarray(kept.reshape(len(spectra), -1)[:, :n_samples])

    images = in_time(filters[0] * blocks)
    others = [in_time((each * blocks).sum(axis=0, keepdims=True)) for each in filters[1:]]
    return np.vstack([images.sum(axis=0), *others]), images
