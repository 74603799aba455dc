"""A drawn problem that consists of several data sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._validation import BadInput
from ..metrics.arrays import Array
from .mixture import Awkward, Mixture, Targets, strided_copy


@dataclass(frozen=True, eq=False, repr=False)
class Datasets(Mixture):
    """Mixtures of one size, stacked along a first axis. Source n of each belongs together."""

    members: tuple[Mixture, ...] = ()

    def __post_init__(self) -> None:
        # Each member has been checked already.
        for array in (self.observed, self.sources, self.mixing):
            array.flags.writeable = False

    @classmethod
    def joined(cls, datasets: Sequence[Mixture]) -> Mixture:
        first, awkward = datasets[0], None
        if first.awkward:
            transforms = np.stack([each.awkward.transform for each in datasets if each.awkward])
            awkward = Awkward(cls.joined([each.underlying for each in datasets]), transforms)
        return cls(
            _in_layout_of(first.observed, np.stack([each.observed for each in datasets])),
            np.stack([each.sources for each in datasets]),
            np.stack([each.mixing for each in datasets]),
            first.sigma,
            f"{len(datasets)} data sets, each of {first.description}",
            awkward=awkward,
            members=tuple(datasets),
        )

    @property
    def datasets(self) -> tuple[Mixture, ...]:
        return self.members

    @property
    def model(self) -> str:
        return "multiset"

    @cached_property
    def noise_covariance(self) -> Array:
        return np.stack([each.noise_covariance for each in self.members])

    @cached_property
    def covariance(self) -> Array:
        return np.stack([each.covariance for each in self.members])

    def of(self, targets: Targets, n_outputs: int | None = None) -> Mixture:
        if targets is not None or n_outputs is not None:
            raise BadInput(
                "targets and n_outputs cannot go with several data sets: every source is judged."
            )
        return self


def _in_layout_of(example: Array, stack: Array) -> Array:
    """The layout in memory may be the awkward condition, so stacking must not lose it."""
    if example.flags.c_contiguous:
        return stack
    return np.asfortranarray(stack) if example.flags.f_contiguous else strided_copy(stack)
