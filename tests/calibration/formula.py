"""The constants of the demand SLACK / (1/bound + interference/N), for each family of sources."""

from pytest_icafair import Scenario
from pytest_icafair.scoring.thresholds import INTERFERENCE, SLACK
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
SIZES = ((2, 4000), (3, 2000), (4, 5000), (8, 4000), (16, 8000), (32, 15_000))


def verify_family(family, draws):
    """For each size, the interference that the weakest sound method needs and the formula's."""
    rows = []
    for d, n in SIZES:
        needed = {}
        for sources in SOURCES[family]:
            # So little noise that only the record limits the score.
            scenario = Scenario(sources=sources(d), n_sources=d, n_samples=n, sigma=1e-4)
            separators = sound_panel(scenario)
            if "efica" in separators:
                separators["plain-deflation"] = panel.plain_deflation
            count = draws if d <= 16 else draws // 8
            scores = measure(separators, scenario, CALIBRATION_SEED, count, _worst_db)
            for name, scores_db in scores.items():
                sinr = 10 ** (low_percentile(scores_db) / 10)
                needed[name] = max(needed.get(name, 0), SLACK / sinr * n)
        weakest, allowed = max(needed, key=needed.get), INTERFERENCE[family].among(d)
        rows.append(
            f"{'ok ' if needed[weakest] <= allowed else 'BAD'} {family:15} {d:2} sources: "
            f"{allowed:4.0f} allowed, {needed[weakest]:4.0f} needed by {weakest}"
        )
    return rows


def _worst_db(score):
    return score.achieved_db.min()
