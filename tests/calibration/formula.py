"""The constants of the demand SLACK / (1/bound + interference/N), for each family of sources."""

import math

import numpy as np

from pytest_icafair import Scenario
from pytest_icafair.scoring.demand import SLACK
from tests import panel

from .measure import measure, sound_panel
from .thresholds import CALIBRATION_SEED, low_percentile

# Each family's hardest members: the ends of the range of shapes that it admits.
SOURCES = {
    "super-gaussian": [lambda d: 1, lambda d: 0.5],
    "sub-gaussian": [lambda d: 5, lambda d: "bpsk"],
    "mixed": [lambda d: ([1, 5] * d)[:d], lambda d: ([0.5, 5] * d)[:d]],
    "one-gaussian": [lambda d: [1] * (d - 1) + [2], lambda d: [0.5] * (d - 1) + [2]],
    "non-stationary": [lambda d: "non-stationary"],
    "coloured": [lambda d: "coloured"],
}
SIZES = ((2, 3000), (3, 1500), (4, 5000), (8, 4000), (16, 8000), (32, 15_000))
HEADROOM = 1.25


def calibrate_family(family, draws):
    """The least that every sound method allows at every size, where only the record limits it."""
    needed = {}
    for sources in SOURCES[family]:
        for d, n in SIZES:
            scenario = Scenario(
                sources=sources(d), n_sources=d, n_samples=n, sigma=1e-4, fraction=1
            )
            separators = sound_panel(scenario)
            if "efica" in separators:
                separators["plain-deflation"] = panel.plain_deflation
            count = max(draws * 3 // max(d, 3), 10)
            scores = measure(separators, scenario, CALIBRATION_SEED, count, _worst_db)
            for name, scores_db in scores.items():
                sinr = 10 ** (low_percentile(scores_db) / 10)
                case = d, f"{name} on {d} sources of {np.ravel(sources(d))[0]}"
                needed[case] = HEADROOM * SLACK / sinr * n
    per_source = {case: each / (case[0] - 1) for case, each in needed.items() if case[0] <= 16}
    c = math.ceil(max(per_source.values()))
    growth = {
        name: math.log(each / (3 * c), (d - 1) / 3) for (d, name), each in needed.items() if d > 4
    }
    hardest = max(growth, key=growth.get)
    power = math.ceil(20 * growth[hardest]) / 20
    return f'"{family}": Interference({c}, {power}),  # its growth is set by {hardest}'


def _worst_db(score):
    return score.achieved_db.min()
