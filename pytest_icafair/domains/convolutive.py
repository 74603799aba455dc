"""Score an answer to a room: one gain for each STFT bin, and one permutation for them all.

In a bin, an output's SINR is ρ²/(1 − ρ²), for its correlation ρ with a source's image. The score is
the mean over the bins in dB, so that the bass of speech does not drown the rest. A filter or a
delay on the output costs nothing, and a discarded bin counts as a very bad one.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import fft

from .. import reference
from .._validation import BadInput
from ..metrics.arrays import Array, adjoint, decibels, nonzero, ratio, unit_rows
from ..metrics.matching import match, matched
from ..metrics.spectra import cross_by_bin, power_by_bin, regress_by_bin, short_time
from ..mixtures.mixture import Mixture
from ..mixtures.rooms import convolve
from ..scoring.answer import Answer, require_finite
from ..scoring.score import Finding, Score
from ..scoring.thresholds import Threshold
from ..separators.separation import BadAnswer
from .base import Domain, centred_channels
from .by_bin import ByBin, window_of
from .instantaneous import Instantaneous

# For answers that have no STFT of their own. At 8 kHz it is 1,024 samples.
_WINDOW_SECONDS = 0.128
_LEAST_AGREEMENT = 0.99
_BANDS = 32
_FLOOR_DB, _CEILING_DB = -20.0, 60.0


class Room:
    """A mixture's channels and images in the bins of one window."""

    def __init__(self, mixture: Mixture, window: int) -> None:
        if 4 * len(mixture.mixing) * window > 2 * mixture.observed.shape[1]:
            raise BadInput(f"A window of {window} leaves too few frames. Raise n_samples.")
        self.mixture, self.window = mixture, window
        self.channels = short_time(mixture.observed.astype(np.float64, copy=False), window)
        self.images = short_time(np.asarray(mixture.images), window)
        self.images /= np.sqrt(nonzero(power_by_bin(self.images)))[..., None]
        cross = cross_by_bin(self.images, self.channels)
        wiener = regress_by_bin(cross, cross_by_bin(self.channels, self.channels))
        # What each bin's Wiener filter reaches, knowing the images: (bins, sources).
        self.reference_db = _in_db((wiener * cross.conj()).real.sum(axis=-1))
        # A bin counts for a source if that filter can lift it above the rest.
        heard = self.reference_db > np.minimum(self.reference_db.max(axis=0) - 1, 0)
        self.weights = heard / heard.sum(axis=0)

    def pairwise_db(self, outputs: Array) -> Array:
        """The SINR in each bin: (bins, outputs, sources)."""
        cross = np.abs(cross_by_bin(outputs, self.images)) ** 2
        return _in_db(cross / nonzero(power_by_bin(outputs))[..., None])

    def mean_db(self, by_bin: Array) -> Array:
        """From (bins, ..., sources) to (..., sources)."""
        return np.asarray(np.einsum("b...s,bs->...s", by_bin, self.weights))

    def score_db(self, pairwise_db: Array) -> tuple[Array, Array]:
        """Each source's score, and its output."""
        means = self.mean_db(pairwise_db)
        outputs = match(means)
        return matched(means, outputs, _FLOOR_DB), outputs

    def outputs_of(self, answer: Answer) -> dict[str, Array]:
        """The outputs' STFT, (bins, outputs, frames), as each part gives it."""
        outputs = {}
        for name, part in answer.parts.items():
            require_finite(name, part)
            if name == "sources":
                outputs[name] = self._spectra(part)
            else:
                filters = part if name == "unmixing" else np.linalg.pinv(part)
                outputs[name] = unit_rows(filters) @ self.channels
        return outputs

    def _spectra(self, sources: Array) -> Array:
        if sources.ndim == 3:
            return unit_rows(sources)
        signals = sources - sources.mean(axis=1, keepdims=True)
        signals /= nonzero(np.maximum(signals.max(axis=1), -signals.min(axis=1)))[:, None]
        return short_time(_without_delay(signals, np.asarray(self.mixture.images)), self.window)


