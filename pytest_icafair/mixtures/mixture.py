"""A drawn problem, with the truth that scoring needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._validation import BadInput, number, one_of, whole_number
from ..metrics.arrays import Array, adjoint, as_array, as_covariance, in_double_precision
from ..metrics.moments import centred, correlation
from .sources import SourceName

# Whatever numpy.random.default_rng takes.
Rng: TypeAlias = Any
# The sources to be judged, by index or by label. None is all of them.
Targets: TypeAlias = Sequence[int | str] | int | str | None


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
        What a separator is given. Read it as ``X``. If it is complex, the rest may be too.
    sources : ndarray of shape (sources, samples)
        The true sources. They are scaled to unit variance, and ``mixing`` to match, except in
        coded audio: a mixture that has a ``sample_rate`` and whose ``noise`` is None.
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
        The sample rate in Hz, for audio and EEG.
    kbps : float, optional
        The bit rate, for coded audio.
    encoder : str, optional
        The encoder's name and version, for coded audio.
    labels : tuple of str
        What failures and ``targets=`` call each source, such as "blink".
    n_outputs : int, optional
        How many outputs a separator is asked for. The default is one for each source.
    responses : ndarray of shape (channels, sources, taps), optional
        A room's impulse responses. ``mixing`` then holds only the norm of each.
    images : ndarray of shape (sources, samples), optional
        In a room, each source as the first microphone hears it.
    awkward : tuple, optional
        The mixture before a scenario's awkward conditions were applied, and the matrix that they
        applied. The plugin sets it, so leave it out.
    n_learning : int, optional
        In a stream, how many samples at the start are for learning, and are not scored.
        ``mixing`` and ``noise`` need hold only for the samples after them.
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
    labels: tuple[str, ...] = ()
    n_outputs: int | None = None
    responses: Array | None = None
    images: Array | None = None
    awkward: Awkward | None = None
    n_learning: int | None = None

    def __post_init__(self) -> None:
        observed = np.asarray(self.observed)  # in its own dtype, which may be the awkward part
        sources = as_array("sources", self.sources, "sources, samples", finite=False)
        mixing = as_array("mixing", self.mixing, "channels, sources")
        if observed.shape != (len(mixing), sources.shape[1]) or mixing.shape[1] != len(sources):
            raise BadInput(
                "A Mixture needs X (channels, samples), sources (sources, samples) and mixing "
                f"(channels, sources), not {observed.shape}, {sources.shape} and {mixing.shape}."
            )
        if self.n_outputs is not None:
            whole_number("n_outputs", self.n_outputs, 1, len(mixing))
        if self.n_learning is not None:
            whole_number("n_learning", self.n_learning, 1, sources.shape[1] - 2 * len(mixing) - 1)
        noise = None if self.noise is None else check_noise(self.noise, len(mixing))
        truth: list[Any] = [sources, mixing, noise]
        if not np.iscomplexobj(observed) and any(map(np.iscomplexobj, truth)):
            raise BadInput("X is real, so the sources, the mixing and the noise must be real too.")
        if np.iscomplexobj(observed) and self.images is not None:
            raise BadInput("A mixture in a room must be real.")
        # Coded audio keeps the levels at which it was given to the encoder.
        is_coded_audio = noise is None and self.sample_rate is not None
        if not (is_coded_audio or self.awkward or self.source_names):
            # The bound assumes unit variance, so the mixing takes the sources' levels.
            levels = centred(sources, "The sources").scale
            if not levels.all():
                raise BadInput(f"Source {levels.argmin()} is constant.")
            if np.abs(levels - 1).max() > 1e-9:
                sources, mixing = sources / levels[:, None], mixing * levels
        checked = {"observed": observed, "sources": sources, "mixing": mixing, "noise": noise}
        checked |= {"responses": self.responses, "images": self.images}
        object.__setattr__(self, "labels", _checked_labels(self.labels, len(sources)))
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
    def model(self) -> str:
        """How the sources reach the channels: "instantaneous", "complex" or "convolutive".

        For a stream, the word "online" comes first.
        """
        model = "instantaneous" if self.images is None else "convolutive"
        if np.iscomplexobj(self.observed):
            model = "complex"
        return model if self.n_learning is None else f"online {model}"

    @property
    def has_bound(self) -> bool:
        """Whether there is a finite level to take a fraction of. Reverberation sets one too."""
        return self.images is not None or bool(self.noise_covariance.any())

    @property
    def n_asked(self) -> int:
        return self.n_outputs or self.mixing.shape[-1]

    @property
    def datasets(self) -> tuple["Mixture", ...]:
        """Each data set as a mixture of its own. An ordinary mixture is its only data set."""
        return (self,)

    @classmethod
    def joined(cls, datasets: Sequence["Mixture"]) -> "Mixture":
        """The mixture that has these ``datasets``."""
        (only,) = datasets
        return only

    def label(self, source: int) -> str:
        return self.labels[source] if self.labels else f"source {source}"

    def of(self, targets: Targets, n_outputs: int | None = None) -> "Mixture":
        """The same channels, with only some of the sources to be judged.

        Parameters
        ----------
        targets : list of int or str, or None
            The sources to judge, by index or label. The rest count as noise. None keeps them all.
        n_outputs : int, optional
            How many outputs a separator is asked for. By default that does not change.

        Returns
        -------
        Mixture
            Its ``sources`` and ``mixing`` hold only the targets.
        """
        if n_outputs is not None:
            judged = self.of(targets)
            count = whole_number("n_outputs", n_outputs, len(judged.sources))
            return replace(judged, n_outputs=count)
        if targets is None:
            return self
        kept = target_indices(targets, self.labels, len(self.sources))
        mixing = self.mixing
        if self.noise is None:
            # Coded audio is not scaled to unit variance, so each source has its own level.
            mixing = mixing * centred(self.sources, "The sources").scale
        rest = np.delete(mixing, kept, axis=1)
        # Count the other sources as noise even if no noise was added. Otherwise an output that
        # still holds them would pass.
        noise = self.noise_covariance + rest @ adjoint(rest) if rest.size else self.noise
        awkward = self.awkward and self.awkward._replace(underlying=self.underlying.of(kept))
        return replace(
            self,
            sources=self.sources[kept],
            mixing=self.mixing[:, kept],
            noise=noise,
            source_names=(),
            images=None if self.images is None else self.images[kept],
            labels=tuple(map(self.label, kept)),
            n_outputs=self.n_outputs or min(self.mixing.shape),
            awkward=awkward,
        )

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
        """The covariance of the noise, (channels, channels). It is zero if no noise was added."""
        return as_covariance(0.0 if self.noise is None else self.noise, len(self.mixing))

    @cached_property
    def covariance(self) -> Array:
        """The channels' sample covariance, (channels, channels)."""
        channels = centred(in_double_precision(self.observed))  # np.cov would copy them
        return np.asarray(
            correlation(channels, channels) * channels.scale * channels.scale[:, None]
        )

    def __repr__(self) -> str:
        return f"<Mixture of {self.description}>"


