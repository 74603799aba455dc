"""Promises: properties that are checked only if the user says that the method has them."""

import copy
from dataclasses import replace

import numpy as np

from ..metrics.arrays import Array, nonzero
from ..metrics.moments import centred, correlation
from ..metrics.spectra import power_by_bin
from ..separators.separation import PARTS, BadAnswer, Separation, to_numpy
from .consistency import same_answer
from .model import Fit
from .trial import Missed, NotApplicable, Trial

# Room for dividing by N − 1, and for single precision.
_TOLERANCE = 2e-3
# Leaks between the outputs move the gains of a sound projection by 10 to 20% in a room.
_GAIN_ERROR = 0.3
# A spike's energy over that of the rest of its source. At 9, overflows still went unseen.
_SPIKE_OVER_REST = 999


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


def no_overflow(trial: Trial) -> None:
    """Such a spike makes the problem much harder, so the fit need not separate or converge."""
    trial.judge_or_miss(trial.fit())
    X, mixture = trial.mixture.X, trial.mixture
    spike = (_SPIKE_OVER_REST * X.shape[1]) ** 0.5
    X[:, trial.seed % X.shape[1]] += spike * mixture.mixing[:, 0]
    problem = "No warnings were promised. With a spike that holds 99.9% of a source's energy"
    try:
        warnings = trial.new_model().separate(replace(mixture, observed=X)).warnings
    except BadAnswer as error:
        raise BadAnswer(f"{problem}: {error}", error.cause) from None
    if numerical := sorted(text for text in warnings if " encountered in " in text):
        raise BadAnswer(f"{problem}, it warned: {numerical[0]}")


def zero_mean(trial: Trial) -> None:
    sources = trial.judge_or_miss(trial.fit()).answer.sources
    if sources is None:
        raise NotApplicable("needs a separator that returns the sources")
    worst = (np.abs(sources.mean(axis=1)) / nonzero(sources.std(axis=1))).max()
    if worst > _TOLERANCE:
        raise BadAnswer(
            f"A mean of zero was promised, and an output's is {worst:.2g} times its deviation.",
            cause="A mean of zero was promised.",
        )


def uses_seed(trial: Trial) -> None:
    first = copy.deepcopy(trial.judge(trial.fit()).answer)
    if same_answer(first, trial.fit(seed=(trial.seed + 1) % 2**31).answer, 0):
        raise BadAnswer("It promised to use its seed, and two seeds give the very same answer.")


def options_matter(trial: Trial) -> None:
    if trial.identical_options is None:
        raise NotApplicable("needs options= with two values of some option")
    trial.judge(trial.fit())
    if identical := trial.identical_options():
        advice = "If two values are names for the same thing, list only one."
        raise BadAnswer(" ".join(["Options that matter were promised.", *identical, advice]))


def refuses_nan(trial: Trial) -> None:
    trial.judge(trial.fit())
    X = trial.mixture.X
    X[..., 1, X.shape[-1] // 2] = np.nan
    if not trial.new_model().refuses(X):
        raise BadAnswer("It promised to refuse NaN, and raised no error for one NaN in X.")


def projected_back(trial: Trial) -> None:
    """Each output is its source as one microphone hears it, the same microphone for all."""
    _require_projection(trial, trial.judge_or_miss(trial.fit()), "outputs")


def filters_projected_back(trial: Trial) -> None:
    """A method may project its outputs back, and forget the filters that it returns with them."""
    fit = trial.judge_or_miss(trial.fit())
    if fit.answer.unmixing is not None:
        fit = replace(fit, answer=replace(fit.answer, sources=None))
    _require_projection(trial, fit, "outputs of the filters")


def _require_projection(trial: Trial, fit: Fit, what: str) -> None:
    mixture, domain = trial.mixture, trial.domain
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
            f"Projection back was promised, and the {what} are not the sources as any one "
            f"microphone hears them: their gains are off by {min(errors):.0%}.",
            cause="Projection back was promised.",
        )
