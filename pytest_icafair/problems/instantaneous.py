"""Sources under one mixing matrix: what noisy and coded problems share."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from ..metrics.arrays import Array
from ..mixtures.matrices import Construction, draw_mixing, own_matrix
from .base import Size
from .mixed_sources import MixedSources


@dataclass(frozen=True, kw_only=True, eq=False)
class Instantaneous(MixedSources):
    usual: ClassVar[tuple[int, int]]  # sources, samples

    mixing: Construction | ArrayLike
    condition: float | None = None
    alpha: float | None = None

    @cached_property
    def size(self) -> Size:
        matrix = own_matrix(self.mixing)
        self.check_values("mixing", matrix)
        size = self.settle_size(self.usual, "mixing", None if matrix is None else matrix.shape)
        if matrix is None and self.mixing == "symmetric" and size.n_channels != size.n_sources:
            raise BadInput("mixing='symmetric' is square. For more channels use mixing='fair'.")
        return size

    def draw_mixing(self, rng: np.random.Generator) -> Array:
        return draw_mixing(self.mixing, *self.size[:2], self.condition, self.alpha, rng)

    def _applies(self) -> dict[str, bool]:
        mixing = self.mixing if isinstance(self.mixing, str) else None
        applies = {"alpha": mixing == "symmetric", "condition": mixing in ("fair", "recipe")}
        return super()._applies() | applies