def _sample_rate(mixture: Mixture) -> int:
    return mixture.sample_rate or 8000


class _InARoom(Domain):
    """How any answer is scored in a room. A subclass says how the answer is read."""

    model = "convolutive"
    mer_key = "min_mer_db"
    needs_own_threshold = False
    has_kinds = False

    @abstractmethod
    def _window(self, answer: Answer, mixture: Mixture) -> int: ...

    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        if threshold.by_mer:
            raise BadInput("A room has no one mixing matrix for a MER. Ask for a fraction instead.")
        room = Room(mixture, self._window(answer, mixture))
        outputs = room.outputs_of(answer)
        if answer.unmixing is not None and answer.unmixing.ndim == 3 and "sources" in outputs:
            _require_agreement(room, answer.unmixing, outputs["unmixing"], outputs["sources"])
        reference_db = room.mean_db(room.reference_db)
        required_db = threshold.required_db(10 ** (reference_db / 10), mixture.sources.shape[1])
        scores = []
        for name, spectra in outputs.items():
            pairwise = room.pairwise_db(spectra)
            pairwise = pairwise if answer.aligned else _aligned(pairwise)
            achieved_db, chosen = room.score_db(pairwise)
            worst = int(np.argmin(achieved_db - reference_db))
            score = Score(
                "room SINR",
                name,
                achieved_db,
                required_db,
                bound_db=reference_db,
                # The Wiener filters are no bound: a longer window can beat them.
                bound_name="reference",
                outputs=chosen,
                by_frequency=_by_frequency(room, pairwise[:, chosen[worst], worst], worst),
                findings=partial(_findings, room, answer, name, pairwise),
            )
            scores.append(score)
        return scores

    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        return score.findings(score.required_db)

    def usual_threshold(self, mixture: Mixture) -> Threshold:
        raise BadInput("A room needs a fraction of its reference level.")

    def reference_methods(self, kinds: Collection[str]) -> tuple[Any, ...]:
        return (reference.auxiva,)

    def images(self, mixture: Mixture, channel: int) -> Array:
        return convolve(np.asarray(mixture.responses)[[channel]], mixture.sources)[1]

    def in_bins(self, signals: Array, answer: Answer, mixture: Mixture) -> Array:
        if signals.ndim == 3:
            return signals
        return short_time(centred_channels(signals), self._window(answer, mixture))


class Convolutive(_InARoom, ByBin):
    name = "convolutive"
    calibrated_windows = range(512, 2049)

    def why_uncalibrated(self, answer: Answer) -> str | None:
        # Such bins are aligned using the true sources, and that alone gains a few dB.
        if not answer.aligned:
            return f"aligned=False and a window of {window_of(answer)} samples"
        return super().why_uncalibrated(answer)

    def _window(self, answer: Answer, mixture: Mixture) -> int:
        return window_of(answer)


class SignalsInARoom(_InARoom, Instantaneous):
    """A room, answered with time signals or with one matrix."""

    name = "signals in a room"
    description = "a room"

    def _window(self, answer: Answer, mixture: Mixture) -> int:
        return 2 * round(_WINDOW_SECONDS / 2 * _sample_rate(mixture))


def _in_db(explained: Array) -> Array:
    """ρ² as an SINR, within limits that keep one bin from deciding the mean."""
    sinr = ratio(explained, np.maximum(1 - explained, 0))
    return np.asarray(np.clip(decibels(sinr), _FLOOR_DB, _CEILING_DB))


def _aligned(pairwise: Array) -> Array:
    """With each bin's outputs in the order of the sources."""
    return np.array([pairs[match(pairs)] for pairs in pairwise])


