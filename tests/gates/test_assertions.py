import re

import numpy as np
import pytest

from pytest_icafair import (
    Separation,
    Shortfall,
    assert_mer,
    assert_sinr,
    metrics,
    mp3_mixture,
    noisy_mixture,
    reference,
)
from tests import faults, panel

pytestmark = pytest.mark.filterwarnings("error")

MIXTURE = noisy_mixture(rng=0)
X, A = MIXTURE.X, MIXTURE.mixing
W = reference.efica(X)


def transposed_rotation(whitening):
    return (W[[1, 2, 0, 3]] @ np.linalg.inv(whitening)).T @ whitening


def shortfall(answer, mixture=MIXTURE, fraction=0.5):
    with pytest.raises(Shortfall) as raised:
        assert_sinr(answer, mixture, fraction=fraction)
    return str(raised.value)


@pytest.mark.parametrize(
    "answer",
    [
        W,
        W.tolist(),
        W + 0j,
        W @ X + 5,
        (W @ X).astype(np.float32),
        Separation(mixing=A),
        Separation(unmixing=W, mixing=np.linalg.inv(W), sources=-2 * W @ X),
        Separation(unmixing=metrics.mmse_unmixing(A, 0.1), mixing=A),
    ],
)
def test_every_form_of_a_right_answer_passes(answer):
    assert_sinr(answer, MIXTURE, fraction=0.8)
    assert_mer(answer, MIXTURE, min_db=22)


def test_the_threshold_is_the_worst_source_exactly():
    reached = (metrics.sinr(W, A, 0.1) / metrics.sinr_bound(A, 0.1)).min()
    for answer in (W, W @ X):
        assert_sinr(answer, MIXTURE, fraction=reached * 0.9999)
        assert shortfall(answer, fraction=reached * 1.0001).count("short") == 1
    assert_sinr(metrics.mmse_unmixing(A, 0.1), MIXTURE, fraction=1)
    worst_db = metrics.mer_db(np.linalg.inv(W), A).min()
    assert_mer(W, MIXTURE, min_db=worst_db - 1e-3)
    with pytest.raises(AssertionError, match="MER of the unmixing"):
        assert_mer(W, MIXTURE, min_db=worst_db + 1e-3)


def test_a_shortfall_shows_each_source_and_the_seed():
    message = shortfall(panel.zca(X))
    assert re.search(r"source +achieved +required +bound +attainable \(est\.\)", message)
    assert len(re.findall(r"\d +-?[\d.]+ dB +17\.0 dB +20\.1 dB +19\.8 dB", message)) == 4
    assert "Seed 0." in message


def test_nonlinear_outputs_are_scored_against_the_sources_and_labelled():
    bits = noisy_mixture(sources="bpsk", sigma=0.3, rng=0)
    decisions = np.sign(reference.efica(bits.X) @ bits.X)
    assert_sinr(decisions, bits, fraction=1)
    noise = np.random.default_rng(0).standard_normal(X.shape)
    assert "nonlinear" in shortfall(W @ X + noise)


def test_weights_where_there_is_no_signal_do_not_count_against_the_mer():
    tall = noisy_mixture(2, n_channels=4, sigma=0, rng=0)
    assert_mer(np.c_[np.linalg.inv(tall.mixing[:2]), np.zeros((2, 2))], tall, min_db=200)


@pytest.mark.parametrize(
    ("answer", "finding"),
    [
        (W.T, "is transposed"),
        (np.linalg.inv(W), "This is the mixing matrix, not"),
        (np.linalg.inv(W).T, "This is the mixing matrix, transposed"),
        (Separation(unmixing=W, mixing=np.linalg.inv(W).T), "The mixing matrix is transposed"),
        (Separation(unmixing=W, mixing=np.linalg.inv(W)[:, ::-1]), "not in the order"),
        (faults.whitening_left_out(X, 4, 0), "whitening was left out"),
        (W[[0, 1, 2, 0]], "Two outputs carry one source: outputs 0 and 3"),
        (W[[0, 1, 2, 0]] @ X, "Two outputs carry one source"),
        (panel.pca(X), "only whitened"),
        (panel.zca(X) @ X, "only whitened"),
        (transposed_rotation(panel.pca(X)), "The rotation is transposed"),
        (transposed_rotation(panel.pca(X)[::-1] * [[1], [-1], [1], [1]]), "rotation is transposed"),
        (transposed_rotation(panel.zca(X)), "The rotation is transposed"),
        (np.eye(4), "nothing was unmixed"),
        (W * [[1], [1], [0], [1]], "output 2 is dead"),
        (W[:3], "only 3 outputs"),
    ],
)
def test_the_diagnosis_names_the_fault_and_no_other(answer, finding):
    (diagnosis,) = re.findall("Diagnosis: .*", shortfall(answer))
    assert finding in diagnosis


def test_a_small_shortfall_points_to_nothing():
    assert "Diagnosis" not in shortfall(reference.jade(X[:, :500]), fraction=0.9)


def test_only_the_sub_gaussian_sources_failed():
    mixed = noisy_mixture(sources="mixed", rng=0)
    answer = faults.infomax_without_the_extension(mixed.X, 4, 0)
    assert "Only the sub-Gaussian sources failed" in shortfall(answer, mixed)


def test_advice_on_an_unreachable_fraction_works_when_followed():
    quiet = noisy_mixture(sigma=0.01, rng=0)
    message = shortfall(reference.efica(quiet.X), quiet)
    samples, sigma = re.search(
        r"do not allow.* ([\d,]+) samples, or σ of about ([\d.]*\d)", message
    ).groups()
    for advice in (
        {"n_samples": int(samples.replace(",", "")), "sigma": 0.01},
        {"sigma": float(sigma)},
    ):
        mixture = noisy_mixture(rng=0, **advice)
        assert_sinr(reference.efica(mixture.X), mixture, fraction=0.5)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "is None. Return one thing"),
        ((W, W), "a tuple of 2"),
        ([W, W @ X], "not one array"),
        ("W", "is a str"),
        ((W @ X).T, "transposed: return its .T"),
        (W[:, :3], r"shape \(outputs, 4\)"),
        (np.ones((33, 4)), r"with at most 32 outputs, not \(33, 4\)"),
        (W[0], r"not \(4,\)"),
        (W * np.nan, "NaN or infinity in the unmixing"),
        (W * 1j + W[::-1], "complex values"),
        (Separation(), "empty"),
        (Separation(unmixing=W, sources=W[:3] @ X), "do not fit"),
        (Separation(unmixing=W, sources=W[::-1] @ X), "The parts disagree"),
    ],
)
def test_an_answer_that_cannot_be_scored_says_what_to_change(answer, message):
    with pytest.raises(ValueError, match=message):
        assert_sinr(answer, MIXTURE, fraction=0.5)


def test_bad_arguments_say_what_to_change():
    with pytest.raises(ValueError, match=r"For 80%, write 0\.8"):
        assert_sinr(W, MIXTURE, fraction=80)
    with pytest.raises(ValueError, match="min_db must be finite"):
        assert_mer(W, MIXTURE, min_db=np.nan)
    with pytest.raises(TypeError, match="the Mixture itself"):
        assert_sinr(W, X, fraction=0.5)
    for mixture in (noisy_mixture(2, sigma=0), mp3_mixture(n_samples=2000)):
        with pytest.raises(ValueError, match=r"no SINR bound.*Use assert_mer"):
            assert_sinr(np.eye(2), mixture, fraction=0.5)
