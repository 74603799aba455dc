"""What an answer must reach on one draw."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._validation import BadInput
from ..metrics.arrays import Array
from ..mixtures.sources import SourceName, kinds_of, shape_of

# With no threshold given, the demand is SLACK / (1/bound + c·(d − 1)/N). Each family's c comes
# from the weakest sound method: `python -m tests.calibration formula` prints this table.
SLACK = 0.5
INTERFERENCE = {
    "super-gaussian": 31,
    "sub-gaussian": 11,
    "mixed": 19,
    "one-gaussian": 55,
    "non-stationary": 14,
    "coloured": 2,
}
# The shapes that were calibrated. Nearer to 2, the sample count needed grows without limit.
SUPER_GAUSSIAN_SHAPES = (0.5, 1.0)
LEAST_SUB_GAUSSIAN_SHAPE = 5.0


@dataclass(frozen=True)
class Demand:
    """One of: a fraction of the bound, the formula's c, or a MER in dB."""

    fraction: float | None = None
    interference: float | None = None
    min_mer_db: float | None = None

    def required_sinr(self, bound: Array, n_samples: int) -> Array:
        if self.interference is None:
            return bound * (self.fraction or 0.0)
        return SLACK / (1 / bound + self.interference * (len(bound) - 1) / n_samples)


def least_useful_sinr(n_sources: int) -> float:
    """A demand below this could be met by luck: few sources leave few ways to be wrong."""
    return float(10 ** ({2: 15, 3: 9}.get(n_sources, 6) / 10))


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
    error = 1 / least_bound + INTERFERENCE[family] * (len(names) - 1) / n_samples
    if SLACK / error < least_useful_sinr(len(names)):
        raise BadInput(
            "The calibrated demand is so low here that a non-separator could meet it. Raise "
            "n_samples, lower sigma, or give a fraction of the bound or a MER threshold."
        )
    return Demand(interference=INTERFERENCE[family])


def _is_calibrated(name: SourceName) -> bool:
    shape = shape_of(name)
    if shape is None:
        return name in INTERFERENCE
    low, high = SUPER_GAUSSIAN_SHAPES
    return shape == "bpsk" or low <= shape <= high or shape >= LEAST_SUB_GAUSSIAN_SHAPE
