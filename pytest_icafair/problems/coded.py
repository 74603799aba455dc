"""Audio that is coded before or after it is mixed, as in the paper by Puigt et al."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, one_of
from ..mixtures.codecs import PEAK, Codec, Mode, check_coding, encoder_name, roundtrip
from ..mixtures.matrices import Construction, source_levels
from ..mixtures.mixture import Mixture, Rng
from ..mixtures.recordings import Audio
from ..mixtures.sources import SAMPLE_RATE, SourceChoice
from ..scoring.thresholds import Threshold
from .instantaneous import Instantaneous

Stage: TypeAlias = Literal["mixture", "sources"]

_OPUS_SAMPLE_RATE = 24000


@dataclass(frozen=True, kw_only=True, eq=False)
class Coded(Instantaneous):
    usual = (2, 2**15)
    is_slow_to_draw = True
    is_measured_by_mer = True

    sources: SourceChoice = "speech"
    mixing: Construction | ArrayLike = "symmetric"
    level_db: float = 6
    kbps: int | None = 64
    mode: Mode = "joint"
    coded: Stage = "mixture"
    codec: Codec = "mp3"
    sample_rate: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        alone = one_of("coded", self.coded, get_args(Stage)) == "sources"
        if self.kbps is not None:
            n_channels = 1 if alone else self.size.n_channels
            check_coding(self.codec, n_channels, self._rate, self.kbps, self._mode)

    def _applies(self) -> dict[str, bool]:
        return super()._applies() | {"mode": self.coded == "mixture"}

    def generate(self, rng: np.random.Generator) -> Mixture:
        n_sources, kbps, alone = self.size.n_sources, self.kbps, self.coded == "sources"
        encoder = None if kbps is None else encoder_name(self.codec, self._mode)
        A = self.draw_mixing(rng)
        signals = self.draw_sources(self._rate, rng)
        signals = signals * source_levels(n_sources, self.level_db)[:, None]
        # An encoder's quality depends on the level, so whatever it is given peaks at 0.9.
        signals *= PEAK / np.abs(signals if alone else A @ signals).max()
        if kbps is None:
            X = A @ signals
        elif alone:
            X = A @ roundtrip(signals, self._rate, kbps * n_sources, "dual", self.codec)
        else:
            X = roundtrip(A @ signals, self._rate, kbps, self.mode, self.codec)
        how = "each source as" if alone else self.mode
        coding = "uncoded" if kbps is None else f"{how} {self.codec} at {kbps:g} kbps"
        return Mixture(
            *(X, signals, A, None, f"{self}, {coding}"),
            source_names=self.source_names,
            sample_rate=self._rate,
            kbps=kbps and float(kbps),
            encoder=encoder,
        )

    def threshold(self, fraction: float | None) -> Threshold:
        raise BadInput("min_mer_db is needed: a coded mixture has no SINR bound.")

    @property
    def _rate(self) -> int:
        usual = _OPUS_SAMPLE_RATE if self.codec == "opus" else SAMPLE_RATE
        return usual if self.sample_rate is None else self.sample_rate

    @property
    def _mode(self) -> Mode:
        return "joint" if self.coded == "sources" else self.mode


def mp3_mixture(
    *,
    kbps: int | None = Coded.kbps,
    mode: Mode = Coded.mode,
    alpha: float | None = None,
    level_db: float = Coded.level_db,
    audio: Audio = None,
    coded: Stage = Coded.coded,
    codec: Codec = Coded.codec,
    sources: SourceChoice = Coded.sources,
    n_sources: int | None = None,
    n_samples: int | None = None,
    sample_rate: int | None = None,
    mixing: Construction | ArrayLike = Coded.mixing,
    n_channels: int | None = None,
    condition: float | None = None,
    rng: Rng = None,
) -> Mixture:
    """Mix audio, by default with ``[[1, α], [α, 1]]``, and pass it through a real encoder.

    Parameters
    ----------
    kbps : int or None, default 64
        The bit rate, in kilobits per second. None gives the same mixture without coding.
    mode : {"joint", "dual", "stereo"}, default "joint"
        How the channels are coded. "joint" lets the encoder choose mid/side or left/right. "dual"
        codes each channel alone, at an equal share of the bit rate. "stereo" is always left/right.
    alpha : float, optional
        The off-diagonal entries of the "symmetric" matrix. The default is 0.5.
    level_db : float, default 6
        How many dB quieter the last source is than the first.
    audio : path or list of paths, optional
        Recordings to use in place of ``sources``.
    coded : {"mixture", "sources"}, default "mixture"
        "mixture" codes the channels together. "sources" codes each source alone at ``kbps``, and
        then mixes them.
    codec : {"mp3", "opus"}, default "mp3"
        The encoder.
    sources : str, float, list of those, or array of shape (sources, samples)
        What the sources are: a name such as "laplace", "bpsk" or "speech", or the shape of a
        generalised Gaussian (1 is Laplace, 2 is Gaussian). A list gives one for each source, and
        an array holds your own signals. The default is "speech".
    n_sources : int, optional
        The number of sources. The default is 2, unless ``sources`` or ``mixing`` sets it.
    n_samples : int, optional
        The number of samples. The default is 32,768, unless ``sources`` is an array.
    sample_rate : int, optional
        The sample rate in Hz. The default is 22,050 for MP3 and 24,000 for Opus.
    mixing : {"fair", "recipe", "symmetric"} or array of shape (channels, sources)
        The mixing matrix. "fair" is random, and gives equally loud sources the same SINR bound.
        "recipe" is the inverse of a random matrix with rows of norm 1. "symmetric" has 1 on the
        diagonal and ``alpha`` elsewhere. An array is your own matrix. The default is "symmetric".
    n_channels : int, optional
        The number of channels. The default is the number of sources.
    condition : float, optional
        The condition number of a "fair" matrix, which is 5 by default. For a "recipe" matrix it is
        an upper limit, which is 100 by default.
    rng : int or numpy.random.Generator, optional
        A seed or a random generator. By default, each call gives a different result.

    Returns
    -------
    Mixture
        Its ``X`` has the shape (channels, samples), and lines up with the sources.

    Examples
    --------
    >>> mp3_mixture(kbps=32, rng=0)
    <Mixture of 2 speech sources in 2 channels, 32,768 samples, joint mp3 at 32 kbps>
    """
    return Coded.mixture(**locals())