def _without_delay(signals: Array, images: Array) -> Array:
    """Each signal moved to where it best matches an image, since one gain a bin cannot do that."""
    n_samples = signals.shape[1]
    # The lag is all that is wanted, so single precision and a circular correlation will do.
    size = fft.next_fast_len(n_samples, real=True)
    ours, theirs = (fft.rfft(each.astype(np.float32), size) for each in (signals, images))
    theirs = theirs.conj() / np.linalg.norm(theirs, axis=1, keepdims=True)
    moved = np.zeros_like(signals)
    for row, signal, spectrum in zip(moved, signals, ours, strict=True):
        lag = int(np.abs(fft.irfft(spectrum * theirs, size)).argmax()) % size
        lag -= size * (2 * lag > size)
        kept = signal[max(lag, 0) : n_samples + min(lag, 0)]
        row[max(-lag, 0) :][: len(kept)] = kept
    return moved


def _require_agreement(room: Room, unmixing: Array, filtered: Array, spectra: Array) -> None:
    """Up to a gain in each bin, since projection back is often applied to the outputs alone."""

    def agreement(filtered: Array) -> float:
        cross = np.abs((filtered * spectra.conj()).sum(axis=-1)) ** 2
        powers = power_by_bin(filtered) * power_by_bin(spectra)
        each = np.where(powers > 0, cross / nonzero(powers), 1)
        return float((room.weights.mean(axis=1) @ each).min())

    if (found := agreement(filtered)) >= _LEAST_AGREEMENT:
        return
    turns = (
        f" They would agree if the filters were {how}."
        for how, filters in _turned(unmixing)
        if agreement(unit_rows(filters) @ room.channels) >= _LEAST_AGREEMENT
    )
    raise BadAnswer(
        "The parts disagree: the filters, applied to the STFT as W @ Z in each bin, have a "
        f"correlation of {found**0.5:.2f} with the spectrograms.{next(turns, '')}",
        cause="The filters, applied to the STFT, do not give the spectrograms.",
    )


def _turned(filters: Array) -> Iterator[tuple[str, Array]]:
    yield "conjugated", filters.conj()
    if filters.shape[-1] == filters.shape[-2]:
        yield "transposed", filters.swapaxes(-1, -2)
        yield "conjugated and transposed", adjoint(filters)


def _findings(
    room: Room, given: Answer, part: str, pairwise: Array, required_db: Array
) -> list[Finding]:
    def passes(candidate: Array) -> bool:
        return bool((room.score_db(candidate)[0] >= required_db).all())

    if part != "sources" and given.parts[part].ndim == 3:
        for how, matrices in _turned(given.parts[part]):
            other = room.pairwise_db(room.outputs_of(Answer.of_one_part(part, matrices))[part])
            if passes(other if given.aligned else _aligned(other)):
                return [
                    Finding(
                        f"The filters are {how}", "undo that, and they would pass", is_undone=True
                    )
                ]
    if not given.aligned or not passes(_aligned(pairwise)):
        return []
    outputs = room.score_db(pairwise)[1]
    wrong = np.flatnonzero([(match(pairs) != outputs).any() for pairs in pairwise])
    low, high = np.percentile(wrong, [2, 98]) * _sample_rate(room.mixture) / room.window
    detail = (
        f"{len(wrong)} of {len(pairwise)}, between {low:.0f} and {high:.0f} Hz, have their outputs "
        "in another order"
    )
    advice = "If alignment is left to a later step, declare time_frequency(..., aligned=False)"
    return [Finding("The bins are not aligned", detail, advice, is_undone=True)]


def _by_frequency(room: Room, score_db: Array, source: int) -> dict[str, list[float]]:
    starts = np.unique(np.linspace(0, len(score_db) - 1, _BANDS, endpoint=False).astype(int))
    in_bands, sizes = (
        partial(np.add.reduceat, indices=starts),
        np.diff(starts, append=len(score_db)),
    )
    hertz = np.arange(len(score_db)) * _sample_rate(room.mixture) / room.window
    curves = {"hertz": in_bands(hertz) / sizes}
    for name, values in (("score_db", score_db), ("reference_db", room.reference_db[:, source])):
        curves[name] = in_bands(values) / sizes
    return {name: curve.round(1).tolist() for name, curve in curves.items()}
