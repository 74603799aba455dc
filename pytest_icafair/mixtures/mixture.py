"""A drawn problem, with the truth that scoring needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._validation import BadInput, number
from ..metrics.arrays import Array, as_array, as_covariance
from ..metrics.moments import centred, correlation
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
        The true sources. Under noise they are scaled to unit variance, and ``mixing`` to match.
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
        observed = np.asarray(self.observed)  # in its own dtype, which may be the awkward part
        sources = as_array("sources", self.sources, "sources, samples", finite=False)
        mixing = as_array("mixing", self.mixing, "channels, sources")
        if observed.shape != (len(mixing), sources.shape[1]) or mixing.shape[1] != len(sources):
            raise BadInput(
                "A Mixture needs X (channels, samples), sources (sources, samples) and mixing "
                f"(channels, sources), not {observed.shape}, {sources.shape} and {mixing.shape}."
            )
        noise = None if self.noise is None else check_noise(self.noise, len(mixing))
        if any(map(np.iscomplexobj, (observed, sources, mixing))):
            raise BadInput("A Mixture must be real.")
        if noise is not None and not (self.awkward or self.source_names):
            # The bound assumes unit variance, so the mixing takes the sources' levels.
            levels = centred(sources, "The sources").scale
            if not levels.all():
                raise BadInput(f"Source {levels.argmin()} is constant.")
            if np.abs(levels - 1).max() > 1e-9:
                sources, mixing = sources / levels[:, None], mixing * levels
        checked = {"observed": observed, "sources": sources, "mixing": mixing, "noise": noise}
        for name, value in checked.items():
            if isinstance(value, np.ndarray):
                value = value.view()  # so that the caller's own array stays writable
                value.flags.writeable = False
            object.__setattr__(self, name, value)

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
        channels = centred(self.observed.astype(np.float64, copy=False))  # np.cov would copy them
        return np.asarray(
            correlation(channels, channels) * channels.scale * channels.scale[:, None]
        )

    def __repr__(self) -> str:
        return f"<Mixture of {self.description}>"


def check_noise(noise: Any, n_channels: int) -> float | Array:
    """σ, or a copy of a covariance."""
    if np.iscomplexobj(noise):
        raise BadInput("noise must be real.")
    if np.ndim(noise) == 0:
        return number("noise", np.asarray(noise).item(), 0)
    return as_covariance(noise, n_channels, "noise").copy()


def copy_of(signals: Array) -> Array:
    """A copy that may be written to, with the same layout in memory."""
    return signals.copy(order="K") if signals.flags.forc else strided_copy(signals)


def strided_copy(signals: Array) -> Array:
    """A copy that is contiguous along neither axis, with other values in its gaps."""
    backing = np.empty((len(signals), 2 * signals.shape[1]), signals.dtype)
    backing[:, ::2] = signals
    backing[:, 1::2] = np.roll(signals[:, ::-1], 1, axis=0)
    return backing[:, ::2]
