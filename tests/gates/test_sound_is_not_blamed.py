"""Sound separators that are unusual in some way, and must not fail for it."""

import sys

import numpy as np
import pytest
import soundfile
from sklearn.decomposition import PCA, FastICA
from sklearn.pipeline import make_pipeline

from pytest_icafair import Scenario, Separation, check, mp3_mixture, reference
from tests import faults, panel
from tests.contracts.models import Sound, twin

from .test_check import on_calls

PORTS = """
from sklearn.decomposition import FastICA
from pytest_icafair import *
def original(X, n_sources, **options):
    return FastICA(n_sources, random_state=0, **options).fit(X.T).components_
def port(X, n_sources, **options): return original(X, n_sources, **options)
def ignores(X, n_sources, fun=None): return original(X, n_sources)
how = dict(like=original, options={"fun": ["cube"]}, scenarios="parity-mixed")
test_port, test_ignores = conformance(port, **how), conformance(ignores, **how)
"""


def test_options_reach_a_like_that_takes_them_through_kwargs(user):
    user.write("test_it.py", PORTS)
    results = user.results("-k", "mixed")[1]
    assert [each["outcome"] for each in results] == ["passed", "failed"]


def test_a_like_that_cannot_be_told_a_count_skips_more_channels():
    verdict = check(FastICA(), "parity-more-channels", like=lambda X: reference.fastica(X))
    assert verdict.outcome == "skipped"
    assert "does not suit like=" in verdict.message


def test_a_random_state_instance_may_give_another_answer_each_time():
    assert check(FastICA(random_state=np.random.RandomState(0)), "contract-refit")


def test_a_pipeline_is_told_the_count_once():
    assert check(make_pipeline(PCA(whiten=True), FastICA(whiten=False)), "promise-no-warnings")


def test_a_method_may_raise_an_error_when_it_does_not_converge():
    def report(self, steps, converged):
        self.n_iter_ = steps
        if not converged:
            raise RuntimeError("It did not converge.")

    for name in ("initial-guess", "guess-used", "guess-recovery"):
        assert check(twin(report=report), f"contract-{name}")


def test_sources_may_keep_the_mean():
    def separate(X):
        W = reference.jade(X)
        return Separation(unmixing=W, mixing=np.linalg.inv(W), sources=W @ X, mean=np.zeros(len(X)))

    assert check(separate, "contract-reconstruction")


class Tensor:
    """As much of a torch tensor that requires gradients as matters here."""

    def __init__(self, array):
        self._array, self.shape, self.size = array, array.shape, lambda: array.shape

    def detach(self):
        return self._array

    def numpy(self, force=False):
        assert force
        return self._array


def test_every_part_may_be_a_tensor():
    def separate(X):
        W = reference.jade(X)
        return Separation(unmixing=W, mixing=np.linalg.inv(W), mean=Tensor(X.mean(axis=1)))

    assert check(separate, "contract-reconstruction")


def test_short_excerpts_do_not_excuse_doing_nothing(tmp_path):
    """Voices that rise and fall together a little, as short excerpts of speech do."""
    voices = np.array([mp3_mixture(kbps=None, rng=k).sources[0] for k in range(3)])
    voices /= voices.std(axis=1, keepdims=True)
    for index, voice in enumerate(voices + 0.12 * np.roll(voices, 1, axis=0)):
        soundfile.write(tmp_path / f"{index}.wav", voice / 30, 22050)
    scenario = Scenario(sources="speech", n_sources=3, n_samples=2**15, sigma=0.1, fraction=0.6)
    assert check(panel.pca, scenario, audio=tmp_path).outcome == "failed"
    assert "Raise n_samples" in check(reference.efica, scenario, audio=tmp_path).message


def test_narrowing_a_run_to_tests_that_do_not_apply_is_no_failure(user):
    target = "--icafair=pytest_icafair.reference:jade"
    assert user.run(target, "-k", "contract-batch").ret == pytest.ExitCode.OK
    assert user.run(target, "--icafair-scenarios=contract-batch").ret != pytest.ExitCode.OK


def test_two_unlucky_draws_do_not_fail_a_contract():
    unlucky = on_calls(range(6), faults.spoilt)
    assert check(lambda X, seed: unlucky(X), "contract-repeatable")


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (twin(report=lambda self, *_: vars(self).update(n_iter_=np.nan)), "n_iter must be a"),
        (
            twin(fit_transform=lambda self, X: Sound.transform(self.learn(X), X), transform=print),
            "",
        ),
    ],
    ids=["n_iter", "transform"],
)
def test_a_malformed_answer_fails_with_its_cause(model, cause):
    verdict = check(model, "contract-batch")
    assert verdict.outcome == "failed"
    assert (cause or "transform returned None") in verdict.message


def test_a_w_init_whose_default_is_a_word_can_be_given_a_guess():
    class Worded(Sound):
        def __init__(self, max_iter=200, w_init="random", random_state=None):
            super().__init__(None, max_iter, w_init, random_state)

        def start(self, count):
            return np.eye(count) if isinstance(self.w_init, str) else self.w_init

    assert check(Worded(), "contract-initial-guess")


def test_annotations_need_not_be_defined():
    """From Python 3.14, ``inspect.signature`` evaluates them unless it is told not to."""
    code = "def separate(X: OnlyForTyping, seed: int = 0): return jade(X)"
    names = {"jade": reference.jade}
    exec(
        code if sys.version_info >= (3, 14) else f"from __future__ import annotations\n{code}",
        names,
    )
    assert check(names["separate"], "noise-high")
