"""Several data sets, Xₖ = AₖSₖ + Nₖ, in which each source depends on its counterparts."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._validation import BadInput, number, one_of, whole_number
from ..metrics.arrays import Array
from ..mixtures.conditions import TAIL_CHANGING
from ..mixtures.datasets import Datasets
from ..mixtures.matrices import MAX_CONDITION, check_counts, draw_mixing, source_levels
from ..mixtures.mixture import Mixture, Rng
from ..mixtures.noise import add_noise, noise_level
from ..mixtures.sources import DEPENDENT_GAUSSIAN, SourceName, standardise
from ..scoring.thresholds import Fraction, Threshold
from .base import MAX_VALUES, Problem, Size
from .noisy import TWO_SOURCE_LEVEL_DB

_MAX_DATASETS = 100
_SIGMA = 0.03
# Second-order methods tell the sources apart only if these correlations differ.
_LEAST_CORRELATION, _MOST_CORRELATION = 0.5, 0.95
_UNSUITED = {
    **dict.fromkeys(TAIL_CHANGING, "it would change how the data sets depend on each other"),
    **dict.fromkeys(("targets", "n_outputs"), "every source is judged"),
    **dict.fromkeys(("min_mer_db", "min_bin_mer_db"), "they have no one mixing matrix"),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Multiset(Problem):
    usual_model = "multiset"

    n_datasets: int = 3
    n_sources: int = 4
    n_samples: int = 2000
    n_channels: int | None = None
    sources: str = "super-gaussian"
    sigma: float | None = None
    snr_db: float | None = None
    condition: float | None = None

    def __post_init__(self) -> None:
        whole_number("n_datasets", self.n_datasets, 2, _MAX_DATASETS)
        one_of("sources", self.sources, ("super-gaussian", DEPENDENT_GAUSSIAN))
        noise_level(self.sigma, self.snr_db)
        if self.condition is not None:
            number("condition", self.condition, 1, MAX_CONDITION)
        _, n_channels, n_samples = self.size
        if self.n_datasets * n_channels * n_samples > MAX_VALUES:
            raise BadInput(
                f"{self.n_datasets} data sets × {n_channels} channels × {n_samples:,} samples is "
                f"over the limit of {MAX_VALUES:,} values. Lower n_samples."
            )

    @cached_property
    def size(self) -> Size:
        """The size of each data set."""
        n_channels, n_sources = check_counts(self.n_sources, self.n_channels)
        whole_number("n_sources", n_sources, 2)
        n_samples = whole_number("n_samples", self.n_samples, n_channels + 1)
        return Size(n_sources, n_channels, n_samples)

    @property
    def source_names(self) -> tuple[SourceName, ...]:
        # The usual sources suit every family of method, so they need no declaration.
        return (self.sources,) if self.sources == DEPENDENT_GAUSSIAN else ()

    def generate(self, rng: np.random.Generator) -> Mixture:
        n_sources, n_channels, n_samples = self.size
        levels = source_levels(n_sources, TWO_SOURCE_LEVEL_DB * (n_sources == 2))
        description = (
            f"{n_sources} {self.sources} sources in {n_channels} channels, {n_samples:,} samples, "
            f"σ = {self._sigma:.3g}"
        )
        datasets = []
        for signals in self._draw_sources(rng):
            A = draw_mixing("fair", n_sources, n_channels, self.condition, None, rng) * levels
            X = A @ signals
            add_noise(X, self._sigma, rng)
            datasets.append(Mixture(X, signals, A, self._sigma, description))
        return Datasets.joined(datasets)

    def threshold(self, fraction: float | None) -> Threshold:
        if fraction is None:
            raise BadInput("n_datasets needs a threshold: give a fraction, such as 0.01.")
        if not self._sigma:
            raise BadInput("fraction needs noise: with none there is no bound. Raise sigma.")
        return Fraction(fraction)

    def refuse_if_unsuited(self, names: Collection[str]) -> None:
        for name in sorted(_UNSUITED.keys() & set(names)):
            raise BadInput(f"{name} cannot go with several data sets: {_UNSUITED[name]}.")

    @property
    def _sigma(self) -> float:
        is_given = self.sigma is not None or self.snr_db is not None
        return noise_level(self.sigma, self.snr_db) if is_given else _SIGMA

    def _draw_sources(self, rng: np.random.Generator) -> list[Array]:
        """For each data set, standardised sources (sources, samples)."""
        n_sources, _, n_samples = self.size
        correlations = np.linspace(_LEAST_CORRELATION, _MOST_CORRELATION, n_sources)[:, None]
        signals = rng.standard_normal((self.n_datasets, n_sources, n_samples))
        signals *= np.sqrt(1 - correlations)
        signals += np.sqrt(correlations) * rng.standard_normal((n_sources, n_samples))
        if self.sources != DEPENDENT_GAUSSIAN:
            # A scale that the data sets share makes each source Laplacian.
            signals *= np.sqrt(rng.standard_exponential((n_sources, n_samples)))
        return [standardise(each) for each in signals]


def multiset_mixture(
    n_datasets: int = Multiset.n_datasets,
    n_sources: int = Multiset.n_sources,
    n_samples: int = Multiset.n_samples,
    *,
    n_channels: int | None = None,
    sources: str = Multiset.sources,
    sigma: float | None = None,
    snr_db: float | None = None,
    condition: float | None = None,
    rng: Rng = None,
) -> Mixture:
    """Draw several data sets, each with its own fair mixing matrix and its own noise.

    Parameters
    ----------
    n_datasets : int
        From 2 to 100.
    n_sources, n_samples : int
        The size of each data set. A source is correlated with the same source of the other data
        sets: the first by 0.5, the last by 0.95, and the rest evenly in between.
    n_channels : int, optional
        The channels of each data set: as many as the sources by default.
    sources : {"super-gaussian", "dependent-gaussian"}
        Laplacian sources, or Gaussian sources that only their correlations tell apart.
    sigma : float, optional
        The noise's standard deviation: 0.03 by default.
    snr_db : float, optional
        1/σ² in dB, in place of ``sigma``.
    condition : float, optional
        The condition number of each mixing matrix: 5 by default.
    rng : int or numpy.random.Generator, optional
        Whatever ``numpy.random.default_rng`` takes.

    Returns
    -------
    Mixture
        Its ``X`` has the shape (datasets, channels, samples). ``sources`` and ``mixing`` have the
        same first axis, and ``datasets`` holds each data set as an ordinary ``Mixture``.

    Examples
    --------
    >>> multiset_mixture(5, n_channels=6, rng=0).X.shape
    (5, 6, 2000)
    """
    return Multiset.mixture(**locals())
