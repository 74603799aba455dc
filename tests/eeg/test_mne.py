"""Our head against MNE's, and the recipe for its ICA."""

import importlib.util
from dataclasses import replace

import numpy as np
import pytest

from pytest_icafair import Scenario, check, eeg_mixture, reference
from pytest_icafair.mixtures import head
from pytest_icafair.scenario.library import select
from tests.calibration.measure import measure

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not importlib.util.find_spec("mne"), reason="needs the libraries extra"),
]


@pytest.fixture
def with_mne():
    return importlib.import_module("tests.eeg.with_mne")


def test_the_same_shells_give_the_same_potentials(with_mne):
    placed = head.electrodes(32), *head.brain_dipoles(50, np.random.default_rng(0))
    shells = {"relative_radii": head.RADII, "sigmas": head.CONDUCTIVITIES}
    theirs = with_mne.sphere_potentials(*placed, **shells)
    errors = np.linalg.norm(head.potentials(*placed) - theirs, axis=0)
    assert (errors < 0.01 * np.linalg.norm(theirs, axis=0)).all()


def test_mnes_own_sphere_gives_much_the_same_gap_to_the_bound(with_mne):
    (ours,) = select("eeg-32-channels")

    def draw(rng):
        return eeg_mixture(lead_field=with_mne.sphere_lead_field(ours.artefacts, 32, rng), rng=rng)

    our_db, their_db = (
        np.median(measure({"efica": reference.efica}, each, seed=0, draws=6)["efica"])
        for each in (ours, Scenario(draw=draw, fraction=ours.fraction))
    )
    assert our_db == pytest.approx(their_db, abs=2)


def test_the_recipe_removes_artefacts_by_each_method(with_mne, user):
    assert len(list(filter(None, with_mne.RECIPE.splitlines()))) < 20
    user.write("test_recipe.py", with_mne.RECIPE)
    options = "--icafair-scenarios=eeg-removal", "--icafair-fast", "-W", "error"
    user.run(*options, subprocess=True).assert_outcomes(passed=3)


def test_the_recipe_would_see_a_fault_in_apply(with_mne, monkeypatch):
    monkeypatch.setattr("mne.preprocessing.ICA.apply", lambda self, raw, exclude: raw)
    (scenario,) = select("eeg-removal")
    verdict = check(with_mne.mne_ica("picard"), replace(scenario, trials=1))
    assert "With the output for blink set to zero" in verdict.message
