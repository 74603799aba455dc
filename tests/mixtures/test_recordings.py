import os
import sys

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_array_equal
from scipy.io import savemat

from pytest_icafair import mp3_mixture, noisy_mixture
from pytest_icafair._validation import BadInput
from pytest_icafair.mixtures.recordings import Recordings

links = pytest.mark.skipif(sys.platform == "win32", reason="symlinks need a privilege")


def tone(hertz, seconds=3.0, rate=22050):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)


def pitches(mixture):
    peaks = np.abs(np.fft.rfft(mixture.sources)).argmax(axis=1)
    return sorted(np.round(peaks * mixture.sample_rate / mixture.sources.shape[1], -1))


def test_recordings_come_as_people_have_them(tmp_path):
    (tmp_path / "día 1").mkdir()
    soundfile.write(tmp_path / "A.WAV", tone(300, rate=8000), 8000)
    cancelling = np.outer(tone(500, rate=48000), [1, -1])
    soundfile.write(tmp_path / "día 1" / "b.flac", cancelling, 48000)
    soundfile.write(tmp_path / "c.ogg", np.outer(tone(700, rate=44100), [0, 1]), 44100)
    soundfile.write(tmp_path / "d.mp3", tone(900), 22050)
    soundfile.write(tmp_path / "e.w64", np.r_[np.zeros(10**6), tone(1100), np.zeros(10**6)], 22050)
    for other in ("notes.txt", "._A.WAV", "cover.jpg", "take.raw"):
        (tmp_path / other).write_text("not audio")
    for seed in range(4):
        mixture = noisy_mixture(5, 2**15, audio=tmp_path, rng=seed)
        assert pitches(mixture) == [300, 500, 700, 900, 1100]
        assert np.mean(np.abs(mixture.sources) > 0.05, axis=1).min() > 0.5


def test_only_an_excerpt_is_read(tmp_path, monkeypatch):
    for name in "ab":
        soundfile.write(tmp_path / f"{name}.wav", tone(300, seconds=60), 22050)
    frames, read = [], soundfile.SoundFile.read
    monkeypatch.setattr(
        soundfile.SoundFile, "read", lambda self, n, **k: frames.append(n) or read(self, n, **k)
    )
    mp3_mixture(audio=tmp_path, kbps=None, rng=0)
    assert frames == [2**15, 2**15]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, r"need 2 recordings.* has 1 to use .*good\.wav"),
        (tone(500, seconds=0.5), r"Too short .*bad\.wav \(0\.50 s\)"),
        (np.zeros(10**5), r"bad\.wav is silent"),
        (np.full(10**5, np.nan), r"bad\.wav holds NaN"),
        (b"RIFF and then nothing", r"Cannot read .*bad\.wav"),
    ],
    ids=["too few", "too short", "silent", "nan", "unreadable"],
)
def test_a_bad_recording_is_named(tmp_path, content, message):
    soundfile.write(tmp_path / "good.wav", tone(300), 22050)
    if isinstance(content, bytes):
        (tmp_path / "bad.wav").write_bytes(content)
    elif content is not None:
        soundfile.write(tmp_path / "bad.wav", content, 22050, "FLOAT")
    with pytest.raises(ValueError, match=message):
        mp3_mixture(audio=tmp_path)


def test_a_short_recording_among_enough_others_is_named_and_left_out(recordings):
    soundfile.write(recordings / "click.wav", tone(500, seconds=0.1), 22050)
    with pytest.warns(UserWarning, match=r"click\.wav"):
        mp3_mixture(audio=recordings, kbps=None)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ValueError, match="nowhere: it does not exist"):
        mp3_mixture(audio=tmp_path / "nowhere")


def draw(audio, n_sources=4):
    return Recordings(audio).draw(n_sources, 4000, 22050, np.random.default_rng(0))


def assert_holds(audio, n_recordings):
    with pytest.raises(BadInput, match=f"has {n_recordings} to use"):
        draw(audio, 99)


