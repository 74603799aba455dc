"""What the suite is worth: the faults that it catches, less what it wrongly blames."""

import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import check, reference
from pytest_icafair.mixtures.sources import KINDS
from pytest_icafair.scenario.library import library
from tests import faults, panel
from tests.calibration.measure import measure, non_separators


def failures(separator, scenarios, **how):
    verdicts = (check(separator, scenario, **how) for scenario in scenarios)
    return (verdict for verdict in verdicts if verdict.outcome == "failed")


@pytest.mark.parametrize("name", faults.FAULTY)
def test_standard_fails_each_faulty_separator(name):
    uncoded = [scenario for scenario in library("standard") if not scenario.kbps]
    assert next(failures(faults.FAULTY[name], uncoded), None) is not None


@pytest.mark.parametrize(
    "separator",
    [faults.ica, panel.plain_deflation, *(getattr(reference, name) for name in reference.__all__)],
    ids=lambda separator: separator.__name__,
)
def test_sound_separators_pass_all_of_standard(separator):
    assert list(failures(separator, library("standard"))) == []


def test_efica_passes_all_of_full():
    assert list(failures(reference.efica, library("full")[len(library("standard")) :])) == []


@pytest.mark.parametrize("name", panel.BY_DISTRIBUTION)
def test_the_sound_panel_passes_the_accuracy_scenarios(name):
    accuracy = [scenario for scenario in library("standard") if scenario.kind == "accuracy"]
    assert list(failures(panel.BY_DISTRIBUTION[name], accuracy)) == []


@pytest.mark.parametrize("scenario", library(), ids=lambda scenario: scenario.name)
def test_no_gate_is_vacuous(scenario):
    for variant in {scenario.declaring([kind]) for kind in KINDS}:
        for by_bin in {False, variant.min_bin_mer_db is not None}:
            draws = (
                4 if variant.problem.size.n_sources * variant.problem.size.n_samples > 2e5 else 12
            )
            margins = measure(non_separators(by_bin), variant, seed=0, draws=draws)
            assert max((values >= 0).mean() for values in margins.values()) <= 0.25


@pytest.mark.parametrize(("name", "most"), [("quick", 50), ("standard", 400)])
def test_the_sets_keep_to_their_budgets(name, most):
    verdicts = [check(FastICA(), scenario) for scenario in library(name)]
    assert sum(verdict.trials for verdict in verdicts) <= most
    passed = [verdict.trials for verdict in verdicts if verdict]
    assert sum(passed) <= 10 * len(passed)
