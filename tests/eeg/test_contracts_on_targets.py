"""Contracts written for square problems must not blame a sound method where there are targets."""

import pytest

from pytest_icafair import Scenario, check, noisy_mixture, reference
from tests.contracts.models import Sound


@pytest.mark.parametrize("contract", ["rank", "refit", "count", "held-out"])
def test_a_sound_model_is_not_failed(contract):
    scenario = Scenario(n_sources=3, targets=[1], fraction=0.3, contract=contract)
    assert check(Sound, scenario)


def test_a_contract_that_does_not_suit_the_targets_says_so():
    verdict = check(Sound, Scenario(n_sources=3, targets=[1], fraction=0.3, contract="guess-used"))
    assert verdict.outcome == "failed"
    assert "needs a scenario of 3 sources, with no fraction. Its score alone" in verdict.message


def test_more_sources_than_outputs_is_the_scenarios_mistake():
    scenario = Scenario(mixing=[[1, 2, 3], [3, 1, 2]], fraction=0.3)
    with pytest.raises(ValueError, match="Say which to judge, with targets="):
        check(reference.efica, scenario)


def test_a_target_that_is_clear_of_all_noise_has_no_bound():
    scenario = Scenario(draw=lambda rng: noisy_mixture(sigma=0, rng=rng), targets=[0], fraction=0.3)
    with pytest.raises(ValueError, match="fraction needs noise"):
        check(reference.efica, scenario)
