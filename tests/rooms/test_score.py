import re

import numpy as np
import pytest
import soundfile
from scipy.signal import ShortTimeFFT, lfilter

from pytest_icafair import (
    Scenario,
    Separation,
    Shortfall,
    assert_mer,
    assert_sinr,
    check,
    reference,
    room_mixture,
    stft,
    time_frequency,
)

from .faults import FAULTY, swapped

ROOM = room_mixture(rng=0)
FILTERS = reference.auxiva(ROOM.X)


def in_time(spectra, n_samples=32_000):
    return ShortTimeFFT.from_window("hann", 1, 1024, 512).istft(
        spectra.swapaxes(0, 1), k1=n_samples
    )


def score_db(answer):
    with pytest.raises(Shortfall) as raised:
        assert_sinr(answer, ROOM, fraction=1)
    return float(re.search(r"reached (\S+) dB", str(raised.value))[1])


@pytest.mark.parametrize("leak_db", [3, 8])
def test_a_known_leak_scores_what_it_is(leak_db):
    noise = np.random.default_rng(0).standard_normal(ROOM.images.shape)
    images = stft(ROOM.images)
    level = np.sqrt((np.abs(images) ** 2).mean(axis=-1, keepdims=True) / 384)
    leaky = images + 10 ** (-leak_db / 20) * level * stft(noise)
    assert score_db(Separation(sources=leaky)) == pytest.approx(leak_db, abs=0.3)


def test_neither_a_gain_in_each_bin_nor_a_filter_nor_a_delay_is_punished():
    gains = np.exp(np.random.default_rng(0).standard_normal((513, 2, 1)) * (5 + 5j))
    assert score_db(gains * FILTERS[:, ::-1]) == score_db(FILTERS)
    assert score_db(Separation(sources=FILTERS @ stft(ROOM.X))) == score_db(FILTERS)
    noisy = ROOM.images + 0.3 * ROOM.images[::-1]
    late = lfilter([0] * 300 + [1, 0.6, 0.2], [1, -0.5], noisy)
    early = np.c_[noisy[:, 200:], np.zeros((2, 200))]
    assert [score_db(late), score_db(early)] == pytest.approx([score_db(noisy)] * 2, abs=0.7)


def test_the_reference_level_is_called_just_that():
    with pytest.raises(Shortfall, match=r"0\.5 of the reference") as raised:
        assert_sinr(ROOM.X, ROOM, fraction=0.5)
    assert "bound" not in str(raised.value)
    verdict = check(reference.auxiva, "room-2-sources")
    assert verdict.bound_db is None
    assert verdict.scores_db[0] < verdict.reference_db
    with pytest.raises(ValueError, match="no one mixing matrix"):
        assert_mer(FILTERS, ROOM, min_db=10)


@pytest.mark.parametrize("name", FAULTY)
@pytest.mark.slow
def test_a_faulty_separator_fails_with_the_reason(name):
    separator, scenario, reason = FAULTY[name]
    verdict = check(separator, f"room-{scenario}")
    assert verdict.outcome == "failed"
    assert reason in verdict.message


def test_the_band_that_is_not_aligned_is_named():
    with pytest.raises(Shortfall, match=r"between 30\d\d and 39\d\d Hz"):
        assert_sinr(swapped(0.75)(stft(ROOM.X), 2), ROOM, fraction=0.5)


@pytest.mark.slow
def test_unaligned_bins_may_be_declared_and_their_phase_still_counts():
    def shuffled(Z):
        return swapped(0.5)(Z, 2)

    assert check(time_frequency(shuffled, aligned=False), "room-2-sources")
    conjugated = time_frequency(lambda Z: shuffled(Z).conj(), aligned=False)
    assert check(conjugated, "room-2-sources").outcome == "failed"


@pytest.mark.parametrize(
    "form",
    [
        lambda W, Y: Y,
        lambda W, Y: (Y, W),
        lambda W, Y: Separation(unmixing=W, sources=Y),
        lambda W, Y: Separation(mixing=np.linalg.inv(W)),
    ],
    ids=["spectrograms", "pair", "both", "mixing"],
)
def test_every_form_of_answer_in_the_callers_axes(form):
    def separate(Z):
        W = reference.auxiva(spectra := Z.transpose(1, 2, 0))
        return form(W, (W @ spectra).transpose(2, 0, 1))

    separator = time_frequency(separate, axes="frames, bins, channels")
    assert score_db(separator(ROOM.X)) == score_db(FILTERS)
    assert check(
        separator, Scenario(kbps=64, mixing=[[1, 1], [0.3, -0.3]], min_bin_mer_db=11, trials=1)
    )


def test_a_pipeline_that_returns_signals_can_ask_for_rooms():
    def pipeline(X):
        return in_time(reference.auxiva(X) @ stft(X), X.shape[1])

    assert check(pipeline, "room-2-sources")
    assert check(reference.efica, "room-2-sources").outcome == "failed"


@pytest.mark.slow
def test_recordings_stand_in_for_speech_and_still_tell_sound_from_faulty(tmp_path):
    for index, voice in enumerate(room_mixture(4, 40_000, sources="speech", rng=0).sources):
        soundfile.write(tmp_path / f"{index}.wav", voice / 20, 8000)
    generated, recorded = (
        check(reference.auxiva, "room-speech", audio=audio) for audio in (None, tmp_path)
    )
    assert (generated.outcome, recorded.outcome) == ("passed", "passed")
    assert generated.scores_db != recorded.scores_db
    assert check(FAULTY["zca"][0], "room-speech", audio=tmp_path).outcome == "failed"


def test_projection_back():
    def unscaled(Z):
        return reference.auxiva(Z) / np.linalg.norm(reference.auxiva(Z), axis=2, keepdims=True)

    assert check(reference.auxiva, "promise-projected-back-room")
    assert (
        "any one microphone"
        in check(time_frequency(unscaled), "promise-projected-back-room").message
    )
