"""What only some methods claim, and are held to only if they do."""

import numpy as np

from ..metrics.moments import centred, correlation
from ..metrics.spectra import short_time
from ..mixtures.rooms import convolve
from ..separators.separation import PARTS, BadAnswer, Separation
from .consistency import outputs_of
from .trial import Missed, NotApplicable, Trial

# Room for dividing by N − 1, and for single precision.
_TOLERANCE = 2e-3
# Of the power at the microphone.
_IMAGE_ERROR, _ROOM_IMAGE_ERROR = 0.02, 0.15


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
    outputs = outputs_of(parts, mixture.observed)
    if parts.by_bin:
        if not parts.aligned:
            raise NotApplicable("needs a separator that aligns its bins")
        outputs = outputs.swapaxes(0, 1)
    outputs, errors = outputs[trial.scores[0].outputs], []
    for channel in range(len(mixture.mixing)):
        if mixture.responses is None:
            images = mixture.mixing[channel, :, None] * mixture.sources
        else:
            images = convolve(mixture.responses[[channel]], mixture.sources)[1]
        if parts.by_bin:
            images = short_time(images, parts.window).swapaxes(0, 1)
        worst = max(np.var(output - image) for output, image in zip(outputs, images, strict=True))
        errors.append(worst / np.var(images.sum(axis=0)))
    if min(errors) > (_ROOM_IMAGE_ERROR if mixture.is_room else _IMAGE_ERROR):
        raise Missed(
            "Projection back was promised, and the outputs are not the sources as any one "
            f"microphone hears them: the error is {min(errors):.2g} of that microphone's power."
        )
