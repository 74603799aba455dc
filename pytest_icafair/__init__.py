"""Tell whether an ICA implementation really separates.

pytest loads this package in every run, so each name is imported only when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import metrics, reference, strategies
    from .gates.assertions import Shortfall, assert_mer, assert_sinr
    from .gates.check import check
    from .gates.verdict import Verdict
    from .mixtures.codecs import mp3_roundtrip
    from .mixtures.coded import mp3_mixture
    from .mixtures.matrices import fair_mixing_matrix
    from .mixtures.mixture import Mixture
    from .mixtures.noisy import noisy_mixture
    from .plugin.conformance import conformance
    from .plugin.fuzzing import fuzz
    from .scenario.model import Scenario
    from .separators.separation import Separation
    from .separators.time_frequency import stft, time_frequency

__all__ = [
    "Mixture",
    "Scenario",
    "Separation",
    "Shortfall",
    "Verdict",
    "assert_mer",
    "assert_sinr",
    "check",
    "conformance",
    "fair_mixing_matrix",
    "fuzz",
    "metrics",
    "mp3_mixture",
    "mp3_roundtrip",
    "noisy_mixture",
    "reference",
    "stft",
    "strategies",
    "time_frequency",
]

_HOMES = {
    "Mixture": "mixtures.mixture",
    "Scenario": "scenario.model",
    "Separation": "separators.separation",
    "Shortfall": "gates.assertions",
    "Verdict": "gates.verdict",
    "assert_mer": "gates.assertions",
    "assert_sinr": "gates.assertions",
    "check": "gates.check",
    "conformance": "plugin.conformance",
    "fair_mixing_matrix": "mixtures.matrices",
    "fuzz": "plugin.fuzzing",
    "mp3_mixture": "mixtures.coded",
    "mp3_roundtrip": "mixtures.codecs",
    "noisy_mixture": "mixtures.noisy",
    "stft": "separators.time_frequency",
    "time_frequency": "separators.time_frequency",
}

if not TYPE_CHECKING:  # hidden from type checkers, so that they still catch a misspelt name

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name not in _HOMES:
            return importlib.import_module(f"{__name__}.{name}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
