"""The eeg set and the removal contract."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import Scenario, Separation, check, eeg_mixture, reference
from pytest_icafair.contracts.removal import measure_removal
from pytest_icafair.scenario.library import library, select
from tests import panel

REMOVAL = Scenario(
    artefacts=["blink", "heartbeat"],
    n_channels=12,
    n_samples=2560,
    awkward="offset",
    contract="removal",
    fraction=0.2,
    trials=1,
)
ACCURACY = [scenario for scenario in library("eeg") if scenario.kind == "accuracy"]


def once(name):
    (scenario,) = select(name)
    return replace(scenario, trials=1)


def with_mixing(X, n_sources):
    W = reference.efica(X, n_sources=n_sources)
    return Separation(unmixing=W, mixing=np.linalg.pinv(W), mean=X.mean(axis=1))


def test_the_set_is_part_of_full_and_not_of_standard():
    assert select("eeg").keys() == select("eeg-*").keys()
    assert select("eeg").keys() < select("full").keys() - select("standard").keys()


def test_a_failure_names_the_artefact():
    assert "heartbeat reached" in check(panel.identity, once("eeg-19-channels")).message


@pytest.mark.parametrize(
    ("name", "outcome"), [("eeg-19-channels", "passed"), ("eeg-interpolated", "skipped")]
)
def test_a_separator_that_cannot_be_told_a_count_runs_at_full_rank(name, outcome):
    assert check(lambda X: reference.efica(X), once(name)).outcome == outcome


@pytest.mark.parametrize(("targets", "outcome"), [(None, "skipped"), ("blink", "failed")])
def test_a_separator_is_held_only_to_targets_of_the_kinds_that_it_declares(targets, outcome):
    scenario = Scenario(artefacts=["blink", "line"], targets=targets, fraction=0.9, trials=1)
    assert check(panel.pca, scenario, sources=["super-gaussian"]).outcome == outcome


def test_what_is_left_and_what_is_harmed_are_measured_apart():
    mixture = eeg_mixture(n_channels=8, rng=0)
    image = np.outer(mixture.mixing[:, 1], mixture.sources[1])
    rest = mixture.X - image
    left_db, harm_db = measure_removal(rest + 0.1 * image, mixture, 1)
    assert (left_db, harm_db < -100) == (pytest.approx(-20), True)
    left_db, harm_db = measure_removal(0.9 * rest, mixture, 1)
    assert (left_db < -30, harm_db) == (True, pytest.approx(-20, abs=0.05))


@pytest.mark.parametrize("separator", [FastICA(), with_mixing])
def test_each_way_to_reconstruct_removes_the_artefacts(separator):
    assert check(separator, REMOVAL)


def test_removal_is_skipped_where_the_separator_cannot_reconstruct():
    verdict = check(reference.efica, "eeg-removal")
    assert (verdict.outcome, verdict.message[:23]) == ("skipped", "needs inverse_transform")


@pytest.mark.parametrize(
    ("clean", "says"),
    [
        (lambda right, X: X, "leaves 0.0 dB of it"),
        (lambda right, X: (right + X) / 2, "leaves -6.0 dB of it"),
        (lambda right, X: right - X.mean(axis=0), "harms the rest by 6"),
        (lambda right, X: 0 * right + X.mean(axis=0), "harms the rest by -0.0 dB"),
    ],
    ids=["keeps-all", "removes-half", "loses-the-mean", "removes-everything"],
)
def test_a_faulty_removal_fails_though_the_sources_are_right(clean, says):
    class Faulty(FastICA):
        def fit_transform(self, X):
            self.seen_ = X.copy()
            return super().fit_transform(X)

        def inverse_transform(self, sources):
            return clean(super().inverse_transform(sources), self.seen_)

    verdict = check(Faulty(), REMOVAL)
    assert verdict.outcome == "failed"
    assert "With the output for blink set to zero, inverse_transform" in verdict.message
    assert says in verdict.message.replace("leaves -0.0", "leaves 0.0")


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ACCURACY, ids=lambda scenario: scenario.name)
def test_the_accuracy_scenarios_tell_ica_from_whitening(scenario):
    for name in ("fastica-parallel", "picard-orthogonal"):
        assert check(panel.BY_DISTRIBUTION[name], scenario)
    for name in ("pca", "zca", "identity"):
        assert check(panel.NON_SEPARATORS[name], scenario).outcome == "failed"
