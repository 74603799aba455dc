"""A sound estimator with everything that a contract looks at, and one faulty twin for each."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator

from pytest_icafair import Separation
from tests.faults import logcosh, orthogonal


class Sound(BaseEstimator):
    """Symmetric FastICA, in steps that a twin can replace."""

    def __init__(self, n_components=None, max_iter=200, w_init=None, random_state=None):
        self.n_components, self.max_iter = n_components, max_iter
        self.w_init, self.random_state = w_init, random_state

    def fit(self, X):
        return self.learn(X)

    def fit_transform(self, X):
        return self.learn(X).transform(X)

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, sources):
        return sources @ self.mixing_.T + self.mean_

    def learn(self, X):
        self.mean_ = X.mean(axis=0, dtype=float)
        _, levels, directions = np.linalg.svd(X - self.mean_, full_matrices=False)
        count = self.count(levels)
        whitening = directions[:count] / levels[:count, None] * len(X) ** 0.5
        white, W = whitening @ (X - self.mean_).T, orthogonal(self.start(count))
        steps, converged = 0, False
        while steps < self.max_iter and not converged:
            values, slope = logcosh(W @ white)
            previous, W = W, orthogonal(values @ white.T / len(X) - slope[:, None] * W)
            steps, converged = steps + 1, self.stops(1 - np.abs((W * previous).sum(axis=1)).min())
        self.report(steps, converged)
        self.components_ = W @ whitening
        self.mixing_ = np.linalg.pinv(self.components_)
        return self

    def count(self, levels):
        return self.n_components or int(np.sum(levels > 1e-6 * levels[0]))

    def start(self, count):
        random = np.random.default_rng(self.random_state).standard_normal((count, count))
        return random if self.w_init is None else self.w_init

    def stops(self, change):
        return change < 1e-7

    def report(self, steps, converged):
        self.n_iter_ = steps
        if not converged:
            warnings.warn("It did not converge.", stacklevel=1)


def twin(**methods):
    return type("Twin", (Sound,), methods)


def as_function(model):
    def separate(X, n_components=None, random_state=None, max_iter=200, w_init=None):
        with warnings.catch_warnings(record=True) as caught:
            fitted = model(n_components, max_iter, w_init, random_state).learn(X.T)
        return Separation(
            unmixing=fitted.components_,
            mixing=fitted.mixing_,
            mean=fitted.mean_,
            n_iter=fitted.n_iter_,
            converged=not caught,
        )

    return separate


def then(change):
    """A ``learn`` that spoils the model afterwards."""

    def learn(self, X):
        change(Sound.learn(self, X), X)
        return self

    return learn


def keep_sources(self, X):
    self.sources_ = Sound.transform(self, X)


def remember_the_count(self, levels):
    self.count_ = getattr(self, "count_", Sound.count(self, levels))
    return self.count_


def overwrite_the_guess(self, count):
    start = Sound.start(self, count)
    start *= 2
    return start


def overflow_on_the_guess(self, X):
    Sound.learn(self, X)
    self.components_ = self.components_ / (np.exp(-np.abs(self.w_init).max()) > 0) * 1.0
    self.components_[~np.isfinite(self.components_)] = np.nan
    return self


def keep_a_bad_guess(self, X):
    Sound.learn(self, X)
    if np.linalg.cond(self.w_init) > 1e3:
        self.components_ = self.mixing_ = np.eye(len(self.w_init))
    return self


def only_start_well(self, X):
    """Its default start is the answer, and its solver takes no step from any other."""
    if self.w_init is None:
        return Sound.learn(self, X)
    idle = Sound(self.n_components, 0, self.w_init, self.random_state)
    with warnings.catch_warnings(action="ignore"):
        vars(self).update(vars(idle.learn(X)), max_iter=self.max_iter)
    return self


def keep_an_earlier_mixing(self, X):
    earlier = Sound(self.n_components, self.max_iter - 1, self.w_init, self.random_state)
    with warnings.catch_warnings(action="ignore"):
        earlier.learn(X)
    Sound.learn(self, X).mixing_ = earlier.mixing_
    return self


def ignore_zeros(self, sources):
    dead = ~sources.any(axis=0)
    return Sound.inverse_transform(self, np.where(dead, self.sources_, sources))


def reports(count):
    return lambda self, steps, converged: Sound.report(self, count(self, steps), converged)


# For each: the twin, the scenario that catches it, and what the failure says.
FAULTY = {
    "ghost": (twin(count=lambda s, d: s.n_components or len(d)), "rank-duplicate-last", "ghosts"),
    "ghost-after-rounding": (
        twin(count=lambda s, d: s.n_components or int(np.sum(d > 1e-12 * d[0]))),
        "rank-average-reference+float32",
        "ghosts",
    ),
    "rank-too-low": (
        twin(count=lambda s, d: s.n_components or 3),
        "rank-average-reference",
        "estimate is too low",
    ),
    "fit-raises": (twin(fit=lambda s, X: 1 / 0), "fit", "ZeroDivisionError"),
    "fit-stores-the-identity": (
        twin(fit=then(lambda s, X: vars(s).update(components_=np.eye(4), mixing_=np.eye(4)))),
        "fit",
        "fit_transform separates, but fit does not",
    ),
    "fit-returns-nothing": (
        twin(fit=lambda s, X: s.learn(X) and None),
        "fit-returns-self",
        "must return",
    ),
    "inverse-omits-the-mean": (
        twin(inverse_transform=lambda s, Y: Y @ s.mixing_.T),
        "reconstruction",
        "The mean is missing",
    ),
    "mixing-too-large": (
        twin(learn=then(lambda s, X: vars(s).update(mixing_=1000 * s.mixing_))),
        "reconstruction",
        "does not give X back",
    ),
    "removal-does-nothing": (
        twin(learn=then(keep_sources), inverse_transform=ignore_zeros),
        "exclusion",
        "should lose that source",
    ),
    "transform-returns-the-training-sources": (
        twin(learn=then(keep_sources), transform=lambda s, X: s.sources_),
        "held-out",
        "does not separate new samples",
    ),
    "transform-centres-on-the-batch": (
        twin(transform=lambda s, X: (X - X.mean(axis=0)) @ s.components_.T),
        "batch",
        "is not transform(X)[:10]",
    ),
    "count-ignored": (
        twin(count=lambda s, d: len(d)),
        "count",
        "Asked for 4 components, it gave 6",
    ),
    "names-the-channels": (
        twin(get_feature_names_out=lambda s: list("abcdef")),
        "names",
        "names 6 of 4 outputs",
    ),
    "writes-to-a-parameter": (
        twin(learn=then(lambda s, X: s.set_params(n_components=len(s.components_)))),
        "parameters",
        "changed the parameter n_components",
    ),
    "constructor-drops-a-value": (
        twin(__init__=lambda self, n_components=None: Sound.__init__(self)),
        "clone",
        "does not set or modifies parameter n_components",
    ),
    "remembers-the-count": (twin(count=remember_the_count), "refit", "already fitted"),
    "silent-when-cut-short": (
        twin(report=lambda s, steps, _: Sound.report(s, steps, True)),
        "owns-up",
        "does not say so",
    ),
    "always-converged": (
        twin(report=lambda s, steps, _: vars(s).update(n_iter_=steps, converged_=True)),
        "owns-up",
        "It reports that it converged",
    ),
    "never-stops": (twin(stops=lambda s, change: False), "stops", "never fires"),
    "reports-the-limit": (twin(report=reports(lambda s, _: s.max_iter)), "stops", "the limit"),
    "counts-double": (twin(report=reports(lambda _, n: 2 * n)), "iterations", "reports 4"),
    "counts-one": (
        twin(report=reports(lambda _, n: 1)),
        "no-hidden-steps",
        "ran more than it says",
    ),
    "mixing-is-a-step-behind": (twin(learn=keep_an_earlier_mixing), "cut-short", "the mixing and"),
    "only-starts-well": (twin(learn=only_start_well), "guess-rotation", "random orthogonal"),
    "guess-ignored": (
        twin(start=lambda s, n: np.random.default_rng(s.random_state).standard_normal((n, n))),
        "guess-used",
        "it is ignored",
    ),
    "guess-transposed": (
        twin(start=lambda s, n: Sound.start(s, n).T),
        "guess-orientation",
        "is transposed",
    ),
    "guess-overwritten": (
        twin(start=overwrite_the_guess),
        "guess-unchanged",
        "wrote to its w_init",
    ),
    "nan-from-a-huge-guess": (twin(learn=overflow_on_the_guess), "guess-recovery", "NaN"),
    "gives-up-in-silence": (twin(learn=keep_a_bad_guess), "guess-recovery", "does not say so"),
    "count-follows-the-limit": (
        twin(report=reports(lambda s, n: n + s.max_iter // 1000)),
        "unreached-limit",
        "should change nothing",
    ),
    "mixing-keeps-the-old-signs": (
        twin(learn=then(lambda s, X: vars(s).update(components_=-s.components_))),
        "mixing",
        "their scales or signs",
    ),
    "a-mean-for-each-sample": (
        twin(learn=then(lambda s, X: vars(s).update(mean_=np.tile(s.mean_, (len(X), 1))))),
        "count",
        "The mean must have the shape (6,)",
    ),
}
