"""``targets=``, ``n_outputs=``, labels, and the skewed and Student sources."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from pytest_icafair import (
    Mixture,
    Scenario,
    Shortfall,
    assert_mer,
    assert_sinr,
    check,
    metrics,
    mp3_mixture,
    noisy_mixture,
    reference,
)
from pytest_icafair._validation import BadInput
from tests import panel

# Two sources worth finding, and six faint Gaussian ones that no method could separate.
WIDE = {"sources": ["laplace"] * 2 + ["gaussian"] * 6, "n_channels": 5, "level_db": 24}


def labelled(labels=("a", "b", "c")):
    plain = noisy_mixture(3, 2000, rng=0)
    return Mixture(plain.X, plain.sources, plain.mixing, plain.noise, labels=labels)


def test_the_bound_with_more_sources_than_channels_is_that_of_the_best_beamformer():
    rng = np.random.default_rng(0)
    A, targets = rng.standard_normal((4, 9)), [7, 2]
    whole = noisy_mixture(mixing=A, sigma=0.3, n_samples=500, rng=0)
    rests = [np.delete(A, target, axis=1) for target in targets]
    best = [
        A[:, target] @ np.linalg.solve(rest @ rest.T + 0.09 * np.eye(4), A[:, target])
        for target, rest in zip(targets, rests, strict=True)
    ]
    judged = whole.of(targets)
    assert_allclose(metrics.sinr_bound(judged.mixing, judged.noise), best)
    assert_array_equal(judged.X, whole.X)
    assert_array_equal(judged.sources, whole.sources[targets])
    assert_sinr(metrics.mmse_unmixing(A, 0.3)[targets], whole, fraction=1, targets=targets)
    with pytest.raises(BadInput, match="4 outputs cannot hold 9 sources"):
        assert_sinr(np.eye(4), whole, fraction=0.5)


def test_only_the_targets_are_judged_and_a_failure_names_its_source():
    mixture = labelled()
    W = np.linalg.inv(mixture.mixing)
    W[2] = W[0] + W[1]
    for judge, level in ((assert_sinr, {"fraction": 0.5}), (assert_mer, {"min_db": 20})):
        for targets in ("a", ["b", 0], np.array([1]), np.int64(1)):
            judge(W, mixture, targets=targets, **level)
        with pytest.raises(Shortfall, match="c reached"):
            judge(W, mixture, targets=["a", "c"], **level)


def test_the_other_sources_are_interference_in_the_score():
    mixture = labelled()
    W = np.linalg.inv(mixture.mixing)
    with pytest.raises(Shortfall, match=r"a reached -0\.\d dB"):
        assert_sinr([W[0] + W[1]], mixture, fraction=0.5, targets="a")


@pytest.mark.parametrize("target", [0, 1])
def test_one_target_of_a_coded_mixture_is_matched_to_its_own_output(target):
    mixture = mp3_mixture(kbps=128, n_samples=20_000, mixing=[[1, 1], [0.3, -0.5]], rng=0)
    assert_mer(np.linalg.inv(mixture.mixing + 1e-3), mixture, min_db=35, targets=target)


def test_a_gate_with_more_sources_than_channels():
    scenario = Scenario(**WIDE, targets=[0, 1], fraction=0.5, n_samples=4000)
    assert check(reference.efica, scenario)
    assert check(panel.pca, scenario).outcome == "failed"


@pytest.mark.parametrize(("n_outputs", "asked"), [(None, 5), (3, 3)])
def test_n_outputs_is_what_the_separator_is_told(n_outputs, asked):
    told = set()

    def separate(X, n_sources):
        told.add(n_sources)
        return panel.pca(X, n_sources)

    check(separate, Scenario(**WIDE, targets=0, n_outputs=n_outputs, fraction=0.9, trials=1))
    assert told == {asked}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"targets": [4]}, "Each of targets must be at most 3"),
        ({"targets": [0, 0]}, "each once"),
        ({"targets": []}, "at least one source"),
        ({"targets": "blink"}, "no labels"),
        ({"n_outputs": 5}, "n_outputs must be at most 4"),
        ({"n_outputs": 2}, "n_outputs must be at least 4"),
        ({"targets": 1, "awkward": "late-source"}, "late-source needs two"),
    ],
)
def test_a_mistake_in_a_scenario_is_not_blamed_on_the_separator(keys, message):
    with pytest.raises(BadInput, match=message):
        check(reference.efica, Scenario(fraction=0.3, **keys))


@pytest.mark.parametrize("labels", [("a", "b"), ("a", "a", "b"), "abc", (0, 1, 2)])
def test_labels_name_each_source_once(labels):
    with pytest.raises(BadInput, match="labels must"):
        labelled(labels)


def test_labels_may_come_as_an_array_and_a_misspelt_one_gets_a_hint():
    with pytest.raises(BadInput, match=r"Did you mean 'blink'\?"):
        labelled(np.array(["blink", "heart", "line"])).of("blinks")


@pytest.mark.parametrize(("name", "law"), [("skewed", stats.expon), ("student", stats.t(3))])
def test_the_sources_follow_their_laws(name, law):
    def by_quartiles(values):
        # The sample variance of Student's t is too unsteady to scale by.
        return (values - np.median(values)) / stats.iqr(values)

    source = noisy_mixture(2, 100_000, sources=name, rng=0).sources[0]
    assert (source.mean(), source.var()) == pytest.approx((0, 1))
    shares = [0.005, 0.1, 0.9, 0.995]
    expected = (law.ppf(shares) - law.median()) / (law.ppf(0.75) - law.ppf(0.25))
    assert_allclose(np.quantile(by_quartiles(source), shares), expected, rtol=0.06)


@pytest.mark.parametrize("name", ["noise-skewed", "noise-student"])
def test_they_count_as_super_gaussian(name):
    assert check(reference.jade, name, sources=["sub-gaussian"]).outcome == "skipped"
    assert check(panel.pca, name, sources=["super-gaussian"]).outcome == "failed"


@pytest.mark.parametrize("levels", [[1, 1, 0.01], [100, 100, 1], [0.01, 0.02, 0.0001]])
def test_with_no_noise_given_the_other_sources_interfere_at_their_own_levels(levels):
    mixing = np.array([[1, 0.5, 0.7], [-0.4, 1, 0.6]])

    def bound_db(noise):
        def draw(rng):
            sources = rng.laplace(size=(3, 5000)) * np.array(levels)[:, None]
            return Mixture(mixing @ sources, sources, mixing, noise)

        scenario = Scenario(draw=draw, targets=[0, 1], fraction=0.01, trials=1)
        return check(reference.jade, scenario).bound_db

    assert bound_db(None) == pytest.approx(bound_db(0))
    assert bound_db(None) > 35


def test_with_no_noise_given_a_faint_source_is_measured_at_its_own_level():
    mixing = np.array([[1, 0.5], [-0.4, 1]])

    def draw(rng):
        sources = rng.laplace(size=(2, 5000)) * [[1], [0.01]]
        return Mixture(mixing @ sources, sources, mixing, None)

    verdict = check(reference.jade, Scenario(draw=draw, kind="measurement", trials=5))
    assert min(verdict.scores_db) > 15


def test_coded_sources_that_are_not_targets_interfere_at_their_own_levels():
    coded = mp3_mixture(kbps=None, rng=0)
    interference = np.outer(coded.mixing[:, 1], coded.sources[1])
    assert_allclose(coded.of([0]).noise_covariance, np.cov(interference), rtol=1e-3)
