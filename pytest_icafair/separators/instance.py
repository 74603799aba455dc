"""One estimator, with methods that take and return numpy signals as (rows, samples)."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from ..metrics.arrays import Array
from .construction import parameters_of
from .conventions import Conventions
from .separation import BadAnswer, Separation, as_numbers
from .signatures import defaults_of

# Where a fitted estimator keeps each part of a Separation, unless its user says otherwise.
ATTRIBUTES = {
    "unmixing": "components_",
    "mixing": "mixing_",
    "mean": "mean_",
    "n_iter": "n_iter_",
    "converged": "converged_",
}


class EstimatorInstance:
    def __init__(
        self, estimator: Any, settings: Mapping[str, Any], conventions: Conventions
    ) -> None:
        self.estimator, self._settings, self._conventions = estimator, settings, conventions

    def separate(self, X: Array) -> Separation:
        if hasattr(self.estimator, "fit_transform"):
            returned = self.estimator.fit_transform(self._given(X))
            if returned is None or "sources" in self._conventions.parts:
                return self.separation()
            return self.separation(self._signals("fit_transform", returned))
        unchanged = X.copy()  # in case fit changes its input
        self.fit(X)
        has_transform = hasattr(self.estimator, "transform")
        return self.separation(self.transform(unchanged) if has_transform else None)

    def fit(self, X: Array) -> bool:
        """Fit, and say whether ``fit`` returned the estimator."""
        return self.estimator.fit(self._given(X)) is self.estimator

    def partial_fit(self, X: Array, starts: Sequence[int]) -> None:
        for block in np.split(X, starts, axis=1):
            self.estimator.partial_fit(self._given(block))

    def transform(self, X: Array) -> Array:
        return self._signals("transform", self.estimator.transform(self._given(X)))

    def inverse_transform(self, outputs: Array) -> Array:
        channels = self.estimator.inverse_transform(self._given(outputs))
        return self._signals("inverse_transform", channels)

    def separation(self, sources: Array | None = None) -> Separation:
        """What the fitted estimator has learnt."""
        named = self._conventions.parts
        usual = {part: name for part, name in ATTRIBUTES.items() if part not in named}
        parts = {part: _optional(self.estimator, name) for part, name in usual.items()}
        parts["sources"] = sources
        for part, where in named.items():
            value = (attrgetter(where) if isinstance(where, str) else where)(self.estimator)
            if value is not None and part == "sources":
                value = self._signals("sources=", value)
            elif value is not None:
                value = _without_model_axis(as_numbers(f"The {part}", value))
            parts[part] = value
        return Separation(**parts)

    def output_names(self) -> list[str] | None:
        try:
            return list(self.estimator.get_feature_names_out())
        except AttributeError as error:
            # A pipeline has this method even if one of its steps does not.
            if _is_deliberate(error, "get_feature_names_out"):
                return None
            raise

    def parameters_as_text(self) -> dict[str, str]:
        """The ``repr`` of each parameter, so that a value that is changed in place shows too."""
        named = defaults_of(type(self.estimator))
        parameters = parameters_of(self.estimator).items()
        return {key: repr(value) for key, value in parameters if key in named or "__" in key}

    def clone(self) -> None:
        """scikit-learn's clone raises an error if the constructor drops or changes a value."""
        if hasattr(self.estimator, "__sklearn_clone__"):
            known = parameters_of(self.estimator)
            self.estimator.set_params(**{k: v for k, v in self._settings.items() if k in known})
            self.estimator.__sklearn_clone__()

    def _given(self, signals: Array) -> Any:
        return self._conventions.converted(self._conventions.turned(signals))

    def _signals(self, method: str, returned: Any) -> Array:
        if returned is None:
            raise BadAnswer(f"{method} returned None. It must return the signals.")
        signals = _without_model_axis(as_numbers(f"The result of {method}", returned))
        if signals.ndim != 2:
            raise BadAnswer(f"{method} must give a matrix, not an array of shape {signals.shape}.")
        return self._conventions.turned(signals)


def _without_model_axis(array: Array) -> Array:
    """A mixture of ICA models has an axis for the models, even when there is just one."""
    if array.ndim == 3 and 1 in array.shape:
        return np.squeeze(array, array.shape.index(1))
    return array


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
