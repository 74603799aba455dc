import numpy as np
import pytest
from scipy.stats import norm

from pytest_icafair import metrics


def symbols_and_estimate(share_of_ones):
    rng = np.random.default_rng(0)
    symbols = np.where(rng.random((1, 100_000)) < share_of_ones, 1.0, -1.0)
    return symbols, symbols + 0.5 * rng.standard_normal(symbols.shape)


@pytest.mark.parametrize("share_of_ones", [0.5, 0.9, 0.999])
def test_offset_scale_and_standardising_leave_the_exact_rate(share_of_ones):
    symbols, estimate = symbols_and_estimate(share_of_ones)
    rates = {
        metrics.bit_error_rate(gain * (estimate + offset), sources).item()
        for offset in (0, 0.3, 2, -20, 1e6)
        for gain in (1, -1e-9)
        for sources in (symbols, (symbols - symbols.mean()) / symbols.std())
    }
    assert len(rates) == 1
    assert rates.pop() == pytest.approx(norm.sf(2), abs=0.005)


def test_a_flat_source_or_estimate_scores_as_guessing():
    symbols, estimate = symbols_and_estimate(0.9)
    assert metrics.bit_error_rate(estimate, np.ones_like(symbols)) == 0.5
    assert metrics.bit_error_rate(np.ones_like(estimate), symbols) == 0.5
