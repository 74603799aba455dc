"""What any one fit can show. Every robustness scenario and every contract checks these."""

import numpy as np

from ..metrics.arrays import Array
from ..metrics.matching import MISSING
from ..scoring.answer import Answer
from ..scoring.score import Score
from ..separators.separation import PARTS, BadAnswer
from .trial import Trial

# Relative to each row. It leaves room for single precision.
SAME_SOURCES = 0.02
# This leaves room for threaded sums.
SAME_ANSWER = 1e-4


def check_consistency(trial: Trial) -> None:
    fit = trial.judged
    if fit is None:
        return
    transformed = fit.model.transform(trial.X) if fit.model.has("transform") else None
    if trial.side_effects.changed_input:
        raise BadAnswer("The separator changed its input. Work on a copy of X.")
    if trial.side_effects.changed_error_state:
        raise BadAnswer(
            "The separator changed numpy's error state. Use `with np.errstate(...)`, not np.seterr."
        )
    if transformed is not None and not _repeats(fit.answer.sources, transformed, trial.scores[0]):
        raise BadAnswer("The parts disagree: transform(X) does not repeat fit_transform(X).")
    check_one_scale(trial.scores[0])


def _repeats(sources: Array | None, transformed: Array, score: Score) -> bool:
    if sources is None or sources.shape != transformed.shape:
        return sources is None
    # Spare outputs of rank-deficient channels are rounding noise, and need not repeat.
    used = slice(None) if score.outputs is None else score.outputs
    return same(sources[used], transformed[used], SAME_SOURCES)


def check_one_scale(score: Score) -> None:
    """Scale and sign are free, but a choice made for the sources must reach the unmixing too."""
    if score.gains is None or score.outputs is None:
        return
    for output in score.outputs[score.outputs != MISSING]:
        if abs(score.gains[output] - 1) > SAME_SOURCES:
            raise BadAnswer(
                f"The parts disagree: row {output} of the unmixing, applied to X, gives "
                f"{score.gains[output]:.3g} times row {output} of the sources. Rescale or flip "
                "both.",
                cause="The unmixing and the sources differ in scale or sign.",
            )


def same_answer(first: Answer, second: Answer, tolerance: float = SAME_ANSWER) -> bool:
    return all(same(getattr(first, name), getattr(second, name), tolerance) for name in PARTS)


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
