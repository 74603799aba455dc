"""A separator that follows scikit-learn's conventions, or says how it differs from them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from inspect import Parameter
from typing import Any

from ..metrics.arrays import Array
from .base import Separator, Settings, is_estimator
from .construction import Factory, factory_for
from .conventions import Conventions, Described
from .instance import EstimatorInstance
from .signatures import defaults_of

# The parameters that we may set, and the setting that each is set from.
SETTING_OF = {
    "random_state": "seed",
    "seed": "seed",
    "n_components": "n_sources",
    "n_sources": "n_sources",
}


class Estimator(Separator):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        described = target if isinstance(target, Described) else Described(target, Conventions())
        self._described, target = described, described.target
        self._factory = target if isinstance(target, Factory) else factory_for(target)
        prototype, parameters = self._factory.prototype, self.options()
        if not self.accepts(prototype):
            raise TypeError(f"{prototype!r:.80} is not an estimator: it has no fit method.")
        super().__init__(prototype if isinstance(target, Factory) else target, sources)
        # For each parameter that we fill, the setting that it is filled from.
        self._filled_from: dict[str, str] = {}
        for key, value in parameters.items():
            step, _, name = key.rpartition("__")
            if name == "w_init":
                self._note_fixed(name, value)
            elif name in SETTING_OF:
                defaults = defaults_of(type(parameters[step])) if step else self._factory.defaults
                self._fill_or_leave(key, SETTING_OF[name], value, defaults.get(name))
        self._note_filled(self._filled_from.values())
        methods = ("fit", "partial_fit", "transform")
        self.abilities.update(name for name in methods if hasattr(prototype, name))
        counts = [parameters[key] for key in self._keys_for("n_sources")]
        count_is_unset = counts == [None] and self.fixed_count is None
        if count_is_unset and not self._requires_a_count():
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
        defaults = self._factory.defaults
        return any(defaults.get(key) is Parameter.empty for key in self._keys_for("n_sources"))

    @staticmethod
    def accepts(target: Any) -> bool:
        return isinstance(target, Described) or is_estimator(target)

    def options(self) -> dict[str, Any]:
        return self._factory.parameters()

    def takes(self, option: str) -> bool:
        return self._factory.takes(option)

    def _configured(self, options: Mapping[str, Any]) -> Described:
        return replace(self._described, target=self._factory.changed(options))

    def build(self, settings: Settings) -> EstimatorInstance:
        changes = {key: getattr(settings, each) for key, each in self._filled_from.items()}
        changes["max_iter"], conventions = settings.max_iter, self._described.conventions
        if settings.w_init is not None:
            changes["w_init"] = conventions.converted(settings.w_init)
        given = {key: value for key, value in changes.items() if value is not None}
        return EstimatorInstance(self._factory.make(given), given, conventions)

    def hint(self, problem: str, X: Array) -> str:
        # With X the wrong way round, the sample count turns up where a channel count belongs.
        if not re.search(rf"\b{X.shape[1]}\b", problem.partition("\n")[0]):
            return ""
        if self._described.conventions.channels_first:
            return (
                "\nIt is given X as (channels, samples), as its axes= says. If it takes "
                "(samples, channels), leave axes= out."
            )
        return (
            "\nAn estimator is given X as (samples, channels), as in scikit-learn. If yours takes "
            '(channels, samples), give estimator(MyICA, axes="channels, samples").'
        )
