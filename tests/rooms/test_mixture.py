import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import ShortTimeFFT, fftconvolve

from pytest_icafair import Scenario, room_mixture, stft


@pytest.mark.parametrize("size", [(2, 32_000), (3, 5001), (2, 700)])
def test_the_channels_are_the_sources_convolved(size):
    room = room_mixture(*size, n_channels=4, sigma=0, rng=0)
    images = fftconvolve(room.responses, room.sources[None], axes=-1)[..., : size[1]]
    assert_allclose(room.X, images.sum(axis=1), atol=1e-12)
    assert_allclose(room.images, images[0], atol=1e-12)


@pytest.mark.parametrize(("rt60", "sample_rate"), [(0.1, 8000), (0.4, 16000)])
def test_the_tail_decays_as_asked_and_is_10_db_below_the_direct_path(rt60, sample_rate):
    room = room_mixture(3, 8000, rt60=rt60, sample_rate=sample_rate, rng=0)
    energy = (room.responses**2).mean(axis=(0, 1))
    # Schroeder's backward integral, between 15 and 45 dB down.
    decay_db = 10 * np.log10(np.cumsum(energy[::-1])[::-1] / energy.sum() + 1e-300)
    (taps,) = np.nonzero((decay_db < -15) & (decay_db > -45))
    assert -60 / np.polyfit(taps / sample_rate, decay_db[taps], 1)[0] == pytest.approx(rt60, 0.05)
    assert energy.sum() == pytest.approx(1.1, abs=0.06)


def test_own_responses_noise_and_coding():
    responses = np.random.default_rng(0).standard_normal((3, 2, 20))
    clean, noisy, coded = (
        room_mixture(responses=responses, n_samples=8000, rng=0, **keys).X
        for keys in ({"sigma": 0}, {"sigma": 0.1}, {"sigma": 0, "kbps": 192})
    )
    assert (noisy - clean).std() == pytest.approx(0.1, 0.03)
    assert 0.9 < np.corrcoef(coded.ravel(), clean.ravel())[0, 1] < 0.9999
    assert responses.flags.writeable


@pytest.mark.parametrize("gain", [0.003, 1, 500])
@pytest.mark.parametrize(("keys", "snr_db"), [({}, 40), ({"snr_db": 20}, 20)])
def test_the_snr_is_what_the_microphones_hear_whatever_the_gain(gain, keys, snr_db):
    responses = gain * room_mixture(rng=1).responses
    clean = room_mixture(responses=responses, sigma=0, rng=0).X
    room = room_mixture(responses=responses, rng=0, **keys)
    noise = room.X - clean
    source_power = clean.var() / 2
    assert 10 * np.log10(source_power / noise.var()) == pytest.approx(snr_db, abs=0.1)
    assert room.sigma == pytest.approx(noise.std(), rel=0.02)


@pytest.mark.parametrize("n_samples", [1000, 1024, 1025, 1026])
def test_the_stft_is_scipys(n_samples):
    signals = np.random.default_rng(0).standard_normal((2, n_samples))
    theirs = ShortTimeFFT.from_window("hann", 1, 64, 32).stft(signals)
    assert_allclose(stft(signals, 64), theirs.swapaxes(0, 1), atol=1e-12)


@pytest.mark.parametrize(
    ("make", "keys", "message"),
    [
        (room_mixture, {"rt60": 300}, "rt60 must be at most 3"),
        (room_mixture, {"rt60": 0.1, "responses": np.ones((2, 2, 5))}, "not both"),
        (room_mixture, {"responses": np.ones((2, 5))}, r"\(channels, sources, taps\)"),
        (room_mixture, {"responses": np.zeros((2, 2, 5))}, "carry every source"),
        (room_mixture, {"responses": np.ones((2, 2, 5)), "n_sources": 3}, "responses has 2"),
        (room_mixture, {"kbps": 128}, "nearest legal rate is 64"),
        (Scenario, {"rt60": 0.1, "mixing": "fair"}, "mixing cannot go with rt60"),
        (Scenario, {"rt60": 0.1, "min_mer_db": 20}, "min_mer_db cannot go with rt60"),
        (Scenario, {"rt60": 0.1, "awkward": "outlier"}, "outlier cannot go with rt60"),
        (Scenario, {"rt60": 0.1, "n_channels": 3}, "Give a fraction"),
    ],
)
def test_bad_input_names_the_cause(make, keys, message):
    with pytest.raises(ValueError, match=message):
        make(**keys)
