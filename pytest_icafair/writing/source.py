"""The imports that a piece of source code needs, and running it as a module."""

import re
from typing import Any

from .recipe import Adapter
from .target import Target

# What the file may import from us, in the order in which ruff sorts the names.
_OURS = (
    "Separation",
    "conformance",
    "estimator",
    "fuzz",
    "multiset",
    "reference",
    "time_frequency",
)


def library_imports(code: str) -> list[str]:
    """The imports that ``code`` needs, other than its target."""
    lines = ["import numpy as np"] if _uses("np", code) else []
    if _uses("torch", code):
        lines.append("import torch")
    if ours := [name for name in _OURS if _uses(name, code)]:
        lines.append(f"from pytest_icafair import {', '.join(ours)}")
    return lines


def _uses(name: str, code: str) -> bool:
    # Not in a comment or a string, such as the reason for a known failure.
    bare = re.sub(r'"[^"\n]*"|#.*', "", code)
    return re.search(rf"(?<![\w.]){name}[.(]", bare) is not None


def load(adapter: Adapter, target: Target) -> Any:
    """The separator that the adapter defines."""
    code = "\n".join([*adapter.functions, *adapter.statements])
    names: dict[str, Any] = {"__name__": "test_ica"}
    exec("\n".join([*library_imports(code), target.import_line, code]), names)
    return eval(adapter.name, names)
