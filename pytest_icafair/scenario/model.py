"""The ``Scenario`` type and its validation."""

import dataclasses
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from .._validation import BadInput, fraction_of_bound, number, one_of, whole_number
from ..metrics.bounds import sinr_bound
from ..mixtures.coded import CODED_SIZE, check_coded
from ..mixtures.conditions import check_conditions
from ..mixtures.matrices import MAX_CONDITION, own_matrix, source_levels
from ..mixtures.noise import DEFAULT_SIGMA, NOISES, noise_level, own_covariance
from ..mixtures.noisy import DEFAULT_SAMPLES, DEFAULT_SOURCES, usual_level_db
from ..mixtures.plan import Plan, plan_sources
from ..mixtures.sources import KINDS, SourceName
from .demand import Demand, calibrated_demand

Matrix = Sequence[Sequence[float]]

PASS_RATES = {"accuracy": 0.9, "robustness": 0.97}
MAX_TRIALS = 10_000
# Stands for the first kind of source that the separator declares.
DECLARED = "declared"

_RANGES = {
    "condition": (1, MAX_CONDITION),
    "alpha": (0, 0.999),
    "level_db": (-120, 120),
    "min_mer_db": (0, 300),
    "min_bin_mer_db": (0, 300),
    "pass_rate": (0.9, 1),
}
_NOISY_ONLY = ("sigma", "snr_db", "noise")
_CODED_ONLY = ("mode", "coded", "codec", "sample_rate")
_PROBLEM = (
    *("sources", "n_sources", "n_channels", "n_samples", "mixing", "condition", "alpha"),
    *("level_db", *_NOISY_ONLY, "kbps", *_CODED_ONLY, "awkward"),
)
_ONE_LINE = r"(?!\s*$)[^\x00-\x1f\x7f-\x9f\u2028\u2029]+"
_MAY_BE_LISTS = ("sources", "mixing", "noise", "awkward")


