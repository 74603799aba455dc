import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from pytest_icafair import mp3_mixture, mp3_roundtrip
from pytest_icafair._validation import MissingExtra
from pytest_icafair.mixtures import codecs

# From the MPEG audio standards, by the index in a frame's header.
MPEG_1 = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320]
MPEG_2 = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160]
SAMPLE_RATES = {3: [44100, 48000, 32000], 2: [22050, 24000, 16000], 0: [11025, 12000, 8000]}
LEGAL = {8000: MPEG_2[1:9], 16000: MPEG_2[1:], 22050: MPEG_2[1:], 44100: MPEG_1[1:]}


def frame_headers(stream):
    """(sample rate, kbps, channel mode) of every frame."""
    position = 0
    while position < len(stream):
        sync, second, third, fourth = stream[position : position + 4]
        assert (sync, second >> 5) == (0xFF, 7)
        version = second >> 3 & 3
        kbps = (MPEG_1 if version == 3 else MPEG_2)[third >> 4]
        rate = SAMPLE_RATES[version][third >> 2 & 3]
        yield rate, kbps, ["stereo", "joint", "dual", "mono"][fourth >> 6]
        position += (144 if version == 3 else 72) * 1000 * kbps // rate + (third >> 1 & 1)


def chirps(n_channels, n_samples, sample_rate):
    """Sweeps below 1.5 kHz, which every bit rate keeps."""
    time = np.arange(n_samples) / sample_rate
    ends = [(300, 1500), (1400, 400)][:n_channels]
    return 0.9 * np.array([signal.chirp(time, first, time[-1], last) for first, last in ends])


def lag(decoded, original):
    return signal.correlate(decoded, original).argmax() - (len(original) - 1)


@pytest.mark.parametrize("mode", ["joint", "dual", "stereo"])
@pytest.mark.parametrize("sample_rate", LEGAL)
def test_every_legal_rate_is_written_exactly_with_no_lag(sample_rate, mode, monkeypatch):
    streams, encode = [], codecs.encode
    monkeypatch.setattr(codecs, "encode", lambda *a: streams.append(encode(*a)) or streams[-1])
    for kbps in LEGAL[sample_rate]:
        original = chirps(2, 5001 + 7 * kbps, sample_rate)
        streams.clear()
        decoded = mp3_roundtrip(original, sample_rate, kbps * (1 + (mode == "dual")), mode)
        assert decoded.shape == original.shape
        assert list(map(lag, decoded, original)) == [0, 0]
        headers = {header for stream in streams for header in frame_headers(stream)}
        assert headers == {(sample_rate, kbps, "mono" if mode == "dual" else mode)}


@pytest.mark.skipif(not shutil.which("lame"), reason="needs the lame program")
@pytest.mark.parametrize(
    ("sample_rate", "kbps"), [(8000, 8), (16000, 24), (22050, 64), (44100, 192)]
)
def test_forced_stereo_gives_the_samples_of_the_lame_program(sample_rate, kbps, tmp_path):
    X = mp3_mixture(kbps=None, sample_rate=sample_rate, rng=0).X
    soundfile.write(tmp_path / "in.wav", X.T, sample_rate, "PCM_16")
    settings = f"--quiet -t -m s --cbr -b {kbps} --resample {sample_rate / 1000:g}".split()
    subprocess.run(["lame", *settings, "in.wav", "out.mp3"], cwd=tmp_path, check=True)
    subprocess.run(["lame", "--quiet", "--decode", "out.mp3", "out.wav"], cwd=tmp_path, check=True)
    ours = mp3_roundtrip(soundfile.read(tmp_path / "in.wav")[0].T, sample_rate, kbps, "stereo")
    # With no header to tell it, lame removes its decoder's delay but not its encoder's.
    theirs = soundfile.read(tmp_path / "out.wav", start=576, frames=X.shape[1])[0].T
    # Its decoder takes 32767 as full scale.
    assert_allclose((ours * 32767).clip(-32768, 32767), theirs * 32768, rtol=0, atol=1)


def test_forced_stereo_without_its_extra_is_never_another_mode(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ImportError, match=r"pip install 'pytest-icafair\[codecs\]'"):
        mp3_roundtrip(chirps(2, 2000, 22050), 22050, 64, "stereo")


