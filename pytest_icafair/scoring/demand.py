"""What an answer must reach on one draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._validation import BadInput
from ..metrics.arrays import DB_LIMIT, Array
from ..mixtures.sources import SourceName, kinds_of, shape_of


class Interference(NamedTuple):
    """What the weakest sound method leaves on its worst source, times the sample count."""

    per_source: float
    # Beyond four sources the others' leaks average out, so it grows as this power of their number.
    growth: float

    def among(self, n_sources: int) -> float:
        others = n_sources - 1
        return self.per_source * (others if others <= 3 else 3 * math.pow(others / 3, self.growth))

    def least_samples(self, n_sources: int, noise: float) -> float:
        """How many keep sound methods out of local minima, and the demand above luck.

        ``noise`` is the reciprocal of the bound.
        """
        # Few sources leave few ways to be wrong, so luck reaches further.
        room = SLACK / 10 ** ({2: 15, 3: 9}.get(n_sources, 6) / 10) - noise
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


@dataclass(frozen=True)
class Demand:
    """One of: a fraction of the bound, the formula's interference, or a MER in dB.

    With none of them, nothing is asked.
    """

    fraction: float | None = None
    interference: float | None = None
    min_mer_db: float | None = None

    @property
    def asks_anything(self) -> bool:
        return bool(self.fraction or self.interference or self.min_mer_db not in (None, -DB_LIMIT))

    def required_sinr(self, bound: Array, n_samples: int) -> Array:
        if self.interference is None:
            return bound * self.fraction if self.fraction else np.zeros_like(bound)
        return SLACK / (1 / bound + self.interference / n_samples)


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


def calibrated_demand(names: Sequence[SourceName], least_bound: float, n_samples: int) -> Demand:
    """The formula's demand, if it tells separators from non-separators on this problem."""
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
    return Demand(interference=INTERFERENCE[family].among(len(names)))


def _is_calibrated(name: SourceName) -> bool:
    shape = shape_of(name)
    if shape is None:
        return name in INTERFERENCE
    low, high = SUPER_GAUSSIAN_SHAPES
    return shape == "bpsk" or low <= shape <= high or shape >= LEAST_SUB_GAUSSIAN_SHAPE
