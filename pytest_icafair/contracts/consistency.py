"""What any one fit can show, so that every robustness scenario checks it."""

from typing import Any

import numpy as np

from ..metrics.arrays import Array
from ..metrics.matching import MISSING
from ..metrics.spectra import short_time
from ..separators.base import Fit
from ..separators.separation import BadAnswer, Parts
from .trial import Trial

# Relative to each row. It leaves room for single precision.
SAME_SOURCES = 0.02
# This leaves room for threaded sums.
SAME_ANSWER = 1e-4


def fits_cleanly(trial: Trial, **asked: Any) -> Fit:
    fit = trial.fit(transform=(trial.mixture.observed,), **asked)
    trial.judge(fit)
    for check in (leaves_things_alone, transform_repeats_the_fit, parts_share_one_scale):
        check(trial, fit)
    return fit


def leaves_things_alone(trial: Trial, fit: Fit) -> None:
    if "input" in fit.changed:
        raise BadAnswer("The separator changed its input. Work on a copy of X.")
    if fit.changed_error_state:
        raise BadAnswer(
            "The separator changed numpy's error state. Use `with np.errstate(...)`, not np.seterr."
        )


def transform_repeats_the_fit(trial: Trial, fit: Fit) -> None:
    if fit.transformed and not same(fit.parts.sources, fit.transformed[0], SAME_SOURCES):
        raise BadAnswer("The parts disagree: transform(X) does not repeat fit_transform(X).")


def parts_share_one_scale(trial: Trial, fit: Fit) -> None:
    """Scale and sign are free, but a choice made for the sources must reach the unmixing too."""
    gains, outputs = trial.scores[0].gains, trial.scores[0].outputs
    if gains is None or outputs is None:
        return
    for output in outputs[outputs != MISSING]:
        if abs(gains[output] - 1) > SAME_SOURCES:
            raise BadAnswer(
                f"The parts disagree: row {output} of the unmixing, applied to X, gives "
                f"{gains[output]:.3g} times row {output} of the sources. Rescale or flip both."
            )


def same_answer(first: Parts, second: Parts, tolerance: float = SAME_ANSWER) -> bool:
    return all(same(one, other, tolerance) for one, other in zip(first, second, strict=True))


def outputs_of(parts: Parts, X: Array) -> Array:
    """The separated signals, from whichever part gives them. By bin, they are spectrograms."""
    if parts.sources is not None:
        return parts.sources
    unmixing = (
        np.linalg.pinv(np.asarray(parts.mixing)) if parts.unmixing is None else parts.unmixing
    )
    channels = X - X.mean(axis=1, keepdims=True, dtype=np.float64)
    return np.asarray(unmixing @ (short_time(channels, parts.window) if parts.by_bin else channels))


def same(first: Array | None, second: Array | None, tolerance: float) -> bool:
    """Whether they agree to within ``tolerance`` of each row's peak."""
    if first is None or second is None:
        return first is second
    if first.shape != second.shape:
        return False
    with np.errstate(all="ignore"):
        size = np.abs(first).max(axis=-1, keepdims=True)
        near = np.abs(first - second) <= tolerance * size
    return bool((near | ~np.isfinite(size)).all())
