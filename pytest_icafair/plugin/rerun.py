"""The command that runs one test again, on the same draws."""

import os
import shlex
from collections.abc import Iterable

import pytest

from .options import Options


def rerun_command(options: Options, selector: Iterable[str], *, baseline: bool = False) -> str:
    """``selector`` holds the arguments that choose the test."""
    words = ["pytest", *selector, f"--icafair-seed={options.seed}"]
    for key in ("audio", "baseline") if baseline else ("audio",):
        if value := options.config.getoption(f"icafair_{key}"):
            words.append(f"--icafair-{key}={value}")
    return shlex.join(words)


def node_id(item: pytest.Item) -> str:
    """As pytest takes it from the folder where this run began."""
    _, separator, names = item.nodeid.partition("::")
    return os.path.relpath(item.path, item.config.invocation_params.dir) + separator + names
