"""A stream: a long record whose first part is for learning, and whose mixing may change there."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._validation import BadInput, number, whole_number
from ..mixtures.conditions import NOT_IN_A_ROOM
from ..mixtures.mixture import Mixture
from ..mixtures.sources import SourceChoice, SourceName
from ..scoring.thresholds import Threshold
from .base import Problem, Size
from .noisy import Noisy
from .room import Room

_SAMPLES, _SAMPLES_IN_A_ROOM = 60_000, 160_000
_OWN_KEYS = {"learning", "change_at", "n_samples"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Stream(Problem):
    # Shares of the record: the part that is not scored, and the part under an earlier mixing.
    learning: float
    change_at: float | None = None
    sources: SourceChoice | None = None
    n_sources: int | None = None
    n_channels: int | None = None
    n_samples: int | None = None
    condition: float | None = None
    sigma: float | None = None
    snr_db: float | None = None
    rt60: float | None = None
    sample_rate: int | None = None

    def __post_init__(self) -> None:
        number("learning", self.learning, 0.05, 0.95)
        if self.change_at is not None:
            number("change_at", self.change_at, 0.01)
            if self.change_at > self.learning:
                raise BadInput("change_at must be at most learning: one mixing is scored.")
        super().__post_init__()
        whole_number("n_sources", self.size.n_sources, 2)
        whole_number("n_samples of a stream", self.size.n_samples, 200 * self.size.n_channels)

    @cached_property
    def _batch(self) -> Noisy | Room:
        """The same problem with a fixed mixing, and with every sample scored."""
        kind, usual = (Noisy, _SAMPLES) if self.rt60 is None else (Room, _SAMPLES_IN_A_ROOM)
        keys = {key: getattr(self, key) for key in self.known_keys() - _OWN_KEYS}
        given = {key: value for key, value in keys.items() if value is not None}
        for key in sorted(given.keys() - kind.known_keys()):
            raise BadInput(f"{key} {'needs' if self.rt60 is None else 'cannot go with'} rt60.")
        return kind(**given, n_samples=usual if self.n_samples is None else self.n_samples)

    @cached_property
    def size(self) -> Size:
        return self._batch.size

    @property
    def model(self) -> str:
        return f"online {self._batch.model}"

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        return self._batch.source_names

    @property
    def needs_count(self) -> bool:
        return self._batch.needs_count

    def generate(self, rng: np.random.Generator) -> Mixture:
        n_samples = self.size.n_samples
        n_learning, description = round(self.learning * n_samples), str(self._batch)
        if self.change_at is None:
            mixture = self._batch.generate(rng)
            description = mixture.description
        else:
            n_before = round(self.change_at * n_samples)
            before = replace(self._batch, n_samples=n_before).generate(rng)
            after = replace(self._batch, n_samples=n_samples - n_before).generate(rng)
            mixture = _joined(before, after)
            description += f", with a new mixing from sample {n_before:,}"
        description += f", scored from sample {n_learning:,}"
        return replace(mixture, n_learning=n_learning, description=description)

    def threshold(self, fraction: float | None) -> Threshold:
        if fraction is None:
            raise BadInput("learning needs a threshold: give a fraction, such as 0.1.")
        return self._batch.threshold(fraction)

    def refuse_if_unsuited(self, names: Collection[str]) -> None:
        self._batch.refuse_if_unsuited(names)
        for name in sorted({*NOT_IN_A_ROOM, "contract"} & set(names)):
            raise BadInput(f"{name} cannot go with learning: it needs a record that is all scored.")


def _joined(before: Mixture, after: Mixture) -> Mixture:
    """One record after the other, with the mixing and the noise of the later one."""
    images = None
    if before.images is not None and after.images is not None:
        images = np.hstack([before.images, after.images])
    return replace(
        after,
        observed=np.hstack([before.observed, after.observed]),
        sources=np.hstack([before.sources, after.sources]),
        images=images,
    )
