"""What scikit-learn's conventions promise of a fitted estimator."""

from dataclasses import replace

from ..mixtures.mixture import Mixture
from ..separators.separation import BadAnswer, Separation, read_answer
from .consistency import (
    SAME_ANSWER,
    SAME_SOURCES,
    leaves_things_alone,
    parts_share_one_scale,
    same,
    same_answer,
)
from .trial import Trial

_SMALL_BATCH = 10


def fit_then_transform(trial: Trial) -> None:
    together, apart = trial.separated(), trial.fit(by_fit=True)
    leaves_things_alone(trial, apart)
    trial.require_separated(apart.parts, "fit_transform separates, but fit does not.")
    if "seed" in trial.separator.abilities and not same_answer(
        together.parts, apart.parts, SAME_SOURCES
    ):
        raise BadAnswer("With one seed, fit and then transform differ from fit_transform.")
    parts_share_one_scale(trial, trial.judge(apart))


def separates_held_out_samples(trial: Trial) -> None:
    # Of one length, so that a transform which returns its training sources is told that it does
    # not separate, and not merely that a shape is wrong.
    half = trial.mixture.sources.shape[1] // 2
    training, held_out = (
        _excerpt(trial.mixture, part) for part in (slice(half), slice(-half, None))
    )
    trial.mixture = training
    fit = trial.separated(transform=(held_out.observed,))
    parts = read_answer(Separation(sources=fit.transformed[0]), *held_out.observed.shape)
    trial.require_separated(parts, "transform does not separate new samples.", held_out)


def _excerpt(whole: Mixture, samples: slice) -> Mixture:
    observed, sources = whole.observed[:, samples].copy(), whole.sources[:, samples]
    images = None if whole.images is None else whole.images[:, samples]
    return replace(whole, observed=observed, sources=sources, images=images)


def transforms_each_sample_alone(trial: Trial) -> None:
    X = trial.mixture.observed
    whole, few = trial.separated(transform=(X, X[:, :_SMALL_BATCH].copy())).transformed
    if not same(whole[:, :_SMALL_BATCH], few, 10 * SAME_ANSWER):
        raise BadAnswer(
            f"transform(X[:{_SMALL_BATCH}]) is not transform(X)[:{_SMALL_BATCH}]. Centre and scale "
            "with what fit learnt, not with the samples being transformed."
        )


def fits_twice_as_afresh(trial: Trial) -> None:
    earlier, count = trial.draw_another().observed, _left_out_if_it_can_be(trial)
    earlier = earlier[:-1] if count else earlier
    fresh = trial.separated(**count)
    try:
        second = trial.fit(earlier=earlier, **count)
    except BadAnswer as error:
        raise BadAnswer(
            f"An instance that was already fitted fails to fit again. {error}"
        ) from None
    trial.require_separated(second.parts, "An instance that was already fitted does not separate.")
    if "seed" in trial.separator.abilities and not same_answer(fresh.parts, second.parts):
        raise BadAnswer("An instance that was already fitted gives another answer than a new one.")


def keeps_its_parameters(trial: Trial) -> None:
    fit = trial.judge(trial.fit(watch_parameters=True, **_left_out_if_it_can_be(trial)))
    if changed := [name for name in fit.changed if name != "input"]:
        raise BadAnswer(
            f"Fitting changed the parameter {changed[0]}. Keep what is learnt in an attribute "
            "that ends in an underscore."
        )


def _left_out_if_it_can_be(trial: Trial) -> dict[str, None]:
    """A count that is left out is the parameter that fit most often fills in."""
    return {"n_sources": None} if "rank" in trial.separator.abilities else {}
