from collections import defaultdict

import pytest
from scipy import stats

from pytest_icafair.gates.stopping import CAP, FixedCount, Sequential


def exact(rule, true_rate):
    """The chance of failing and the expected trials, over every path that the rule allows."""
    undecided, failing, expected, trials = {0: 1.0}, 0.0, 0.0, 0
    while undecided:
        trials += 1
        expected += sum(undecided.values())
        reached = defaultdict(float)
        for misses, chance in undecided.items():
            reached[misses] += chance * true_rate
            reached[misses + 1] += chance * (1 - true_rate)
        decisions = {misses: rule.decide(trials, misses) for misses in reached}
        failing += sum(reached[m] for m, decision in decisions.items() if decision is False)
        undecided = {m: reached[m] for m, decision in decisions.items() if decision is None}
    assert trials <= CAP
    return failing, expected


@pytest.mark.parametrize("pass_rate", [0.9, 0.93, 0.97, 0.99, 0.999, 1])
def test_both_error_rates_hold_with_the_cap(pass_rate):
    assert exact(Sequential(pass_rate), pass_rate)[0] <= 1e-5
    assert 1 - exact(Sequential(pass_rate), 0.5)[0] <= 0.01


@pytest.mark.parametrize(("pass_rate", "if_sound", "if_broken"), [(0.9, 8, 8), (0.97, 7, 5)])
def test_clear_cases_are_decided_quickly(pass_rate, if_sound, if_broken):
    assert exact(Sequential(pass_rate), 1) == (0, if_sound)
    assert exact(Sequential(pass_rate), 0) == (1, if_broken)


@pytest.mark.parametrize(
    ("pass_rate", "true_rate", "failing"),
    [(0.9, 0.8, 0.01), (0.9, 0.7, 0.56), (0.9, 0.6, 0.94), (0.97, 0.9, 0.01), (0.97, 0.8, 0.34)],
)
def test_between_the_two_rates_a_verdict_can_go_either_way(pass_rate, true_rate, failing):
    assert exact(Sequential(pass_rate), true_rate)[0] == pytest.approx(failing, abs=0.005)


def test_a_fixed_number_of_trials_keeps_false_failures_rare():
    failing, expected = exact(FixedCount(0.98, 40), 0.98)
    assert failing == pytest.approx(stats.binom.sf(7, 40, 0.02))
    assert failing <= 1e-5
    assert expected == pytest.approx(40, abs=1e-3)


@pytest.mark.parametrize("trials", [1, 2, 3, 5])
def test_a_few_fixed_trials_can_still_fail(trials):
    assert exact(FixedCount(0.9, trials), 0)[0] == 1
    assert exact(FixedCount(0.9, trials), 1) == (0, trials)
