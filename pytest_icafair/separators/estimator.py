"""A separator that follows scikit-learn's conventions."""

import re
from collections.abc import Collection, Mapping
from inspect import Parameter
from typing import Any

from ..metrics.arrays import Array
from .base import Separator, Settings, unwrap_partial
from .construction import Factory, factory_for, parameters_of
from .separation import BadAnswer, Separation, as_numbers
from .signatures import defaults_of

# The parameters that we may set, and the setting that each is set from.
_SETTINGS = {
    "random_state": "seed",
    "seed": "seed",
    "n_components": "n_sources",
    "n_sources": "n_sources",
}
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
        self._factory = target if isinstance(target, Factory) else factory_for(target)
        if isinstance(target, Factory):
            target = target.prototype
        super().__init__(target, sources)
        prototype, parameters = self._factory.prototype, self.options()
        # For each parameter that we fill, the setting that it is filled from.
        self._filled_from: dict[str, str] = {}
        for key, value in parameters.items():
            step, _, name = key.rpartition("__")
            if name == "w_init":
                self._note_fixed(name, value)
            elif name in _SETTINGS:
                default = defaults_of(type(parameters.get(step, prototype))).get(name)
                self._fill_or_leave(key, _SETTINGS[name], value, default)
        self.abilities.update(self._filled_from.values())
        self.abilities.update(name for name in ("fit", "transform") if hasattr(prototype, name))
        counts = [parameters[key] for key in self._keys_for("n_sources")]
        if counts == [None] and self.fixed_count is None and not self._requires_a_count():
            self.abilities.add("rank")
        if "max_iter" in parameters:
            self.abilities.add("max_iter")
        if "w_init" in parameters and self.guess_size is None:
            self.abilities.add("w_init")

    def _fill_or_leave(self, key: str, setting: str, value: Any, default: Any) -> None:
        if not (value is None or value == default):
            self._note_fixed(setting, value)
            return
        # Once one step of a pipeline reduces the channels, the later steps keep what they get.
        is_reduced = setting == "n_sources" and self._keys_for(setting)
        if not (is_reduced and value is None):
            self._filled_from[key] = setting

    def _keys_for(self, setting: str) -> list[str]:
        return [key for key, each in self._filled_from.items() if each == setting]

    def _requires_a_count(self) -> bool:
        defaults = defaults_of(type(self._factory.prototype))
        return any(defaults.get(key) is Parameter.empty for key in self._keys_for("n_sources"))

    @staticmethod
    def accepts(target: Any) -> bool:
        target = unwrap_partial(target)
        return hasattr(target, "fit") or hasattr(target, "fit_transform")

    def options(self) -> dict[str, Any]:
        return self._factory.parameters()

    def takes(self, option: str) -> bool:
        return self._factory.takes(option)

    def _configured(self, options: Mapping[str, Any]) -> Factory:
        return self._factory.changed(options)

    def build(self, settings: Settings) -> "EstimatorInstance":
        changes = {key: getattr(settings, each) for key, each in self._filled_from.items()}
        changes |= {"max_iter": settings.max_iter, "w_init": settings.w_init}
        given = {key: value for key, value in changes.items() if value is not None}
        return EstimatorInstance(self._factory.make(given), given)

    def hint(self, problem: str, X: Array) -> str:
        # With X the wrong way round, the sample count turns up where a channel count belongs.
        if not re.search(rf"\b{X.shape[1]}\b", problem.partition("\n")[0]):
            return ""
        return (
            "\nAn estimator is given X as (samples, channels), as in scikit-learn. If yours takes "
            "(channels, samples), wrap it in a function."
        )


class EstimatorInstance:
    """One estimator. Its methods take and return signals as (rows, samples)."""

    def __init__(self, estimator: Any, settings: Mapping[str, Any]) -> None:
        self.estimator, self._settings = estimator, settings

    def separate(self, X: Array) -> Separation:
        if hasattr(self.estimator, "fit_transform"):
            sources = self.estimator.fit_transform(X.T)
            return self.separation(None if sources is None else _signals("fit_transform", sources))
        unchanged = X.copy()  # in case fit changes its input
        self.estimator.fit(X.T)
        has_transform = hasattr(self.estimator, "transform")
        return self.separation(self.transform(unchanged) if has_transform else None)

    def fit(self, X: Array) -> bool:
        """Fit, and say whether ``fit`` returned the estimator."""
        return self.estimator.fit(X.T) is self.estimator

    def transform(self, X: Array) -> Array:
        return _signals("transform", self.estimator.transform(X.T))

    def inverse_transform(self, outputs: Array) -> Array:
        return _signals("inverse_transform", self.estimator.inverse_transform(outputs.T))

    def separation(self, sources: Array | None = None) -> Separation:
        """What the fitted estimator has learnt."""
        learnt = {part: _optional(self.estimator, name) for part, name in _ATTRIBUTES.items()}
        return Separation(sources=sources, **learnt)

    def output_names(self) -> list[str] | None:
        try:
            return list(self.estimator.get_feature_names_out())
        except AttributeError as error:
            # A pipeline has this method even if one of its steps does not.
            if _is_deliberate(error, "get_feature_names_out"):
                return None
            raise

    def parameters_as_text(self) -> dict[str, str]:
        """As text, so that a change made inside a value shows too."""
        named = defaults_of(type(self.estimator))
        parameters = parameters_of(self.estimator).items()
        return {key: repr(value) for key, value in parameters if key in named or "__" in key}

    def clone(self) -> None:
        """scikit-learn's clone raises an error if the constructor drops or changes a value."""
        if hasattr(self.estimator, "__sklearn_clone__"):
            self.estimator.set_params(**self._settings)
            self.estimator.__sklearn_clone__()


def _signals(method: str, returned: Any) -> Array:
    if returned is None:
        raise BadAnswer(f"{method} returned None. It must return the signals.")
    signals = as_numbers(f"The result of {method}", returned)
    if signals.ndim != 2:
        raise BadAnswer(f"{method} must return a matrix, not an array of shape {signals.shape}.")
    return signals.T


def _optional(estimator: Any, name: str) -> Any:
    try:
        return getattr(estimator, name)
    except AttributeError as error:
        if _is_deliberate(error, name):
            return None
        raise


def _is_deliberate(error: AttributeError, name: str) -> bool:
    """Whether the error says that ``name`` is absent. A typo inside it names another attribute."""
    return error.name in (None, name)
