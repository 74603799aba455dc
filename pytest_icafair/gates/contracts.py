"""What a separator owes its caller, whatever it scores."""

import numpy as np

from ..metrics.arrays import Array
from ..metrics.matching import MISSING
from ..mixtures.mixture import Mixture
from ..separators.invocation import Invocation, isolated
from ..separators.separation import BadAnswer, Parts
from .score import Score

# Relative to each row. Both leave room for single precision and for threaded sums.
_SAME_SOURCES = 0.02
_SAME_ANSWER = 1e-4


def require_manners(invocation: Invocation, parts: Parts, mixture: Mixture) -> None:
    """The contracts that one call can show."""
    if invocation.changed_input:
        raise BadAnswer("The separator changed its input. Work on a copy of X.")
    if invocation.changed_error_state:
        raise BadAnswer(
            "The separator changed numpy's error state. Use `with np.errstate(...)`, not np.seterr."
        )
    if invocation.answer.transform is None or parts.sources is None:
        return
    with isolated(0):
        try:
            again = invocation.answer.transform(mixture.X)
        except Exception as error:
            raise BadAnswer(f"transform(X) raised {error!r} after fitting.") from None
    if not _same(parts.sources, again, _SAME_SOURCES):
        raise BadAnswer("The parts disagree: transform(X) does not repeat fit_transform(X).")


def require_one_scale(score: Score) -> None:
    """Scale and sign are free, but a choice made for the sources must reach the unmixing too."""
    gains, outputs = score.gains, score.outputs
    if gains is None or outputs is None:
        return
    for output in outputs[outputs != MISSING]:
        if abs(gains[output] - 1) > _SAME_SOURCES:
            raise BadAnswer(
                f"The parts disagree: row {output} of the unmixing, applied to X, gives "
                f"{gains[output]:.3g} times row {output} of the sources. Rescale or flip both."
            )


def require_repeated(first: Parts, second: Parts, seed: int) -> None:
    """The answers to one problem and seed, with another problem fitted in between."""
    for name, before, after in zip(Parts._fields, first, second, strict=True):
        if not _same(before, after, _SAME_ANSWER):
            raise BadAnswer(
                f"The same data and seed ({seed}) gave another {name} after a different problem "
                "was fitted. The separator ignores its seed, or remembers an earlier call."
            )


def _same(first: Array | None, second: Array | None, tolerance: float) -> bool:
    if first is None or second is None:
        return first is second
    if first.shape != second.shape:
        return False
    with np.errstate(all="ignore"):
        size = np.abs(first).max(axis=-1, keepdims=True)
        near = np.abs(first - second) <= tolerance * size
    return bool((near | ~np.isfinite(size)).all())
