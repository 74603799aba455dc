"""The small problems on which calls are tried."""

from dataclasses import replace

import numpy as np

from ..mixtures.mixture import Mixture
from ..mixtures.sources import draw_sources
from ..problems.multiset import multiset_mixture
from ..problems.noisy_mixture import noisy_mixture
from ..problems.room import room_mixture
from ..scoring.thresholds import LOOSE, Fraction, Threshold

_SOURCES, _SAMPLES, _SIGMA = 3, 1500, 0.03


def probe(problem: str, seed: int, number: int, n_spare: int = 0) -> tuple[Mixture, Threshold]:
    """``n_spare`` is the number of channels beyond one for each source."""
    rng = np.random.default_rng([seed, number])
    if problem == "room":
        return room_mixture(rt60=0.05, n_channels=2 + n_spare, rng=rng), Fraction(
            0.003 if n_spare else 0.04
        )
    if problem == "datasets":
        # More data sets than channels, so that the two axes cannot be confused.
        return multiset_mixture(
            5, _SOURCES, _SAMPLES, n_channels=_SOURCES + n_spare, rng=rng
        ), LOOSE
    mixture = noisy_mixture(
        sources=_for_every_family(rng) if number != 1 else "uniform",
        n_sources=_SOURCES,
        n_samples=_SAMPLES,
        n_channels=_SOURCES + n_spare,
        sigma=_SIGMA,
        condition=4,
        rng=rng,
    )
    # Too small to trouble a method that does not centre, yet enough to recognise the mean by.
    offset = rng.uniform(0.01, 0.03, (len(mixture.mixing), 1))
    return replace(mixture, observed=mixture.observed + offset), LOOSE


def _for_every_family(rng: np.random.Generator) -> np.ndarray:
    """Sources that differ in spectrum, in their level over time and in kurtosis.

    So methods of every family separate them, except those for sub-Gaussian sources only.
    """
    coloured = draw_sources(["coloured"] * _SOURCES, _SAMPLES, rng)
    n_levels = 15
    depths = np.linspace(0.8, 1.8, _SOURCES)
    levels = [rng.permutation(np.linspace(-depth, depth, n_levels)) for depth in depths]
    return np.asarray(coloured * np.exp(np.repeat(levels, _SAMPLES // n_levels, axis=1)))
