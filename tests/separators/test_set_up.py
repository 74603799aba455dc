"""A sound separator is not blamed for how we call it, and what the user set is not lost."""

import threading
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, FastICA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pytest_icafair import check, reference
from pytest_icafair.separators import adapt
from pytest_icafair.separators.naming import separator_name
from tests.calling import call


@pytest.mark.parametrize(
    "separator",
    [
        lambda X, n_components, random_state: (random_state, n_components),
        lambda X, n_sources=2, seed=None, /: (seed, n_sources),
        lambda X, other=5, seed=0, /, *, n_components=None: (seed, n_components),
        lambda X, n_sources, seed, n_components=9, rng=None: rng or (seed, n_sources),
    ],
)
def test_a_function_is_given_its_seed_and_count_under_their_usual_names(separator):
    assert call(adapt(separator)).result == (7, 4)


def test_rng_is_a_generator_of_the_seed():
    answer = call(adapt(lambda X, rng: rng.random())).result
    assert answer == np.random.default_rng(7).random()


def test_an_ignored_random_state_fails_and_no_seed_is_a_skip():
    def ignores(X, random_state=None):
        return reference.efica(X, seed=np.random.default_rng().integers(2**31))

    assert "ignores its seed" in check(ignores, "contract-repeatable").message
    verdict = check(lambda X: ignores(X), "contract-repeatable")
    assert (verdict.outcome, verdict.message) == ("skipped", "needs a separator that takes a seed")


class KeepsOptions(BaseEstimator):
    def __init__(self, **options):
        self.options = options

    def fit(self, X):
        self.components_ = np.eye(4) if self.options.get("broken") else reference.jade(X.T)


def test_options_that_get_params_leaves_out_are_kept():
    assert check(KeepsOptions(), "noise-high")
    assert check(KeepsOptions(broken=True), "noise-high").outcome == "failed"


def test_a_fitted_estimator_starts_afresh():
    class Lazy(BaseEstimator):
        def fit(self, X):
            self.components_ = getattr(self, "components_", reference.jade(X.T))
            return self

    assert check(Lazy().fit(np.random.default_rng(0).laplace(size=(500, 4))), "noise-high")


@dataclass(frozen=True)
class Frozen:
    n_components: int | None = None
    random_state: int | None = None

    def fit_transform(self, X):
        return X @ reference.efica(X.T, n_sources=self.n_components, seed=self.random_state).T


class Locked(FastICA):
    def __init__(self, n_components=None, random_state=None):
        super().__init__(n_components, random_state=random_state)
        self.lock = threading.Lock()

    def _validate_params(self):
        self.lock.acquire(blocking=False)


class BareLocked(Frozen):
    def __init__(self):
        super().__init__()
        object.__setattr__(self, "lock", threading.Lock())


class Shallow(Frozen):
    def get_params(self):
        return dict(vars(self))


class TwoByDefault(FastICA):
    def __init__(self, n_components=2, random_state=None):
        super().__init__(n_components, random_state=random_state)


@pytest.mark.parametrize(
    "estimator",
    [Frozen(), Locked(), BareLocked(), Shallow(), make_pipeline(StandardScaler(), TwoByDefault())],
    ids=lambda estimator: type(estimator).__name__,
)
def test_unusual_estimators_are_run(estimator):
    assert separator_name(adapt(estimator), "its test")
    assert check(estimator, "robust-more-channels")


@pytest.mark.parametrize(
    "separator",
    [
        make_pipeline(PCA(4, whiten=True), FastICA(whiten=False)),
        FastICA(w_init=np.eye(4)),
        partial(lambda X, w_init: FastICA(w_init=w_init).fit(X.T).components_, w_init=np.eye(4)),
    ],
    ids=["pipeline", "estimator", "function"],
)
def test_a_fixed_size_skips_the_other_sizes(separator):
    assert check(separator, "contract-refit").outcome != "failed"
    names = "noise-2-sources", "noise-high", "noise-mixed"
    assert [check(separator, name).outcome for name in names] == ["skipped", "passed", "skipped"]


def test_a_count_that_the_method_lowers_itself_is_still_judged():
    assert check(FastICA(4), "noise-2-sources")
