"""A separator that is a function of X. It is told whatever its signature names."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping
from inspect import Parameter
from typing import Any

import numpy as np

from .base import Fit, Request, Separator
from .separation import ByBin

# For each field of a request, the names that it goes by. A function is given the first it has.
_NAMES = {
    "seed": ("seed", "rng", "random_state"),
    "n_sources": ("n_sources", "n_components"),
    "max_iter": ("max_iter",),
    "w_init": ("w_init",),
}


class Function(Separator):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self._parameters = open_parameters(target)
        bound = target.keywords if isinstance(target, functools.partial) else {}
        self._roles: dict[str, str] = {}
        for role, names in _NAMES.items():
            name = next((name for name in names if name in bound or name in self._parameters), None)
            if name in self._parameters:
                self._roles[name] = role
            elif name:
                self._note_fixed(role, bound[name])
        if "max_iter" in bound:  # the contracts on it set their own
            self._parameters["max_iter"] = Parameter("max_iter", Parameter.KEYWORD_ONLY)
            self._roles["max_iter"] = "max_iter"
        self.abilities.update(self._roles.values())
        counts = [name for name, role in self._roles.items() if role == "n_sources"]
        if counts and self._parameters[counts[0]].default is None:
            self.abilities.add("rank")

    @staticmethod
    def accepts(target: Any) -> bool:
        return callable(target) and not isinstance(target, type)

    def options(self) -> dict[str, Any]:
        named = {name: each.default for name, each in self._parameters.items()}
        return named | dict(
            self.target.keywords if isinstance(self.target, functools.partial) else {}
        )

    def takes(self, option: str) -> bool:
        return super().takes(option) or takes_any_keyword(self.target)

    def _configured(self, options: Mapping[str, Any]) -> Any:
        return functools.partial(self.target, **options)

    def separate(self, request: Request) -> Any:
        positional, keywords = [], {}
        for name, parameter in self._parameters.items():
            value = getattr(request, self._roles[name]) if name in self._roles else None
            if name == "rng" and value is not None:
                value = np.random.default_rng(value)
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                positional.append(parameter.default if value is None else value)
            elif value is not None:
                keywords[name] = value
        return self.target(request.X, *positional, **keywords)

    def read(self, outcome: Any, request: Request) -> Fit:
        return Fit(
            outcome, changed=["input"] * (isinstance(outcome, ByBin) and outcome.changed_input)
        )


def open_parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    """Those that it names after X, and that the user has not bound."""
    parameters = list(_signature(function).parameters.values())[1:]
    bound = function.keywords if isinstance(function, functools.partial) else {}
    unnamed = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return {p.name: p for p in parameters if p.kind not in unnamed and p.name not in bound}


def takes_any_keyword(function: Callable[..., Any]) -> bool:
    return any(p.kind is Parameter.VAR_KEYWORD for p in _signature(function).parameters.values())


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # compiled functions may have none
        return inspect.Signature()
