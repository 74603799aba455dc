"""Score one matrix for each STFT bin: the best permutation in each, then the mean in dB."""

import numpy as np

from ..metrics.arrays import Array, decibels, unit_rows
from ..metrics.bounds import sinr_bound
from ..metrics.mer import mer_by_bin_db
from ..metrics.scores import sinr
from ..metrics.spectra import cross_by_bin, power_by_bin
from ..mixtures.mixture import Mixture
from ..separators.separation import BadAnswer, require_finite
from ..separators.time_frequency import stft
from .answer import Answer, implied_mixing
from .demand import Demand
from .score import Score

# A source is silent in a bin that is this far below its strongest: 50 dB.
_SILENT = 1e-5
# The encoder has removed a bin if it keeps less than this share of its power.
_REMOVED = 0.5


def score_by_bin(answer: Answer, demand: Demand) -> list[Score]:
    mixture = answer.mixture.underlying
    parts = {"unmixing": answer.unmixing, "mixing": answer.mixing}
    matrices = {name: part for name, part in parts.items() if part is not None}
    window = answer.given.window
    if window > mixture.sources.shape[1]:
        raise BadAnswer(f"{window // 2 + 1} bins are too many for this record. Bins come first.")
    judged, source_power = _judged_bins(mixture, window)
    scores = []
    for name, stack in matrices.items():
        require_finite(name, stack[judged])
        given = stack[judged]
        inverse = np.linalg.pinv(unit_rows(given) if name == "unmixing" else given)
        unmixing, mixing = (given, inverse) if name == "unmixing" else (inverse, given)
        if name == "unmixing" and given.shape[1] < given.shape[2]:
            mixing = implied_mixing(given, covariances_by_bin(mixture.observed, window)[judged])
        if demand.min_mer_db is None:
            scores.append(_sinr_by_bin(name, unmixing, source_power[judged], mixture, demand))
        else:
            achieved_db = mer_by_bin_db(mixing, mixture.mixing).mean(axis=0)
            required_db = np.full_like(achieved_db, demand.min_mer_db)
            scores.append(Score("MER by bin", name, achieved_db, required_db))
    return scores


def covariances_by_bin(signals: Array, window: int) -> Array:
    """(bins, channels, channels)."""
    spectra = stft(signals, window)
    return np.asarray(cross_by_bin(spectra, spectra) / spectra.shape[-1])


def _judged_bins(mixture: Mixture, window: int) -> tuple[Array, Array]:
    """Which bins still hold every source, and each source's power in each (bins, sources)."""
    sources = stft(mixture.sources, window)
    power = _power(sources)
    heard = (power > _SILENT * power.max(axis=0)).all(axis=1)
    uncoded = _power(mixture.mixing @ sources).sum(axis=1)
    judged = heard & (_power(stft(mixture.observed, window)).sum(axis=1) > _REMOVED * uncoded)
    if not judged.any():
        raise BadAnswer("No STFT bin holds every source, so there is nothing to score by bin.")
    # A Hann window's squares sum to 3/8 of its length: white noise keeps its variance.
    return judged, power / (0.375 * window)


def _power(spectra: Array) -> Array:
    return np.asarray(power_by_bin(spectra) / spectra.shape[-1])


def _sinr_by_bin(
    part: str, unmixing: Array, power: Array, mixture: Mixture, demand: Demand
) -> Score:
    noise, mixings = mixture.noise_covariance, mixture.mixing * np.sqrt(power)[:, None, :]
    achieved = [sinr(W, A, noise) for W, A in zip(unmixing, mixings, strict=True)]
    bound_db = decibels([sinr_bound(A, noise) for A in mixings]).mean(axis=0)
    required = demand.required_sinr(10 ** (bound_db / 10), mixture.sources.shape[1])
    return Score("SINR by bin", part, decibels(achieved).mean(axis=0), decibels(required), bound_db)
