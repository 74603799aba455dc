"""What only some methods claim, and are held to only if they do."""

import numpy as np

from ..metrics.arrays import Array, nonzero
from ..metrics.moments import centred, correlation
from ..metrics.spectra import power_by_bin, short_time
from ..mixtures.rooms import convolve
from ..scoring.convolutive import window_for
from ..separators.separation import PARTS, BadAnswer, Separation
from .consistency import outputs_of
from .trial import Missed, NotApplicable, Trial

# Room for dividing by N − 1, and for single precision.
_TOLERANCE = 2e-3
# Leaks between the outputs move the gains of a sound projection by 10 to 20% in a room.
_GAIN_ERROR = 0.3


def unit_variance(trial: Trial) -> None:
    variances = centred(outputs_of(trial.separated().parts, trial.mixture.observed)).scale ** 2
    if abs((worst := variances[np.abs(variances - 1).argmax()]) - 1) > _TOLERANCE:
        raise BadAnswer(f"Unit variance was promised, and an output has {worst:.4g}.")


def uncorrelated(trial: Trial) -> None:
    outputs = centred(outputs_of(trial.separated().parts, trial.mixture.observed))
    if (worst := np.abs(np.triu(correlation(outputs, outputs), 1)).max()) > _TOLERANCE:
        raise BadAnswer(
            f"Uncorrelated outputs were promised, and two have a correlation of {worst:.2g}."
        )


def keeps_dtype(trial: Trial) -> None:
    for mixture in dict.fromkeys([trial.mixture, trial.mixture.underlying]):
        X = mixture.observed
        fit = trial.fit(mixture, transform=(X,), reconstruct=(None,))
        if mixture is trial.mixture:
            trial.judge(fit)
        given = {"the answer": fit.answer}
        if isinstance(fit.answer, Separation):
            given = {f"the {name}": getattr(fit.answer, name) for name in PARTS}
        given |= zip(["transform(X)"], fit.transformed, strict=False)
        given |= zip(["inverse_transform"], fit.reconstructed, strict=False)
        for name, part in given.items():
            # The real part, so that complex64 is single precision too.
            if part is not None and (dtype := np.real(part).dtype) != X.dtype:
                raise BadAnswer(
                    f"X is {X.dtype}, which it promised to keep, and {name} is {dtype}."
                )


def no_warnings(trial: Trial) -> None:
    if trial.separated().warnings:
        raise Missed("No warnings were promised, and it warned on an easy problem.")


def projected_back(trial: Trial) -> None:
    """Each output is its source as one microphone hears it, the same one for all."""
    parts, mixture = trial.separated().parts, trial.mixture
    if not parts.aligned:
        raise NotApplicable("needs a separator that aligns its bins")

    def in_bins(signals: Array) -> Array:
        """Under one matrix, the whole band is one bin."""
        if signals.ndim == 3:
            return signals
        signals = signals - signals.mean(axis=1, keepdims=True)
        is_split = parts.by_bin or mixture.is_room
        return short_time(signals, window_for(parts, mixture)) if is_split else signals[None]

    outputs = in_bins(outputs_of(parts, mixture.observed))[:, trial.scores[0].outputs]
    errors = []
    for channel in range(len(mixture.mixing)):
        if mixture.responses is None:
            images = in_bins(mixture.mixing[channel, :, None] * mixture.sources)
        else:
            images = in_bins(convolve(mixture.responses[[channel]], mixture.sources)[1])
        # Only the error along the image: what is left of the other sources is the score's matter.
        along, power = ((outputs - images) * images.conj()).sum(axis=-1), power_by_bin(images)
        error = (np.abs(along) ** 2 / nonzero(power)).sum(axis=0).max()
        errors.append((error / power.sum(axis=0).mean()) ** 0.5)
    if min(errors) > _GAIN_ERROR:
        raise Missed(
            "Projection back was promised, and the outputs are not the sources as any one "
            f"microphone hears them: their gains are off by {min(errors):.0%}."
        )
