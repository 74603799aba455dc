"""What the best of many outputs reaches by luck.

With more outputs than channels, some output lies near each source even if none was aimed. After
whitening, each direction is as likely as any other. So a source must lie within an angle of its
output that is so small that the same angles round all the outputs cover a quarter of all directions
at most. That holds however the outputs are spread, and so for an even fan as well as for random
ones.
"""

import numpy as np
from scipy.special import betaincinv

from ..metrics.arrays import Array, decibels, ratio
from ..metrics.mer import pairwise_mer_db
from ..mixtures.mixture import Mixture
from .limits import whitenings

_MOST_COVERED = 0.25


class Luck:
    """The levels that rule luck out, for an answer with this many outputs."""

    def __init__(self, n_outputs: int, mixture: Mixture) -> None:
        self._n_outputs, self._truth = n_outputs, mixture.underlying
        # Spare channels do not count, because PCA alone removes them.
        self._rank = max(min(mixture.n_asked, len(self._truth.mixing)), 2)
        half_parts = 1 if np.iscomplexobj(mixture.observed) else 0.5
        # The squared sine of the angle. For a random direction, it has a beta distribution.
        self._apart = betaincinv(
            half_parts * (self._rank - 1), half_parts, _MOST_COVERED / n_outputs
        )

    def sinr_db(self, bound: Array) -> Array:
        """The SINR of an output that is at that angle from the best one."""
        explained = (1 - self._apart) / (1 + ratio(np.ones(len(bound)), bound))
        return decibels(explained / (1 - explained))

    def pairwise_mer_db(self, estimate: Array, achieved_db: Array) -> Array:
        """The MER that would bring each column within that angle: (outputs, sources)."""
        whitening = whitenings(self._truth.covariance)[0][-self._rank :]
        whitened_db = pairwise_mer_db(whitening @ estimate, whitening @ self._truth.mixing)
        return np.asarray(achieved_db + decibels(1 / self._apart - 1) - whitened_db)
