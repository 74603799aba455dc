"""An instantaneous mixture, answered with one matrix for each STFT bin.

Each bin is scored under its own best permutation, and the score is the mean over the bins in dB.
"""

from typing import Any

import numpy as np

from .._validation import BadInput
from ..metrics.arrays import Array, decibels, ratio, unit_rows
from ..metrics.bounds import sinr_bound
from ..metrics.mer import mer_by_bin_db
from ..metrics.scores import sinr
from ..metrics.spectra import count_frames, cross_by_bin, power_by_bin, regress_by_bin, short_time
from ..mixtures.mixture import Mixture
from ..scoring.answer import (
    Answer,
    as_separation,
    fits_layout,
    layout_of,
    read_parts,
    require_finite,
    wrong_shape,
)
from ..scoring.diagnosis import wrong_orientation
from ..scoring.score import Finding, Score, all_passed
from ..scoring.thresholds import Threshold
from ..scoring.underlying import implied_mixing, underlying_mixing, underlying_unmixing
from ..separators.forms import STFT
from ..separators.separation import PARTS, BadAnswer
from ..separators.time_frequency import stft
from .base import Domain, centred_channels, non_separators, unmixing_of

# A source is silent in a bin that is this far below its strongest: 50 dB.
_SILENT = 1e-5
# The encoder has removed a bin if it keeps less than this share of its power.
_REMOVED = 0.5


class ByBin(Domain):
    name = "by bin"
    description = "a time-frequency separator"
    model, form = "instantaneous", STFT
    mer_key = "min_bin_mer_db"
    needs_own_threshold = True
    has_kinds = False
    # Methods by bin run a set number of sweeps, and stop well short of their optimum.
    close_agreement_db = 28.0
    calibrated_windows = range(256, 2049)

    def why_uncalibrated(self, answer: Answer) -> str | None:
        window = window_of(answer)
        return None if window in self.calibrated_windows else f"a window of {window} samples"

    def recognises(self, returned: Any) -> bool:
        parts = [returned, *(getattr(returned, name, None) for name in PARTS)]
        return any(getattr(part, "ndim", 0) == 3 for part in parts)

    def read(self, returned: Any, mixture: Mixture) -> Answer:
        n_channels, n_samples = mixture.observed.shape

        def read_part(name: str, part: Array) -> Array:
            has_bins = part.ndim == 3 and len(part) > 2
            n_frames = count_frames(n_samples, _window(part)) if has_bins else "frames"
            layout = layout_of(name, n_channels, n_frames)
            if not (has_bins and fits_layout(part.shape[1:], layout, n_channels)):
                wanted = f"(bins, {layout[0]}, {layout[1]}), with at most {n_channels} outputs"
                raise wrong_shape(f"{name} by bin", part.shape, wanted, "")
            # A bin that is not judged may hold anything, so scoring checks what is finite.
            return part.astype(np.complex128)

        return read_parts(as_separation(returned, n_channels, n_samples), read_part)

    def outputs(self, answer: Answer, X: Array) -> Array:
        if answer.sources is not None:
            return answer.sources
        return np.asarray(unmixing_of(answer) @ short_time(centred_channels(X), window_of(answer)))

    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        truth, window = mixture.underlying, window_of(answer)
        if window > truth.sources.shape[1]:
            n_bins = window // 2 + 1
            raise BadAnswer(f"{n_bins} bins are too many for this record. Bins come first.")
        judged, source_power = _judged_bins(truth, window)
        scores = []
        for name, stack in _matrices(answer, mixture).items():
            given = stack[judged]
            require_finite(name, given)
            inverse = np.linalg.pinv(unit_rows(given) if name == "unmixing" else given)
            unmixing, mixing = (given, inverse) if name == "unmixing" else (inverse, given)
            if name == "unmixing" and given.shape[1] < given.shape[2]:
                mixing = implied_mixing(given, covariances_by_bin(truth.observed, window)[judged])
            if threshold.by_mer:
                achieved_db = mer_by_bin_db(mixing, truth.mixing).mean(axis=0)
                required_db = threshold.required_db(np.full(len(achieved_db), np.inf), 1)
                scores.append(Score("MER by bin", name, achieved_db, required_db))
            else:
                scores.append(_sinr_by_bin(name, unmixing, source_power[judged], truth, threshold))
        return scores

    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        def passes(candidate: Answer) -> bool:
            return all_passed(self.score(candidate, mixture, threshold))

        return list(wrong_orientation(answer, score.part, passes))

    def doing_nothing(self, answer: Answer, mixture: Mixture) -> dict[str, Answer]:
        covariances = covariances_by_bin(mixture.observed, window_of(answer))
        return non_separators(covariances, answer.aligned)

    def agreement_db(self, outputs: Array, others: Array) -> float:
        if outputs.shape[::2] != others.shape[::2]:
            raise BadInput("like= must answer with the same STFT window.")
        # Each bin has its own gain, and its own order. A wrong order shows in the score.
        coherence = np.abs(cross_by_bin(unit_rows(outputs), unit_rows(others))) ** 2
        worst = coherence.max(axis=1).mean(axis=0).min()
        return float(decibels(ratio(worst, np.maximum(1 - worst, 0))))

    def in_bins(self, signals: Array, answer: Answer, mixture: Mixture) -> Array:
        if signals.ndim == 3:
            return signals
        return short_time(centred_channels(signals), window_of(answer))


def window_of(answer: Answer) -> int:
    """The length of the STFT window, which follows from the number of bins."""
    return _window(next(iter(answer.parts.values())))


def _window(part: Array) -> int:
    return 2 * (len(part) - 1)


def _matrices(answer: Answer, mixture: Mixture) -> dict[str, Array]:
    """The answer's matrices on the underlying problem. Sources alone imply an unmixing."""
    unmixing, matrices = answer.unmixing, {}
    if answer.sources is not None and len(answer.parts) == 1:
        channels = short_time(mixture.observed.astype(np.float64), window_of(answer))
        cross = cross_by_bin(answer.sources, channels)
        unmixing = regress_by_bin(cross, cross_by_bin(channels, channels))
    if unmixing is not None:
        matrices["unmixing"] = underlying_unmixing(unmixing, mixture)
    if answer.mixing is not None:
        matrices["mixing"] = underlying_mixing(answer.mixing, mixture)
    return matrices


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
    part: str, unmixing: Array, power: Array, mixture: Mixture, threshold: Threshold
) -> Score:
    noise, mixings = mixture.noise_covariance, mixture.mixing * np.sqrt(power)[:, None, :]
    achieved = [sinr(W, A, noise) for W, A in zip(unmixing, mixings, strict=True)]
    bound_db = decibels([sinr_bound(A, noise) for A in mixings]).mean(axis=0)
    required_db = threshold.required_db(10 ** (bound_db / 10), mixture.sources.shape[1])
    achieved_db = decibels(achieved).mean(axis=0)
    return Score("SINR by bin", part, achieved_db, required_db, bound_db=bound_db)
