"""Each kind of fault in a fitted model is caught, for its own reason, and its sound twin passes."""

import logging
import warnings

import numpy as np
import pytest

from pytest_icafair import Separation, check, reference
from pytest_icafair.scenario.library import library, select
from tests import faults

from .models import FAULTY, Sound, as_function, twin

CONTRACTS = [each for each in library("standard") if each.name.startswith("contract")]
ESTIMATORS_ONLY = {"fit", "held-out", "batch", "refit", "parameters", "transform"}
ESTIMATORS_ONLY |= {"fit-returns-self", "clone", "names"}
METHODS = {"inverse_transform", "get_feature_names_out"}


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_model_fails_with_the_reason(name):
    model, contract, reason = FAULTY[name]
    forms = [model]
    if contract not in ESTIMATORS_ONLY and not METHODS & vars(model).keys():
        forms.append(as_function(model))
    for separator in forms:
        verdict = check(separator, f"contract-{contract}")
        assert verdict.outcome == "failed"
        assert reason in verdict.message


@pytest.mark.parametrize(("separator", "most"), [(Sound, 450), (as_function(Sound), 400)])
@pytest.mark.slow
def test_the_sound_twin_passes_everything_within_the_budget(separator, most):
    verdicts = {each: check(separator, each) for each in library("standard")}
    # The estimator has no get_feature_names_out, and the function returns no sources.
    skipped = {"names"} if separator is Sound else {*ESTIMATORS_ONLY, "scale"}
    assert [each.name for each, verdict in verdicts.items() if verdict.outcome == "failed"] == []
    assert {each.contract for each in CONTRACTS if not verdicts[each]} == skipped
    assert sum(verdict.trials for verdict in verdicts.values()) <= most


@pytest.mark.parametrize("name", ["owns-up", "stops", "iterations"])
def test_fixed_steps_with_no_claim_are_no_fault(name):
    def fixed_steps(X, n_sources, seed, max_iter=30):
        return faults.ica(X, n_sources, seed, steps=max_iter, tol=-1)

    assert check(fixed_steps, f"contract-{name}").outcome == "skipped"


@pytest.mark.parametrize(
    "complain",
    [
        lambda: warnings.warn("Raise the limit.", stacklevel=1),
        lambda: logging.getLogger("mine").warning("No convergence"),
        lambda: int("it did not converge"),
    ],
    ids=["warning", "log", "error"],
)
def test_there_are_several_ways_to_own_up(complain):
    def report(self, steps, converged):
        self.n_iter_ = steps - 1  # and some count from zero
        return converged or complain()

    for scenario in select(["contract-owns-up", "contract-stops", "contract-iterations"]):
        assert check(twin(report=report), scenario)


def test_a_claim_of_no_convergence_needs_no_limit_to_be_false():
    def separate(X):
        return Separation(unmixing=reference.jade(X), converged=False)

    assert "yet says that it did not converge" in check(separate, "contract-stops").message


@pytest.mark.parametrize("name", ["efica", "jade", "fastica", "extended_infomax", "pham_cardoso"])
def test_the_references_find_the_rank(name):
    assert all(check(getattr(reference, name), each) for each in select("contract-rank-*"))


def projected_back(X, seed):
    W = reference.efica(X, seed=seed)
    return np.linalg.inv(W)[1][:, None] * W


def warns(X, seed):
    warnings.warn("An old name.", stacklevel=1)
    return reference.efica(X)


@pytest.mark.parametrize(
    ("promise", "keeps", "breaks", "message"),
    [
        ("unit-variance", Sound, lambda X: reference.jade(X) / len(X[0]) ** 0.5, "0.0001961"),
        ("uncorrelated", reference.jade, reference.efica, "have a correlation of"),
        ("keeps-dtype", lambda X: reference.jade(X).astype(X.dtype), Sound, "X is float32"),
        (
            "keeps-dtype",
            lambda X: reference.jade(X).astype(X.dtype),
            lambda X: reference.jade(X).astype(np.float32),
            "X is float64",
        ),
        ("no-warnings", Sound, warns, "It warned: UserWarning: An old name."),
        ("projected-back", projected_back, reference.efica, "any one microphone"),
    ],
)
def test_promises(promise, keeps, breaks, message):
    assert check(keeps, f"promise-{promise}")
    assert message in check(breaks, f"promise-{promise}").message.partition("Rerun")[0]


def test_one_that_cannot_reconstruct_is_skipped_whatever_it_scores():
    assert check(faults.FAULTY["no-centring"], "contract-reconstruction").outcome == "skipped"


def test_sources_that_are_a_step_behind_the_unmixing_show_only_when_cut_short():
    def behind(X, n_sources, seed, max_iter=200):
        earlier, W = (faults.ica(X, n_sources, seed, steps=n) for n in (max_iter - 1, max_iter))
        return Separation(unmixing=W, sources=earlier @ X)

    assert check(behind, "contract-scale")
    assert "the unmixing and the sources disagree" in check(behind, "contract-cut-short").message


def test_a_mixing_that_never_agrees_is_not_blamed_on_the_limit():
    model = FAULTY["mixing-keeps-the-old-signs"][0]
    assert check(model, "contract-cut-short")
