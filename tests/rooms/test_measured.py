"""Impulse responses as a measurement gives them."""

import numpy as np
import pytest

from pytest_icafair import Scenario, check, reference, room_mixture, time_frequency


def measured(rng, latency, offset):
    """In 16 bits, after ``latency`` samples, and with 2 s of noise 60 dB below the direct sound."""
    responses = np.pad(
        room_mixture(n_samples=100, rng=rng).responses, [(0, 0), (0, 0), (latency, 16_000)]
    )
    responses += 1e-3 * rng.standard_normal(responses.shape) + offset
    return (10_000 * responses).astype(np.int16)


@pytest.mark.slow
@pytest.mark.parametrize(("latency", "offset"), [(0, 0.01), (4000, 0), (40_000, 0.003)])
def test_they_tell_a_separator_from_doing_nothing(latency, offset):
    def draw(rng):
        return room_mixture(responses=measured(rng, latency, offset), rng=rng)

    mine = Scenario(draw=draw, fraction=0.2, trials=4)
    assert check(time_frequency(reference.auxiva), mine)
    assert check(time_frequency(lambda Z: Z), mine).outcome == "failed"


@pytest.mark.parametrize(("latency", "is_kept"), [(4000, True), (40_000, False)])
def test_only_a_latency_that_would_silence_half_the_record_is_cut(latency, is_kept):
    responses = measured(np.random.default_rng(0), latency, 0)
    used = room_mixture(responses=responses, rng=0).responses
    assert (used.shape == responses.shape) == is_kept
    np.testing.assert_array_equal(used.max(axis=-1), responses.max(axis=-1))
