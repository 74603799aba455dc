"""``estimator(...)``: other conventions keep all of an estimator's contracts."""

import importlib.util
from functools import partial

import numpy as np
import pytest
from sklearn.decomposition import FastICA
from sklearn.pipeline import make_pipeline

from pytest_icafair import check, estimator
from pytest_icafair.scenario.library import select
from tests.contracts.models import Sound
from tests.gates.test_sound_is_not_blamed import Tensor


class Foreign:
    """Channels first, on tensors only, with its own names and an axis for its one model."""

    def __init__(self, k=None, rng=None, steps=200, start=None):
        self.inner = Sound(k, steps, start and start.detach(), rng)

    def fit(self, X):
        self.inner.fit(X.detach().T)
        self.W, self.A = Tensor(self.inner.components_[None]), Tensor(self.inner.mixing_)
        self.n_iter_ = self.inner.n_iter_

    def transform(self, X):
        return Tensor(self.inner.transform(X.detach().T).T[None])

    def inverse_transform(self, sources):
        return Tensor(self.inner.inverse_transform(sources.detach().T).T)


def described(cls):
    def make(n_components=None, random_state=None, max_iter=200, w_init=None):
        return cls(n_components, random_state, max_iter, w_init)

    parts = {"unmixing": "W", "mixing": lambda fitted: fitted.A, "mean": "inner.mean_"}
    return estimator(make, axes="channels, samples", convert=Tensor, **parts)


def test_every_contract_applies():
    verdicts = [check(described(Foreign), each) for each in select("contract-*")]
    # These need methods that it does not have.
    absent = {
        "contract-names",
        "contract-clone",
        "contract-fit-returns-self",
        "contract-partial-fit",
    }
    assert [each for each in verdicts if not each and each.scenario not in absent] == []


def test_a_broken_transform_is_caught():
    class Uncentred(Foreign):
        def transform(self, X):
            return Tensor(self.inner.components_ @ (X.detach() - X.detach().mean(axis=1)[:, None]))

    assert "is not transform(X)[:10]" in check(described(Uncentred), "contract-batch").message


def test_a_part_that_is_named_must_exist():
    assert "no attribute 'W_'" in check(estimator(Sound, unmixing="W_"), "noise-high").message


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"axes": "time, channels"}, "axes must be"), ({"mean": 0}, "an attribute's name or a")],
)
def test_bad_descriptions_are_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        estimator(Sound, **keywords)


def test_a_target_that_cannot_be_called_is_pointed_to_the_writer():
    assert "test_estimator:Foreign --icafair-write=" in check(Foreign, "noise-high").message
    late = lambda X: np.eye(len(X)) if X.dtype == float else 1 / 0  # noqa: E731
    assert "--icafair-write" not in check(late, "robust-int16").message


def crashes(X, order=1):
    raise RuntimeError


@pytest.mark.parametrize(
    ("separator", "named"),
    [
        (partial(crashes, order=2), "test_estimator:crashes"),
        (partial(FastICA, fun="unknown"), "sklearn.decomposition:FastICA"),
        (FastICA(fun="unknown"), "sklearn.decomposition:FastICA"),
        (make_pipeline(FastICA(fun="unknown")), "my_package:my_ica"),
        (np.add, "my_package:my_ica"),
    ],
)
def test_the_writer_is_never_pointed_at_a_wrapper(separator, named):
    assert f"{named} --icafair-write=" in check(separator, "noise-high").message


@pytest.mark.slow
def test_torchs_global_generator_is_seeded_and_restored(user):
    if not importlib.util.find_spec("torch"):
        pytest.skip("needs torch")
    user.write(
        "test_it.py",
        """
import torch
from pytest_icafair import Separation, check, reference
def separate(X):
    W = torch.tensor(reference.efica(X, seed=int(torch.randint(9999, ()))), requires_grad=True)
    return Separation(unmixing=W, mixing=W.inverse(), mean=torch.tensor(X).mean(1))
def test():
    state, first = torch.get_rng_state(), check(separate, "contract-reconstruction")
    assert first and torch.equal(state, torch.get_rng_state())
    torch.rand(1)
    assert check(separate, "contract-reconstruction").scores_db == first.scores_db
""",
    )
    user.run(subprocess=True).assert_outcomes(passed=1)


def test_wrong_axes_are_not_answered_with_the_advice_to_give_them():
    class Counts(Sound):
        def learn(self, X):
            raise ValueError(f"Too many channels: {X.shape[1]}")

    message = check(estimator(Counts, axes="channels, samples"), "noise-low").message
    assert "leave axes= out" in message
    assert "give estimator(" not in message