@dataclass(frozen=True, kw_only=True, repr=False)
class Scenario:
    """A family of problems, and what a separator must reach on them.

    The problem's keys are those of ``noisy_mixture``, or of ``mp3_mixture`` if ``kbps`` is given,
    and have those functions' defaults.
    """

    name: str = "scenario"
    kind: str = "accuracy"

    sources: SourceName | Sequence[SourceName] | None = None
    n_sources: int | None = None
    n_channels: int | None = None
    n_samples: int | None = None
    mixing: str | Matrix | None = None
    condition: float | None = None
    alpha: float | None = None
    level_db: float | None = None
    sigma: float | None = None
    snr_db: float | None = None
    noise: str | Matrix | None = None
    kbps: int | None = None
    mode: str | None = None
    coded: str | None = None
    codec: str | None = None
    sample_rate: int | None = None
    awkward: Sequence[str] = ()

    fraction: float | None = None
    min_mer_db: float | None = None
    min_bin_mer_db: float | None = None
    pass_rate: float | None = None
    trials: int | None = None
    repeat: bool = False

    def __post_init__(self) -> None:
        for key in KEYS:
            object.__setattr__(self, key, _checked(key, _frozen(getattr(self, key))))
        for key in _NOISY_ONLY if self.kbps is not None else _CODED_ONLY:
            if getattr(self, key) is not None:
                needs = "cannot go with" if self.kbps is not None else "needs"
                raise BadInput(f"{key} {needs} kbps: a scenario is either noisy or coded.")
        if self.sources == DECLARED:
            self.declaring(KINDS)
        else:
            self._check_problem()
            self.demand()

    def declaring(self, kinds: Sequence[str]) -> "Scenario":
        """This scenario for a separator that declares ``kinds``."""
        return dataclasses.replace(self, sources=kinds[0]) if self.sources == DECLARED else self

    def settings(self, keys: Collection[str] | None = None) -> dict[str, Any]:
        """The keys that were given, as JSON and TOML hold them."""
        given = {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if getattr(self, field.name) != field.default and (keys is None or field.name in keys)
        }
        return dict(json.loads(json.dumps(given)))

    @cached_property
    def problem(self) -> dict[str, Any]:
        """The settings that decide what is drawn."""
        return self.settings(_PROBLEM)

    @cached_property
    def plan(self) -> Plan:
        coded = self.kbps is not None
        return plan_sources(
            ("speech" if coded else KINDS[0]) if self.sources is None else self.sources,
            ("symmetric" if coded else "fair") if self.mixing is None else self.mixing,
            self.n_sources,
            self.n_channels,
            self.n_samples,
            usual=CODED_SIZE if coded else (DEFAULT_SOURCES, DEFAULT_SAMPLES),
        )

    @property
    def noise_std(self) -> float:
        """σ, however it was given; 0 for coded audio."""
        if self.kbps is not None:
            return 0.0
        return noise_level(DEFAULT_SIGMA if self.sigma is None else self.sigma, self.snr_db)

    def demand(self, by_bin: bool = False) -> Demand:
        if by_bin or self.min_mer_db is not None:
            return Demand(min_mer_db=self.min_bin_mer_db if by_bin else self.min_mer_db)
        if self.fraction is not None:
            return Demand(fraction=self.fraction)
        return calibrated_demand(self.plan.names, self._least_bound(), self.plan.n_samples)

    def to_toml(self) -> str:
        """The scenario as a file that ``--icafair-scenarios`` reads."""
        settings = {"name": self.name} | self.settings()
        lines = [
            f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()
        ]
        return "\n".join(["[[scenario]]", *lines, ""])

    def __repr__(self) -> str:
        return (
            f"Scenario({', '.join(f'{key}={value!r}' for key, value in self.settings().items())})"
        )

    def _check_problem(self) -> None:
        if self.plan.own is not None:
            raise BadInput("sources must be names or shapes. A scenario cannot hold signals.")
        whole_number("n_sources", self.plan.n_sources, 2)
        if self.fraction is not None and self.min_mer_db is not None:
            raise BadInput("fraction cannot go with min_mer_db. Keep one.")
        if self.kbps is not None:
            codec, coded = self.codec or "mp3", self.coded or "mixture"
            channels, mode = self.plan.n_channels, self.mode or "joint"
            check_coded(codec, coded, channels, self.sample_rate, self.kbps, mode)
            if self.min_mer_db is None:
                raise BadInput("min_mer_db is needed: a coded mixture has no SINR bound.")
        if isinstance(self.noise, str):
            one_of("noise", self.noise, NOISES)
        elif self.noise is not None:
            own_covariance(self.noise, self.plan.n_channels)
        if self.noise_std == 0 and self.fraction is not None:
            raise BadInput("fraction needs noise: with none there is no bound. Use min_mer_db.")

    def _least_bound(self) -> float:
        """The weakest source's bound, or a little less, before any matrix is drawn."""
        n_sources, mixing = self.plan.n_sources, self.mixing or "fair"
        level_db = usual_level_db(n_sources, mixing) if self.level_db is None else self.level_db
        matrix = own_matrix(mixing)
        matrix = np.eye(self.plan.n_channels, n_sources) if matrix is None else matrix
        noise = self.noise_std if self.noise is None or isinstance(self.noise, str) else self.noise
        bound = sinr_bound(matrix * source_levels(n_sources, level_db), noise)
        return float(max(bound.min(), 1e-30))


KEYS = tuple(field.name for field in dataclasses.fields(Scenario))


def _frozen(value: Any) -> Any:
    """Hashable, and with one spelling for each number, so that 1 and 1.0 draw the same."""
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(_frozen, value))
    if (
        isinstance(value, Real)
        and not isinstance(value, bool)
        and value < 1e15
        and not value < -1e15
    ):
        return int(float(value)) if float(value).is_integer() else float(value)
    return value


def _checked(key: str, value: Any) -> Any:
    """What can be checked of one key without the others."""
    if isinstance(value, tuple) and key not in _MAY_BE_LISTS:
        raise BadInput(f"{key} takes one value. To try several, use sweep.{key} = {list(value)}.")
    if key == "name" and not (isinstance(value, str) and re.fullmatch(_ONE_LINE, value)):
        raise BadInput(f"name must be one line of text, not {value!r}.")
    if key == "kind":
        one_of(key, value, PASS_RATES)
    if key == "repeat" and not isinstance(value, bool):
        raise BadInput(f"repeat must be true or false, not {value!r}.")
    if key == "awkward":
        return check_conditions(value if isinstance(value, tuple) else [value])
    if value is None:
        return None
    if key in _RANGES:
        number(key, value, *_RANGES[key])
    if key == "fraction":
        fraction_of_bound(value)
    if key == "trials":
        whole_number(key, value, 1, MAX_TRIALS)
    return value
