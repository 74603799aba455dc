"""What a function or a class says that it takes."""

import inspect
import sys
from collections.abc import Callable
from inspect import Parameter
from typing import Any


def signature_of(target: Callable[..., Any]) -> inspect.Signature:
    try:
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            # By default annotations are evaluated, which fails for a name that is imported
            # only under TYPE_CHECKING.
            return inspect.signature(target, annotation_format=Format.FORWARDREF)
        return inspect.signature(target)
    except ValueError:  # a compiled function may have no signature
        return inspect.Signature()


def named_parameters(target: Callable[..., Any]) -> dict[str, Parameter]:
    """Every parameter except ``*args`` and ``**kwargs``."""
    unnamed = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    parameters = signature_of(target).parameters
    return {name: each for name, each in parameters.items() if each.kind not in unnamed}


def defaults_of(target: Callable[..., Any]) -> dict[str, Any]:
    """Each named parameter's default, which is ``Parameter.empty`` if it is required."""
    return {name: each.default for name, each in named_parameters(target).items()}


def needs_no_arguments(target: Callable[..., Any]) -> bool:
    return all(each is not Parameter.empty for each in defaults_of(target).values())


def takes_any_keyword(target: Callable[..., Any]) -> bool:
    parameters = signature_of(target).parameters.values()
    return any(each.kind is Parameter.VAR_KEYWORD for each in parameters)
