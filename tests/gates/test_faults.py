"""What the suite is worth: the faults that it catches, less what it wrongly blames."""

from dataclasses import replace

import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import check, reference
from pytest_icafair.mixtures.sources import KINDS
from pytest_icafair.scenario.library import library, shipped
from tests import faults, panel
from tests.calibration.measure import measure, non_separators

SHORT, AWKWARD = "SINR of the unmixing", "passes without the awkward condition"
# For each fault: a scenario of standard that fails it, and why.
CAUGHT = {
    "no-derivative-term": ("noise-super-gaussian", "it separates sub-Gaussian sources"),
    "derivative-of-wrong-sign": ("noise-super-gaussian", "it separates sub-Gaussian sources"),
    "one-derivative-for-all": ("noise-mixed", "Only the sub-Gaussian sources failed"),
    "skewness-contrast": ("noise-super-gaussian", SHORT),
    "no-decorrelation": ("noise-super-gaussian", "Two outputs carry one source"),
    "super-gaussian-only": ("noise-sub-gaussian", "Only the sub-Gaussian sources failed"),
    "wrong-beyond-ten-sources": ("noise-12-sources", SHORT),
    "two-steps": ("noise-super-gaussian", SHORT),
    "loose-tolerance": ("noise-skewed", SHORT),
    "first-2000-samples": ("noise-long-record", SHORT),
    "first-half": ("robust-late-source", AWKWARD),
    "last-third": ("robust-late-source", AWKWARD),
    "every-tenth-sample": ("noise-super-gaussian", SHORT),
    "whitening-left-out": ("noise-super-gaussian", "The whitening was left out"),
    "only-scales": ("noise-super-gaussian", SHORT),
    "no-centring": ("robust-offset", AWKWARD),
    "one-mean-for-all": ("robust-offset", AWKWARD),
    "relative-ridge": ("robust-gains", AWKWARD),
    "absolute-epsilon": ("robust-tiny-units", AWKWARD),
    "clips-large-values": ("robust-large-units", AWKWARD),
    "integer-overflow": ("robust-int16", AWKWARD),
    "answer-in-the-input-dtype": ("robust-int16", "is dead"),
    "overflows-on-an-outlier": ("robust-outlier", AWKWARD),
    "assumes-c-order": ("robust-fortran", AWKWARD),
    "ignores-the-stride": ("robust-strided", AWKWARD),
    "drops-the-last-channels": ("robust-flat-first", AWKWARD),
    "divides-by-a-flat-channel": ("robust-flat-first", AWKWARD),
    "needs-full-rank": ("robust-flat-first", "LinAlgError"),
    "divides-by-silence": ("robust-silence", AWKWARD),
    "transposed": ("noise-super-gaussian", "matrix is transposed"),
    "returns-the-mixing": ("noise-super-gaussian", "This is the mixing matrix"),
    "sources-in-another-order": ("noise-super-gaussian", "has a correlation of"),
    "only-the-sources-are-rescaled": ("robust-float32", "Rescale or flip both"),
    "only-the-sources-are-flipped": ("robust-float32", "gives -1 times"),
    "mixing-is-the-transpose": ("noise-super-gaussian", "the unmixing matrix, transposed"),
    "mixing-in-another-order": ("noise-super-gaussian", "not in the order of the outputs"),
    "transform-forgets-the-mean": ("robust-offset", "does not repeat fit_transform"),
    "centres-in-place": ("robust-offset", "changed its input"),
    "scales-fortran-input": ("robust-fortran", "changed its input"),
    "silences-numpy": ("robust-float32", "error state"),
    "ignores-its-seed": ("contract-repeatable", "ignores its seed"),
    "ignores-seed-zero": ("contract-repeatable", "seed (0)"),
    "seeds-from-the-global-generator": ("contract-repeatable", "ignores its seed"),
    "warm-start": ("contract-repeatable", "remembers an earlier call"),
    "nan-one-in-fifty": ("robust-many-draws", "NaN"),
    "crash-one-in-fifty": ("robust-many-draws", "ZeroDivisionError"),
    "loses-an-output-one-in-fifty": ("robust-many-draws", "has only 2 outputs"),
    "wrong-one-in-five": ("robust-many-draws", "where 97% should pass"),
}
STANDARD = {scenario.name: scenario for scenario in library("standard")}


def assert_sound(separator, scenarios, least):
    """Nothing fails, and skipping is no way out."""
    verdicts = [check(separator, scenario) for scenario in scenarios]
    assert [verdict for verdict in verdicts if verdict.outcome == "failed"] == []
    assert sum(map(bool, verdicts)) >= least


@pytest.mark.parametrize("name", faults.FAULTY)
def test_standard_fails_each_faulty_separator_for_its_own_fault(name):
    scenario, reason = CAUGHT[name]
    verdict = check(faults.FAULTY[name], STANDARD[scenario])
    assert verdict.outcome == "failed"
    assert reason in verdict.message


@pytest.mark.parametrize(
    ("separator", "least"),
    [
        (faults.ica, 42),
        (reference.jade, 44),
        (reference.pham_cardoso, 30),
        pytest.param(panel.plain_deflation, 45, marks=pytest.mark.slow),
        pytest.param(reference.fastica, 45, marks=pytest.mark.slow),
        pytest.param(reference.extended_infomax, 45, marks=pytest.mark.slow),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
@pytest.mark.slow
def test_sound_separators_pass_all_of_standard(separator, least):
    assert_sound(separator, STANDARD.values(), least)


@pytest.mark.slow
def test_efica_passes_all_of_full():
    assert_sound(reference.efica, library("full")[len(STANDARD) :], 27)


@pytest.mark.slow
@pytest.mark.parametrize("name", panel.BY_DISTRIBUTION)
def test_the_sound_panel_passes_the_accuracy_scenarios(name):
    accuracy = [scenario for scenario in STANDARD.values() if scenario.kind == "accuracy"]
    assert_sound(panel.BY_DISTRIBUTION[name], accuracy, 20)


each_gate = pytest.mark.parametrize(
    "scenario",
    [each for each in shipped() if each.contract != "parity" and not each.n_datasets],
    ids=lambda s: s.name,
)


def pass_rates_of_doing_nothing(scenario, kinds, draws):
    for variant in {replace(scenario, contract=None).declaring([kind]) for kind in kinds}:
        for by_bin in {False, variant.rt60 is not None or variant.min_bin_mer_db is not None}:
            margins = measure(non_separators(by_bin), variant, seed=0, draws=draws)
            yield from ((values >= 0).mean() for values in margins.values())


@each_gate
def test_no_gate_is_vacuous(scenario):
    # One miss is enough here. The test below bounds the rate, for every kind of source.
    rates = (max(pass_rates_of_doing_nothing(scenario, KINDS[:1], draws)) for draws in (1, 4))
    assert any(rate < 1 for rate in rates)


@pytest.mark.slow
@each_gate
def test_doing_nothing_passes_at_most_a_quarter_of_the_draws(scenario):
    size = scenario.declaring(KINDS).problem.size
    draws = 4 if size.n_sources * size.n_samples > 2e5 else 12
    assert max(pass_rates_of_doing_nothing(scenario, KINDS, draws)) <= 0.25


@pytest.mark.parametrize(("name", "most"), [("quick", 50), ("standard", 450)])
@pytest.mark.slow
def test_the_sets_keep_to_their_budgets(name, most):
    verdicts = [check(FastICA(), scenario) for scenario in library(name)]
    assert sum(verdict.trials for verdict in verdicts) <= most
    passed = [verdict.trials for verdict in verdicts if verdict]
    assert sum(passed) <= 10 * len(passed)
