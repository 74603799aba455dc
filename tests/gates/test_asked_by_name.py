"""What the user asks for by name is checked, or the run fails and says why."""

import functools

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import Scenario, check, mp3_mixture, reference, time_frequency
from tests import panel
from tests.contracts.models import Sound, twin

HEAD = """
import numpy as np
from sklearn.decomposition import FastICA
from pytest_icafair import *
from tests import panel
"""
LOW = "scenarios='noise-low'"


@pytest.fixture
def run(user):
    def run(code, *arguments):
        user.write("test_it.py", f"{HEAD}\n{code}\n")
        return user.run(*arguments)

    return run


def test_a_mer_threshold_on_ones_own_problem_holds_by_bin():
    scenario = Scenario(draw=lambda rng: mp3_mixture(rng=rng), min_mer_db=60)
    verdict = check(panel.NON_SEPARATORS_BY_BIN["identity"], scenario)
    assert (verdict.outcome, verdict.required_db) == ("failed", 60)


PLAIN_CLASS = """
METHODS = {"jade": reference.jade, "broken": lambda X: np.eye(len(X))}
class Plain:
    def __init__(self, method="jade"):
        self.method, self.function = method, METHODS[method]
    def fit(self, X):
        self.components_ = self.function(X.T)
"""


@pytest.mark.parametrize("target", ["Plain", "Plain()"])
def test_options_go_through_the_constructor(run, target):
    options = {"method": ["jade", "broken", "nonsense"]}
    result = run(f"{PLAIN_CLASS}\ntest_it = conformance({target}, options={options}, {LOW})")
    result.assert_outcomes(passed=1, failed=2)
    assert "KeyError: 'nonsense'" in result.text


class ReadsInItsConstructor:
    def __init__(self, n_components=None, random_state=None):
        self.function = functools.partial(reference.efica, n_sources=n_components)
        self.start = np.random.default_rng(random_state).integers(2**31)

    def fit(self, X):
        self.components_ = self.function(X.T, seed=self.start)


@pytest.mark.parametrize("name", ["contract-count", "contract-repeatable"])
@pytest.mark.parametrize("target", [ReadsInItsConstructor, ReadsInItsConstructor()])
def test_the_count_and_the_seed_go_through_the_constructor(target, name):
    assert check(target, name)


def test_an_instance_that_cannot_be_made_again_refuses_options(run):
    hidden = PLAIN_CLASS.replace("self.method, self.function = method,", "self.function =")
    call = f"conformance(Plain('broken'), options={{'method': ['jade']}}, {LOW})"
    assert "Give the class, or functools.partial" in run(f"{hidden}\ntest_it = {call}").text


@pytest.mark.parametrize("call", [f"conformance(ica, {LOW}, ", "fuzz(ica, examples=2, "])
@pytest.mark.parametrize(("name", "value", "is_error"), [("fnu", "exp", 1), ("fun", "logcosh", 0)])
def test_an_option_that_kwargs_swallows_is_an_error(run, call, name, value, is_error):
    ica = "def ica(X, **kw): return reference.jade(X) * (kw.get('fun', 'logcosh') == 'logcosh')"
    result = run(f"{ica}\ntest_it = {call}options={{{name!r}: [{value!r}]}})")
    assert result.ret == is_error
    assert ("Check its spelling" in result.text) == is_error


def test_a_promise_that_cannot_be_checked_fails(run):
    loud = "time_frequency(lambda Z: 50 * reference.auxiva(Z) @ Z)"
    result = run(f"test_it = conformance({loud}, scenarios='room-2*', promises=['unit-variance'])")
    result.assert_outcomes(passed=1, failed=1)
    assert "does not apply to a time-frequency separator" in result.text


def test_a_promise_is_checked_at_the_separators_own_size():
    assert check(FastICA(3), "promise-unit-variance")
    assert not check(FastICA(3, whiten="arbitrary-variance"), "promise-unit-variance")