@pytest.mark.parametrize("version", ["4", "5"])
def test_matlab_data_is_used_only_if_it_is_named(recordings, version):
    savemat(recordings / "labels.mat", {"rate": 22050.0, "labels": tone(300)}, format=version)
    assert_holds(recordings, 4)
    assert_holds([recordings, recordings / "labels.mat"], 5)


@pytest.mark.parametrize(
    "content",
    [b"\x01\x04" + bytes(range(1, 256)) * 999, (b"\xff\xfe\x10\xc0" + bytes(28)) * 999],
    ids=["like an Akai sample", "like MPEG layer I"],
)
def test_data_that_only_starts_like_audio_is_ignored(recordings, content):
    (recordings / "events.dat").write_bytes(content)
    assert soundfile.info(recordings / "events.dat").duration > 1
    assert_holds(recordings, 4)


@pytest.mark.parametrize("subtype", ["GSM610", "G721_32", "NMS_ADPCM_16"])
def test_a_format_that_cannot_seek_gives_the_excerpt_of_its_decoded_copy(tmp_path, subtype):
    coded, decoded = tmp_path / "coded.wav", tmp_path / "decoded.wav"
    soundfile.write(coded, np.r_[np.zeros(10**5), tone(300, 1, 8000)], 8000, subtype)
    soundfile.write(decoded, *soundfile.read(coded), "DOUBLE")
    assert_array_equal(draw(coded, 1), draw(decoded, 1))


def test_a_streamed_flac_is_named_with_the_cause(tmp_path):
    path = tmp_path / "piped.flac"
    soundfile.write(path, tone(300), 22050)
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)  # the header's count of samples, where 0 is "unknown"
    path.write_bytes(content)
    with pytest.raises(BadInput, match=r"piped\.flac does not state its length"):
        draw(tmp_path, 1)


@links
def test_linked_folders_are_followed_but_not_upwards(recordings, tmp_path):
    for name in ("linked", "unrelated"):
        (tmp_path / name).mkdir()
        soundfile.write(tmp_path / name / "a.wav", tone(300), 22050)
    for name in ("once", "twice"):
        (recordings / name).symlink_to(tmp_path / "linked")
    (tmp_path / "linked" / "back").symlink_to(recordings)
    (tmp_path / "linked" / "here").symlink_to(".")
    (recordings / "up").symlink_to("..")
    (recordings / "knot").symlink_to("knot")
    assert_holds(recordings, 5)


@links
def test_a_second_way_to_a_file_changes_no_draw(recordings):
    (recordings / "z").mkdir()
    soundfile.write(recordings / "z" / "a.wav", tone(300), 22050)
    before = draw(recordings)
    (recordings / "a").symlink_to("z")
    (recordings / "a.wav").symlink_to("voice3.wav")
    assert_array_equal(draw(recordings), before)
    assert_array_equal(draw([recordings, recordings / "voice0.wav"]), before)


@pytest.mark.parametrize("name", ["memo.m4a", "song.WMA", pytest.param("gone.wav", marks=links)])
def test_audio_that_cannot_be_read_is_named_and_changes_no_draw(recordings, name):
    before = draw(recordings)
    if name == "gone.wav":
        (recordings / name).symlink_to("nowhere")
    else:
        (recordings / name).write_bytes(b"\0\0\0\x20ftypM4A " + bytes(99))
    with pytest.warns(UserWarning, match=f"cannot read .*{name}"):
        assert_array_equal(draw(recordings), before)
    with pytest.raises(BadInput, match=f"cannot read .*{name}"):
        draw(recordings, 5)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_latin_1_name_is_read_and_can_be_printed(recordings):
    before = draw(recordings)
    (recordings / "voice0.wav").rename(recordings / os.fsdecode(b"caf\xe9.wav"))
    assert_array_equal(draw(recordings), before)
    with pytest.raises(BadInput, match=r"caf\\xe9\.wav"):
        draw(recordings, 5)
