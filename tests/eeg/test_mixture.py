"""``eeg_mixture``, its head and its fixture."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats

from pytest_icafair import Scenario, eeg_mixture, metrics, noisy_mixture
from pytest_icafair._validation import BadInput
from pytest_icafair.mixtures import head
from pytest_icafair.mixtures.artefacts import ARTEFACTS
from pytest_icafair.mixtures.conditions import make_awkward


def background_of(mixture):
    return mixture.X - mixture.mixing @ mixture.sources


def test_one_shell_gives_the_closed_form_for_a_homogeneous_sphere(monkeypatch):
    monkeypatch.setattr(head, "CONDUCTIVITIES", (0.33,) * 3)
    sensors = head.electrodes(19)
    positions, moments = head.brain_dipoles(20, np.random.default_rng(0))

    def of_point_sources(places):
        distance = np.linalg.norm(sensors[:, None] - places, axis=-1)
        return (2 / distance - np.log(1 - sensors @ places.T + distance)) / (4 * np.pi * 0.33)

    step = 1e-5 * moments
    exact = (of_point_sources(positions + step) - of_point_sources(positions - step)) / 2e-5
    found = head.potentials(sensors, positions, moments)
    assert np.abs(found - exact).max() < 1e-3 * np.abs(exact).max()


def test_the_noise_covariance_is_that_of_the_background_so_the_bound_is_reached():
    mixture = eeg_mixture(n_channels=19, n_samples=30_000, rng=0)
    whitener = np.linalg.inv(np.linalg.cholesky(mixture.noise))
    assert_allclose(np.cov(whitener @ background_of(mixture)), np.eye(19), atol=0.06)
    outputs = metrics.mmse_unmixing(mixture.mixing, mixture.noise) @ mixture.X
    bound = metrics.sinr_bound(mixture.mixing, mixture.noise)
    assert_allclose(metrics.signal_sinr(outputs, mixture.sources), bound, rtol=0.1)


@pytest.mark.parametrize(("sample_rate", "n_samples"), [(128, 5120), (250, 10_001)])
def test_the_background_is_ten_microvolts_of_one_over_f(sample_rate, n_samples):
    background = background_of(eeg_mixture(sample_rate=sample_rate, n_samples=n_samples, rng=0))
    assert background.std() == pytest.approx(10e-6, rel=0.05)
    hertz, density = signal.welch(background, sample_rate)
    band = (hertz > 3) & (hertz < 40)
    slope = np.polyfit(np.log(hertz[band]), np.log(density.mean(axis=0)[band]), 1)[0]
    assert slope == pytest.approx(-1, abs=0.08)


def test_each_artefact_is_what_it_is_called():
    mixture = eeg_mixture(list(ARTEFACTS), n_channels=64, sample_rate=250, rng=0)
    blink, heartbeat, line, muscle, drift = mixture.sources

    def median_hertz(source):
        hertz, density = signal.periodogram(source, 250)
        return hertz[np.searchsorted(density.cumsum(), density.sum() / 2)]

    def a_minute(source):
        return 1.5 * len(signal.find_peaks(source, source.max() / 2)[0])

    assert 15 <= a_minute(blink) <= 60 <= a_minute(heartbeat) <= 84
    assert median_hertz(drift) < 0.15 < median_hertz(blink) < 3
    assert median_hertz(line) == pytest.approx(50, abs=0.1)
    assert median_hertz(muscle) > 50
    assert stats.kurtosis([blink, heartbeat, muscle], axis=1).min() > 2 > 0 > stats.kurtosis(line)
    strongest = head.electrodes(64)[np.abs(mixture.mixing).argmax(axis=0)]
    assert strongest[0, 1] > 0.8  # the blink at the front
    assert strongest[3, 0] > 0.8  # the muscle at the temple


def test_a_seed_gives_one_draw_and_targets_only_move_sources_into_the_noise():
    whole, line = eeg_mixture(rng=3), eeg_mixture(targets="line", rng=3)
    assert_array_equal(line.X, whole.X)
    assert (line.labels, line.seed, line.n_outputs) == (("line",), 3, 15)
    assert not np.array_equal(eeg_mixture(rng=4).mixing, whole.mixing)


def test_a_lead_field_in_any_units_carries_the_artefacts_and_then_the_background():
    field = np.random.default_rng(0).standard_normal((6, 5))
    mixture = eeg_mixture(["line", "blink"], lead_field=field, rng=0)
    gains = mixture.mixing / field[:, :2]
    assert_allclose(gains / gains[0], 1)
    brain = field[:, 2:] @ field[:, 2:].T
    expected = 100 * brain / brain.diagonal().mean() + np.eye(6)
    assert_allclose(1e12 * mixture.noise, expected)
    scaled = eeg_mixture(["line", "blink"], lead_field=1e-9 * field, rng=0)
    assert_allclose(scaled.X, mixture.X, atol=1e-10)
    assert mixture.n_outputs == 6


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"artefacts": "blinks"}, r"Did you mean 'blink'\?"),
        ({"artefacts": []}, "at least one"),
        ({"artefacts": ["line", "line"]}, "each once"),
        ({"targets": "drift"}, "targets cannot be 'drift'"),
        ({"n_channels": 3}, "n_channels must be at least 4"),
        ({"n_samples": 100}, "n_samples must be at least 640"),
        ({"sample_rate": 100}, "sample_rate must be at least 128"),
        ({"lead_field": np.ones((8, 4))}, "at least one for the background"),
        ({"lead_field": np.ones((8, 9)) * np.arange(9)}, "must not be zero"),
        ({"lead_field": np.ones(8)}, "channels, dipoles"),
        ({"lead_field": np.ones((8, 9)), "n_channels": 9}, "but lead_field has 8"),
    ],
)
def test_bad_input(keys, message):
    with pytest.raises(BadInput, match=message):
        eeg_mixture(**keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "needs a threshold"),
        ({"fraction": 0.2, "sigma": 0.1}, "sigma cannot go with artefacts"),
        ({"fraction": 0.2, "targets": "line"}, "targets cannot be 'line'"),
    ],
)
def test_a_bad_scenario_is_refused_as_it_is_made(keys, message):
    with pytest.raises(BadInput, match=message):
        Scenario(artefacts="blink", **keys)


def test_an_interpolated_channel_is_a_weighted_mean_of_those_beside_it():
    plain = noisy_mixture(8, 100, rng=0)
    X = make_awkward(plain, ["interpolated"], np.random.default_rng(0)).X
    assert_array_equal(np.delete(X, 4, axis=0), plain.X)
    weights = np.linalg.lstsq(plain.X.T, X[4], rcond=None)[0]
    assert np.flatnonzero(weights > 0.1).tolist() == [2, 3, 4, 5]
    assert weights.sum() == pytest.approx(1)


def test_the_fixture_and_its_marker(user):
    user.write(
        "test_it.py",
        """
import numpy as np, pytest

def test_usual(ica_eeg_mixture, icafair_parameters):
    assert len(ica_eeg_mixture.X) == icafair_parameters["n_channels"]

@pytest.mark.icafair(artefacts=["blink", "line"], targets="line", n_channels=8)
def test_one(ica_eeg_mixture):
    assert "blink + line" in ica_eeg_mixture.description
    assert ica_eeg_mixture.labels == ("line",)

@pytest.mark.icafair(artefacts=[["blink"], ["line"]], lead_field=np.eye(5))
def test_swept(ica_eeg_mixture):
    assert ica_eeg_mixture.mixing.shape == (5, 1)
""",
    )
    result = user.run("-v")
    result.assert_outcomes(passed=6)
    assert "test_usual[n_channels64]" in result.text
