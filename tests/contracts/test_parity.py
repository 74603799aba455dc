"""``like=``: two codes of one estimator agree, and two estimators do not."""

import numpy as np
import pytest
from picard import Picard
from sklearn.decomposition import FastICA

from pytest_icafair import check, reference
from pytest_icafair.scenario.library import select
from tests import panel

PARITY = [each for each in select("parity-*") if each.model == "instantaneous"]


def other_jade(X, n_sources):
    """From the cumulant matrices one by one, with the panel's own Jacobi sweeps."""
    white, whitener = panel.whitened(X, n_sources)
    eye, matrices = np.eye(n_sources), []
    for i in range(n_sources):
        for j in range(n_sources):
            moments = (white * white[i] * white[j]) @ white.T / white.shape[1]
            pair = np.outer(eye[i], eye[j])
            matrices.append(moments - eye[i, j] * eye - pair - pair.T)
    return panel.joint_rotation(np.array(matrices)) @ whitener


def on_most_samples(X, n_sources, seed):
    return FastICA(n_sources, random_state=seed).fit(X[:, : X.shape[1] * 9 // 10].T).components_


SAME = {
    "picard-o": (Picard(), FastICA()),
    "fastica": (FastICA(), Picard()),
    "jade": (other_jade, reference.jade),
    "deflation": (panel.plain_deflation, FastICA(algorithm="deflation")),
}
DIFFERENT = {
    "exp": (FastICA(fun="exp"), FastICA()),
    "cube": (FastICA(fun="cube"), FastICA()),
    "90% of the samples": (on_most_samples, FastICA()),
    "deflation": (FastICA(algorithm="deflation"), FastICA()),
}


@pytest.mark.parametrize("name", SAME)
def test_one_estimator_passes(name):
    ours, like = SAME[name]
    assert [each.name for each in PARITY if not check(ours, each, like=like)] == []


@pytest.mark.parametrize("name", DIFFERENT)
@pytest.mark.slow
def test_another_estimator_fails_in_at_most_twenty_fits_a_side(name):
    ours, like = DIFFERENT[name]
    calls, failed = [], 0

    def counted(X, n_sources, seed):
        calls.append(seed)
        return like.set_params(n_components=n_sources, random_state=seed).fit(X.T).components_

    for scenario in PARITY:
        calls.clear()
        verdict = check(ours, scenario, like=counted)
        assert max(verdict.trials, len(calls)) <= 20
        failed += "like=" in verdict.message
    assert failed >= 2


def test_a_failure_names_the_reference_that_does_match():
    verdict = check(other_jade, "parity-mixed", like=FastICA())
    assert "It does agree with reference.jade" in verdict.message


def test_a_crash_of_the_other_is_not_blamed_on_this_one():
    with pytest.raises(ValueError, match="given as like= cannot be compared with"):
        check(reference.jade, "parity-mixed", like=lambda X: 1 / 0)


@pytest.mark.slow
def test_like_and_promises_add_their_tests_to_any_scenarios(user):
    user.write(
        "test_it.py",
        "from pytest_icafair import *\n"
        "test_it = conformance(reference.efica, like=reference.jade, promises=['unit-variance'])",
    )
    result = user.run("--icafair-scenarios=noise-high")
    result.assert_outcomes(passed=2, failed=3)
    user.rerun(result).assert_outcomes(failed=1)


@pytest.mark.slow
def test_from_the_command_line(user):
    result = user.run(
        "--icafair=pytest_icafair.reference:efica",
        "--icafair-like=pytest_icafair.reference:jade",
        "--icafair-scenarios=noise-high",
    )
    result.assert_outcomes(passed=1, failed=3)
    user.rerun(result).assert_outcomes(failed=1)
