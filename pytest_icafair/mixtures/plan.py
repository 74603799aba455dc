"""Settle a problem's sizes and sources, and refuse bad ones, before anything is drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array
from .matrices import check_counts, own_matrix
from .recordings import Audio, Recordings, as_recordings
from .sources import SourceChoice, SourceName, draw_sources, own_sources, source_names

MAX_VALUES = 2**28


class Plan(NamedTuple):
    n_sources: int
    n_channels: int
    n_samples: int
    # What to draw each source as; empty when the sources are the user's own.
    names: tuple[SourceName, ...]
    own: Array | Recordings | None

    def draw(self, sample_rate: int, rng: np.random.Generator) -> Array:
        """Standardised sources, (sources, samples)."""
        if self.own is None:
            return draw_sources(self.names, self.n_samples, rng, sample_rate)
        if isinstance(self.own, Recordings):
            return self.own.draw(self.n_sources, self.n_samples, sample_rate, rng)
        return self.own

    def __str__(self) -> str:
        what = "recordings" if isinstance(self.own, Recordings) else "sources"
        if len(set(self.names)) == 1:
            name = self.names[0]
            what = f"{name} sources" if isinstance(name, str) else f"sources of shape {name:g}"
        return f"{self.n_sources} {what} in {self.n_channels} channels, {self.n_samples:,} samples"


def plan_sources(
    sources: SourceChoice,
    mixing: str | ArrayLike,
    n_sources: int | None,
    n_channels: int | None,
    n_samples: int | None,
    *,
    usual: tuple[int, int],
    audio: Audio = None,
) -> Plan:
    """A size that is None is read from the arrays given, or is ``usual`` (sources, samples)."""
    signals, matrix = own_sources(sources), own_matrix(mixing)
    if signals is not None:
        if audio is not None:
            raise BadInput("Give audio or an array of sources, not both.")
        n_samples = _agreed("n_samples", n_samples, "sources", signals.shape[1])
    if isinstance(sources, list | tuple | np.ndarray):
        n_sources = _agreed("n_sources", n_sources, "sources", len(sources))
    if matrix is not None:
        n_sources = _agreed("n_sources", n_sources, "mixing", matrix.shape[1])
        n_channels = _agreed("n_channels", n_channels, "mixing", len(matrix))
    n_channels, n_sources = check_counts(usual[0] if n_sources is None else n_sources, n_channels)
    if matrix is None and mixing == "symmetric" and n_channels != n_sources:
        raise BadInput("mixing='symmetric' is square. For more channels use mixing='fair'.")
    n_samples = whole_number(
        "n_samples", usual[1] if n_samples is None else n_samples, n_channels + 1
    )
    if n_channels * n_samples > MAX_VALUES:
        raise BadInput(
            f"{n_channels} channels × {n_samples:,} samples is over the limit of {MAX_VALUES:,} "
            "values. Lower n_samples."
        )
    own = signals if audio is None else as_recordings(audio)
    names = source_names(sources, n_sources) if own is None else ()
    return Plan(n_sources, n_channels, n_samples, names, own)


def _agreed(size: str, asked: int | None, given: str, actual: int) -> int:
    if asked is not None and asked != actual:
        raise BadInput(f"{size} is {asked}, but {given} has {actual}.")
    return actual
