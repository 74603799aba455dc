"""An instantaneous mixture, answered with one matrix or with the separated signals."""

from typing import Any

import numpy as np

from ..metrics.arrays import Array, decibels
from ..metrics.scores import signal_sinr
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
from ..scoring.by_matrix import score_by_matrix
from ..scoring.diagnosis import diagnose_matrix
from ..scoring.score import Finding, Score
from ..scoring.thresholds import Threshold
from ..separators.forms import SIGNALS
from ..separators.separation import WHAT_TO_RETURN, BadAnswer, as_numbers
from .base import Domain, centred_channels, non_separators, unmixing_of

# An answer may have this many outputs for each channel or source, whichever are more.
_MOST_OUTPUTS_EACH = 8


class Instantaneous(Domain):
    name = "instantaneous"
    description = "an instantaneous mixture"
    model, form = "instantaneous", SIGNALS
    judges_wide_mixing = True

    def read(self, returned: Any, mixture: Mixture) -> Answer:
        n_channels, n_samples = mixture.observed.shape
        # Fewer than the samples, so that transposed sources are never read as an unmixing.
        most = min(_MOST_OUTPUTS_EACH * max(n_channels, mixture.n_asked), n_samples - 1)
        most = max(most, n_channels)

        def read_part(name: str, part: Array) -> Array:
            layout = layout_of(name, n_channels, n_samples)
            if not fits_layout(part.shape, layout, most):
                wanted = f"({layout[0]}, {layout[1]}), with at most {most} outputs"
                is_transposed = fits_layout(part.shape[::-1], layout, most)
                raise wrong_shape(name, part.shape, wanted, _advice(part, is_transposed))
            part = self._in_double_precision(name, part)
            require_finite(name, part)
            return part

        separation = as_separation(returned, n_channels, n_samples, most)
        return read_parts(separation, read_part, _read_mean(separation.mean, n_channels))

    def _in_double_precision(self, name: str, part: Array) -> Array:
        if np.iscomplexobj(part) and np.abs(part.imag).max() > 1e-9 * np.abs(part.real).max():
            raise BadAnswer(
                f"There are complex values in the {name}, but the mixture is real.\n"
                'Test a method of complex signals with conformance(..., scenarios="complex").'
            )
        return part.real.astype(np.float64, copy=False)

    def outputs(self, answer: Answer, X: Array) -> Array:
        if answer.sources is not None:
            return answer.sources
        return np.asarray(unmixing_of(answer) @ centred_channels(X))

    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        return score_by_matrix(answer, mixture, threshold)

    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        return diagnose_matrix(answer, score, mixture, threshold)

    def doing_nothing(self, answer: Answer, mixture: Mixture) -> dict[str, Answer]:
        return non_separators(mixture.covariance)

    def agreement_db(self, outputs: Array, others: Array) -> float:
        return float(decibels(signal_sinr(outputs, others).min()))

    def in_bins(self, signals: Array, answer: Answer, mixture: Mixture) -> Array:
        # Under one matrix, the whole band is one bin.
        return centred_channels(signals)[None]


def _advice(part: Array, is_transposed: bool) -> str:
    if is_transposed:
        return "It is transposed: return its .T."
    if part.ndim == 3:
        return "For one matrix in each STFT bin, wrap the separator in time_frequency(...)."
    return WHAT_TO_RETURN


def _read_mean(given: Any, n_channels: int) -> Array | None:
    """A column. One number stands for every channel's mean."""
    if given is None:
        return None
    mean = as_numbers("The mean", list(given) if isinstance(given, tuple) else given)
    if mean.size not in (1, n_channels):
        raise wrong_shape("mean", mean.shape, f"({n_channels},)", "Give one for each channel.")
    return mean.reshape(-1, 1)
