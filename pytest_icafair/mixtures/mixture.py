"""A drawn problem, with the truth that scoring needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..metrics.arrays import Array, as_covariance
from .sources import SourceName

# Whatever numpy.random.default_rng takes.
Rng: TypeAlias = Any


class Awkward(NamedTuple):
    """The problem behind awkward input, and the matrix from its channels to the input's."""

    underlying: "Mixture"
    transform: Array


@dataclass(frozen=True, eq=False, repr=False)
class Mixture:
    """Observed channels, and the sources, mixing and noise behind them.

    Parameters
    ----------
    observed : ndarray of shape (channels, samples)
        What a separator is given. Read it as ``X``.
    sources : ndarray of shape (sources, samples)
        The true sources.
    mixing : ndarray of shape (channels, sources)
        The true mixing matrix.
    noise : float, ndarray of shape (channels, channels) or None
        σ for white noise, a covariance for any other, and None for coded audio.
    description : str
        What failures call this mixture.
    seed : int, optional
        The ``rng=`` that draws it again.
    source_names : tuple
        What each source was drawn as; empty for the user's own.
    sample_rate : int, optional
        In Hz, for audio.
    kbps : float, optional
        The bit rate, for coded audio.
    encoder : str, optional
        The encoder's name and version, for coded audio.
    awkward : optional
        Set by a scenario's awkward conditions.
    scorer : str
        Set by the kind of problem: how answers to it are scored.
    """

    observed: Array
    sources: Array
    mixing: Array
    noise: float | Array | None
    description: str = "a mixture"
    seed: int | None = None
    source_names: tuple[SourceName, ...] = ()
    sample_rate: int | None = None
    kbps: float | None = None
    encoder: str | None = None
    awkward: Awkward | None = None
    scorer: str = "instantaneous"

    def __post_init__(self) -> None:
        for array in (self.observed, self.sources, self.mixing, self.noise):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False

    @property
    def X(self) -> Array:
        """The channels, (channels, samples). Each read is a new copy that may be written to."""
        return copy_of(self.observed)

    @property
    def underlying(self) -> "Mixture":
        """This draw without its awkward conditions."""
        return self.awkward.underlying if self.awkward else self

    @property
    def sigma(self) -> float | None:
        """The standard deviation of the noise, if it is white."""
        return self.noise if isinstance(self.noise, float) else None

    @cached_property
    def noise_covariance(self) -> Array:
        """(channels, channels); zero if no noise was added."""
        return as_covariance(0.0 if self.noise is None else self.noise, len(self.mixing))

    @cached_property
    def covariance(self) -> Array:
        """The channels' sample covariance, (channels, channels)."""
        return np.atleast_2d(np.cov(self.observed))

    def __repr__(self) -> str:
        return f"<Mixture of {self.description}>"


def copy_of(signals: Array) -> Array:
    """A copy that may be written to, with the same layout in memory."""
    return signals.copy(order="K") if signals.flags.forc else strided_copy(signals)


def strided_copy(signals: Array) -> Array:
    """A copy that is contiguous along neither axis, with other values in its gaps."""
    backing = np.empty((len(signals), 2 * signals.shape[1]), signals.dtype)
    backing[:, ::2] = signals
    backing[:, 1::2] = np.roll(signals[:, ::-1], 1, axis=0)
    return backing[:, ::2]