@pytest.mark.parametrize("scale", [5, 32768, 1e300])
def test_loud_signals_come_back_at_their_own_level(scale):
    original = chirps(1, 4000, 22050)[0]
    decoded = mp3_roundtrip(original * scale, 22050, 160) / scale
    gain = decoded @ original / (original @ original)
    assert gain == pytest.approx(0.95, abs=0.01)  # LAME's own gain at this bit rate
    assert np.corrcoef(decoded, original)[0, 1] > 0.9999  # clipping would lower this


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, np.nan, 0]], 22050, 64), "NaN or infinity"),
        (([[0, -np.inf, 0]], 22050, 64, "stereo"), "NaN or infinity"),
        ((np.ones((2, 9)), 22050, 60), "nearest legal rate is 56"),
        ((np.ones((2, 9)), 8000, 128), "nearest legal rate is 64"),
        ((np.ones((2, 9)), 44100, 32, "dual"), "shared by 2 channels"),
        ((np.ones((2, 9)), 20000, 64), "sample_rate must be one of"),
        ((np.ones((3, 9)), 22050, 64), "use mode='dual'"),
        ((np.ones((9, 2)), 22050, 64), r"\(channels, samples\)"),
        ((np.ones((2, 9)), 22050, 64, "jiont"), "Did you mean 'joint'"),
    ],
)
def test_bad_input_never_reaches_the_encoder(arguments, message):
    with pytest.raises(ValueError, match=message):
        mp3_roundtrip(*arguments)


def test_the_two_scenarios_of_the_second_paper():
    uncoded = mp3_mixture(kbps=None, rng=0)
    assert_array_equal(uncoded.mixing, [[1, 0.5], [0.5, 1]])
    assert np.abs(uncoded.X).max() == pytest.approx(0.9)
    assert 20 * np.log10(np.divide(*uncoded.sources.std(axis=1))) == pytest.approx(6)
    mixture = mp3_mixture(kbps=32, rng=0)
    assert_array_equal(mixture.X, mp3_roundtrip(uncoded.X, 22050, 32))
    assert mixture.encoder.startswith("LAME 3.")
    mixture = mp3_mixture(kbps=32, coded="sources", rng=0)
    coded = [mp3_roundtrip(source, 22050, 32) for source in mixture.sources]
    assert_allclose(mixture.X, mixture.mixing @ coded)


@pytest.mark.parametrize(("codec", "mode"), [("mp3", "dual"), ("opus", "dual"), ("opus", "joint")])
def test_more_than_two_channels(codec, mode):
    mixture = mp3_mixture(n_sources=4, kbps=256, codec=codec, mode=mode, rng=0)
    assert list(map(lag, mixture.X, mixture.mixing @ mixture.sources)) == [0] * 4
    assert mixture.encoder.startswith("LAME" if codec == "mp3" else "libopus")


@pytest.mark.parametrize("kbps", [24, 96])
def test_opus_spends_about_the_rate_asked(kbps):
    stream = codecs.encode(
        np.random.default_rng(0).uniform(-0.5, 0.5, (2, 240_000)), 24000, kbps, "joint", "opus"
    )
    assert len(stream) * 8 / 10_000 == pytest.approx(kbps, rel=0.2)


@pytest.mark.parametrize(
    ("codec", "mode", "subtype"),
    [
        ("mp3", "joint", "MPEG_LAYER_III"),
        ("mp3", "stereo", "MPEG_LAYER_III"),
        ("opus", "dual", "OPUS"),
    ],
)
def test_a_libsndfile_without_the_codec_is_a_missing_extra(codec, mode, subtype, monkeypatch):
    others = soundfile.available_subtypes()
    del others[subtype]
    monkeypatch.setattr(soundfile, "available_subtypes", lambda: others)
    with pytest.raises(MissingExtra, match=f"libsndfile .* without {codec}"):
        mp3_mixture(codec=codec, mode=mode)
    assert mp3_mixture(codec="mp3" if codec == "opus" else "opus", rng=0).encoder


@pytest.mark.parametrize("version", ["18.1.1", "18.10.0", "19.0.0rc1", "100.0"])
def test_a_pyav_with_another_encoder_is_not_used(version, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", SimpleNamespace(__version__=version))
    with pytest.raises(MissingExtra, match=rf"PyAV {version} .*pytest-icafair\[codecs\]"):
        mp3_roundtrip(chirps(2, 2000, 22050), 22050, 64, "stereo")