def _checked_labels(labels: Sequence[str], n_sources: int) -> tuple[str, ...]:
    given = (labels,) if isinstance(labels, str) else tuple(labels)
    names = {each for each in given if isinstance(each, str)}
    if given and (len(given) != n_sources or len(names) != n_sources):
        raise BadInput(f"labels must give each of the {n_sources} sources a name of its own.")
    return tuple(map(str, given))


def target_indices(targets: Targets, labels: Sequence[str], n_sources: int) -> list[int]:
    """The rows of the sources that ``targets`` names."""
    named = list(targets) if isinstance(targets, list | tuple | range | np.ndarray) else [targets]
    if not labels and any(isinstance(each, str) for each in named):
        raise BadInput(f"These sources have no labels, so targets must be indices, not {named}.")
    kept = [
        labels.index(one_of("targets", each, labels))
        if isinstance(each, str)
        else whole_number("Each of targets", each, 0, n_sources - 1)
        for each in named
    ]
    if not kept or len(set(kept)) < len(kept):
        raise BadInput(f"targets must name at least one source, and each once, not {named}.")
    return kept


def check_noise(noise: Any, n_channels: int) -> float | Array:
    """σ, or a copy of a covariance."""
    if np.ndim(noise) == 0:
        return number("noise", np.asarray(noise).item(), 0)
    return as_covariance(noise, n_channels, "noise").copy()


def copy_of(signals: Array) -> Array:
    """A copy that may be written to, with the same layout in memory."""
    return signals.copy(order="K") if signals.flags.forc else strided_copy(signals)


def strided_copy(signals: Array) -> Array:
    """A copy that is contiguous along neither axis, with other values in its gaps."""
    backing = np.empty((*signals.shape[:-1], 2 * signals.shape[-1]), signals.dtype)
    backing[..., ::2] = signals
    backing[..., 1::2] = np.roll(signals[..., ::-1], 1, axis=-2)
    return backing[..., ::2]
