"""A separator that is a function of X. It is given the settings that its signature names."""

import functools
from collections.abc import Callable, Collection, Mapping
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from ..metrics.arrays import Array
from .base import Instance, Separator, Settings, bound_keywords
from .forms import Form
from .signatures import named_parameters, signature_of, takes_any_keyword

# The names that each setting goes by. A function is given the first one that it has.
SETTING_NAMES = {
    "seed": ("seed", "rng", "random_state"),
    "n_sources": ("n_sources", "n_components"),
    "max_iter": ("max_iter",),
    "w_init": ("w_init",),
}


class Function(Separator):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self._parameters = open_parameters(target)
        bound = bound_keywords(target)
        # For each parameter that we fill, the setting that it is filled from.
        self._filled_from: dict[str, str] = {}
        for setting, names in SETTING_NAMES.items():
            present = [name for name in names if name in bound or name in self._parameters]
            if not present:
                continue
            if present[0] in bound:
                self._note_fixed(setting, bound[present[0]])
                continue
            self._filled_from[present[0]] = setting
            if setting == "n_sources" and self._parameters[present[0]].default is None:
                self.abilities.add("rank")
        if "max_iter" in bound:  # the contracts on convergence replace the user's value
            self._parameters["max_iter"] = Parameter("max_iter", Parameter.KEYWORD_ONLY)
            self._filled_from["max_iter"] = "max_iter"
        self._note_filled(self._filled_from.values())

    @staticmethod
    def accepts(target: Any) -> bool:
        return callable(target) and not isinstance(target, type)

    def options(self) -> dict[str, Any]:
        defaults = {name: each.default for name, each in self._parameters.items()}
        return defaults | bound_keywords(self.target)

    def takes(self, option: str) -> bool:
        return self.names(option) or takes_any_keyword(self.target)

    def _configured(self, options: Mapping[str, Any]) -> Any:
        return functools.partial(self.target, **options)

    def build(self, settings: Settings) -> Instance:
        positional, keywords = [], {}
        for name, parameter in self._parameters.items():
            value = None
            if name in self._filled_from:
                value = getattr(settings, self._filled_from[name])
            if name == "rng" and value is not None:
                value = np.random.default_rng(value)
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                positional.append(parameter.default if value is None else value)
            elif value is not None:
                keywords[name] = value

        def separate(X: Array) -> Any:
            return self.target(X, *positional, **keywords)

        return Instance(separate)


def open_parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters that a function names after X, and that the user has not bound."""
    data = next(iter(signature_of(function).parameters), None)
    taken = {data, *bound_keywords(function)}
    return {name: each for name, each in named_parameters(function).items() if name not in taken}


def pass_on_parameters(
    wrapper: Callable[..., Any], wrapped: Callable[..., Any], form: Form
) -> Callable[..., Any]:
    """Mark an adapter's wrapper with its form, and with the parameters of what it wraps."""
    parameters = [Parameter("signals", Parameter.POSITIONAL_ONLY)]
    parameters += open_parameters(wrapped).values()
    if takes_any_keyword(wrapped):
        parameters.append(Parameter("keywords", Parameter.VAR_KEYWORD))
    vars(wrapper).update(__signature__=Signature(parameters), icafair_form=form)
    return wrapper
