"""Plain text in and out."""

import os
import shutil
from collections.abc import Sequence
from importlib.resources.abc import Traversable
from pathlib import Path

from ._validation import BadInput


def read_text(file: Traversable, limit: int) -> str:
    """A UTF-8 file of at most ``limit`` bytes, with or without a byte-order mark."""
    try:
        with file.open("rb") as stream:
            content = stream.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}.") from None
    if len(content) > limit:
        raise BadInput(f"is over the limit of {limit:,} bytes.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None


def is_missing(path: Path) -> bool:
    """Unlike ``Path.exists``, this raises an error for a loop of symbolic links."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError as error:
        raise BadInput(f"Cannot use {path}: {error.strerror}.") from None
    return False


def write_atomically(path: Path, text: str) -> None:
    """Even if the process dies, ``path`` holds either the whole old text or the whole new text."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> list[str]:
    """Rows as lines, with the first columns set left and the numbers after them set right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