def test_a_function_with_no_seed_is_held_to_a_repeat_that_its_user_asks_for():
    def broken_on_float32(X):
        return np.eye(len(X)) if X.dtype == np.float32 else reference.jade(X)

    scenario = Scenario(kind="robustness", awkward=["float32"], repeat=True)
    assert check(broken_on_float32, scenario).outcome == "failed"
    assert check(reference.jade, scenario)


def test_the_score_is_judged_when_ones_own_contract_does_not_apply():
    scenario = Scenario(
        artefacts=["blink", "line", "muscle"], fraction=0.15, kind="robustness", contract="removal"
    )
    idle, sound = check(panel.identity, scenario), check(reference.efica, scenario)
    assert (idle.outcome, sound.outcome) == ("failed", "failed")
    assert "SINR of the unmixing" in idle.message
    assert "needs inverse_transform, or a mixing and a mean. Its score alone" in sound.message


@pytest.mark.parametrize("contract", ["rank", "unit-variance", "uncorrelated", "reconstruction"])
def test_a_contract_for_signals_says_that_it_does_not_suit_filters(contract):
    verdict = check(reference.auxiva, Scenario(rt60=0.1, contract=contract, trials=1))
    assert verdict.outcome == "failed"
    assert "does not apply to a time-frequency separator" in verdict.message


@pytest.mark.parametrize(
    ("ours", "like", "reason"),
    [
        (reference.efica, panel.random_matrix, "does not separate"),
        (reference.efica, FastICA(max_iter=1), "does not separate|agrees with itself to only"),
        (lambda X: np.eye(len(X)), panel.identity, "does not separate"),
        (reference.jade, reference.jade, "is the separator itself"),
        (FastICA(), FastICA, "is the separator itself"),
        (reference.jade, time_frequency(reference.auxiva), "must be a separator of signals"),
    ],
)
def test_a_like_that_could_not_fail_anything_is_refused(ours, like, reason):
    with pytest.raises(ValueError, match=reason):
        check(ours, "parity-one-kind", like=like)


def test_a_lowered_agreement_is_said():
    verdict = check(panel.plain_deflation, "parity-one-kind", like=FastICA(algorithm="deflation"))
    assert verdict.passed
    assert "depends on its start" in verdict.notes[0]


def test_like_is_never_ignored():
    with pytest.raises(ValueError, match="like= is compared only in a parity scenario"):
        check(reference.efica, "noise-mixed", like=panel.identity)


@pytest.mark.parametrize(
    "member",
    [
        {"converged_": property(lambda self: self.convreged)},
        {"get_feature_names_out": lambda self: self.nmaes},
    ],
    ids=lambda member: next(iter(member)),
)
def test_a_typo_in_a_property_is_no_absence(member):
    name = "contract-count" if "converged_" in member else "contract-names"
    assert "raised AttributeError" in check(twin(**member), name).message


def test_a_property_that_says_it_is_absent_is_absent():
    def absent(self):
        raise AttributeError("Only with track=True.")

    assert check(twin(converged_=property(absent)), "contract-count")


@pytest.mark.parametrize("name", ["contract-owns-up", "contract-iterations"])
def test_a_crash_is_no_report_of_non_convergence(name):
    def report(self, steps, converged):
        Sound.report(self, steps, converged)
        if self.max_iter < 5:
            print(n_iterations)  # noqa: F821

    assert "raised NameError" in check(twin(report=report), name).message


@pytest.mark.parametrize("name", ["contract-count", "promise-unit-variance", "contract-rank-dup*"])
def test_every_contract_checks_that_the_input_is_left_alone(name):
    def zeroes_its_input(X, n_sources=None):
        unmixing = reference.jade(X, n_sources=n_sources)
        X[:] = 0
        return unmixing

    assert "changed its input" in check(zeroes_its_input, name).message


def test_known_failures_cannot_make_doing_nothing_green(run):
    result = run("test_it = conformance(panel.identity, scenarios='quick', xfail={'*': 'known'})")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "does not separate even an easy problem" in result.text
    short = "lambda X: reference.jade(X[:, :1500])"
    call = f"conformance({short}, scenarios='noise-long-record', xfail={{'*': 'known'}})"
    assert run(f"test_it = {call}").ret == pytest.ExitCode.OK
