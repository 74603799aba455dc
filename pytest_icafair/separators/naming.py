"""A name for a separator that is the same in every run and differs between separators."""

import inspect
import sys
from typing import Any

from .base import Separator, is_estimator, unwrap_partial
from .construction import parameters_of
from .signatures import defaults_of, needs_no_arguments
from .variants import Variant, is_literal


def separator_name(separator: Separator, bound_to: str) -> str:
    """Its import path and changed parameters, or ``bound_to`` if those do not identify it.

    ``bound_to`` is the test or the target that holds it. Only that tells two lambdas apart.
    """
    name = separator.own_name or _identifying_name(separator.target) or bound_to
    # The first kind declared decides what the robustness scenarios draw.
    same_draws = separator.kinds[0] == separator.usual_kinds[0]
    return name if same_draws else f"{name} on {separator.kinds[0]}"


def variant_name(separator: Separator, configured: Separator, name: str, variant: Variant) -> str:
    """``name``, with the options that the variant changes, if it changes any."""
    if not variant.choice:
        return name
    # An estimator is named as if the user had made it with these values.
    if _estimator_call(configured.target) and _shows_values(configured.target, variant):
        return separator_name(configured, name)
    now = separator.options()
    changed = [
        option
        for option, value in variant.values.items()
        if not (option in now and is_literal(value) and repr(value) == repr(now[option]))
    ]
    return f"{name}({variant.describe(*changed)})" if changed else name


def is_same_separator(first: Separator, second: Separator) -> bool:
    """Whether the two are one object, or are configured alike."""
    if first.target is second.target:
        return True
    names = [each.own_name or _identifying_name(each.target) for each in (first, second)]
    return names[0] is not None and names[0] == names[1]


def _identifying_name(target: Any) -> str | None:
    return import_path(target) or _estimator_call(target)


def _shows_values(estimator: Any, variant: Variant) -> bool:
    """``get_params`` leaves out an option that the constructor takes through ``**kwargs``."""
    parameters = parameters_of(estimator)
    values = variant.values.items()
    return all(name in parameters and repr(parameters[name]) == repr(v) for name, v in values)


def import_path(target: Any) -> str | None:
    """The shortest ``module:name`` that gives this very function or class."""
    if not (inspect.isfunction(target) or inspect.isclass(target)):
        return None
    packages, name = str(target.__module__).split("."), target.__name__
    for depth in range(1, len(packages) + 1):
        module = ".".join(packages[:depth])
        if module in sys.modules and vars(sys.modules[module]).get(name) is target:
            return f"{module}:{name}"
    return None


def path_of_its_code(target: Any) -> str | None:
    """The ``module:name`` of the function or class that does the separating, if it is known."""
    target = unwrap_partial(target)
    if path := import_path(target):
        return path
    # The class of a compiled function or of a pipeline only wraps the user's code.
    if not (is_estimator(target) and needs_no_arguments(type(target))):
        return None
    return import_path(type(target))


def _estimator_call(target: Any) -> str | None:
    path = import_path(type(target))
    if path is None or isinstance(target, type) or not hasattr(target, "get_params"):
        return None
    defaults = defaults_of(type(target))
    parameters = sorted(parameters_of(target).items())
    if not all(is_literal(value) for _, value in parameters):
        return None
    changed = [f"{key}={value!r}" for key, value in parameters if value != defaults.get(key)]
    return f"{path}({', '.join(changed)})" if changed else path
