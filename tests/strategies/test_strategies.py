import numpy as np
import pytest
from hypothesis import find, given, settings

from pytest_icafair import Mixture, check, metrics, reference, strategies
from pytest_icafair.mixtures.conditions import CONDITIONS
from pytest_icafair.mixtures.sources import KINDS
from tests import panel


@given(strategies.mixing_matrices(n_sources=(3, 5), extra_channels=1, condition=(2, 9)))
def test_matrices_are_fair_and_within_their_bounds(A):
    assert A.shape in ((4, 3), (5, 4), (6, 5))
    assert 2 - 1e-9 < np.linalg.cond(A) < 9 + 1e-9
    assert np.ptp(metrics.sinr_bound(A, 0.3)) < 1e-9


@given(
    strategies.mixtures(n_sources=3, n_samples=(900, 4000), without=[*CONDITIONS, "more-channels"])
)
def test_mixtures_are_within_their_bounds(mixture):
    assert isinstance(mixture, Mixture)
    assert len(mixture.X) == 3
    assert 900 <= mixture.X.shape[1] <= 4000
    assert mixture.underlying is mixture


@given(strategies.scenarios(sources=["sub-gaussian"], sigma=(0.05, 0.1), condition=(20, 50)))
def test_scenarios_are_within_their_bounds(scenario):
    assert 0.05 <= scenario.sigma <= 0.1
    assert 20 <= scenario.condition <= 50
    assert scenario.sources in ("sub-gaussian", "uniform", "bpsk", 5)


@settings(max_examples=25)
@given(strategies.scenarios(sources=KINDS, n_sources=(2, 4), n_samples=(200, 8000)))
@pytest.mark.slow
def test_no_non_separator_passes_a_drawn_scenario(scenario):
    for separator in panel.NON_SEPARATORS.values():
        assert check(separator, scenario, sources=KINDS).outcome == "failed"


def test_they_shrink_to_the_plainest_small_problem():
    plainest = find(strategies.scenarios(), lambda _: True)
    assert plainest.parameters.keys() == {"n_sources", "n_samples", "sigma"}
    assert plainest.n_sources == 2


def test_mp3_comes_on_request():
    coded = find(strategies.scenarios(mp3=True), lambda scenario: scenario.kbps)
    assert check(reference.efica, coded).encoder


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({"n_sources": 16, "n_samples": (10, 50)}, "No problem within these bounds"),
        ({"n_sources": (5, 3)}, "highest n_sources must be at least 5"),
        ({"without": ["int61"]}, "Did you mean 'int16'"),
        ({"mp3": True, "n_sources": 3}, "mp3=True needs 2 sources"),
    ],
)
def test_impossible_bounds_are_refused(bounds, message):
    with pytest.raises(ValueError, match=message):
        strategies.scenarios(**bounds)
