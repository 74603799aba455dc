"""Sources under one mixing matrix: what noisy and coded problems share."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array
from ..mixtures.matrices import Construction, check_counts, draw_mixing, own_matrix
from ..mixtures.mixture import Targets
from ..mixtures.recordings import Audio, as_recordings
from ..mixtures.sources import (
    AUDIO,
    SourceChoice,
    SourceName,
    draw_sources,
    own_sources,
    source_names,
)
from .base import Problem, Size


@dataclass(frozen=True, kw_only=True, eq=False)
class Instantaneous(Problem):
    """A size that is not given is read from the arrays that are, or else is the usual one."""

    usual: ClassVar[tuple[int, int]]  # sources, samples

    sources: SourceChoice
    mixing: Construction | ArrayLike
    audio: Audio = None
    n_sources: int | None = None
    n_channels: int | None = None
    n_samples: int | None = None
    condition: float | None = None
    alpha: float | None = None
    targets: Targets = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.source_names  # noqa: B018 (reading them checks them)
        # Not errors, since a sweep may hold some cases to which the key does apply.
        for key, applies in self._applies().items():
            if not applies and np.any(getattr(self, key) != getattr(type(self), key)):
                warnings.warn(f"{key} has no effect with the other settings here.", stacklevel=5)

    def _applies(self) -> dict[str, bool]:
        """The keys that need other settings to have an effect, and whether they have those."""
        mixing = self.mixing if isinstance(self.mixing, str) else None
        return {
            "alpha": mixing == "symmetric",
            "condition": mixing in ("fair", "recipe"),
            "sources": self.audio is None or all(name in AUDIO for name in np.ravel(self.sources)),
        }

    @cached_property
    def size(self) -> Size:
        n_sources, n_channels, n_samples = self.n_sources, self.n_channels, self.n_samples
        if self._signals is not None:
            if self.audio is not None:
                raise BadInput("Give audio or an array of sources, not both.")
            n_samples = _agreed("n_samples", n_samples, "sources", self._signals.shape[1])
        if isinstance(self.sources, list | tuple | np.ndarray):
            n_sources = _agreed("n_sources", n_sources, "sources", len(self.sources))
        if (matrix := own_matrix(self.mixing)) is not None:
            n_sources = _agreed("n_sources", n_sources, "mixing", matrix.shape[1])
            n_channels = _agreed("n_channels", n_channels, "mixing", len(matrix))
        n_sources = self.usual[0] if n_sources is None else n_sources
        wide = matrix is not None or self.targets is not None
        n_channels, n_sources = check_counts(n_sources, n_channels, wide=wide)
        if matrix is None and self.mixing == "symmetric" and n_channels != n_sources:
            raise BadInput("mixing='symmetric' is square. For more channels use mixing='fair'.")
        n_samples = self.usual[1] if n_samples is None else n_samples
        return Size(n_sources, n_channels, whole_number("n_samples", n_samples, n_channels + 1))

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        generated = self._signals is None and self.audio is None
        return source_names(self.sources, self.size.n_sources) if generated else ()

    @property
    def uses_audio(self) -> bool:
        return all(name in AUDIO for name in self.source_names)

    @cached_property
    def _signals(self) -> Array | None:
        return own_sources(self.sources)

    def draw_mixing(self, rng: np.random.Generator) -> Array:
        return draw_mixing(self.mixing, *self.size[:2], self.condition, self.alpha, rng)

    def draw_sources(self, sample_rate: int, rng: np.random.Generator) -> Array:
        """Standardised, (sources, samples)."""
        n_sources, _, n_samples = self.size
        if self.audio is not None:
            return as_recordings(self.audio).draw(n_sources, n_samples, sample_rate, rng)
        if self._signals is not None:
            return self._signals
        return draw_sources(self.source_names, n_samples, rng, sample_rate)

    def __str__(self) -> str:
        what = "sources" if self.audio is None else "recordings"
        if len(set(self.source_names)) == 1:
            name = self.source_names[0]
            what = f"{name} sources" if isinstance(name, str) else f"sources of shape {name:g}"
        n_sources, n_channels, n_samples = self.size
        return f"{n_sources} {what} in {n_channels} channels, {n_samples:,} samples"


def _agreed(size: str, asked: int | None, given: str, actual: int) -> int:
    if asked is not None and asked != actual:
        raise BadInput(f"{size} is {asked}, but {given} has {actual}.")
    return actual
