"""A separator that follows scikit-learn's conventions."""

import copy
import inspect
import re
from collections.abc import Collection
from typing import Any

import numpy as np

from ..mixtures.mixture import copy_of
from .base import Fit, Request, Separator
from .separation import Separation

# The parameters that we may set, and the field of a request that each is set from.
_ROLES = {"random_state": "seed", "n_components": "n_sources"}


class Estimator(Separator):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self._prototype = _instance(target)
        parameters = parameters_of(self._prototype)
        # Those that the user has left alone, also inside a pipeline's steps.
        self._open: dict[str, str] = {}
        for key, value in parameters.items():
            step, _, name = key.rpartition("__")
            if name == "w_init":
                self._note_fixed(name, value)
            elif name in _ROLES:
                owner = parameters.get(step, self._prototype)
                if value is None or value == constructor_defaults(type(owner)).get(name):
                    self._open[key] = _ROLES[name]
                else:
                    self._note_fixed(_ROLES[name], value)
        self.abilities.update(self._open.values())
        if hasattr(self._prototype, "transform"):
            self.abilities.add("transform")

    @staticmethod
    def accepts(target: Any) -> bool:
        return hasattr(target, "fit") or hasattr(target, "fit_transform")

    def separate(self, request: Request) -> Any:
        estimator = self._fresh(request)
        if hasattr(estimator, "fit_transform"):
            return estimator, estimator.fit_transform(request.X.T)
        # A copy, in case fit changes its input.
        unseen = request.X.T.copy()
        estimator.fit(request.X.T)
        return estimator, estimator.transform(unseen) if "transform" in self.abilities else None

    def read(self, outcome: Any, request: Request) -> Fit:
        estimator, sources = outcome
        answer = Separation(
            unmixing=getattr(estimator, "components_", None),
            mixing=getattr(estimator, "mixing_", None),
            sources=None if sources is None else np.asarray(sources).T,
        )
        batches = request.transform if "transform" in self.abilities else ()
        transformed = [np.asarray(estimator.transform(copy_of(X).T)).T for X in batches]
        return Fit(answer, transformed=transformed)

    def hint(self, problem: str, request: Request) -> str:
        # With X the wrong way round, the sample count turns up where a channel count belongs.
        if not re.search(rf"\b{request.X.shape[1]}\b", problem.partition("\n")[0]):
            return ""
        return (
            "\nAn estimator is given X as (samples, channels), as in scikit-learn. If yours takes "
            "(channels, samples), wrap it in a function."
        )

    def _fresh(self, request: Request) -> Any:
        settings = {key: getattr(request, role) for key, role in self._open.items()}
        return _set(_copy(self._prototype), settings)


def parameters_of(estimator: Any) -> dict[str, Any]:
    """A pipeline's include those of its steps, as ``step__name``."""
    get_params = getattr(estimator, "get_params", None)
    return dict(get_params() if get_params else getattr(estimator, "__dict__", {}))


def _copy(estimator: Any) -> Any:
    """An unfitted copy. A clone is the second choice: it loses what ``get_params`` leaves out."""
    clone = getattr(estimator, "__sklearn_clone__", None)
    if clone and any(name.endswith("_") and name[0] != "_" for name in vars(estimator)):
        return clone()
    try:
        return copy.deepcopy(estimator)
    except TypeError:  # it holds a lock, a file or the like
        return clone() if clone else copy.copy(estimator)


def _set(estimator: Any, settings: dict[str, Any]) -> Any:
    if hasattr(estimator, "set_params"):
        estimator.set_params(**settings)
    else:
        for key, value in settings.items():
            object.__setattr__(estimator, key, value)  # also on a frozen dataclass
    return estimator


def constructor_defaults(cls: type) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(cls).parameters.items()}


def _instance(estimator: Any) -> Any:
    if not isinstance(estimator, type):
        return estimator
    defaults = constructor_defaults(estimator)
    required = [name for name, value in defaults.items() if value is inspect.Parameter.empty]
    try:
        return estimator(**{name: None for name in required if name in _ROLES})
    except TypeError as error:
        raise TypeError(
            f"Cannot make a {estimator.__name__} ({error}). Give an instance."
        ) from None
