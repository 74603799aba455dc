"""A few numbers that stand for an answer, so that any change of it shows, its scale included."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from ..metrics.arrays import Array
from ..scoring.answer import Answer

# For each part of an answer: its norm, and its projection on a fixed pattern divided by the norm.
Digest: TypeAlias = dict[str, list[float]]

# Relative changes up to this size are always taken for rounding.
ROUNDING = 1e-7
INPUT = "input"
_MOST_SAMPLES = 512
_PATTERN = np.cos(np.arange(1009) ** 2 % 1009)


def digest_of(answer: Answer, outputs: Array | None, X: Array) -> Digest:
    """``outputs`` are those that hold a source. Any others may be mere rounding noise."""
    used = slice(None) if outputs is None else np.sort(outputs)
    # An encoder can turn rounding into a change of X, and that is no change of the separator.
    parts = {INPUT: X[..., :: X.shape[-1] // _MOST_SAMPLES + 1]}
    for name, part in answer.parts.items():
        rows = (part.swapaxes(-1, -2) if name == "mixing" else part)[..., used, :]
        parts[name] = rows[..., :: rows.shape[-1] // _MOST_SAMPLES + 1]
    if answer.mean is not None:
        parts["mean"] = answer.mean
    digest = {name: norm_and_direction(np.nan_to_num(part)) for name, part in parts.items()}
    if answer.n_iter is not None:
        digest["n_iter"] = [float(answer.n_iter), 0.0]
    return digest


def norm_and_direction(values: Array) -> list[float]:
    flat = values.ravel()
    if np.iscomplexobj(flat):
        flat = np.concatenate([flat.real, flat.imag])
    peak = float(np.abs(flat).max()) or 1.0
    flat = flat.astype(float) / peak
    norm = float(np.linalg.norm(flat))
    pattern = np.resize(_PATTERN, flat.size)
    return [peak * norm, float(flat @ pattern) / (norm or 1)]


def distances(
    first: Mapping[str, list[float]], second: Mapping[str, list[float]]
) -> dict[str, float]:
    """How far each part has moved, relative to its size. A part that only one has is infinite."""
    found = dict.fromkeys(first.keys() ^ second.keys(), np.inf)
    for name in first.keys() & second.keys():
        (norm, direction), (other_norm, other_direction) = first[name], second[name]
        in_scale = abs(norm - other_norm) / (max(norm, other_norm) or 1)
        found[name] = max(in_scale, abs(direction - other_direction))
    return dict(sorted(found.items()))


def scales_of(digest: Mapping[str, list[float]]) -> Digest:
    """What is left of a digest when the order and the signs of the outputs are ignored."""
    return {name: [norm, 0.0] for name, (norm, _) in digest.items()}


def changed_parts(
    now: Mapping[str, list[float]], stored: Mapping[str, list[float]]
) -> dict[str, float]:
    moved = distances(now, stored).items()
    return {name: far for name, far in moved if far > ROUNDING and name != INPUT}
