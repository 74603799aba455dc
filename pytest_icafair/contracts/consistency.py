"""What any one fit can show. Every robustness scenario and every contract checks these.

Each also has a test of its own. If that test is a known failure, the other tests leave the check
out, so that one fault does not switch them all off.
"""

from collections.abc import Callable, Collection

import numpy as np

from ..metrics.arrays import Array
from ..metrics.matching import MISSING
from ..scoring.answer import Answer
from ..scoring.score import Score
from ..separators.separation import PARTS, BadAnswer
from .trial import NotApplicable, Trial

# Relative to each row. It leaves room for single precision.
SAME_SOURCES = 0.02
# This leaves room for threaded sums.
SAME_ANSWER = 1e-4


def leaves_its_input_alone(trial: Trial) -> None:
    if trial.side_effects.changed_input:
        raise BadAnswer("The separator changed its input. Work on a copy of X.")


def leaves_the_error_state_alone(trial: Trial) -> None:
    if trial.side_effects.changed_error_state:
        raise BadAnswer(
            "The separator changed numpy's error state. Use `with np.errstate(...)`, not np.seterr."
        )


def transform_repeats_the_fit(trial: Trial) -> None:
    fit = trial.judged
    if fit is None or not fit.model.has("transform"):
        return
    if not _repeats(fit.answer.sources, fit.model.transform(trial.X), trial.scores[0]):
        raise BadAnswer("The parts disagree: transform(X) does not repeat fit_transform(X).")


def parts_share_one_scale(trial: Trial) -> None:
    check_one_scale(trial.scores[0])


# By the name of each one's own contract. transform comes first, because it may change its input.
CHECKS: dict[str, Callable[[Trial], None]] = {
    "transform": transform_repeats_the_fit,
    "input-unchanged": leaves_its_input_alone,
    "error-state": leaves_the_error_state_alone,
    "scale": parts_share_one_scale,
}


def check_consistency(trial: Trial, waived: Collection[str]) -> None:
    for name, check in CHECKS.items():
        if trial.judged and name not in waived:
            check(trial)


def only(name: str) -> Callable[[Trial], None]:
    """The contract that makes one fit, and just this check of it."""

    def contract(trial: Trial) -> None:
        fit = trial.judge(trial.fit())
        if name == "scale" and trial.scores[0].gains is None:
            raise NotApplicable("needs the unmixing and the sources", "return the sources too")
        if name == "input-unchanged" and fit.model.has("transform"):
            fit.model.transform(trial.X)
        CHECKS[name](trial)

    return contract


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
