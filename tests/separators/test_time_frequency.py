import numpy as np
import pytest

from pytest_icafair import (
    Scenario,
    Separation,
    Shortfall,
    assert_mer,
    assert_sinr,
    check,
    mp3_mixture,
    noisy_mixture,
    reference,
    stft,
    time_frequency,
)
from pytest_icafair.scenario.library import library
from tests import panel

BY_BIN = [scenario for scenario in library("standard") if scenario.min_bin_mer_db]
pham_by_bin = time_frequency(reference.pham_cardoso)


def test_the_separator_gets_the_axes_it_asks_for_and_its_seed():
    seen = []

    def separator(Z, seed):
        seen.append((Z.shape, seed))
        return np.tile(np.eye(2), (129, 1, 1))

    time_frequency(separator, window=256, axes="frames, bins, channels")(np.ones((2, 2560)), seed=3)
    assert seen == [((21, 129, 2), 3)]


def test_a_tone_falls_in_its_bin():
    tone = np.sin(2 * np.pi * 10 / 64 * np.arange(640))
    assert np.abs(stft([tone], np.int64(64))[:, 0, 5]).argmax() == 10


@pytest.mark.parametrize("scenario", BY_BIN, ids=lambda scenario: scenario.name)
def test_the_gate_tells_separating_each_bin_from_whitening_it(scenario):
    assert check(pham_by_bin, scenario).metric == "MER by bin"
    assert check(pham_by_bin, scenario)
    for name in ("pca", "zca"):
        assert check(panel.NON_SEPARATORS_BY_BIN[name], scenario).outcome == "failed"


def test_each_bin_has_its_own_order_and_removed_bins_are_not_judged():
    mixture = mp3_mixture(kbps=16, rng=0)
    exact = np.tile(np.linalg.inv(mixture.mixing), (257, 1, 1)) * 1j
    exact[::2] = exact[::2, ::-1]
    exact[200:] = np.nan  # above 8.6 kHz, where the encoder has left nothing
    assert_mer(exact, mixture, min_db=250)
    exact[10] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        assert_mer(exact, mixture, min_db=250)


def test_a_mixing_by_bin_is_scored_too():
    mixture = mp3_mixture(rng=0)
    assert_mer(Separation(mixing=np.tile(mixture.mixing, (65, 1, 1))), mixture, min_db=250)
    with pytest.raises(Shortfall, match=r"MER by bin .* reached 6\.0 dB"):
        assert_mer(Separation(mixing=np.tile(np.eye(2), (65, 1, 1))), mixture, min_db=7)


def test_sinr_by_bin():
    mixture = noisy_mixture(2, 2**15, sources="non-stationary", rng=0)
    assert_sinr(
        time_frequency(reference.pham_cardoso, window=128)(mixture.X), mixture, fraction=0.5
    )
    with pytest.raises(Shortfall, match="SINR by bin"):
        assert_sinr(panel.NON_SEPARATORS_BY_BIN["pca"](mixture.X), mixture, fraction=0.5)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="axes must be bins, channels, frames"):
        time_frequency(print, axes="time, frequency, channels")
    assert "one matrix for each bin" in check(time_frequency(lambda Z: Z.T), BY_BIN[0]).message
    assert "no threshold for a time-frequency" in check(pham_by_bin, "noise-high").message


def test_an_awkward_transform_is_undone_in_each_bin():
    A = np.array([[1, 1], [0.3, -0.3]])
    scenario = Scenario(kbps=64, mixing=A, awkward="gains", min_mer_db=22, min_bin_mer_db=11)
    assert check(pham_by_bin, scenario)

    # Under gains of 60 dB, any such matrix implies columns that lie along the loud channel.
    @time_frequency
    def fixed(Z):
        return np.tile([[1, 0.2], [-0.5, 1]] / np.abs(Z).std(axis=(0, 2)), (len(Z), 1, 1))

    assert check(fixed, scenario).outcome == "failed"


def test_fewer_outputs_than_channels_are_scored_by_the_mixing_that_they_imply():
    mixture = noisy_mixture(2, 2**14, sources="non-stationary", n_channels=3, sigma=0.01, rng=0)
    # Exact, but with weights where there is no signal, which the pseudo-inverse would follow.
    unmixing = np.c_[np.linalg.inv(mixture.mixing[:2]), np.zeros(2)]
    assert_mer(np.tile(unmixing, (65, 1, 1)), mixture, min_db=40)


def test_a_scenario_may_have_a_threshold_by_bin_alone():
    scenario = Scenario(sources="speech", n_sources=3, n_samples=2**16, sigma=0, min_bin_mer_db=9)
    assert check(pham_by_bin, scenario)
    assert "only for time-frequency" in check(reference.efica, scenario).message
