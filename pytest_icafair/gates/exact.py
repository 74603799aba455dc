"""``--icafair-exact``: tell a changed answer from one that rounding has moved.

How far rounding can move an answer depends on the method and on the problem. So that is measured,
by fitting again on data whose last bits were changed.
"""

from dataclasses import replace

import numpy as np

from ..baselines.answers import INPUT, ROUNDING, Digest, changed_parts, distances, scales_of
from ..contracts.model import Usage
from ..mixtures.mixture import Mixture
from .attempt import attempt, draw_of
from .plan import Plan

# A change counts if it is this many times what rounding does.
_MARGIN = 30
# Rounding may flip the sign of an eigenvector, and so change the order or the signs of the
# outputs. That shows on only some tries, so a change of that size gets more of them.
_TRIES, _TRIES_FOR_A_FLIP, _FLIP = 2, 10, 0.1
# Such a flip leaves the scale alone, so it cannot excuse a change of scale that is this large.
_RESCALED = 1e-3


def real_changes(plan: Plan, now: Digest, stored: Digest, usage: Usage) -> dict[str, float]:
    """The parts of the first draw's answer that have moved further than rounding explains."""
    changed = changed_parts(now, stored)
    if not changed:
        return {}
    mixture = draw_of(plan, 0)
    # An answer that differs from call to call would make any change look like rounding.
    if mixture.observed.dtype.kind == "i" or changed_parts(_digest(plan, mixture, usage), now):
        return changed
    step = max(float(np.finfo(mixture.observed.dtype).eps), _input_change(now, stored))
    in_scale = changed_parts(scales_of(now), scales_of(stored))
    rescaled = {name: far for name, far in in_scale.items() if far > _RESCALED}
    for number in range(_TRIES_FOR_A_FLIP if max(changed.values()) > _FLIP else _TRIES):
        jittered = _digest(plan, _jittered(mixture, step, number), usage)
        if not any(far for name, far in distances(jittered, now).items() if name != INPUT):
            # The change was lost, so the separator works in single precision.
            step = float(np.finfo(np.float32).eps)
        if jittered:
            changed = _beyond(changed, distances(jittered, now))
            rescaled = _beyond(rescaled, distances(scales_of(jittered), scales_of(now)))
        if not (changed or rescaled):
            break
    return rescaled | changed


def _beyond(changes: dict[str, float], noise: dict[str, float]) -> dict[str, float]:
    return {name: far for name, far in changes.items() if far > _MARGIN * noise.get(name, 0)}


def _input_change(now: Digest, stored: Digest) -> float:
    far = distances(now, stored).get(INPUT, 0)
    return far if ROUNDING < far < 1 else 0


def _digest(plan: Plan, mixture: Mixture, usage: Usage) -> Digest:
    return attempt(plan, 0, usage, mixture).digest or {}


def _jittered(mixture: Mixture, step: float, seed: int) -> Mixture:
    X = mixture.X
    X *= 1 + step * np.random.default_rng(seed).integers(-2, 3, X.shape)
    return replace(mixture, observed=X)
