"""A drawn problem, with the truth that scoring needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ..metrics.arrays import Array, as_covariance
from .sources import SourceName

# Whatever numpy.random.default_rng takes.
Rng: TypeAlias = Any


@dataclass(frozen=True, eq=False, repr=False)
class Mixture:
    """Observed channels, and the sources, mixing and noise behind them.

    ``sources`` (sources, samples) and ``mixing`` (channels, sources) are read-only.
    ``noise`` is σ for white noise, a covariance for any other, and None for coded audio.
    """

    observed: Array
    sources: Array
    mixing: Array
    noise: float | Array | None
    description: str = "a mixture"
    seed: int | None = None
    # What each source was drawn as; empty for the user's own.
    source_names: tuple[SourceName, ...] = ()
    sample_rate: int | None = None
    kbps: float | None = None
    encoder: str | None = None
    # For awkward input: the ordinary problem, and the map from its channels to these.
    plain: "tuple[Mixture, Array] | None" = None

    def __post_init__(self) -> None:
        for array in (self.observed, self.sources, self.mixing, self.noise):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False

    @property
    def X(self) -> Array:
        """The channels, (channels, samples). Each read is a new copy that may be written to."""
        if self.observed.flags.forc:
            return self.observed.copy(order="K")
        return strided_copy(self.observed)

    @property
    def ordinary(self) -> "Mixture":
        """This draw without its awkward conditions."""
        return self.plain[0] if self.plain else self

    @property
    def sigma(self) -> float | None:
        """The standard deviation of the noise, if it is white."""
        return self.noise if isinstance(self.noise, float) else None

    @cached_property
    def noise_covariance(self) -> Array:
        """(channels, channels); zero if no noise was added."""
        return as_covariance(0.0 if self.noise is None else self.noise, len(self.mixing))

    def __repr__(self) -> str:
        return f"<Mixture of {self.description}>"


def strided_copy(signals: Array) -> Array:
    """A copy that is contiguous along neither axis, with other values in its gaps."""
    backing = np.empty((len(signals), 2 * signals.shape[1]), signals.dtype)
    backing[:, ::2] = signals
    backing[:, 1::2] = np.roll(signals[:, ::-1], 1, axis=0)
    return backing[:, ::2]


def seeded(rng: Rng) -> tuple[np.random.Generator, int | None]:
    """A generator, and the integer that makes it again if there is one."""
    if rng is None:
        rng = int(np.random.default_rng().integers(2**32))
    return np.random.default_rng(rng), int(rng) if isinstance(rng, int | np.integer) else None
