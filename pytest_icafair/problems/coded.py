"""The second paper's problems: audio that is coded before or after it is mixed."""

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
    """Mix audio, by default with [[1, α], [α, 1]], and pass it through a real encoder.

    Parameters
    ----------
    kbps : int or None
        The bit rate. None leaves the same draw uncoded.
    mode : {"joint", "dual", "stereo"}
        LAME's default, each channel alone at its share of the rate, or forced left and right.
    alpha : float, optional
        The off-diagonal entries of the symmetric matrix: 0.5 by default.
    level_db : float
        How far the last source is below the first.
    audio : path or list of paths, optional
        Recordings to use in place of ``sources``.
    coded : {"mixture", "sources"}
        Code the channels together, or code each source alone at ``kbps`` and then mix.
    codec : {"mp3", "opus"}
        The encoder.
    sources, mixing, n_channels, condition
        As for ``noisy_mixture``.
    n_sources, n_samples : int, optional
        2 and 32,768, unless ``sources`` or ``mixing`` brings its own sizes.
    sample_rate : int, optional
        In Hz: 22,050 for MP3 and 24,000 for Opus.
    rng : int or numpy.random.Generator, optional
        Whatever ``numpy.random.default_rng`` takes.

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
