"""Excerpts of the user's own recordings."""

import math
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import soundfile

from .._text import some
from .._validation import BadInput
from ..metrics.arrays import Array
from .audio_files import AudioFile, find_audio, open_seekable, printable
from .sources import standardise

PathName: TypeAlias = str | os.PathLike[str]
Audio: TypeAlias = "PathName | Sequence[PathName] | Recordings | None"

_RANDOM_TRIES = 8
_LOUD_ENOUGH = 10 ** (-45 / 20)


class Recordings:
    """An index of recordings. Only their headers are read until an excerpt is drawn."""

    def __init__(self, audio: PathName | Sequence[PathName]) -> None:
        roots = [audio] if isinstance(audio, str | os.PathLike) else audio
        if not all(isinstance(root, str | os.PathLike) for root in roots):
            raise BadInput("audio must be a folder or a list of files. Pass arrays as sources=.")
        self._where = ", ".join(map(printable, roots))
        self._files, self._unreadable = find_audio(Path(root).expanduser() for root in roots)

    def draw(
        self, n_sources: int, n_samples: int, sample_rate: int, rng: np.random.Generator
    ) -> Array:
        """Standardised excerpts of different files: (sources, samples) at ``sample_rate``."""
        usable = self._usable(n_sources, n_samples / sample_rate)
        chosen = rng.choice(len(usable), n_sources, replace=False)
        return standardise(
            np.array([_excerpt(usable[index], n_samples, sample_rate, rng) for index in chosen])
        )

    def _usable(self, n_sources: int, seconds: float) -> list[AudioFile]:
        usable, short = [], []
        for file in self._files:
            length = file.frames / file.sample_rate
            if length >= seconds:
                usable.append(file)
            else:
                short.append(f"{printable(file.path)} ({length:.2f} s)")
        left_out = ""
        if short:
            left_out += f"Too short for an excerpt of {seconds:.2f} s: {some(short)}. "
        if self._unreadable:
            names = some([printable(path) for path in self._unreadable])
            left_out += f"soundfile cannot read {names}: it needs a format such as WAV or FLAC. "
        if len(usable) < n_sources:
            found = some([printable(file.path) for file in usable]) or "none"
            raise BadInput(
                f"{n_sources} sources need {n_sources} recordings, one file each, but "
                f"{self._where} has {len(usable)} to use ({found}). {left_out}".strip()
            )
        if left_out:
            warnings.warn(f"{left_out}Only the other recordings are used.", stacklevel=2)
        return usable


def as_recordings(audio: "PathName | Sequence[PathName] | Recordings") -> Recordings:
    return audio if isinstance(audio, Recordings) else Recordings(audio)


def _excerpt(file: AudioFile, n_samples: int, sample_rate: int, rng: np.random.Generator) -> Array:
    frames = min(math.ceil(n_samples * file.sample_rate / sample_rate), file.frames)
    last = file.frames - frames
    random_starts = rng.integers(last + 1, size=_RANDOM_TRIES)
    # A file that is mostly silence is searched through.
    every_start = rng.permutation([*range(0, last, frames // 2 + 1), last])
    best, best_level = np.zeros(frames), (0.0, 0.0)
    with open_seekable(file.path) as sound:
        for tried, start in enumerate([*random_starts, *every_start], 1):
            signal = _read(sound, int(start), frames, file.path)
            if (level := _level(signal)) > best_level:
                best, best_level = signal, level
            quiet_file = tried >= _RANDOM_TRIES and best_level[0] > _LOUD_ENOUGH / 30
            if best_level[0] > _LOUD_ENOUGH or quiet_file:
                break
    if not np.ptp(best):
        raise BadInput(f"{printable(file.path)} is silent throughout. Remove it.")
    if file.sample_rate != sample_rate:
        from scipy.signal import resample_poly  # slow to import, and seldom needed

        best = resample_poly(best - best.mean(), sample_rate, file.sample_rate)
    return best[:n_samples]


def _read(sound: soundfile.SoundFile, start: int, frames: int, path: Path) -> Array:
    """The loudest channel. A mean of the channels could cancel."""
    sound.seek(start)
    channels: Array = sound.read(frames, always_2d=True, fill_value=0).T
    if not np.isfinite(channels).all():
        raise BadInput(f"{printable(path)} holds NaN or infinity. Mend it or remove it.")
    return np.array(channels[channels.std(axis=1).argmax()])


def _level(signal: Array) -> tuple[float, float]:
    """The level that most of an excerpt reaches, then its mean level to break ties."""
    levels = [block.std() for block in np.array_split(signal, min(16, len(signal)))]
    return float(np.quantile(levels, 0.4)), float(np.mean(levels))
