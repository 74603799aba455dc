"""The command that runs one test again, on the same draws."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

import pytest

from .options import Options


def rerun_command(options: Options, selector: Iterable[str], *, baseline: bool = False) -> str:
    """``selector`` holds the arguments that choose the test."""
    given = options.config.option
    words = ["pytest", *selector, f"--icafair-seed={options.seed}"]
    # These can change which tests there are, and what they draw.
    if given.inifilename:
        words += ["-c", given.inifilename]
    for setting in given.override_ini or ():
        if setting.startswith("icafair"):
            words += ["-o", setting]
    if given.importmode != "prepend":
        words.append(f"--import-mode={given.importmode}")
    if options.fast:
        words.append("--icafair-fast")
    if options.config.getoption("runxfail", False):
        words.append("--runxfail")
    for key in ("audio", "baseline") if baseline else ("audio",):
        if value := options.config.getoption(f"icafair_{key}"):
            words.append(f"--icafair-{key}={value}")
    if baseline and options.exact:
        words.append("--icafair-exact")
    return quoted(words)


def quoted(words: list[str], windows: bool = os.name == "nt") -> str:
    if not windows:
        return shlex.join(words)
    # cmd.exe knows only double quotes, and treats & | < > ^ outside them as operators.
    escaped = (word.replace('"', '""') for word in words)
    return " ".join(
        word if re.fullmatch(r"[\w.:=/\\-]+", word) else f'"{word}"' for word in escaped
    )


def node_id(item: pytest.Item) -> str:
    """The test's id, with a path relative to the folder where this run began."""
    _, separator, names = item.nodeid.partition("::")
    return relative(item.path, item.config.invocation_params.dir) + separator + names


def relative(path: Path, folder: Path) -> str:
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # they are on two drives
        return str(path)
