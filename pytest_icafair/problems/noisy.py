"""A mixture with added noise, X = AS + N, as in Koldovský and Tichavský's paper."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, one_of
from ..metrics.arrays import ratio
from ..metrics.bounds import sinr_bound
from ..mixtures.matrices import Construction, own_matrix, source_levels
from ..mixtures.mixture import Mixture
from ..mixtures.noise import NoiseName, add_noise, draw_noise_law, noise_level, own_covariance
from ..mixtures.sources import AUDIO, SAMPLE_RATE, SourceChoice, SourceName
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
        self.check_values("noise", own_covariance(self.noise, self.size.n_channels))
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
        return calibrated(self.calibrated_as, max(bound.min(), 1e-30), n_samples)

    @property
    def calibrated_as(self) -> tuple[SourceName, ...]:
        """The sources for which the formula's threshold is worked out."""
        return self.source_names

    @property
    def _level_db(self) -> float:
        if self.level_db is not None:
            return self.level_db
        if self.size.n_sources == 2 and isinstance(self.mixing, str):
            return TWO_SOURCE_LEVEL_DB
        return 0.0
