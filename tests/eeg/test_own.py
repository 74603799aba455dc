"""``Scenario(draw=...)`` gets all that a built-in problem does."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import Mixture, Scenario, check, fair_mixing_matrix, noisy_mixture, reference
from pytest_icafair._validation import BadInput
from pytest_icafair.mixtures.conditions import CONDITIONS
from tests import panel

MINE = """
import os
import numpy as np
from pytest_icafair import Mixture, fair_mixing_matrix

def draw(rng):
    sigma = float(os.environ.get("SIGMA", 0.1))
    sources, mixing = rng.laplace(size=(3, 2000)), fair_mixing_matrix(3, rng=rng)
    X = mixing @ sources + sigma * rng.standard_normal((3, 2000))
    return Mixture(X, sources, mixing, sigma, labels=("pump", "fan", "valve"))
"""
TEST = """
import os
from pytest_icafair import Scenario, conformance, reference
from mine import draw

def separate(X, seed):
    return reference.efica(X[:, : int(os.environ.get("SAMPLES", 2000))], seed=seed)

test_own = conformance(separate, scenarios=Scenario(name="mine", draw=draw, fraction=0.08))
"""
TOML = '[[scenario]]\nname = "mine"\ndraw = "mine:draw"\ntargets = ["fan"]\nfraction = 0.4'


def sensors(rng):
    """Three sources, neither centred nor of unit variance."""
    sources = 5 * rng.exponential(size=(3, 2000))
    mixing = fair_mixing_matrix(3, rng=rng)
    X = mixing @ sources + 0.5 * rng.standard_normal((3, 2000))
    return Mixture(X, sources, mixing, 0.5, labels=("pump", "fan", "valve"))


def own(draw=sensors, **keys):
    return Scenario(draw=draw, **{"fraction": 0.15} | keys)


def test_the_gate_passes_a_separator_and_names_the_source_that_another_loses():
    assert check(reference.efica, own())
    verdict = check(panel.pca, own(targets="fan", fraction=0.5))
    assert "fan reached" in verdict.message


def test_a_demand_that_doing_nothing_meets_is_refused():
    with pytest.raises(BadInput, match="would pass a non-separator"):
        check(reference.efica, own(fraction=1e-4))


@pytest.mark.parametrize("name", CONDITIONS)
def test_each_awkward_condition_applies_even_to_whole_numbers(name):
    def counts(rng):
        mixture = sensors(rng)
        X = (100 * mixture.X).round().astype(np.int32)
        return Mixture(X, mixture.sources, 100 * mixture.mixing, 50)

    scenario = own(counts, targets=[0, 2], awkward=name, kind="robustness", trials=1)
    assert check(reference.efica, scenario)


def test_an_awkward_condition_reaches_the_separator():
    def sensitive(X):
        return reference.efica(X) if X.std() > 1e-3 else np.eye(len(X))

    verdict = check(sensitive, own(awkward="small-units"))
    assert "passes without the awkward condition (small-units)" in verdict.message


@pytest.mark.parametrize("targets", [None, "fan"])
@pytest.mark.parametrize(
    "contract",
    ["repeatable", "fit", "held-out", "batch", "count", "reconstruction", "removal", "parity"],
)
def test_a_sound_estimator_keeps_the_contracts(contract, targets):
    like = FastICA(tol=1e-5) if contract == "parity" else None
    assert check(FastICA(), own(contract=contract, targets=targets, trials=1), like=like)


def test_a_broken_contract_fails():
    class Forgetful(FastICA):
        def inverse_transform(self, sources):
            return sources @ self.mixing_.T

    assert "mean is missing" in check(Forgetful(), own(contract="reconstruction")).message


@pytest.mark.parametrize(("sigma", "outcome"), [(0.1, "passed"), (0, "skipped")])
def test_a_separator_that_cannot_be_told_the_count_runs_at_full_rank(sigma, outcome):
    def spare_channel(rng):
        return noisy_mixture(3, 2000, n_channels=4, sigma=sigma, rng=rng)

    scenario = Scenario(draw=spare_channel, min_mer_db=15, trials=2)
    assert check(lambda X: reference.efica(X), scenario).outcome == outcome


def test_a_draw_may_choose_among_a_few_recordings_and_be_any_callable():
    @dataclass
    class Choose:
        recordings: list

        def __call__(self, rng):
            return self.recordings[int(rng.random() < 0.4)]

    recordings = [sensors(np.random.default_rng(seed)) for seed in (0, 1)]
    assert check(reference.efica, own(Choose(recordings), trials=1))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda rng: noisy_mixture(3, 100, rng=0), "ignores its generator"),
        (lambda rng: noisy_mixture(3, 100), "two different mixtures from one seed"),
        (lambda rng: sensors(rng).X, "must return a Mixture, not a ndarray"),
        (lambda rng: replace(sensors(rng), observed=np.full((3, 2000), np.nan)), "NaN"),
        (lambda rng: replace(sensors(rng), noise=0), "fraction needs noise"),
        (noisy_mixture(3, 100, rng=0), "must be a function"),
        ("sensors", "must be a function"),
        ("no_such_module:draw", "cannot be imported"),
        ("numpy:pi", "is not a function"),
    ],
)
def test_a_bad_draw_gets_a_clear_error(draw, message):
    with pytest.raises(BadInput, match=message):
        check(reference.efica, own(draw))


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"fraction": None}, "needs a threshold"), ({"sigma": 0.1}, "sigma cannot go with draw")],
)
def test_keys_that_do_not_fit_a_draw(keys, message):
    with pytest.raises(BadInput, match=message):
        own(**keys)


def test_a_file_names_its_draw_and_the_failure_reruns(user):
    user.write("mine.py", MINE)
    user.write("own.toml", TOML)
    result, (found,) = user.results("--icafair=tests.panel:pca", "--icafair-scenarios=own.toml")
    assert (found["scenario"], found["outcome"]) == ("mine", "failed")
    assert "fan reached" in result.text
    assert "fan reached" in user.rerun(result).text


@pytest.mark.slow
def test_a_baseline_tells_a_changed_draw_from_a_regression(user, monkeypatch):
    user.write("mine.py", MINE)
    user.write("test_it.py", TEST)
    baseline = "--icafair-baseline=scores.json"
    user.run(baseline, "--icafair-update").assert_outcomes(passed=1)
    user.run(baseline).assert_outcomes(passed=1)
    monkeypatch.setenv("SAMPLES", "700")
    assert "got worse than its baseline" in user.run(baseline).text
    monkeypatch.delenv("SAMPLES")
    monkeypatch.setenv("SIGMA", "0.103")
    result = user.run(baseline)
    result.assert_outcomes(failed=1)
    assert "no longer matches" in result.text
    assert "got worse" not in result.text


@pytest.mark.slow
def test_two_workers_give_the_same_reports(user):
    user.write("mine.py", MINE)
    user.write("test_it.py", TEST)
    _, (alone,) = user.results()
    result, (shared,) = user.results("-n", "2", "--icafair-report=report.html")
    result.assert_outcomes(passed=1)
    assert shared["scores_db"] == pytest.approx(alone["scores_db"], abs=0.002)
    assert "mine" in (user.path / "report.html").read_text("utf-8")
