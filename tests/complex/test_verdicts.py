"""Sound complex methods pass, faulty ones fail, and a conjugate is named only as a cause."""

import numpy as np
import pytest

from pytest_icafair import (
    Scenario,
    Separation,
    assert_mer,
    assert_sinr,
    check,
    command,
    noisy_mixture,
    reference,
    time_frequency,
)
from pytest_icafair._validation import BadInput
from pytest_icafair.scenario.library import library
from tests.complex import methods

MIXTURE = noisy_mixture(complex=True, rng=0)
X = MIXTURE.X
K, Z = methods.whiten(X)
V = methods.fastica_rotation(Z, 0)[0]
W = V @ K
A, Y = np.linalg.inv(W), V @ Z


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_sound_methods_pass_the_set(seed):
    for scenario in library("complex"):
        for method, sources in ((methods.Estimator, None), (methods.jade, ["non-circular"])):
            verdict = check(method, scenario, sources=sources, seed=seed)
            assert verdict.passed or verdict.outcome == "skipped", verdict.message
            assert verdict.passed or scenario.contract_name or scenario.sources == "bpsk"


@pytest.mark.parametrize(
    "method",
    [
        methods.conjugated_filters,
        methods.covariance_without_conjugate,
        methods.real_part_alone,
        methods.only_whitening,
    ],
)
@pytest.mark.slow
def test_faulty_methods_fail_every_score(method):
    for scenario in library("complex"):
        if not scenario.contract_name:
            verdict = check(method, scenario, sources=["non-circular"])
            assert verdict.outcome == "failed", scenario.name
            assert ("A conjugate" in verdict.message) == (method is methods.conjugated_filters)


def test_non_circular_sources_need_a_declaration():
    assert "needs non-circular in sources=" in check(methods.fastica, "complex-bpsk").message
    assert check(methods.jade, "complex-bpsk", sources=["sub-gaussian", "non-circular"]).passed
    assert check(methods.fastica, "complex-bpsk", sources=["non-circular"]).outcome == "failed"


@pytest.mark.parametrize(
    "answer",
    [W, Y, Y * 1e-150 + 1e-147j, Separation(mixing=A), Separation(unmixing=W, mixing=A, sources=Y)],
)
def test_the_assertions_take_every_part(answer):
    assert_sinr(answer, MIXTURE, fraction=0.5)
    assert_mer(answer, MIXTURE, min_db=20)


def test_nonlinear_outputs_are_scored_as_signals():
    assert_sinr(1j * MIXTURE.sources, MIXTURE, fraction=1)


@pytest.mark.parametrize(
    ("answer", "where"),
    [
        (W.conj(), "unmixing: the conjugate of"),
        (W.conj().T, "unmixing: the conjugate transpose of"),
        (Y.conj(), "sources"),
        (Separation(mixing=A.conj()), "mixing"),
        (Separation(unmixing=W, mixing=A.conj()), "mixing"),
        (Separation(unmixing=W.conj(), sources=Y), "unmixing"),
        (W.conj() @ X, "filters"),
        (V.conj() @ K, "rotation"),
        (V @ K.conj(), "whitening"),
    ],
)
def test_a_conjugate_is_diagnosed(answer, where):
    with pytest.raises((AssertionError, BadInput), match=f"missing or extra in the {where}"):
        assert_sinr(answer, MIXTURE, fraction=0.5)


@pytest.mark.parametrize("answer", [K, K.conj(), W.T, W.real])
def test_other_faults_are_not_blamed_on_a_conjugate(answer):
    with pytest.raises(AssertionError) as failure:
        assert_sinr(answer, MIXTURE, fraction=0.5)
    assert "A conjugate" not in str(failure.value)


def test_a_phase_that_only_the_sources_were_given_breaks_the_scale_contract():
    def turned(X):
        W = methods.jade(X)
        return Separation(unmixing=W, sources=1j * W @ X)

    assert "Rescale" in check(turned, "complex-contract-scale").message


def test_a_draw_of_the_users_own_is_judged():
    mine = Scenario(draw=lambda rng: noisy_mixture(complex=True, rng=rng), fraction=0.4)
    assert check(methods.fastica, mine).passed
    assert check(methods.only_whitening, mine).outcome == "failed"


@pytest.mark.parametrize(
    ("separator", "reason"),
    [
        (command("anything {input} {output}"), "text cannot carry"),
        (time_frequency(reference.auxiva), "cannot be given to"),
    ],
)
def test_separators_that_cannot_take_complex_signals_are_told_why(separator, reason):
    verdict = check(separator, "complex-qpsk")
    assert verdict.outcome == "skipped"
    assert reason in verdict.message
