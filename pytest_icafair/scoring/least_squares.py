"""Recover the matrix behind separated signals."""

import numpy as np

from ..metrics.arrays import Array, in_double_precision, nonzero, unit_rows
from ..metrics.moments import centred, correlation

# The share of an output's power that single precision can leave unexplained.
_ROUNDING = 1e-6
_RANK_TOLERANCE = 1e-14


class LeastSquares:
    """Least squares of outputs on centred channels."""

    def __init__(self, outputs: Array, observed: Array) -> None:
        self.outputs = centred(outputs)
        channels = centred(in_double_precision(observed))
        self._scale = channels.scale
        self._coherence = correlation(channels, channels)
        self._cross = correlation(self.outputs, channels)
        weights = np.linalg.lstsq(self._coherence.conj(), self._cross.T, _RANK_TOLERANCE)[0].T
        self.unmixing: Array = weights * (self._scale > 0) / nonzero(self._scale)
        dead = self.outputs.std == 0
        self.is_linear: Array = dead | (self.agreement(self.unmixing) > 1 - _ROUNDING)

    def agreement(self, unmixing: Array) -> Array:
        """The squared correlation of each output with its row of ``unmixing`` applied to X."""
        weights = unit_rows(unit_rows(unmixing) * self._scale)
        power = ((weights @ self._coherence) * weights.conj()).real.sum(axis=1)
        both_dead = (power == 0) & (self.outputs.std == 0)
        shared = np.abs((weights * self._cross.conj()).sum(axis=1))
        return np.asarray(shared**2 / nonzero(power) + both_dead)

    @np.errstate(all="ignore")  # parts may be on any two scales
    def gain(self, unmixing: Array) -> Array:
        """For each output, the factor c in ``unmixing @ X = c * output``. It is 1 if constant."""
        weights = unmixing * self._scale / nonzero(self.outputs.scale)[:, None]
        return np.asarray((weights * self._cross.conj()).sum(axis=1) + (self.outputs.std == 0))
