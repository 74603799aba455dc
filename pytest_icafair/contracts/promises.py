"""What only some methods claim, and are held to only if they do."""

import numpy as np

from ..metrics.arrays import Array, nonzero
from ..metrics.moments import centred, correlation
from ..metrics.spectra import power_by_bin
from ..separators.separation import PARTS, BadAnswer, Separation, to_numpy
from .model import Fit
from .trial import Missed, NotApplicable, Trial

# Room for dividing by N − 1, and for single precision.
_TOLERANCE = 2e-3
# Leaks between the outputs move the gains of a sound projection by 10 to 20% in a room.
_GAIN_ERROR = 0.3


def unit_variance(trial: Trial) -> None:
    fit = trial.judge_or_miss(trial.fit())
    variances = centred(trial.outputs(fit)).scale ** 2
    worst = variances[np.abs(variances - 1).argmax()]
    if abs(worst - 1) > _TOLERANCE:
        raise BadAnswer(
            f"Unit variance was promised, and an output has {worst:.4g}.",
            cause="Unit variance was promised.",
        )


def uncorrelated(trial: Trial) -> None:
    fit = trial.judge_or_miss(trial.fit())
    outputs = centred(trial.outputs(fit))
    worst = np.abs(np.triu(correlation(outputs, outputs), 1)).max()
    if worst > _TOLERANCE:
        raise BadAnswer(
            f"Uncorrelated outputs were promised, and two have a correlation of {worst:.2g}.",
            cause="Uncorrelated outputs were promised.",
        )


def keeps_dtype(trial: Trial) -> None:
    _require_dtype(trial.judge(trial.fit()), trial.X)
    if trial.mixture.awkward:
        double = trial.mixture.underlying
        _require_dtype(trial.new_model().separate(double), double.observed)


def _require_dtype(fit: Fit, X: Array) -> None:
    results = {"the answer": fit.returned}
    if isinstance(fit.returned, Separation):
        results = {f"the {name}": getattr(fit.returned, name) for name in PARTS}
    if fit.model.has("transform"):
        results["transform(X)"] = fit.model.transform(X)
    if fit.model.has("inverse_transform") and fit.answer.sources is not None:
        results["inverse_transform"] = fit.model.inverse_transform(fit.returned.sources)
    for name, result in results.items():
        # By the real part, so that complex64 counts as single precision.
        if result is not None and to_numpy(result).real.dtype != X.real.dtype:
            dtype = to_numpy(result).dtype
            raise BadAnswer(f"X is {X.dtype}, which it promised to keep, and {name} is {dtype}.")


def no_warnings(trial: Trial) -> None:
    if trial.judge_or_miss(trial.fit()).warnings:
        raise Missed("No warnings were promised, and it warned on an easy problem.")


def projected_back(trial: Trial) -> None:
    """Each output is its source as one microphone hears it, the same microphone for all."""
    fit, mixture, domain = trial.judge_or_miss(trial.fit()), trial.mixture, trial.domain
    if not fit.answer.aligned:
        raise NotApplicable("needs a separator that aligns its bins")
    if trial.scores[0].outputs is None:
        raise NotApplicable("needs a room, where one order of the outputs serves every bin")
    outputs = domain.in_bins(trial.outputs(fit), fit.answer, mixture)[:, trial.scores[0].outputs]
    errors = []
    for channel in range(len(mixture.mixing)):
        images = domain.in_bins(domain.images(mixture, channel), fit.answer, mixture)
        # Only the error along the image counts. What is left of other sources shows in the score.
        along, power = ((outputs - images) * images.conj()).sum(axis=-1), power_by_bin(images)
        error = (np.abs(along) ** 2 / nonzero(power)).sum(axis=0).max()
        errors.append((error / power.sum(axis=0).mean()) ** 0.5)
    if min(errors) > _GAIN_ERROR:
        raise Missed(
            "Projection back was promised, and the outputs are not the sources as any one "
            f"microphone hears them: their gains are off by {min(errors):.0%}.",
            cause="Projection back was promised.",
        )
