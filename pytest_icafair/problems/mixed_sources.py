"""What the problems that mix named, recorded or given sources have in common."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array, require_real
from ..mixtures.matrices import check_counts
from ..mixtures.mixture import Targets
from ..mixtures.recordings import Audio, as_recordings
from ..mixtures.sources import (
    AUDIO,
    NAMES,
    SourceChoice,
    SourceName,
    draw_sources,
    own_sources,
    source_names,
)
from .base import Problem, Size


@dataclass(frozen=True, kw_only=True, eq=False)
class MixedSources(Problem):
    """A size that is not given comes from the shapes of the user's arrays, or from a default."""

    valid_names: ClassVar[tuple[str, ...]] = NAMES

    sources: SourceChoice
    audio: Audio = None
    n_sources: int | None = None
    n_channels: int | None = None
    n_samples: int | None = None
    targets: Targets = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.generated_names  # noqa: B018 (reading them checks them)
        # Not errors, since a sweep may hold some cases to which the key does apply.
        for key, applies in self._applies().items():
            if not applies and np.any(getattr(self, key) != getattr(type(self), key)):
                warnings.warn(f"{key} has no effect with the other settings here.", stacklevel=5)

    def _applies(self) -> dict[str, bool]:
        """The keys that need other settings to have an effect, and whether they have those."""
        return {"sources": self.audio is None or all(n in AUDIO for n in np.ravel(self.sources))}

    def settle_size(self, usual: tuple[int, int], key: str, shape: tuple[int, ...] | None) -> Size:
        """``usual`` is (sources, samples), and ``shape`` the (channels, sources) of ``key``."""
        n_sources, n_channels, n_samples = self.n_sources, self.n_channels, self.n_samples
        if self._signals is not None:
            if self.audio is not None:
                raise BadInput("Give audio or an array of sources, not both.")
            n_samples = _agreed("n_samples", n_samples, "sources", self._signals.shape[1])
        if isinstance(self.sources, list | tuple | np.ndarray):
            n_sources = _agreed("n_sources", n_sources, "sources", len(self.sources))
        if shape is not None:
            n_sources = _agreed("n_sources", n_sources, key, shape[1])
            n_channels = _agreed("n_channels", n_channels, key, shape[0])
        n_sources = usual[0] if n_sources is None else n_sources
        wide = shape is not None or self.targets is not None
        n_channels, n_sources = check_counts(n_sources, n_channels, wide=wide)
        n_samples = usual[1] if n_samples is None else n_samples
        return Size(n_sources, n_channels, whole_number("n_samples", n_samples, n_channels + 1))

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        return self.generated_names

    @property
    def generated_names(self) -> tuple[SourceName, ...]:
        generated = self._signals is None and self.audio is None
        return (
            source_names(self.sources, self.size.n_sources, self.valid_names) if generated else ()
        )

    @property
    def uses_audio(self) -> bool:
        return all(name in AUDIO for name in self.generated_names)

    @cached_property
    def _signals(self) -> Array | None:
        signals = own_sources(self.sources)
        self.check_values("sources", signals)
        return signals

    def check_values(self, key: str, values: object) -> None:
        """Refuse an array of the user's own if this problem cannot hold its numbers."""
        require_real(key, values)

    def draw_sources(self, sample_rate: int, rng: np.random.Generator) -> Array:
        """Standardised, (sources, samples)."""
        n_sources, _, n_samples = self.size
        if self.audio is not None:
            return as_recordings(self.audio).draw(n_sources, n_samples, sample_rate, rng)
        if self._signals is not None:
            return self._signals
        return draw_sources(self.generated_names, n_samples, rng, sample_rate)

    def __str__(self) -> str:
        what = "sources" if self.audio is None else "recordings"
        if len(set(self.generated_names)) == 1:
            name = self.generated_names[0]
            what = f"{name} sources" if isinstance(name, str) else f"sources of shape {name:g}"
        n_sources, n_channels, n_samples = self.size
        return f"{n_sources} {what} in {n_channels} channels, {n_samples:,} samples"


def _agreed(size: str, asked: int | None, given: str, actual: int) -> int:
    if asked is not None and asked != actual:
        raise BadInput(f"{size} is {asked}, but {given} has {actual}.")
    return actual
