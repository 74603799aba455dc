"""A separator that follows scikit-learn's conventions."""

import copy
import inspect
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import numpy as np

from ..metrics.arrays import Array
from ..mixtures.mixture import copy_of
from .base import Fit, Request, Separator, is_changed
from .separation import BadAnswer, Separation, without_output_for

# The parameters that we may set, and the field of a request that each is set from.
_ROLES = {"random_state": "seed", "n_components": "n_sources"}
# Where a fitted estimator keeps each part of a Separation.
_ATTRIBUTES = {
    "unmixing": "components_",
    "mixing": "mixing_",
    "mean": "mean_",
    "n_iter": "n_iter_",
    "converged": "converged_",
}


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
        self.abilities.update(
            name for name in ("fit", "transform") if hasattr(self._prototype, name)
        )
        counts = [parameters[key] for key, role in self._open.items() if role == "n_sources"]
        offered = {
            "rank": set(counts) == {None} and self.own_n_sources is None,
            "max_iter": "max_iter" in parameters,
            "w_init": parameters.get("w_init", False) is None,
        }
        self.abilities.update(name for name, has in offered.items() if has)

    @staticmethod
    def accepts(target: Any) -> bool:
        return hasattr(target, "fit") or hasattr(target, "fit_transform")

    def options(self) -> dict[str, Any]:
        return parameters_of(self._prototype)

    def _configured(self, options: Mapping[str, Any]) -> Any:
        return _set(_copy(self._prototype), dict(options))

    def separate(self, request: Request) -> Any:
        estimator, fit = self._fresh(request), Fit()
        before = _settings_text(estimator) if request.watch_parameters else {}
        if request.watch_parameters and hasattr(estimator, "__sklearn_clone__"):
            # It raises if the constructor drops a value, which set_params alone would never show.
            self._fresh(replace(request, n_sources=len(request.X))).__sklearn_clone__()
        if request.earlier is not None:
            estimator.fit(request.earlier.T.copy())
        if hasattr(estimator, "fit_transform") and not request.by_fit:
            sources = estimator.fit_transform(request.X.T)
        else:
            # A copy, in case fit changes its input.
            unseen = request.X.T.copy()
            fitted = estimator.fit(request.X.T)
            if request.by_fit and fitted is not estimator and hasattr(estimator, "get_params"):
                raise BadAnswer("fit must return the estimator, or fit(X).transform(X) breaks.")
            sources = estimator.transform(unseen) if "transform" in self.abilities else None
        if before:
            after = _settings_text(estimator)
            fit.changed = [name for name, text in before.items() if after.get(name) != text]
        return estimator, sources, fit

    def read(self, outcome: Any, request: Request) -> Fit:
        estimator, sources, fit = outcome
        outputs = None if sources is None else np.asarray(sources).T
        learnt = {part: getattr(estimator, name, None) for part, name in _ATTRIBUTES.items()}
        fit.answer = Separation(sources=outputs, **learnt)

        def apply(method: Any, signals: Array) -> Array:
            given = copy_of(signals)
            result = np.asarray(method(given.T)).T
            fit.changed += ["input"] * is_changed(given, signals)
            return result

        if "transform" in self.abilities:
            fit.transformed = [apply(estimator.transform, X) for X in request.transform]
        if outputs is not None and hasattr(estimator, "inverse_transform"):
            for signal in request.reconstruct:
                kept = outputs if signal is None else without_output_for(outputs, signal)
                fit.reconstructed.append(apply(estimator.inverse_transform, kept))
        if request.name_outputs:
            # A pipeline has the method even if one of its steps does not.
            with suppress(AttributeError):
                fit.output_names = list(estimator.get_feature_names_out())
        return cast(Fit, fit)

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
        settings |= {"max_iter": request.max_iter, "w_init": request.w_init}
        return _set(_copy(self._prototype), {k: v for k, v in settings.items() if v is not None})


def parameters_of(estimator: Any) -> dict[str, Any]:
    """A pipeline's include those of its steps, as ``step__name``."""
    get_params = getattr(estimator, "get_params", None)
    return dict(get_params() if get_params else getattr(estimator, "__dict__", {}))


def _settings_text(estimator: Any) -> dict[str, str]:
    """As text, so that a change made inside a value shows too."""
    own = constructor_defaults(type(estimator))
    return {k: repr(v) for k, v in parameters_of(estimator).items() if k in own or "__" in k}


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
