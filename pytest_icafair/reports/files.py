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
from .results import Result
from .spreadsheet import render_csv

FORMAT = 1
_SUFFIXES = (".json", ".md", ".html", ".csv")
_PACKAGES = ("pytest-icafair", "pytest", "numpy", "scipy", "soundfile", "hypothesis")


def check_report_path(path: Path) -> None:
    """Refuse now what would fail after the tests have run."""
    if path.suffix.lower() not in _SUFFIXES:
        raise BadInput(f"The report {path} must end in one of: {', '.join(_SUFFIXES)}.")
    if path.suffix.lower() == ".html":
        for module in ("jinja2", "matplotlib"):
            import_extra(module, "report", "An HTML report")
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
    if path.suffix.lower() == ".json":
        # Without what differs between runs, but for the mean time.
        results = [
            {k: v for k, v in each.items() if k not in ("draws", "place")} for each in results
        ]
        document = {"format": FORMAT, "versions": versions, "errors": errors, "results": results}
        text = json.dumps(document, indent=1) + "\n"
    elif path.suffix.lower() == ".md":
        text = render_markdown(results, errors, versions)
    elif path.suffix.lower() == ".csv":
        text = render_csv(results)
    else:
        from .page import render_page  # needs the report extra

        text = render_page(results, errors, versions)
    write_atomically(path, text)
