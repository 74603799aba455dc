"""A mixture with added noise, X = AS + N, as in Koldovský and Tichavský's paper."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, one_of
from ..metrics.arrays import ratio
from ..metrics.bounds import sinr_bound
from ..mixtures.matrices import Construction, own_matrix, source_levels
from ..mixtures.mixture import Mixture, Rng, Targets
from ..mixtures.noise import NoiseName, add_noise, draw_noise_law, noise_level, own_covariance
from ..mixtures.recordings import Audio
from ..mixtures.sources import AUDIO, SAMPLE_RATE, SourceChoice
from ..scoring.thresholds import Fraction, Threshold, calibrated
from .instantaneous import Instantaneous

# Under a fair 2 × 2 matrix, PCA and a fixed rotation separate equally loud sources with no ICA.
TWO_SOURCE_LEVEL_DB = 6.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Noisy(Instantaneous):
    usual = (4, 5000)

    sources: SourceChoice = "super-gaussian"
    mixing: Construction | ArrayLike = "fair"
    level_db: float | None = None
    sigma: float | None = None
    snr_db: float | None = None
    noise: NoiseName | ArrayLike = "white"

    def __post_init__(self) -> None:
        super().__post_init__()
        noise_level(self.sigma, self.snr_db)
        if isinstance(self.noise, str):
            one_of("noise", self.noise, get_args(NoiseName))
            return
        own_covariance(self.noise, self.size.n_channels)
        if self.sigma is not None or self.snr_db is not None:
            raise BadInput("A covariance sets the noise's level. Leave out sigma and snr_db.")

    def generate(self, rng: np.random.Generator) -> Mixture:
        sigma = noise_level(self.sigma, self.snr_db)
        A = self.draw_mixing(rng) * source_levels(self.size.n_sources, self._level_db)
        law = draw_noise_law(self.noise, sigma, A, rng)
        signals = self.draw_sources(SAMPLE_RATE, rng)
        X = A @ signals
        add_noise(X, law, rng)
        noise = f"σ = {sigma:.3g}" if isinstance(self.noise, str) else "a noise covariance"
        is_audio = self.audio is not None or AUDIO.keys() & self.source_names
        return Mixture(
            *(X, signals, A, law, f"{self}, {noise}"),
            source_names=self.source_names,
            sample_rate=SAMPLE_RATE if is_audio else None,
        )

    def threshold(self, fraction: float | None) -> Threshold:
        noise = noise_level(self.sigma, self.snr_db) if isinstance(self.noise, str) else self.noise
        if fraction is not None:
            if not np.any(noise):
                raise BadInput("fraction needs noise: with none there is no bound. Use min_mer_db.")
            return Fraction(fraction)
        # The weakest source's bound, or a little less, before any matrix is drawn.
        n_sources, n_channels, n_samples = self.size
        if n_channels < n_sources:
            raise BadInput("With more sources than channels, give a fraction or min_mer_db.")
        matrix, levels = own_matrix(self.mixing), source_levels(n_sources, self._level_db)
        if matrix is None and np.ndim(noise) == 0:
            bound = ratio(levels**2, np.square(noise))  # with no SVD, which is slow on many sources
        else:
            matrix = np.eye(n_channels, n_sources) if matrix is None else matrix
            bound = sinr_bound(matrix * levels, noise)
        return calibrated(self.source_names, max(bound.min(), 1e-30), n_samples)

    @property
    def _level_db(self) -> float:
        if self.level_db is not None:
            return self.level_db
        if self.size.n_sources == 2 and isinstance(self.mixing, str):
            return TWO_SOURCE_LEVEL_DB
        return 0.0


def noisy_mixture(
    n_sources: int | None = None,
    n_samples: int | None = None,
    *,
    sigma: float | None = None,
    snr_db: float | None = None,
    noise: NoiseName | ArrayLike = Noisy.noise,
    sources: SourceChoice = Noisy.sources,
    audio: Audio = None,
    mixing: Construction | ArrayLike = Noisy.mixing,
    n_channels: int | None = None,
    condition: float | None = None,
    alpha: float | None = None,
    level_db: float | None = None,
    targets: Targets = None,
    rng: Rng = None,
) -> Mixture:
    """Mix unit-variance sources and add Gaussian noise.

    Parameters
    ----------
    n_sources : int, optional
        The number of sources. The default is 4, unless ``sources`` or ``mixing`` sets it.
    n_samples : int, optional
        The number of samples. The default is 5,000, unless ``sources`` is an array.
    sigma : float, optional
        The standard deviation of the noise. The default is 0.1, and 0 means no noise.
    snr_db : float, optional
        The signal-to-noise ratio 1/σ² in dB. Give it in place of ``sigma``.
    noise : {"white", "correlated", "source"} or array of shape (channels, channels)
        The kind of noise. The default is "white". "correlated" noise is correlated between the
        channels, and "source" noise is added before mixing. An array is the covariance of the
        noise, and cannot go with ``sigma`` or ``snr_db``.
    sources : str, float, list of those, or array of shape (sources, samples)
        What the sources are: a name such as "laplace", "bpsk" or "speech", or the shape of a
        generalised Gaussian (1 is Laplace, 2 is Gaussian). A list gives one for each source, and
        an array holds your own signals. The default is "super-gaussian".
    audio : path or list of paths, optional
        Recordings to use in place of ``sources``.
    mixing : {"fair", "recipe", "symmetric"} or array of shape (channels, sources)
        The mixing matrix. "fair" is random, and gives equally loud sources the same SINR bound.
        "recipe" is the inverse of a random matrix with rows of norm 1. "symmetric" has 1 on the
        diagonal and ``alpha`` elsewhere. An array is your own matrix. The default is "fair".
    n_channels : int, optional
        The number of channels. The default is the number of sources.
    condition : float, optional
        The condition number of a "fair" matrix, which is 5 by default. For a "recipe" matrix it is
        an upper limit, which is 100 by default.
    alpha : float, optional
        The off-diagonal entries of the "symmetric" matrix. The default is 0.5.
    level_db : float, optional
        How many dB quieter the last source is than the first. The default is 6 for two sources
        with a generated matrix, and otherwise 0.
    targets : list of int, optional
        The indices of the sources to judge. The other sources count as noise. With ``targets``,
        there may be fewer channels than sources.
    rng : int or numpy.random.Generator, optional
        A seed or a random generator. By default, each call gives a different result.

    Returns
    -------
    Mixture
        Its ``X`` has the shape (channels, samples).

    Examples
    --------
    >>> noisy_mixture(3, 2000, sigma=0.2, n_channels=5, rng=0)
    <Mixture of 3 super-gaussian sources in 5 channels, 2,000 samples, σ = 0.2>
    """
    return Noisy.mixture(**locals()).of(targets)
