import itertools
import sys
import warnings

import numpy as np
import pytest
import soundfile
from sklearn.decomposition import FastICA

from pytest_icafair import Scenario, check, mp3_mixture, reference
from tests import faults, panel


def on_calls(numbers, wrong):
    """EFICA, except on some calls."""
    calls = itertools.count()
    return lambda X: wrong(reference.efica(X)) if next(calls) in numbers else reference.efica(X)


def test_a_verdict_is_true_only_if_it_passed():
    passed, failed = check(reference.efica, "noise-high"), check(panel.pca, "noise-high")
    skipped = check(reference.efica, "noise-coloured")
    assert [bool(verdict) for verdict in (passed, failed, skipped)] == [True, False, False]
    assert (passed.trials, failed.trials, skipped.trials) == (8, 8, 0)
    assert "only whitened" in repr(failed)


def test_one_miss_is_outvoted():
    verdict = check(on_calls({2}, faults.spoilt), "noise-super-gaussian")
    assert (verdict.outcome, verdict.misses, verdict.trials) == ("passed", 1, 12)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda W: 1 / 0, "raised ZeroDivisionError"),
        (lambda W: sys.exit(0), "raised SystemExit"),
        (lambda W: W * np.inf, "NaN or infinity"),
        (lambda W: W[1:], "only 3 outputs for 4 sources. If the method estimates the rank"),
        (lambda W: np.array([W, W, W]), "time_frequency"),
    ],
)
def test_a_crash_or_a_malformed_answer_fails_at_once(wrong, message):
    verdict = check(on_calls({2}, wrong), "noise-super-gaussian")
    assert (verdict.outcome, verdict.trials) == ("failed", 3)
    assert message in verdict.message.partition("Rerun")[0]  # which holds this test's id


def test_a_scenario_can_ask_for_more():
    assert check(reference.efica, Scenario(trials=20)).trials == 20
    assert not check(on_calls({2}, faults.spoilt), Scenario(pass_rate=1))


def test_an_awkward_condition_is_blamed_only_if_the_draw_passes_without_it():
    finding = "The same draw passes without the awkward condition (int16)."
    assert finding in check(faults.FAULTY["integer-overflow"], "robust-int16").diagnosis
    assert "also misses without the awkward" in check(panel.pca, "robust-int16").diagnosis[0]


def test_an_inefficient_method_is_not_blamed_on_the_condition_or_the_contract():
    def inefficient(X, seed):
        return reference.jade(X[:, :150])

    for name in ("robust-fortran", "robust-strided", "contract-repeatable"):
        assert "also misses without the" in check(inefficient, name).message


def test_an_estimator_that_takes_channels_first_gets_a_hint():
    class ChannelsFirst:
        def fit(self, X):
            self.components_ = np.zeros((4, len(X)))

    assert "given X as (samples, channels)" in check(ChannelsFirst, "noise-high").message


def test_a_mixture_is_not_a_scenario():
    with pytest.raises(ValueError, match="To judge one mixture, use assert_sinr"):
        check(reference.jade, mp3_mixture(kbps=None))


def test_sub_gaussian_sources_are_blamed_only_if_super_gaussian_ones_do_better():
    def blamed(separator):
        return "Only the sub-Gaussian sources" in check(separator, "noise-sub-gaussian").message

    assert blamed(faults.infomax_without_the_extension)
    assert not blamed(panel.pca)


@pytest.mark.filterwarnings("error")
def test_warnings_are_recorded_and_global_state_is_restored():
    def untidy(X, seed):
        warnings.warn("did not converge", stacklevel=1)
        np.seterr(all="raise")
        return reference.efica(X, seed=np.random.randint(1000))  # noqa: NPY002

    def state():
        return np.geterr(), np.random.get_state()[1].tolist()  # noqa: NPY002

    before, verdict = state(), check(untidy, "noise-high")
    assert verdict.passed
    assert verdict.warnings == ["UserWarning: did not converge"]
    assert state() == before
    np.random.random()  # noqa: NPY002
    assert check(untidy, "noise-high").scores_db == verdict.scores_db
    assert "error state" in check(untidy, "robust-float32").message


def test_drawing_from_the_global_generator_is_no_fault():
    def unseeded(X):
        return reference.efica(X, seed=np.random.randint(1000))  # noqa: NPY002

    assert check(unseeded, "robust-float32")


def test_writing_into_the_input_does_not_change_the_score():
    def destructive(X):
        sources = reference.jade(X) @ X
        X[:] = 0
        return sources

    name = "mp3-joint-64kbps"
    assert check(destructive, name).scores_db == pytest.approx(
        check(reference.jade, name).scores_db
    )


@pytest.mark.parametrize(
    ("separator", "scenario", "sources", "reason"),
    [
        (reference.efica, "noise-mixed", ["super-gaussian"], "needs sub-gaussian"),
        (reference.pham_cardoso, "noise-high", None, "needs super-gaussian"),
        (lambda X: X, "robust-flat-last", None, "cannot be told n_sources"),
        (FastICA(3), "noise-high", None, "n_components of 3"),
    ],
)
def test_what_a_separator_cannot_be_held_to_is_skipped(separator, scenario, sources, reason):
    verdict = check(separator, scenario, sources=sources)
    assert verdict.outcome == "skipped"
    assert reason in verdict.message


def test_robustness_runs_on_a_declared_kind():
    assert check(panel.sobi, "robust-int16", sources=["coloured"])
    assert not check(panel.sobi, "robust-int16")


def test_own_recordings_are_used_and_still_tell_sound_from_faulty(recordings):
    verdict = check(reference.efica, "mp3-joint-64kbps", audio=recordings)
    assert verdict.passed
    assert verdict.scores_db != check(reference.efica, "mp3-joint-64kbps").scores_db
    assert check(panel.zca, "mp3-joint-64kbps", audio=recordings).outcome == "failed"


def test_dependent_recordings_are_blamed_and_not_the_separator(tmp_path):
    first, second = mp3_mixture(kbps=None, level_db=0, rng=0).sources
    soundfile.write(tmp_path / "left.wav", first + 0.3 * second, 22050)
    soundfile.write(tmp_path / "right.wav", first - 0.3 * second, 22050)
    verdict = check(FastICA(), "mp3-joint-64kbps", audio=tmp_path)
    assert verdict.outcome == "skipped"
    assert "the recordings are the problem" in verdict.message
    assert check(lambda X: 1 / 0, "mp3-joint-64kbps", audio=tmp_path).outcome == "failed"


def test_a_missing_extra_is_a_skip_with_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    verdict = check(reference.efica, "mp3-stereo-64kbps", seed=404)
    assert verdict.outcome == "skipped"
    assert "pip install 'pytest-icafair[codecs]'" in verdict.message
