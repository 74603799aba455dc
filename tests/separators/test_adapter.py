from functools import partial

import numpy as np
import pytest
from sklearn.decomposition import FastICA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pytest_icafair import check, reference
from pytest_icafair.separators import adapt
from pytest_icafair.separators.naming import separator_name
from tests.calling import call


def test_a_function_is_given_what_it_names_as_plain_integers():
    seen = []
    check(lambda X, seed, *, n_sources: seen.append((seed, n_sources)), "noise-high")
    assert [type(value) for value in seen[0]] == [int, int]
    assert 0 <= seen[0][0] < 2**32
    assert seen[0][1] == 4
    assert call(adapt(lambda X, **others: others)).result == {}
    assert call(adapt(partial(lambda X, seed: seed, seed=9))).result == 9


class Spy:
    """An estimator with no scikit-learn in it."""

    def __init__(self, n_components=None, random_state=None):
        self.n_components, self.random_state = n_components, random_state

    def fit(self, X):
        self.components_ = (
            self.n_components,
            self.random_state,
            X.shape,
            hasattr(self, "components_"),
        )


@pytest.mark.parametrize(
    ("estimator", "settings"),
    [(Spy, (4, 7)), (Spy(), (4, 7)), (Spy(n_components=5), (5, 7)), (Spy(random_state=0), (4, 0))],
)
def test_an_estimator_is_fresh_and_keeps_what_the_user_set(estimator, settings):
    adapter = adapt(estimator)
    for _ in range(2):
        assert call(adapter).result.unmixing == (*settings, (5000, 4), False)
    assert not hasattr(estimator, "components_")


def test_a_pipeline_is_an_estimator():
    pipeline = make_pipeline(StandardScaler(), FastICA())
    assert check(pipeline, "robust-more-channels")
    assert check(pipeline, "contract-repeatable").trials == 9


@pytest.mark.parametrize("thing", [3, np.eye(2), dict])
def test_anything_else_is_refused(thing):
    with pytest.raises(TypeError, match="is not a separator"):
        adapt(thing)


def test_a_misspelt_kind_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'coloured'"):
        adapt(FastICA, ["colored"])


@pytest.mark.parametrize(
    ("separator", "sources", "name"),
    [
        (FastICA, None, "sklearn.decomposition:FastICA"),
        (FastICA(), None, "sklearn.decomposition:FastICA"),
        (FastICA(fun="exp", tol=0.1), None, "sklearn.decomposition:FastICA(fun='exp', tol=0.1)"),
        (reference.efica, ["super-gaussian"], "pytest_icafair.reference:efica"),
        (reference.efica, ["sub-gaussian"], "pytest_icafair.reference:efica on sub-gaussian"),
        (FastICA(w_init=np.eye(4)), None, "the test"),
        (FastICA(fun=lambda x: x), None, "the test"),
        (lambda X: X, None, "the test"),
        (partial(reference.efica, seed=1), None, "the test"),
        (Spy(2), None, "the test"),
    ],
)
def test_a_name_is_the_import_path_only_if_that_identifies_it(separator, sources, name):
    assert separator_name(adapt(separator, sources), "the test") == name
