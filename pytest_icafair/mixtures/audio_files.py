"""Find the audio files under a path, and open them."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import soundfile

from .._validation import BadInput

# A file named like this must be audio. Any other is used if soundfile can read it.
_AUDIO_SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".caf"}
# Audio formats that soundfile mostly cannot read. Such a file is reported, and the rest are used.
_OTHER_AUDIO_SUFFIXES = {
    *(".3gp", ".aac", ".ac3", ".aifc", ".amr", ".ape", ".dff", ".dsf", ".dts", ".m4a", ".m4b"),
    *(".mka", ".mp1", ".mp2", ".mp4", ".mpc", ".ra", ".rf64", ".shn", ".snd", ".sph", ".spx"),
    *(".tta", ".voc", ".w64", ".weba", ".webm", ".wma", ".wv"),
}
# libsndfile reads MATLAB's arrays, and knows the other two by a mere two bytes. These count as
# audio only if the file's name says so.
_DOUBTFUL_FORMATS = {"MAT4", "MAT5", "MPC2K", "MPEG_LAYER_I"}
_UNKNOWN_LENGTH = 2**63 - 1


class AudioFile(NamedTuple):
    path: Path
    frames: int
    sample_rate: int


def find_audio(roots: Iterable[Path]) -> tuple[list[AudioFile], list[Path]]:
    """Each recording once, and the files that are named as audio but cannot be read."""
    files: list[AudioFile] = []
    unreadable, used = [], set()
    for root in roots:
        found = []
        for path in _paths(root):
            if (real := os.path.realpath(path)) in used:
                continue
            suffix = path.suffix.lower()
            required = path == root or suffix in _AUDIO_SUFFIXES
            named_as_audio = required or suffix in _OTHER_AUDIO_SUFFIXES
            if file := _header(path, required, named_as_audio):
                found.append(file)
                used.add(real)
            elif named_as_audio:
                unreadable.append(path)
        # Sorted by text, so that a seed draws the same files on every system.
        files += sorted(found, key=lambda file: file.path.as_posix())
    return files, unreadable


@contextmanager
def open_seekable(path: Path) -> Iterator[soundfile.SoundFile]:
    """The file itself, or a copy in memory if its format cannot seek (GSM, G.721)."""
    with _opened(path) as sound:
        if sound.seekable():
            yield sound
            return
        # None of these formats has more than 16 bits.
        samples, copy = sound.read(sound.frames, dtype="int16"), io.BytesIO()
        soundfile.write(copy, samples, sound.samplerate, format="W64")
    copy.seek(0)
    with soundfile.SoundFile(copy) as sound:
        yield sound


def printable(path: str | os.PathLike[str]) -> str:
    """A path with any undecodable bytes escaped, since a report could not be written with them."""
    return os.fsencode(path).decode(sys.getfilesystemencoding(), "backslashreplace")


def _paths(root: Path) -> Iterator[Path]:
    """The visible files. Links come last, so that a file is known by its real path."""
    if not root.exists():
        raise BadInput(f"There are no recordings at {printable(root)}: it does not exist.")
    places = [root]
    # A link to the root or above it is a loop.
    closed = {root.resolve(), *root.resolve().parents}
    for place in places:
        inside = place.rglob("*") if place.is_dir() else [place]
        for path in sorted(inside, key=lambda path: (path.is_symlink(), path.as_posix())):
            if any(part[0] == "." for part in path.relative_to(root).parts):
                continue
            if not path.is_dir():
                yield path
            elif path.is_symlink() and path.resolve() not in closed:
                closed.add(path.resolve())
                places.append(path)


def _header(path: Path, required: bool, named_as_audio: bool) -> AudioFile | None:
    if not path.is_file():  # a broken link, or a pipe, which would block
        return None
    try:
        with _opened(path) as sound:
            file = AudioFile(path, sound.frames, sound.samplerate)
            doubtful = {sound.format, sound.subtype} & _DOUBTFUL_FORMATS
    except BadInput:
        if required:
            raise
        return None
    if doubtful and not named_as_audio:
        return None
    if file.frames == _UNKNOWN_LENGTH:
        raise BadInput(
            f"{printable(path)} does not state its length, as happens when it is encoded to a "
            "pipe or cut short. Encode it again, straight to a file, or remove it."
        )
    return file


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile]:
    # soundfile cannot encode a name that is not valid text. On Windows it needs text.
    name = path if sys.platform == "win32" else os.fsencode(path)
    try:
        with soundfile.SoundFile(name) as sound:
            yield sound
    # soundfile raises TypeError for a file named .raw, which has no header.
    except (soundfile.SoundFileError, TypeError) as error:
        reason = error.error_string if isinstance(error, soundfile.LibsndfileError) else error
        raise BadInput(
            f"Cannot read {printable(path)} as audio ({reason}) Mend it or remove it."
        ) from None
