"""The channels come back from the outputs, whole or without one source."""

import numpy as np
from numpy.linalg import norm

from ..metrics.arrays import Array
from ..separators.base import Fit
from ..separators.separation import BadAnswer, without_output_for
from .consistency import leaves_things_alone
from .trial import Missed, NotApplicable, Trial

# Of the channels' own deviation. A mixing need not be the exact inverse, and noise may be dropped.
_WHOLE = 0.1
# Of the source that is removed: 10 dB of it must go, with no more than that harm to the rest.
_REMOVED = 0.32


def reconstructs_the_channels(trial: Trial) -> None:
    X, source = trial.mixture.observed, trial.mixture.sources[0]
    ways = reconstruct(trial, (None, source))
    image = np.outer(trial.mixture.mixing[:, 0], source - source.mean())
    for way, (whole, without) in ways.items():
        if not (error := norm(whole - X) / norm(X - X.mean(axis=1, keepdims=True))) < _WHOLE:
            centred_error = norm((whole - X) - (whole - X).mean(axis=1, keepdims=True))
            cause = (
                "The mean is missing or wrong." if centred_error < 0.01 * norm(whole - X) else ""
            )
            raise BadAnswer(
                f"{way} does not give X back: it is off by {error:.3g} times the channels' "
                f"deviation. {cause}".strip()
            )
        if not (error := norm(whole - without - image) / norm(image)) < _REMOVED:
            raise Missed(
                f"With one output set to zero, {way} should lose that source and keep the rest. "
                f"It is off by {error:.3g} times that source."
            )


def reconstruct(trial: Trial, removed: tuple[Array | None, ...]) -> dict[str, list[Array]]:
    """Make the trial's own fit, and give its ``reconstructions`` if it separates."""
    fit = trial.fit(reconstruct=removed)
    # Before it is judged, so that one which cannot reconstruct is skipped whatever it scores.
    ways = reconstructions(fit, trial.mixture.observed, removed)
    trial.separated(fit)
    leaves_things_alone(trial, fit)
    return ways


def reconstructions(
    fit: Fit, X: Array, removed: tuple[Array | None, ...]
) -> dict[str, list[Array]]:
    """By each way that the separator has: the channels without each of the signals ``removed``.

    The fit must have been asked to ``reconstruct`` the same.
    """
    ways = {"inverse_transform": fit.reconstructed} if fit.reconstructed else {}
    (unmixing, mixing, outputs), mean = fit.parts, fit.separation.mean
    if mean is not None and np.size(mean) != len(X):
        raise BadAnswer(f"The mean must have the shape ({len(X)},), not {np.shape(mean)}.")
    if mean is not None and mixing is not None and (outputs is not None or unmixing is not None):
        offset = np.reshape(mean, (-1, 1))
        outputs = np.asarray(unmixing @ (X - offset)) if outputs is None else outputs
        kept = (outputs if each is None else without_output_for(outputs, each) for each in removed)
        ways["mixing @ sources + mean"] = [mixing @ each + offset for each in kept]
    if not ways:
        raise NotApplicable("needs inverse_transform, or a mixing and a mean")
    for way, (first, *_) in ways.items():
        if first.shape != X.shape:
            raise BadAnswer(f"{way} gives {first.shape} for channels of {X.shape}.")
    return ways
