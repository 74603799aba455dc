import numpy as np
import pytest
import soundfile

from pytest_icafair import mp3_mixture, noisy_mixture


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
