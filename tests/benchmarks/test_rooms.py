import fast_bss_eval.numpy
import numpy as np
import pyroomacoustics as pra
import pytest

from pytest_icafair import reference, room_mixture
from pytest_icafair.domains import domain_of_answer
from pytest_icafair.mixtures.rooms import convolve, draw_responses
from pytest_icafair.scoring.thresholds import Fraction

SIZES = pytest.mark.parametrize("size", [(2, 32_000), (4, 100_000)], ids=str)


@SIZES
@pytest.mark.parametrize("answer", ["signals", "filters"])
def test_the_score(race, size, answer):
    room = room_mixture(*size, rng=0)
    signals = room.images + 0.1 * room.X
    returned = signals if answer == "signals" else reference.auxiva(room.X)
    domain = domain_of_answer(returned, room)
    read = domain.read(returned, room)
    race(
        f"room score of {answer} {size} / bss_eval_sources",
        lambda: domain.score(read, room, Fraction(0.2)),
        lambda: fast_bss_eval.numpy.bss_eval_sources(room.images, signals),
        rounds=7,
    )


@SIZES
@pytest.mark.parametrize("work", ["room_mixture", "responses and convolution"])
def test_drawing(race, size, work):
    (count, _), sources = size, room_mixture(*size, rng=0).sources
    absorption, order = pra.inverse_sabine(0.2, [5, 4, 3])

    def shoebox():
        room = pra.ShoeBox([5, 4, 3], fs=8000, materials=pra.Material(absorption), max_order=order)
        for index, signal in enumerate(sources):
            room.add_source([1 + index, 3, 1.5], signal=signal)
        room.add_microphone_array(np.array([[2 + 0.08 * k, 1.5, 1.4] for k in range(count)]).T)
        room.simulate()

    def ours():
        if (
            work == "room_mixture"
        ):  # which also draws the sources and the noise, as ShoeBox does not
            return room_mixture(*size, rt60=0.2)
        return convolve(draw_responses(count, count, 0.2, 8000, np.random.default_rng()), sources)

    race(f"{work} {size} / ShoeBox", ours, shoebox, rounds=15)
