"""What scikit-learn's conventions promise of a fitted estimator."""

from dataclasses import replace

from ..mixtures.mixture import Mixture
from ..separators.separation import BadAnswer, Separation
from .consistency import SAME_ANSWER, SAME_SOURCES, same, same_answer
from .trial import NotApplicable, Trial

_SMALL_BATCH = 10


def fit_then_transform(trial: Trial) -> None:
    together = trial.judge_or_miss(trial.fit())
    model = trial.new_model()
    model.fit(trial.X)
    apart = model.fitted(trial.mixture)
    trial.require_separation(apart.answer, "fit_transform separates, but fit does not.")
    # An estimator with no transform has sources only from fit_transform.
    expected = together.answer
    if not model.has("transform"):
        expected = replace(expected, sources=None)
    if trial.can("seed") and not same_answer(expected, apart.answer, SAME_SOURCES):
        raise BadAnswer("With one seed, fit and then transform differ from fit_transform.")
    trial.judge(apart)


def fit_returns_the_estimator(trial: Trial) -> None:
    model = trial.new_model()
    if not model.has("get_params"):
        raise NotApplicable("needs an estimator that has get_params")
    if not model.fit(trial.X):
        raise BadAnswer("fit must return the estimator, or fit(X).transform(X) breaks.")
    trial.judge(model.fitted(trial.mixture))


def separates_held_out_samples(trial: Trial) -> None:
    # The halves have one length. A transform that returns its training sources is then told that
    # it does not separate, and not merely that a shape is wrong.
    half = trial.X.shape[1] // 2
    held_out = _excerpt(trial.mixture, slice(-half, None))
    trial.mixture = _excerpt(trial.mixture, slice(half))
    model = trial.judge_or_miss(trial.fit()).model
    outputs = model.transform(held_out.observed)
    answer = trial.domain.read(Separation(sources=outputs), held_out)
    trial.require_separation(answer, "transform does not separate new samples.", held_out)


def transforms_each_sample_alone(trial: Trial) -> None:
    model = trial.judge_or_miss(trial.fit()).model
    whole = model.transform(trial.X)
    few = model.transform(trial.X[:, :_SMALL_BATCH].copy())
    if not same(whole[:, :_SMALL_BATCH], few, 10 * SAME_ANSWER):
        raise BadAnswer(
            f"transform(X[:{_SMALL_BATCH}]) is not transform(X)[:{_SMALL_BATCH}]. Centre and scale "
            "with what fit learnt, not with the samples being transformed."
        )


def fits_twice_as_afresh(trial: Trial) -> None:
    count = trial.count_if_required
    earlier = trial.draw_another().observed
    if count is None:
        earlier = earlier[:-1]  # fewer channels, so that a remembered size shows
    fresh = trial.judge_or_miss(trial.fit(n_sources=count))
    model = trial.new_model(n_sources=count)
    try:
        model.fit(earlier)
        second = model.separate(trial.mixture)
    except BadAnswer as error:
        message = f"An instance that was already fitted fails to fit again. {error}"
        raise BadAnswer(message) from None
    trial.require_separation(
        second.answer, "An instance that was already fitted does not separate."
    )
    if trial.can("seed") and not same_answer(fresh.answer, second.answer):
        raise BadAnswer("An instance that was already fitted gives another answer than a new one.")


def can_be_cloned(trial: Trial) -> None:
    model = trial.new_model()
    if not model.has("__sklearn_clone__"):
        raise NotApplicable("needs an estimator that scikit-learn can clone")
    model.clone()
    trial.judge(trial.fit())


def keeps_its_parameters(trial: Trial) -> None:
    model = trial.new_model(n_sources=trial.count_if_required)
    before = model.parameters()
    trial.judge(model.separate(trial.mixture))
    after = model.parameters()
    for name in before:
        if after.get(name) != before[name]:
            raise BadAnswer(
                f"Fitting changed the parameter {name}. Keep what is learnt in an attribute that "
                "ends in an underscore."
            )


def _excerpt(whole: Mixture, samples: slice) -> Mixture:
    observed, sources = whole.observed[:, samples].copy(), whole.sources[:, samples]
    images = None if whole.images is None else whole.images[:, samples]
    return replace(whole, observed=observed, sources=sources, images=images)
