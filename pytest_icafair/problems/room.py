"""Sources in a room: each reaches each microphone through an impulse response."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, number, whole_number
from ..metrics.arrays import Array, as_array
from ..mixtures.codecs import PEAK, Codec, Mode, check_coding, encoder_name, roundtrip
from ..mixtures.conditions import NOT_IN_A_ROOM
from ..mixtures.mixture import Mixture, Rng
from ..mixtures.noise import add_noise, noise_level
from ..mixtures.recordings import Audio
from ..mixtures.rooms import convolve, draw_responses, without_long_latency
from ..mixtures.sources import SourceChoice, SourceName, standardise
from ..mixtures.synthesis import unvoiced_speech
from ..scoring.thresholds import Fraction, Threshold
from .base import Size
from .mixed_sources import MixedSources

_SECONDS, _SIGMA = 4, 0.01
_MAX_RT60, _MAX_MICROPHONES = 3.0, 64
# The calibrated thresholds of the library's rooms: for two sources, and for more than two.
USUAL_FRACTIONS = 0.12, 0.054


@dataclass(frozen=True, kw_only=True, eq=False)
class Room(MixedSources):
    usual_model = "convolutive"

    sources: SourceChoice = "non-stationary"
    rt60: float | None = None
    responses: ArrayLike | None = None
    sample_rate: int = 8000
    sigma: float | None = None
    snr_db: float | None = None
    kbps: int | None = None
    mode: Mode | None = None
    codec: Codec = "mp3"

    def __post_init__(self) -> None:
        whole_number("sample_rate", self.sample_rate, 1000, 192_000)
        super().__post_init__()
        whole_number("The number of microphones", self.size.n_channels, 1, _MAX_MICROPHONES)
        if self.rt60 is not None:
            number("rt60", self.rt60, 0, _MAX_RT60)
            if self.responses is not None:
                raise BadInput("Give rt60 or responses, not both.")
        noise_level(self.sigma, self.snr_db)
        if self.kbps is not None:
            check_coding(self.codec, self.size.n_channels, self.sample_rate, self.kbps, self._mode)

    @cached_property
    def size(self) -> Size:
        shape = None if self._responses is None else self._responses.shape[:2]
        return self.settle_size((2, _SECONDS * self.sample_rate), "responses", shape)

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        # A method's ``sources=`` describes instantaneous mixtures, so it must not skip a room.
        return ()

    @property
    def needs_count(self) -> bool:
        return False  # a spare microphone still hears reverberation and noise of its own

    def generate(self, rng: np.random.Generator) -> Mixture:
        rt60, responses = 0.1 if self.rt60 is None else self.rt60, self._responses
        if responses is None:
            responses = draw_responses(*self.size[:2], rt60, self.sample_rate, rng)
        else:
            responses = without_long_latency(responses, self.size.n_samples, self.sample_rate)
        signals = self._draw_sources(rng)
        X, images = convolve(responses, signals)
        sigma = self._sigma_for(X)
        add_noise(X, sigma, rng)
        where = f"in a room of RT60 {rt60:g} s" if self.responses is None else "in your own room"
        description, encoder = f"{self}, {where}, σ = {sigma:.3g}", None
        if self.kbps is not None:
            gain = PEAK / np.abs(X).max()  # an encoder's quality depends on the level
            X = roundtrip(gain * X, self.sample_rate, self.kbps, self._mode, self.codec) / gain
            description += f", {self._mode} {self.codec} at {self.kbps:g} kbps"
            encoder = encoder_name(self.codec, self._mode)
        return Mixture(
            *(X, signals, np.linalg.norm(responses, axis=-1), sigma, description),
            source_names=self.generated_names,
            sample_rate=self.sample_rate,
            kbps=self.kbps and float(self.kbps),
            encoder=encoder,
            responses=responses,
            images=images,
        )

    def threshold(self, fraction: float | None) -> Threshold:
        n_sources, n_channels, _ = self.size
        if fraction is None and n_channels != n_sources:
            raise BadInput(
                "With spare microphones, blind methods stay far from the reference level. Give a "
                "fraction of it, such as 0.007."
            )
        return Fraction(fraction or USUAL_FRACTIONS[n_sources > 2])

    def refuse_if_unsuited(self, names: Collection[str]) -> None:
        for name in sorted({*NOT_IN_A_ROOM, "min_mer_db", "min_bin_mer_db"} & set(names)):
            raise BadInput(f"{name} cannot go with rt60: a room has no one mixing matrix.")

    def _applies(self) -> dict[str, bool]:
        return super()._applies() | dict.fromkeys(("mode", "codec"), self.kbps is not None)

    def _sigma_for(self, clean_channels: Array) -> float:
        """The standard deviation of the noise to add to these channels."""
        if self.sigma is not None:
            return noise_level(sigma=self.sigma)
        relative_sigma = _SIGMA if self.snr_db is None else noise_level(snr_db=self.snr_db)
        if self.responses is None:
            # A generated room's direct paths have a gain of 1.
            return relative_sigma
        # Measured responses may have any gain, so use a source's mean power at the microphones.
        source_power = np.mean(clean_channels**2) / self.size.n_sources
        return relative_sigma * float(np.sqrt(source_power))

    def _draw_sources(self, rng: np.random.Generator) -> Array:
        signals = self.draw_sources(self.sample_rate, rng)
        # The bands of our voiced speech do not rise and fall together, as IVA needs them to.
        for row, name in zip(signals, self.generated_names, strict=False):
            if name == "speech":
                row[:] = standardise(unvoiced_speech(len(row), self.sample_rate, rng)[None])
        return signals

    @property
    def _mode(self) -> Mode:
        return self.mode or ("joint" if self.size.n_channels <= 2 else "dual")

    @cached_property
    def _responses(self) -> Array | None:
        if self.responses is None:
            return None
        responses = as_array("responses", self.responses, "channels, sources, taps").copy()
        if np.iscomplexobj(responses) or not responses[0].any(axis=-1).all():
            raise BadInput("responses must be real, and carry every source to the first channel.")
        return responses


def room_mixture(
    n_sources: int | None = None,
    n_samples: int | None = None,
    *,
    rt60: float | None = None,
    responses: ArrayLike | None = None,
    n_channels: int | None = None,
    sources: SourceChoice = Room.sources,
    audio: Audio = None,
    sample_rate: int = Room.sample_rate,
    sigma: float | None = None,
    snr_db: float | None = None,
    kbps: int | None = None,
    mode: Mode | None = None,
    codec: Codec = Room.codec,
    rng: Rng = None,
) -> Mixture:
    """Play unit-variance sources in a room, and record them on microphones 8 cm apart.

    Parameters
    ----------
    n_sources : int, optional
        The number of sources. The default is 2, unless ``sources`` or ``responses`` sets it.
    n_samples : int, optional
        The number of samples. The default is 4 seconds of audio, unless ``sources`` is an array.
    rt60 : float, optional
        The seconds in which reverberation falls by 60 dB: 0.1 by default, and 0 for none.
    responses : array of shape (channels, sources, taps), optional
        Your own impulse responses, in place of ``rt60``.
    n_channels : int, optional
        The number of microphones. The default is the number of sources.
    sources : str, float, list of those, or array of shape (sources, samples)
        What the sources are: a name such as "laplace", "bpsk" or "speech", or the shape of a
        generalised Gaussian (1 is Laplace, 2 is Gaussian). A list gives one for each source, and
        an array holds your own signals. The default is "non-stationary".
    audio : path or list of paths, optional
        Recordings to use in place of ``sources``.
    sample_rate : int, default 8000
        The sample rate in Hz.
    sigma : float, optional
        The standard deviation of the noise at each microphone, in the units of ``X``.
    snr_db : float, optional
        In place of ``sigma``: the power of one source as the microphones hear it, over the power
        of the noise. The default is 40 dB. The noise follows the gain of your own ``responses``.
    kbps : int, optional
        Code the recording at this bit rate, in kilobits per second. By default it is not coded.
    mode : {"joint", "dual", "stereo"}, optional
        How the channels are coded. "joint" lets the encoder choose mid/side or left/right. "dual"
        codes each channel alone, at an equal share of the bit rate. "stereo" is always left/right.
        The default is "joint" for up to two channels, and "dual" for more.
    codec : {"mp3", "opus"}, default "mp3"
        The encoder to use with ``kbps``.
    rng : int or numpy.random.Generator, optional
        A seed or a random generator. By default, each call gives a different result.

    Returns
    -------
    Mixture
        Its ``X`` has the shape (channels, samples). ``images`` holds each source as the first
        microphone hears it, and ``responses`` the room.

    Examples
    --------
    >>> room_mixture(3, rt60=0.15, rng=0).X.shape
    (3, 32000)
    """
    return Room.mixture(**locals())
