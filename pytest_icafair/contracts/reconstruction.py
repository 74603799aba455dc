"""The channels come back from the outputs, whole or without one source."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import norm

from ..domains.base import centred_channels
from ..metrics.arrays import Array, nonzero
from ..metrics.moments import centred, correlation
from ..separators.separation import BadAnswer
from .model import Fit
from .trial import Missed, NotApplicable, Trial

# Relative to the channels' deviation. A mixing need not be an exact inverse, and may drop noise.
_WHOLE = 0.1
# Of the source that is removed: 10 dB of it must go, with no more than that harm to the rest.
_REMOVED = 0.32

_RETURN_THEM = "return the mixing matrix and the mean"

# Takes the outputs and gives the channels.
Inverse = Callable[[Array], Array]


def reconstructs_the_channels(trial: Trial) -> None:
    X, fit = trial.X, trial.fit()
    outputs, inverses = outputs_and_inverses(fit, X)
    trial.judge_or_miss(fit)
    for way, inverse in inverses.items():
        difference = inverse(outputs) - X
        error = norm(difference) / norm(centred_channels(X))
        if not error < _WHOLE:
            is_an_offset = norm(centred_channels(difference)) < 0.01 * norm(difference)
            advice = " The mean is missing or wrong." if is_an_offset else ""
            raise BadAnswer(
                f"{way} does not give X back: it is off by {error:.3g} times the channels' "
                f"deviation.{advice}",
                cause=f"{way} does not give X back.",
            )


def reconstructs_without_one_source(trial: Trial) -> None:
    source, fit = trial.mixture.sources[0], trial.fit()
    outputs, inverses = outputs_and_inverses(fit, trial.X)
    trial.judge_or_miss(fit)
    image = np.outer(trial.mixture.mixing[:, 0], source - source.mean())
    for way, inverse in inverses.items():
        removed = inverse(outputs) - inverse(without_output_for(outputs, source))
        error = norm(removed - image) / norm(image)
        if not error < _REMOVED:
            raise Missed(
                f"With one output set to zero, {way} should lose that source and keep the rest. "
                f"It is off by {error:.3g} times that source.",
                cause=f"With one output set to zero, {way} does not lose that source.",
            )


def mixing_inverts_the_outputs(trial: Trial) -> None:
    """This needs no mean, so it applies to more separators than reconstruction does."""
    fit = trial.fit()
    mixing = fit.answer.mixing
    if mixing is None or len(fit.answer.parts) == 1:
        raise NotApplicable("needs a mixing beside the unmixing or the sources", _RETURN_THEM)
    trial.judge_or_miss(fit)
    channels, outputs = centred_channels(trial.X), centred_channels(trial.outputs(fit))
    if gives_the_channels(mixing, outputs, channels):
        return
    # How many times too small each column is, against the one that rebuilds the channels best.
    best = np.linalg.lstsq(outputs.T, channels.T, rcond=None)[0].T
    gains = (best * mixing.conj()).sum(axis=0) / nonzero((np.abs(mixing) ** 2).sum(axis=0))
    advice = ""
    if gives_the_channels(mixing * gains, outputs, channels):
        advice = " Its columns point the right way, but their scales or signs are not the outputs'."
    error = norm(mixing @ outputs - channels) / norm(channels)
    raise BadAnswer(
        "The parts disagree: the mixing times the outputs is off from the centred channels by "
        f"{error:.3g} times their deviation.{advice}",
        cause="The mixing times the outputs does not give the centred channels.",
    )


def gives_the_channels(mixing: Array, outputs: Array, channels: Array) -> bool:
    """``outputs`` and ``channels`` are centred."""
    return bool(norm(mixing @ outputs - channels) < _WHOLE * norm(channels))


def outputs_and_inverses(fit: Fit, X: Array) -> tuple[Array, dict[str, Inverse]]:
    """The outputs, and each way that the separator has to turn them back into channels."""
    answer, inverses = fit.answer, dict[str, Inverse]()
    outputs, mixing, mean = answer.sources, answer.mixing, answer.mean
    if outputs is not None and fit.model.has("inverse_transform"):
        inverses["inverse_transform"] = partial(_inverse_transform, fit, X.shape)
    if mixing is not None and mean is not None:
        inverses["mixing @ sources + mean"] = lambda sources: mixing @ sources + mean
        if outputs is None and answer.unmixing is not None:
            outputs = answer.unmixing @ (X - mean)
    if outputs is None or not inverses:
        raise NotApplicable("needs inverse_transform, or a mixing and a mean", _RETURN_THEM)
    return outputs, inverses


def without_output_for(outputs: Array, signal: Array) -> Array:
    """A copy of ``outputs`` without the output that is most like ``signal``.

    That output is left at its mean, which is zero unless the method's outputs keep the offset.
    """
    likeness = np.abs(correlation(centred(outputs), centred(signal[None])))
    kept = outputs.copy()
    kept[likeness.argmax()] = _offset(outputs[likeness.argmax()])
    return kept


def _inverse_transform(fit: Fit, shape: tuple[int, ...], outputs: Array) -> Array:
    channels = fit.model.inverse_transform(outputs)
    if channels.shape != shape:
        raise BadAnswer(f"inverse_transform gives {channels.shape} for channels of {shape}.")
    return channels


def _offset(output: Array) -> Any:
    # Exactly zero for a centred output, since that is what users write into it.
    mean = output.mean()
    return mean if abs(mean) > 0.01 * output.std() else 0
