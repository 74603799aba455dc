import numpy as np
import pytest

from pytest_icafair import (
    Mixture,
    Scenario,
    Separation,
    Shortfall,
    assert_sinr,
    check,
    noisy_mixture,
    reference,
    stft,
    time_frequency,
)
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.library import library

from .learners import track, tracker

SHORT = {"learning": 0.5, "n_samples": 8000, "sigma": 0.03, "fraction": 0.01}


@pytest.mark.parametrize("name", ["online-steady", "online-tracking"])
def test_a_tracker_passes_with_its_outputs_and_its_last_matrix(name):
    def both(X):
        outputs, unmixing = track(X)
        return Separation(unmixing=unmixing, sources=outputs)

    assert check(both, name)


def test_a_batch_method_passes_only_while_the_mixing_is_steady():
    assert check(reference.jade, "online-steady")
    verdict = check(reference.jade, "online-tracking")
    assert verdict.outcome == "failed"
    assert "with a new mixing from sample 35,000, scored from sample 75,000" in verdict.message


def test_a_learner_that_is_too_slow_is_told_so():
    def late(X):
        outputs = reference.jade(X) @ X
        outputs[:, :6500] = X[:, :6500]
        return outputs

    assert "still learning" in check(late, Scenario(**SHORT)).message


def test_the_mixing_changes_where_it_is_said_to():
    mixture = draw(Scenario(**SHORT, change_at=0.25), 0, 0)
    residual = mixture.X - mixture.mixing @ mixture.sources
    assert residual[:, 2000:].std() == pytest.approx(0.03, rel=0.05)
    assert residual[:, 1900:2000].std() > 0.5


def test_only_the_samples_after_learning_are_scored():
    drawn = noisy_mixture(sigma=0.03, rng=0)
    stream = Mixture(drawn.X, drawn.sources, drawn.mixing, 0.03, n_learning=2000)
    outputs = np.linalg.solve(drawn.mixing, drawn.X)
    outputs[:, :2000] = 1e3
    assert_sinr(outputs, stream, fraction=0.8)
    outputs[:, 2000] = 1e3
    with pytest.raises(Shortfall):
        assert_sinr(outputs, stream, fraction=0.8)


@pytest.mark.parametrize("awkward", ["offset", "int16", "flat-first", "silence"])
def test_awkward_conditions_go_with_a_stream(awkward):
    assert check(reference.jade, Scenario(**SHORT, awkward=awkward, trials=3))


@pytest.mark.parametrize("form", [np.asarray, lambda x: time_frequency(lambda Z: Z)(x)])
def test_a_room_is_scored_after_learning_as_signals_and_as_spectrograms(form):
    mixture = draw(Scenario(learning=0.5, rt60=0.1, n_samples=64_000, fraction=0.3), 0, 0)
    outputs = mixture.images.copy()
    outputs[:, :32_000] = 100 * mixture.X[:, :32_000] * (np.arange(32_000) < 31_000)
    assert_sinr(form(outputs), mixture, fraction=0.5)
    with pytest.raises(Shortfall):
        assert_sinr(stft(mixture.X), mixture, fraction=0.04)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"learning": 1}, "at most 0.95"),
        ({"learning": None, "change_at": 0.2}, "change_at needs learning"),
        ({"change_at": 0.6}, "at most learning"),
        ({"fraction": None}, "learning needs a threshold"),
        ({"contract": "refit"}, "contract cannot go with learning"),
        ({"awkward": "outlier"}, "outlier cannot go with learning"),
        ({"sample_rate": 8000}, "sample_rate needs rt60"),
        ({"n_samples": 100}, "at least 800"),
    ],
)
def test_bad_streams_are_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        Scenario(**SHORT | keys)


def test_a_threshold_that_doing_nothing_meets_is_refused():
    with pytest.raises(ValueError, match="would pass a non-separator"):
        check(tracker, Scenario(**SHORT | {"fraction": 1e-5}))


def test_streams_are_in_no_other_set():
    assert not set(library("online")) & set(library("full"))
