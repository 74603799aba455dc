"""No demand can be met by doing nothing, whoever set it."""

import numpy as np
import pytest

from pytest_icafair import (
    Scenario,
    assert_mer,
    assert_sinr,
    check,
    mp3_mixture,
    noisy_mixture,
    reference,
)
from tests import panel


@pytest.mark.parametrize(
    ("separator", "keys"),
    [
        (panel.zca, {"mixing": "symmetric"}),
        (reference.efica, {"mixing": "symmetric"}),
        (panel.zca, {"mixing": [[1, 0.5], [0.5, 1]], "sigma": 0.02, "level_db": 0}),
        (panel.identity, {"mixing": "symmetric", "alpha": 0.99, "sigma": 0.1}),
        (panel.pca, {"fraction": 1e-4}),
        (panel.pca, {"mixing": np.diag([3, 2, 1]), "fraction": 0.5, "trials": 1}),
        (panel.zca, {"kbps": 64, "alpha": 0.9, "min_mer_db": 22}),
        (panel.NON_SEPARATORS_BY_BIN["zca"], {"kbps": 64, "min_bin_mer_db": 6}),
    ],
)
def test_a_demand_that_doing_nothing_meets_is_refused(separator, keys):
    with pytest.raises(ValueError, match=r"would pass a non-separator.*Raise the threshold"):
        check(separator, Scenario(**keys))


def test_a_threshold_well_above_doing_nothing_is_accepted():
    assert check(reference.efica, Scenario(mixing="symmetric", n_sources=2, fraction=0.5))


def test_an_assertion_warns_with_the_level_that_doing_nothing_reaches():
    coded = mp3_mixture(alpha=0.9, rng=0)
    with pytest.warns(UserWarning, match=r"ZCA whitening reaches 2\d\.\d dB") as caught:
        assert_mer(panel.zca(coded.X), coded, min_db=22)
    assert caught[0].filename == __file__
    noisy = noisy_mixture(mixing=np.eye(3), rng=0)
    with pytest.warns(UserWarning, match=r"the identity reaches 20\.0 dB"):
        assert_sinr(reference.efica(noisy.X), noisy, fraction=0.5)


def test_the_formula_stays_tight_on_many_sources():
    def leaky(X):
        rows = reference.efica(X)
        rows /= (rows @ X).std(axis=1, keepdims=True)
        return rows + 0.3 * np.roll(rows, 1, axis=0)

    scenario = Scenario(n_sources=32, n_samples=15_000, trials=1)
    assert check(reference.efica, scenario)
    assert check(leaky, scenario).outcome == "failed"


def test_too_few_trials_are_said_to_assure_nothing(user):
    user.write("few.toml", '[[scenario]]\nname = "few"\ntrials = 20')
    result = user.run("--icafair=pytest_icafair.reference:jade", "--icafair-scenarios=few.toml")
    assert "trials=20 is too few to assure anything" in result.text
    assert "41% of the time" in result.text
    assert not check(reference.jade, Scenario(trials=60)).notes
