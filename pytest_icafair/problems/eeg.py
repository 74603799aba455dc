"""EEG: a few artefacts to be found among more sources than there are channels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, one_of, whole_number
from ..metrics.arrays import Array, as_array
from ..mixtures.artefacts import ARTEFACTS, artefact_dipoles
from ..mixtures.background import as_recording, draw_patterns, principal_directions
from ..mixtures.head import brain_dipoles, electrodes, potentials
from ..mixtures.mixture import Mixture, Rng, Targets, target_indices
from ..mixtures.noise import add_noise
from ..mixtures.sources import SourceName, standardise
from ..scoring.thresholds import Fraction, Threshold
from .base import Problem, Size

_CHANNELS, _SECONDS, _OUTPUTS = 32, 40, 15
_BRAIN_DIPOLES = 200
# The RMS over the channels.
_BACKGROUND_VOLTS, _SENSOR_VOLTS = 10e-6, 1e-6
# EEG is high-passed here before ICA.
_LOWEST_HZ = 1.0
# Long enough to hold a blink.
_LEAST_SECONDS = 5
# In a recording, an artefact's SINR bound is the square of this times its level: 20 dB for a blink.
_STRENGTH = 5.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Eeg(Problem):
    artefacts: Sequence[str] | str = ("blink", "heartbeat", "line", "muscle")
    n_channels: int | None = None
    n_samples: int | None = None
    sample_rate: int = 128
    lead_field: ArrayLike | None = None
    background: ArrayLike | None = None
    targets: Targets = None

    def __post_init__(self) -> None:
        whole_number("sample_rate", self.sample_rate, 128, 20_000)
        super().__post_init__()
        self.source_names  # noqa: B018 (reading them checks the targets)

    @cached_property
    def size(self) -> Size:
        n_channels = _CHANNELS if self.n_channels is None else self.n_channels
        for key, given in (("lead_field", self._lead_field), ("background", self._recording)):
            if given is not None:
                n_channels = len(given)
                if self.n_channels not in (None, n_channels):
                    raise BadInput(f"n_channels is {self.n_channels}, but {key} has {n_channels}.")
        n_channels = whole_number("n_channels", n_channels, max(len(self._names), 2), 1024)
        n_samples = _SECONDS * self.sample_rate if self.n_samples is None else self.n_samples
        least = max(_LEAST_SECONDS * self.sample_rate, n_channels + 1)
        n_samples = whole_number("n_samples", n_samples, least)
        if self._recording is not None:
            length, needed = self._recording.shape[1], self.n_samples or least
            if length < needed:
                raise BadInput(
                    f"background is too short: it has {length:,} samples, and {needed:,} are "
                    f"needed ({needed / self.sample_rate:.4g} s at {self.sample_rate} Hz)."
                )
            n_samples = min(n_samples, length)
        return Size(min(_OUTPUTS, n_channels), n_channels, n_samples)

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        judged = self._names if self.targets is None else self.targets
        indices = target_indices(judged, self._names, len(self._names))
        return tuple(ARTEFACTS[self._names[index]].kind for index in indices)

    @property
    def needs_count(self) -> bool:
        return False  # the background fills every channel

    def generate(self, rng: np.random.Generator) -> Mixture:
        n_outputs, n_channels, n_samples = self.size
        artefacts = [ARTEFACTS[name] for name in self._names]
        time = np.arange(n_samples) / self.sample_rate
        signals = standardise(np.array([each.course(time, rng) for each in artefacts]))
        if self._recording is not None:
            return self._added_to(self._recording, signals, rng)
        # A generator of its own, so that a seed gives the same noise under any lead field.
        field = self._draw_lead_field(np.random.default_rng(rng.integers(2**63)))
        patterns, brain = np.hsplit(field, [len(artefacts)])
        volts = _BACKGROUND_VOLTS * np.array([each.level for each in artefacts])
        mixing = patterns * volts / np.sqrt(np.mean(patterns**2, axis=0))
        background = brain @ brain.T
        background *= _BACKGROUND_VOLTS**2 / background.diagonal().mean()
        # The brain's dipoles are Gaussian with the same spectrum, so their sum is drawn as noise.
        X = np.zeros((n_channels, n_samples))
        add_noise(X, background, rng)
        X = _one_over_f(X, self.sample_rate) + mixing @ signals
        add_noise(X, _SENSOR_VOLTS, rng)
        return Mixture(
            *(X, signals, mixing, background + _SENSOR_VOLTS**2 * np.eye(n_channels), str(self)),
            sample_rate=self.sample_rate,
            labels=self._names,
            n_outputs=n_outputs,
        )

    def _added_to(self, recording: Array, signals: Array, rng: np.random.Generator) -> Mixture:
        """The artefacts in a random stretch of the recording, which counts as noise."""
        most_outputs, _, n_samples = self.size
        start = int(rng.integers(recording.shape[1] - n_samples + 1))
        stretch = recording[:, start : start + n_samples].astype(np.float64)
        where = f"samples {start:,} to {start + n_samples:,} of the background"
        # Less its first sample, so that a flat channel is exactly zero whatever its offset.
        covariance = np.cov(stretch - stretch[:, :1])
        variances, directions = principal_directions(covariance, most_outputs)
        if not len(variances):
            raise BadInput(f"Every channel is flat in {where}.")
        if len(variances) < max(len(signals), 2):
            raise BadInput(
                f"The channels have a rank of only {len(variances)} in {where}. It must be at "
                f"least 2, and at least the number of artefacts, which is {len(signals)}."
            )
        strengths = _STRENGTH * np.array([ARTEFACTS[name].level for name in self._names])
        mixing = draw_patterns(variances, directions, strengths, rng)
        return Mixture(
            *(stretch + mixing @ signals, signals, mixing, covariance, f"{self}, in {where}"),
            sample_rate=self.sample_rate,
            labels=self._names,
            n_outputs=len(variances),
        )

    def threshold(self, fraction: float | None) -> Threshold:
        if fraction is None:
            raise BadInput("artefacts needs a threshold: give a fraction, such as 0.1.")
        return Fraction(fraction)

    def __str__(self) -> str:
        _, n_channels, n_samples = self.size
        return (
            f"{' + '.join(self._names)} in {n_channels} channels of EEG, "
            f"{n_samples / self.sample_rate:.4g} s at {self.sample_rate} Hz"
        )

    def _draw_lead_field(self, rng: np.random.Generator) -> Array:
        if self._lead_field is not None:
            return self._lead_field
        dipoles = np.hstack(
            [artefact_dipoles(self._names, rng), brain_dipoles(_BRAIN_DIPOLES, rng)]
        )
        return potentials(electrodes(self.size.n_channels), *dipoles)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        given = self.artefacts if isinstance(self.artefacts, list | tuple) else [self.artefacts]
        names = tuple(one_of("artefacts", name, ARTEFACTS) for name in given)
        if not names or len(set(names)) < len(names):
            raise BadInput(f"artefacts must name at least one, and each once, not {list(names)}.")
        return names

    @cached_property
    def _recording(self) -> Array | None:
        if self.background is None:
            return None
        if self.lead_field is not None:
            raise BadInput("Give background or lead_field, not both.")
        return as_recording(self.background)

    @cached_property
    def _lead_field(self) -> Array | None:
        if self.lead_field is None:
            return None
        field = as_array("lead_field", self.lead_field, "channels, dipoles")
        count = len(self._names)
        patterns, brain = np.hsplit(field, [count])
        if np.iscomplexobj(field) or not (patterns.any(axis=0).all() and brain.any()):
            raise BadInput(
                f"lead_field must be real, with a column for each of the {count} artefacts and "
                "then at least one for the background, and those must not be zero."
            )
        return field


def _one_over_f(white: Array, sample_rate: int) -> Array:
    """The same expected power, with a density of 1/f from ``_LOWEST_HZ`` up."""
    n_samples = white.shape[1]
    hertz = np.abs(np.fft.fftfreq(n_samples, 1 / sample_rate))
    density = (hertz >= _LOWEST_HZ) / np.maximum(hertz, _LOWEST_HZ)
    gain = np.sqrt(density / density.mean())[: n_samples // 2 + 1]
    return np.fft.irfft(np.fft.rfft(white) * gain, n_samples)


def eeg_mixture(
    artefacts: Sequence[str] | str = Eeg.artefacts,
    *,
    n_channels: int | None = None,
    n_samples: int | None = None,
    sample_rate: int = Eeg.sample_rate,
    lead_field: ArrayLike | None = None,
    background: ArrayLike | None = None,
    targets: Targets = None,
    rng: Rng = None,
) -> Mixture:
    """Generate EEG in volts: artefacts over a 1/f background, from dipoles in a head.

    Parameters
    ----------
    artefacts : str or list of str
        Any of "blink", "heartbeat", "line", "muscle" and "drift". The default is the first four.
    n_channels : int, optional
        The number of electrodes. The default is 32, or the number of rows of ``lead_field``.
    n_samples : int, optional
        The number of samples. The default is 40 seconds of data, and the minimum is 5 seconds.
    sample_rate : int, default 128
        The sample rate in Hz. It must be at least 128.
    lead_field : array of shape (channels, dipoles), optional
        Your own head model: the potential of each dipole at each electrode, in any units. The
        first columns are used for the artefacts, in their order, and the rest for the background.
    background : array of shape (channels, samples), optional
        A real recording at ``sample_rate``, in any units, in place of the generated background.
        The artefacts are added to a random stretch of it, and the result keeps its units.
    targets : list of str or int, optional
        Keep only these artefacts as sources, and count the rest as noise.
    rng : int or numpy.random.Generator, optional
        A seed or a random generator. By default, each call gives a different result.

    Returns
    -------
    Mixture
        Its ``X`` has the shape (channels, samples). ``sources`` holds the artefacts and ``labels``
        their names. The background is part of ``noise``, and ``n_outputs`` is at most 15.

    Examples
    --------
    >>> mixture = eeg_mixture(["blink", "line"], n_channels=19, rng=0)
    >>> mixture
    <Mixture of blink + line in 19 channels of EEG, 40 s at 128 Hz>
    >>> mixture.X.shape, mixture.sources.shape, mixture.labels
    ((19, 5120), (2, 5120), ('blink', 'line'))
    """
    return Eeg.mixture(**locals()).of(targets)
