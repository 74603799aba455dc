"""Write a report in the format that its file name asks for."""

import importlib.metadata
import json
import platform
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._text import write_atomically
from .._validation import BadInput, import_extra
from .markdown import render_markdown
from .results import Result, listed
from .spreadsheet import render_csv

FORMAT = 1
_FIGURES = (".pdf", ".svg", ".png")
# Each kind of file, and what it needs of the report extra.
_NEEDS = {".json": [], ".md": [], ".csv": [], ".html": ["jinja2", "matplotlib"]}
_NEEDS |= {suffix: ["matplotlib"] for suffix in _FIGURES}
_PACKAGES = ("pytest-icafair", "pytest", "numpy", "scipy", "soundfile", "hypothesis")


def check_report_path(path: Path) -> None:
    """Refuse now what would fail after the tests have run."""
    suffix = path.suffix.lower()
    if suffix not in _NEEDS:
        raise BadInput(f"The report {path} must end in one of: {', '.join(_NEEDS)}.")
    for module in _NEEDS[suffix]:
        import_extra(module, "report", f"A {suffix} report")
    check_writable(path)


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise BadInput(f"Cannot write {path}: it is a folder.")
    try:
        folder = path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None


def write_report(path: Path, results: Sequence[Result], errors: Sequence[str]) -> None:
    """``errors`` fail the run as a whole, whatever its results say."""
    versions = {name: version for each in results for name, version in each["libraries"].items()}
    versions |= {name: importlib.metadata.version(name) for name in _PACKAGES}
    versions["python"] = platform.python_version()
    suffix = path.suffix.lower()
    if suffix == ".json":
        # Leave out what may differ between two identical runs. Only the mean time is kept.
        left_out = ("draws", "place", "aliases", "is_narrowed")
        kept = [{k: v for k, v in each.items() if k not in left_out} for each in results]
        document = {"format": FORMAT, "versions": versions, "errors": errors, "results": kept}
        write_atomically(path, json.dumps(document, indent=1) + "\n")
    elif suffix == ".md":
        write_atomically(path, render_markdown(results, errors, listed(versions)))
    elif suffix == ".csv":
        write_atomically(path, render_csv(results))
    elif suffix == ".html":
        from .page import render_page  # needs the report extra

        write_atomically(path, render_page(results, errors, listed(versions)))
    else:
        from .figure import render_figure  # likewise

        _write_bytes(path, render_figure(results, listed(versions), suffix[1:]))


def _write_bytes(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
