"""Excerpts of the user's own recordings."""

import math
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import soundfile

from .._validation import BadInput
from ..metrics.arrays import Array
from .sources import standardise

PathName: TypeAlias = str | os.PathLike[str]
Audio: TypeAlias = "PathName | Sequence[PathName] | Recordings | None"

# A file named like this must be audio. Any other is used if soundfile can read it.
_AUDIO_SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".caf"}
_RANDOM_TRIES = 8
_LOUD_ENOUGH = 10 ** (-45 / 20)


class _File(NamedTuple):
    path: Path
    frames: int
    sample_rate: int


class Recordings:
    """An index of recordings. Only their headers are read until an excerpt is drawn."""

    def __init__(self, audio: PathName | Sequence[PathName]) -> None:
        roots = [audio] if isinstance(audio, str | os.PathLike) else audio
        if not all(isinstance(root, str | os.PathLike) for root in roots):
            raise BadInput("audio must be a folder or a list of files. Pass arrays as sources=.")
        self._where = ", ".join(map(str, roots))
        self._files = [file for root in roots for file in _index(Path(root).expanduser())]

    def draw(
        self, n_sources: int, n_samples: int, sample_rate: int, rng: np.random.Generator
    ) -> Array:
        """Standardised excerpts of different files: (sources, samples) at ``sample_rate``."""
        usable = self._long_enough(n_sources, n_samples / sample_rate)
        chosen = rng.choice(len(usable), n_sources, replace=False)
        return standardise(
            np.array([_excerpt(usable[index], n_samples, sample_rate, rng) for index in chosen])
        )

    def _long_enough(self, n_sources: int, seconds: float) -> list[_File]:
        usable, short = [], []
        for file in self._files:
            length = file.frames / file.sample_rate
            if length >= seconds:
                usable.append(file)
            else:
                short.append(f"{file.path} ({length:.2f} s)")
        too_short = f"Too short for an excerpt of {seconds:.2f} s: {_some(short)}." if short else ""
        if len(usable) < n_sources:
            found = _some([str(file.path) for file in usable]) or "none"
            raise BadInput(
                f"{n_sources} sources need {n_sources} recordings, one file each, but "
                f"{self._where} has {len(usable)} to use ({found}). {too_short}".strip()
            )
        if short:
            warnings.warn(f"{too_short} Only the other recordings are used.", stacklevel=2)
        return usable


def as_recordings(audio: "PathName | Sequence[PathName] | Recordings") -> Recordings:
    return audio if isinstance(audio, Recordings) else Recordings(audio)


def _index(root: Path) -> Iterator[_File]:
    if not root.exists():
        raise BadInput(f"There are no recordings at {root}: it does not exist.")
    # Sorted by text, so that a seed draws the same files on every system.
    for path in sorted(root.rglob("*"), key=Path.as_posix) if root.is_dir() else [root]:
        if not path.is_file() or any(part[0] == "." for part in path.relative_to(root).parts):
            continue
        try:
            with _opened(path) as sound:
                yield _File(path, sound.frames, sound.samplerate)
        except BadInput:
            if path == root or path.suffix.lower() in _AUDIO_SUFFIXES:
                raise


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile]:
    try:
        with soundfile.SoundFile(path) as sound:
            yield sound
    # soundfile raises TypeError for a file named .raw, which has no header.
    except (soundfile.SoundFileError, TypeError) as error:
        raise BadInput(f"Cannot read {path} as audio ({error}) Mend it or remove it.") from None


def _excerpt(file: _File, n_samples: int, sample_rate: int, rng: np.random.Generator) -> Array:
    frames = min(math.ceil(n_samples * file.sample_rate / sample_rate), file.frames)
    last = file.frames - frames
    random_starts = rng.integers(last + 1, size=_RANDOM_TRIES)
    # A file that is mostly silence is searched through.
    every_start = rng.permutation([*range(0, last, frames // 2 + 1), last])
    best, best_level = np.zeros(frames), (0.0, 0.0)
    with _opened(file.path) as sound:
        for tried, start in enumerate([*random_starts, *every_start], 1):
            signal = _read(sound, int(start), frames, file.path)
            if (level := _level(signal)) > best_level:
                best, best_level = signal, level
            quiet_file = tried >= _RANDOM_TRIES and best_level[0] > _LOUD_ENOUGH / 30
            if best_level[0] > _LOUD_ENOUGH or quiet_file:
                break
    if not np.ptp(best):
        raise BadInput(f"{file.path} is silent throughout. Remove it.")
    if file.sample_rate != sample_rate:
        from scipy.signal import resample_poly  # slow to import, and seldom needed

        best = resample_poly(best - best.mean(), sample_rate, file.sample_rate)
    return best[:n_samples]


def _read(sound: soundfile.SoundFile, start: int, frames: int, path: Path) -> Array:
    """The loudest channel. A mean of the channels could cancel."""
    sound.seek(start)
    channels: Array = sound.read(frames, always_2d=True, fill_value=0).T
    if not np.isfinite(channels).all():
        raise BadInput(f"{path} holds NaN or infinity. Mend it or remove it.")
    return np.array(channels[channels.std(axis=1).argmax()])


def _level(signal: Array) -> tuple[float, float]:
    """The level that most of an excerpt reaches, then its mean level to break ties."""
    levels = [block.std() for block in np.array_split(signal, min(16, len(signal)))]
    return float(np.quantile(levels, 0.4)), float(np.mean(levels))


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
