"""What every kind of problem has."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .._validation import BadInput
from ..mixtures.mixture import Mixture, Rng
from ..mixtures.sources import SourceName
from ..scoring.thresholds import Threshold

MAX_VALUES = 2**28


class Size(NamedTuple):
    n_sources: int
    n_channels: int
    n_samples: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem(ABC):
    """A family of mixtures. Its fields are its keys, and making one checks them."""

    is_slow_to_draw: ClassVar[bool] = False
    # The ``model`` of its mixtures, as far as that is known without drawing one.
    usual_model: ClassVar[str] = "instantaneous"
    # Whether a measurement scores its mixtures by MER, because they have no SINR bound.
    is_measured_by_mer: ClassVar[bool] = False

    @cached_property
    @abstractmethod
    def size(self) -> Size: ...

    @abstractmethod
    def generate(self, rng: np.random.Generator) -> Mixture:
        """One mixture."""

    @abstractmethod
    def threshold(self, fraction: float | None) -> Threshold:
        """The threshold when no MER threshold is given. Raise ``BadInput`` if there is none."""

    def __post_init__(self) -> None:
        _, n_channels, n_samples = self.size
        if n_channels * n_samples > MAX_VALUES:
            raise BadInput(
                f"{n_channels} channels × {n_samples:,} samples is over the limit of "
                f"{MAX_VALUES:,} values. Lower n_samples."
            )

    @property
    def model(self) -> str:
        return self.usual_model

    def refuse_if_unsuited(self, names: Collection[str]) -> None:  # noqa: B027
        """Raise ``BadInput`` for a key or an awkward condition that cannot go with it."""

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        """What each source is drawn as, if a separator must declare that kind to be tested."""
        return ()

    @property
    def also_needs(self) -> tuple[str, ...]:
        """What a separator must declare in ``sources=``, besides the kind of each source."""
        return ()

    @property
    def uses_audio(self) -> bool:
        """Whether the user's recordings, if there are any, stand in for its sources."""
        return False

    @property
    def needs_count(self) -> bool:
        """Whether a separator must be told how many outputs to give."""
        return self.size.n_channels > self.size.n_sources

    @contextmanager
    def within_memory(self) -> Iterator[None]:
        try:
            yield
        except MemoryError as error:
            raise BadInput(
                f"The problem does not fit in memory ({error}). Lower n_samples."
            ) from None

    @classmethod
    def known_keys(cls) -> set[str]:
        return {field.name for field in dataclasses.fields(cls)}

    @classmethod
    def mixture(cls, rng: Rng, **keys: Any) -> Mixture:
        """One draw that remembers its seed, for the public functions."""
        if rng is None:
            rng = int(np.random.default_rng().integers(2**32))
        seed = int(rng) if isinstance(rng, int | np.integer) else None
        problem = cls(**keys)
        with problem.within_memory():
            return dataclasses.replace(problem.generate(np.random.default_rng(rng)), seed=seed)
