"""What an answer must reach on one draw."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._validation import BadInput, fraction_of_bound, number
from ..metrics.arrays import DB_LIMIT, Array, decibels
from ..mixtures.sources import SourceName, kinds_of, shape_of


class Interference(NamedTuple):
    """The interference left in the weakest sound method's worst source, times the sample count."""

    per_source: float
    # Beyond four sources the others' leaks average out, so it grows as this power of their number.
    growth: float

    def among(self, n_sources: int) -> float:
        others = n_sources - 1
        return self.per_source * (others if others <= 3 else 3 * math.pow(others / 3, self.growth))

    def least_samples(self, n_sources: int, noise: float) -> float:
        """The fewest samples with which sound methods converge and luck does not pass.

        ``noise`` is the reciprocal of the bound.
        """
        # With fewer sources, a wrong answer is more likely to score well by luck.
        luck_db = {2: 15, 3: 9}.get(n_sources, 6)
        room = SLACK / 10 ** (luck_db / 10) - noise
        interference = max(self.among(n_sources), self.per_source * (n_sources - 1))
        return interference / room if room > 0 else 2.0**62


# With no threshold given, the demand is SLACK / (1/bound + interference/N).
# `python -m tests.calibration formula` holds this table against the sound panel.
SLACK = 0.5
INTERFERENCE = {
    "super-gaussian": Interference(31, 0.55),
    "sub-gaussian": Interference(11, 0.6),
    "mixed": Interference(19, 0.75),
    "one-gaussian": Interference(55, 0.55),
    "non-stationary": Interference(14, 0.5),
    "coloured": Interference(2, 1.4),
}
# The shapes that were calibrated. Nearer to 2, the sample count needed grows without limit.
SUPER_GAUSSIAN_SHAPES = (0.5, 1.0)
LEAST_SUB_GAUSSIAN_SHAPE = 5.0


class Threshold(ABC):
    """What each source must reach. There is one type for each way to say it."""

    # Whether sources are scored by their MER. Otherwise they are scored by their SINR.
    by_mer = False

    @abstractmethod
    def required_db(self, bound: Array, n_samples: int) -> Array:
        """A level for each source, given each one's SINR bound as a linear ratio."""


@dataclass(frozen=True)
class Fraction(Threshold):
    """A share of the SINR bound."""

    share: float

    def __post_init__(self) -> None:
        fraction_of_bound(self.share)

    def required_db(self, bound: Array, n_samples: int) -> Array:
        return decibels(bound * self.share)


@dataclass(frozen=True)
class Calibrated(Threshold):
    """The SINR that the weakest sound method reaches with this many samples."""

    interference: float

    def required_db(self, bound: Array, n_samples: int) -> Array:
        return decibels(SLACK / (1 / bound + self.interference / n_samples))


@dataclass(frozen=True)
class MinMer(Threshold):
    level_db: float
    by_mer = True

    def __post_init__(self) -> None:
        number("min_db", self.level_db)

    def required_db(self, bound: Array, n_samples: int) -> Array:
        return np.full(len(bound), float(self.level_db))


@dataclass(frozen=True)
class ScoreOnly(Threshold):
    """Every score passes. It is for scores that are only reported, or compared with others."""

    by_mer: bool = False

    def required_db(self, bound: Array, n_samples: int) -> Array:
        return np.full(len(bound), -DB_LIMIT)


# On an easy problem this is 10 dB. Doing nothing stays near 0 dB, and a weak method is far above.
LOOSE = Fraction(0.01)


def family_of(names: Sequence[SourceName]) -> str | None:
    """The row of ``INTERFERENCE`` that covers these sources, if one does."""
    others = [name for name in names if shape_of(name) != 2]
    kinds = {kinds_of(name)[0] if _is_calibrated(name) else None for name in others}
    if len(others) < len(names):
        identifiable = len(others) == len(names) - 1
        return "one-gaussian" if identifiable and kinds == {"super-gaussian"} else None
    if kinds == {"super-gaussian", "sub-gaussian"}:
        return "mixed"
    return kinds.pop() if len(kinds) == 1 else None


def calibrated(names: Sequence[SourceName], least_bound: float, n_samples: int) -> Calibrated:
    """The formula's threshold, if it tells separators from non-separators on this problem."""
    family = family_of(names)
    if family is None or len(names) < 2:
        raise BadInput(
            "There is no calibrated demand for these sources. Give a fraction of the bound or "
            "a MER threshold."
        )
    if n_samples < INTERFERENCE[family].least_samples(len(names), 1 / least_bound):
        raise BadInput(
            "The calibrated demand is so low here that a non-separator could meet it. Raise "
            "n_samples, lower sigma, or give a fraction of the bound or a MER threshold."
        )
    return Calibrated(INTERFERENCE[family].among(len(names)))


def _is_calibrated(name: SourceName) -> bool:
    shape = shape_of(name)
    if shape is None:
        return name in INTERFERENCE
    low, high = SUPER_GAUSSIAN_SHAPES
    return shape == "bpsk" or low <= shape <= high or shape >= LEAST_SUB_GAUSSIAN_SHAPE
