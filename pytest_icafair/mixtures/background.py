"""A real recording as the background to which known sources are added."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from ..metrics.arrays import Array

# A direction with less than this share of the strongest one's variance is taken for rounding.
_ROUNDING = 1e-10


def as_recording(background: ArrayLike) -> Array:
    """The checked recording, in its own dtype, because only a stretch of it is needed."""
    try:
        recording = np.asarray(background)
    except ValueError:
        raise BadInput("The channels of background must all have the same length.") from None
    if recording.ndim != 2 or recording.dtype.kind not in "iuf":
        raise BadInput(
            "background must be real numbers of shape (channels, samples), not "
            f"{recording.dtype} of shape {recording.shape}."
        )
    if len(recording) > recording.shape[1]:
        raise BadInput(
            f"background must have the shape (channels, samples), but {recording.shape} has more "
            "channels than samples. If it is transposed, give its .T."
        )
    if not (finite := np.isfinite(recording)).all():
        channel, sample = np.unravel_index(finite.argmin(), finite.shape)
        raise BadInput(
            f"background holds NaN or infinity, first in channel {channel} at sample {sample}. "
            "Leave out or fill those samples."
        )
    return recording


def principal_directions(covariance: Array, most: int) -> tuple[Array, Array]:
    """The strongest variances and their directions (channels, count), without any of rounding."""
    variances, directions = np.linalg.eigh(covariance)
    kept = np.flatnonzero(variances > _ROUNDING * variances[-1])[::-1][:most]
    directions = directions[:, kept] * (covariance.diagonal() > 0)[:, None]
    # The sign of an eigenvector depends on the linear algebra library, and a draw must not.
    peaks = directions[np.abs(directions).argmax(axis=0), np.arange(len(kept))]
    return variances[kept], directions * np.sign(peaks)


def draw_patterns(
    variances: Array, directions: Array, strengths: Array, rng: np.random.Generator
) -> Array:
    """Random mixing columns within ``directions``, whose SINR bounds are ``strengths`` squared.

    A pattern that left those directions would show where the recording is silent, as in the sum
    of average-referenced channels. Its bound would then be one that no blind method can reach.
    """
    # Less goes to the strong directions, or the first principal component would be the source.
    weights = np.sqrt(np.minimum(np.median(variances) / variances, 1))
    whitened = weights[:, None] * rng.standard_normal((len(variances), len(strengths)))
    whitened *= strengths / np.linalg.norm(whitened, axis=0)
    return np.asarray(directions * np.sqrt(variances) @ whitened)
