"""An answer as scorers see it: with the awkward transform undone, so that it moves no threshold."""

import numpy as np

from ..metrics.arrays import Array, adjoint, unit_rows
from ..metrics.spectra import cross_by_bin, regress_by_bin, short_time
from ..mixtures.mixture import Mixture
from ..separators.separation import Parts


class Answer:
    """``unmixing`` and ``mixing`` are on the underlying problem's channels, by bin or not."""

    def __init__(self, given: Parts, mixture: Mixture) -> None:
        self.given, self.mixture = given, mixture
        if given.by_bin and given.arrays.keys() == {"sources"} and not mixture.is_room:
            given = Parts(_filters_behind(np.asarray(given.sources), mixture, given.window))
        # A bin that is not judged may hold anything.
        with np.errstate(all="ignore"):
            self.unmixing = None if given.unmixing is None else self.undo(given.unmixing)
            self.mixing = None if given.mixing is None else self.undo_mixing(given.mixing)

    def undo(self, unmixing: Array) -> Array:
        """Its rows have norm 1."""
        rows, awkward = unit_rows(unmixing), self.mixture.awkward
        return unit_rows(rows @ awkward.transform) if awkward else rows

    def undo_mixing(self, mixing: Array) -> Array:
        if not self.mixture.awkward:
            return mixing
        columns = unit_rows(mixing.swapaxes(-1, -2)).swapaxes(-1, -2)
        return np.asarray(np.linalg.pinv(self.mixture.awkward.transform) @ columns)


def _filters_behind(spectrograms: Array, mixture: Mixture, window: int) -> Array:
    channels = short_time(mixture.observed.astype(np.float64), window)
    return regress_by_bin(cross_by_bin(spectrograms, channels), cross_by_bin(channels, channels))


def implied_mixing(unmixing: Array, covariance: Array) -> Array:
    """C Wᴴ (W C Wᴴ)⁻¹. The pseudo-inverse would depend on weights where there is no signal."""
    cross = covariance @ adjoint(unmixing)
    return np.asarray(cross @ np.linalg.pinv(unmixing @ cross))
