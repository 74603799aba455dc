"""Import the target, and describe it as plain data. This runs in the worker."""

import inspect
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from .._validation import BadInput, load_target
from ..separators import adapt
from ..separators.base import is_estimator, unwrap_partial
from ..separators.command import CommandLine
from ..separators.conventions import Described
from .parameters import Parameter, parameters_of

# The methods that may do the separating, the likeliest first.
_METHODS = (
    "fit$|fit_transform$",
    "__call__|separat|unmix|demix|decompos",
    "fit|run|train|learn|solve|execut|optimi",
    "estimat|comput|calc|factor|ica",
    "transform|apply|process|forward",
)
_MOST_METHODS = 4
_NEVER_SEPARATE = ("_", "set", "get", "plot", "inverse", "init", "reset")
# In the order in which they are called.
_PREPARATIONS = ("preprocess", "prepare", "center", "centre", "whiten")
_STEPS = ("step", "update", "iterate")
# Names that the test file uses itself, or that pytest would collect.
_TAKEN = re.compile(
    r"adapted|make|conformance|estimator|fuzz|reference|Separation|time_frequency|multiset|np|sys"
    r"|torch|Path|model|result|options|seed|mean|white|whitening|centred|matrices|unmixing"
    r"|[A-Zs]|[Tt]est.*"
)


@dataclass(frozen=True, kw_only=True)
class Target:
    # The line that imports it, and the expression that then names it.
    import_line: str
    name: str
    # "ready" is a separator that one of our own adapters has made.
    kind: Literal["function", "class", "instance", "ready"]
    # Those of the function, or of the constructor.
    parameters: tuple[Parameter, ...] = ()
    methods: dict[str, tuple[Parameter, ...]] = field(default_factory=dict)
    # Methods without arguments: those that prepare the data, and one that makes one iteration.
    preparations: tuple[str, ...] = ()
    step: str | None = None
    is_estimator: bool = False
    doc: str = ""
    uses_torch: bool = False
    # The file of its top package or module, if it has one.
    location: Path | None = None


def describe(path: str) -> Target:
    """``path`` is ``module:name``."""
    thing = load_target(path)
    module, _, name = path.partition(":")
    first, dot, rest = name.partition(".")
    import_line = f"from {module} import {first}"
    if _TAKEN.fullmatch(first):
        import_line, name = f"{import_line} as my_ica", f"my_ica{dot}{rest}"
    kind, doc = _kind_of(thing), _doc_of(thing)
    parameters: tuple[Parameter, ...] = ()
    if kind in ("function", "class"):
        parameters = parameters_of(thing, doc)
    elif kind == "instance":
        parameters = parameters_of(type(thing), doc)
    return Target(
        import_line=import_line,
        name=name,
        kind=kind,
        parameters=parameters,
        methods=_methods_of(unwrap_partial(thing)) if kind == "class" else {},
        preparations=_without_arguments(thing, _PREPARATIONS),
        step=next(iter(_without_arguments(thing, _STEPS)), None),
        is_estimator=is_estimator(thing),
        doc=doc,
        uses_torch="torch" in sys.modules,
        location=_location(module),
    )


def _kind_of(thing: Any) -> Literal["function", "class", "instance", "ready"]:
    if isinstance(thing, CommandLine | Described) or hasattr(thing, "icafair_form"):
        return "ready"
    if inspect.isclass(unwrap_partial(thing)):
        return "class"
    if is_estimator(thing):
        adapt(thing)  # for its error, if the instance cannot be copied
        return "instance"
    if callable(thing):
        return "function"
    raise BadInput(f"{thing!r:.80} is not a function, a class or an estimator.")


def _doc_of(thing: Any) -> str:
    thing = unwrap_partial(thing)
    holders = [thing, thing.__init__] if inspect.isclass(thing) else [thing]
    return "\n".join(inspect.getdoc(each) or "" for each in holders)


def _methods_of(cls: type) -> dict[str, tuple[Parameter, ...]]:
    routines = {
        name: member
        for name, member in inspect.getmembers(cls, inspect.isfunction)
        if (name == "__call__" or not name.startswith(_NEVER_SEPARATE))
        # A neural network's base class brings dozens of methods, such as train and apply.
        and not member.__module__.startswith("torch.")
    }
    likely = [name for pattern in _METHODS for name in routines if re.search(pattern, name.lower())]
    return {
        name: parameters_of(routines[name], inspect.getdoc(routines[name]) or "")
        for name in list(dict.fromkeys(likely))[:_MOST_METHODS]
    }


def _without_arguments(thing: Any, names: tuple[str, ...]) -> tuple[str, ...]:
    """Those of these methods that it has, and that need no argument."""
    methods = {name: getattr(unwrap_partial(thing), name, None) for name in names}
    return tuple(
        name
        for name, method in methods.items()
        if inspect.isfunction(method)
        and not any(each.is_required for each in parameters_of(method, ""))
    )


def _location(module: str) -> Path | None:
    top = sys.modules[module.partition(".")[0]]
    places = list(getattr(top, "__path__", [])) or [getattr(top, "__file__", None)]
    return Path(places[0]).resolve() if places[0] else None
