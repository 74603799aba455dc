"""Figures with no peer: they are printed, and only the verdicts are asserted."""

import time
import tracemalloc

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import Scenario, assert_sinr, check, noisy_mixture, reference
from pytest_icafair.scenario.library import library


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_fits_and_overhead(show):
    check(FastICA(), "noise-high")  # imports
    passed, fitting, total = [], 0, 0
    for scenario in library("standard"):
        start = time.perf_counter()
        if verdict := check(FastICA(), scenario):
            passed.append(verdict.trials)
            if scenario.name.startswith("noise"):
                total += time.perf_counter() - start
                fitting += verdict.trials * verdict.seconds_per_fit
    assert passed
    show(f"Fits for each passed scenario of standard: {np.mean(passed):.1f}")
    show(
        f"Drawing, checking and scoring over FastICA's own fits: {(total - fitting) / fitting:.2f}"
    )


@pytest.mark.parametrize("answer", ["matrix", "signals"])
@pytest.mark.parametrize("n_samples", [250_000, 1_000_000])
def test_64_sources(show, n_samples, answer):
    def draw_and_score():
        mixture = noisy_mixture(64, n_samples, rng=0)
        unmixing = np.linalg.inv(mixture.mixing)
        assert_sinr(unmixing if answer == "matrix" else unmixing @ mixture.X, mixture, fraction=0.9)

    start = time.perf_counter()
    peak = peak_bytes(draw_and_score) / (64 * n_samples * 8)
    show(
        f"64 × {n_samples:,}, {answer}: {time.perf_counter() - start:.2f} s, {peak:.2f} × X at peak"
    )


@pytest.mark.parametrize("trials", [10, 1000])
def test_many_trials(show, trials):
    check(reference.jade, Scenario())  # imports and caches
    verdicts = []
    peak = peak_bytes(lambda: verdicts.append(check(reference.jade, Scenario(trials=trials))))
    assert verdicts[0].trials == trials
    show(f"{trials} trials: {peak / 1e6:.2f} MB at peak")
