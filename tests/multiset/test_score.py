"""The draws, the adapter and the score, without pytest's own machinery."""

import itertools

import numpy as np
import pytest

from pytest_icafair import (
    Scenario,
    Separation,
    Shortfall,
    assert_mer,
    assert_sinr,
    check,
    metrics,
    multiset,
    multiset_mixture,
)
from pytest_icafair.domains import domain_of_answer
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.library import select
from pytest_icafair.scoring.thresholds import LOOSE

from .methods import cca, each_alone, library, one_for_all, whitening

MIXTURE = multiset_mixture(5, 3, n_channels=4, rng=0)
TRUE = np.linalg.pinv(MIXTURE.mixing)
ACCURACY = [each for each in select("multiset-*") if each.kind == "accuracy"]
EVERY_KIND = ["super-gaussian", "dependent-gaussian"]


@pytest.mark.parametrize(
    ("sources", "kurtosis"), [("super-gaussian", 6), ("dependent-gaussian", 3)]
)
def test_the_draw_follows_its_model(sources, kurtosis):
    mixture = multiset_mixture(2, 4, 200_000, sources=sources, sigma=0.2, rng=1)
    correlation = np.corrcoef(*mixture.sources)[:4, 4:]
    assert correlation == pytest.approx(np.diag([0.5, 0.65, 0.8, 0.95]), abs=0.015)
    assert (mixture.sources**4).mean() == pytest.approx(kurtosis, rel=0.05)
    assert (mixture.X - mixture.mixing @ mixture.sources).std() == pytest.approx(0.2, rel=0.01)


@pytest.mark.parametrize("part", ["unmixing", "sources"])
def test_the_score_is_the_worst_data_set_measured_on_the_signals(part):
    W = cca(MIXTURE.X, 3)
    returned = W if part == "unmixing" else W @ MIXTURE.X
    domain = domain_of_answer(returned, MIXTURE)
    (score,) = domain.score(domain.read(returned, MIXTURE), MIXTURE, LOOSE)
    each = [metrics.signal_sinr(*pair) for pair in zip(W @ MIXTURE.X, MIXTURE.sources, strict=True)]
    assert score.achieved_db == pytest.approx(10 * np.log10(np.min(each, axis=0)), abs=0.6)


def test_one_order_and_any_scales_pass():
    scales = np.random.default_rng(0).standard_normal((5, 3, 1))
    assert_sinr(list(scales * TRUE[:, ::-1]), MIXTURE, fraction=0.9)
    assert_sinr(Separation(mixing=MIXTURE.mixing), MIXTURE, fraction=0.9)


@pytest.mark.parametrize(
    ("out", "said"), [([0], "data set 0 is out"), ([1, 4], "data sets 1 and 4 are out")]
)
def test_a_failure_names_the_data_sets_that_are_out_of_order(out, said):
    W = TRUE.copy()
    W[out] = W[out][:, [1, 0, 2]]
    with pytest.raises(Shortfall, match=f"separated, but they are not aligned: {said}"):
        assert_sinr(W, MIXTURE, fraction=0.5)


def test_a_failure_names_the_data_set_that_is_not_separated():
    W = TRUE.copy()
    W[3] = W[0]
    with pytest.raises(Shortfall, match="separated: data set 3 would fall short"):
        assert_sinr(W, MIXTURE, fraction=0.5)


def test_a_failure_says_that_the_matrices_are_transposed():
    verdict = check(multiset(lambda X: cca(X).swapaxes(1, 2)), "multiset-3-datasets")
    assert "The unmixing is transposed" in verdict.message


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))), ids=str)
@pytest.mark.parametrize("as_list", [False, True])
def test_every_order_of_the_axes(order, as_list):
    def separate(X):
        assert np.array_equal(X, MIXTURE.X.transpose(order))
        axis, sources = order.index(0), (TRUE @ MIXTURE.X).transpose(order)
        if as_list:
            return Separation(unmixing=list(TRUE), sources=list(np.moveaxis(sources, axis, 0)))
        return Separation(unmixing=np.moveaxis(TRUE, 0, axis), sources=sources)

    axes = ", ".join(("datasets", "channels", "samples")[axis] for axis in order)
    assert_sinr(multiset(separate, axes=axes)(MIXTURE.X), MIXTURE, fraction=0.9)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda W: W[0], "one for each data set"),
        (lambda W: W[1:], "one for each data set"),
        (lambda W: [*W[1:], W[0, 1:]], "of one shape"),
        (lambda W: W[:, 1:], "only 3 outputs for 4 sources"),
        (lambda W: W * np.nan, "NaN"),
        (lambda W: (W, W), "a tuple of 2"),
    ],
)
def test_an_answer_that_cannot_be_scored(spoil, said):
    verdict = check(multiset(lambda X: spoil(cca(X))), "multiset-3-datasets")
    assert not verdict
    assert said in verdict.message


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: multiset(cca, axes="views, channels, samples"), "axes must be"),
        (lambda: multiset(dict), "takes a function"),
        (lambda: multiset_mixture(1), "n_datasets"),
        (lambda: multiset_mixture(100, 4, 10**7), "over the limit"),
        (lambda: Scenario(n_datasets=3), "give a fraction"),
        (lambda: Scenario(n_datasets=3, rt60=0.1, fraction=0.1), "rt60 cannot go"),
        (lambda: Scenario(n_datasets=3, awkward="outlier", fraction=0.1), "outlier cannot go"),
        (lambda: assert_mer(TRUE, MIXTURE, min_db=20), "no one mixing matrix"),
        (lambda: assert_sinr(TRUE, MIXTURE, fraction=0.5, targets=[0]), "every source"),
        (lambda: check(np.cov, "noise-low", sources=["dependent-gaussian"]), "sources"),
    ],
)
def test_bad_input_is_refused(make, said):
    with pytest.raises(ValueError, match=said):
        make()


@pytest.mark.parametrize("layout", ["fortran", "strided"])
def test_an_awkward_layout_reaches_the_separator(layout):
    X = draw(Scenario(n_datasets=2, awkward=layout, fraction=0.01), 0, 0).X
    assert (X.flags.c_contiguous, X.flags.f_contiguous) == (False, layout == "fortran")


def test_gaussian_sources_need_a_declaration():
    assert check(multiset(cca), "multiset-gaussian").outcome == "skipped"
    assert check(multiset(cca), "multiset-gaussian", sources=EVERY_KIND)


def test_a_change_of_the_input_is_found_through_other_axes():
    def centres_in_place(X):
        X -= X.mean(axis=1, keepdims=True) + 1
        return list(cca(X.transpose(2, 0, 1)))

    separator = multiset(centres_in_place, axes="channels, samples, datasets")
    assert "changed its input" in check(separator, "multiset-input-unchanged").message


@pytest.mark.parametrize("method", [each_alone, one_for_all, whitening])
@pytest.mark.parametrize(
    "scenario",
    [each for each in select("multiset-*") if not each.contract_name],
    ids=lambda s: s.name,
)
def test_methods_that_ignore_the_other_data_sets_fail(method, scenario):
    assert check(multiset(method), scenario, sources=EVERY_KIND).outcome == "failed"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["iva_g", "iva_l_sos", "multiviewica", "permica"])
def test_public_libraries_pass_the_accuracy_scenarios(name):
    separator = library(name)
    outcomes = [check(separator, scenario).outcome for scenario in ACCURACY]
    assert "failed" not in outcomes
    assert outcomes.count("passed") >= 5
