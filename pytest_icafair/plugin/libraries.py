"""Which libraries a separator comes from, so that a report can give their versions."""

import functools
import importlib.metadata
import inspect
import sys
from contextlib import suppress
from typing import Any

# Every report gives these anyway.
_OURS = {"pytest_icafair", "pytest", "numpy", "scipy"}


def libraries_of(target: Any) -> dict[str, str]:
    """The version of the separator's package. For a wrapper, those of the packages it calls."""
    versions: dict[str, str] = {}
    pending, seen = [target], set()
    while pending:
        each = pending.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        package = _package(each)
        if version := _version(package):
            versions[package] = version
        elif isinstance(each, functools.partial):
            pending.append(each.func)
        elif inspect.isfunction(each):
            with suppress(ValueError):  # it names a variable that has no value yet
                used = inspect.getclosurevars(each)
                pending += used.nonlocals.values()
                if package not in _OURS:
                    pending += used.globals.values()
    return dict(sorted(versions.items()))


def _package(thing: Any) -> str:
    if inspect.ismodule(thing):
        return thing.__name__.partition(".")[0]
    owner = thing if inspect.isroutine(thing) or inspect.isclass(thing) else type(thing)
    return str(getattr(owner, "__module__", None) or "builtins").partition(".")[0]


@functools.cache
def _version(package: str) -> str | None:
    if package in _OURS or package in sys.stdlib_module_names:
        return None
    # Prefer __version__: it describes the code that ran, which may not be the installed code.
    if isinstance(version := getattr(sys.modules.get(package), "__version__", None), str):
        return version
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(package)
    return None
