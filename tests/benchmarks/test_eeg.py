"""The eeg set on scikit-learn's FastICA, on one core."""

import time

from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

from pytest_icafair import check
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.library import library


@threadpool_limits.wrap(1)
def test_the_set_takes_at_most_30_s_and_drawing_less_than_the_fits(show):
    check(FastICA(), "noise-high")  # imports
    start = time.perf_counter()
    verdicts = {scenario: check(FastICA(), scenario) for scenario in library("eeg")}
    total = time.perf_counter() - start
    fits = sum(each.trials * each.seconds_per_fit for each in verdicts.values())
    start = time.perf_counter()
    for scenario, verdict in verdicts.items():
        for trial in range(verdict.trials):
            draw(scenario, 0, trial)
    drawing = time.perf_counter() - start
    show(f"eeg on FastICA: {total:.1f} s, of which fits {fits:.1f} s and drawing {drawing:.2f} s")
    assert all(verdicts.values())
    assert total <= 30
    assert drawing < fits
