"""The thresholds of the accuracy scenarios, and the pass rates that result."""

import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import binom
from sklearn.decomposition import FastICA

from pytest_icafair import check
from pytest_icafair.gates.plan import Effort, Plan, plan
from pytest_icafair.mixtures.sources import KINDS
from pytest_icafair.scenario.model import DECLARED
from pytest_icafair.separators import adapt

from .measure import measure, non_separators, sound_panel

SCENARIOS = Path(__file__).parents[2] / "scenarios"
# Thresholds are set on one seed and verified on another.
CALIBRATION_SEED, VERIFICATION_SEED = 1001, 1002
PERCENTILE = 2
# In a room the scores are lower, so a local minimum is less far below the rest.
_LOCAL_MINIMUM_DB, _ROOM_LOCAL_MINIMUM_DB = 15, 8
# A worst-column MER has a long lower tail, which a few hundred draws show only roughly.
MARGIN_DB = {"fraction": 1.0, "min_mer_db": 4.0, "min_bin_mer_db": 2.0}
LEAST_SOUND_RATE = {"accuracy": 0.95, "robustness": 0.99}
MOST_LUCKY_RATE = 0.25
# A few hundred draws measure a rate of 99% only roughly, so a shortfall must be beyond chance.
_CHANCE = 0.01


def draws_for(scenario, draws, by_bin=False):
    """Fewer for the problems that cost the most."""
    size = scenario.problem.size
    costly = by_bin or scenario.rt60 is not None or size.n_sources**2 * size.n_samples > 1.5e6
    return max(draws // (10 if size.n_sources > 16 else 3 if costly else 1), 10)


def calibrate(scenario, draws):
    """The weakest sound method's low percentile, less a margin, for each threshold it has."""
    found = {}
    for key in scenario.settings(MARGIN_DB):
        by_bin = key == "min_bin_mer_db"
        count = draws_for(scenario, draws, by_bin)
        margins = measure(sound_panel(scenario, by_bin), scenario, CALIBRATION_SEED, count)
        depth = _ROOM_LOCAL_MINIMUM_DB if scenario.rt60 is not None else _LOCAL_MINIMUM_DB
        shift_db = min(low_percentile(each, depth) for each in margins.values()) - MARGIN_DB[key]
        if key == "fraction":
            fraction = scenario.fraction * 10 ** (shift_db / 10)
            step = 10 ** (math.floor(math.log10(fraction)) - 1)
            found[key] = float(f"{math.floor(fraction / step) * step:.2g}")
        else:
            found[key] = math.floor(getattr(scenario, key) + shift_db)
    return scenario.name, found


def low_percentile(margins_db, local_minimum_db=_LOCAL_MINIMUM_DB):
    """Of the draws that found the sources. No threshold could admit a wrong local minimum."""
    found = margins_db[margins_db > np.median(margins_db) - local_minimum_db]
    return np.percentile(found, PERCENTILE)


def write(name, thresholds):
    for file in SCENARIOS.glob("*.toml"):
        text = file.read_text(encoding="utf-8")
        for key, value in thresholds.items():
            entry = rf'(name = "{re.escape(name)}"\n(?:.+\n)*?{key} = ).*'
            text = re.sub(entry, rf"\g<1>{value}", text)
        file.write_text(text, encoding="utf-8")


def verify(scenario, draws):
    """One row for each way the scenario can be run: its least sound and luckiest pass rates."""
    rows = []
    for variant in _variants(scenario):
        for by_bin in {variant.rt60 is not None, variant.min_bin_mer_db is not None}:
            count = draws_for(variant, draws, by_bin)
            sound = _rates(sound_panel(variant, by_bin), variant, count)
            lucky = _rates(non_separators(by_bin), variant, min(count, 40))
            weakest, luckiest = min(sound, key=sound.get), max(lucky, key=lucky.get)
            hits = round(sound[weakest] * count)
            fine = binom.cdf(hits, count, LEAST_SOUND_RATE[variant.kind]) > _CHANCE
            fine &= lucky[luckiest] <= MOST_LUCKY_RATE
            how = "by bin" if by_bin else variant.sources if variant != scenario else ""
            rows.append(
                f"{'ok ' if fine else 'BAD'} {variant.name:30} {how:15} {count:4} draws  "
                f"{weakest:18} {sound[weakest]:6.1%}  {luckiest:10} {lucky[luckiest]:4.0%}"
            )
    return rows


def sweep_seeds(scenario, seeds):
    """Which sound separators fail the scenario on any of the first ``seeds`` seeds."""
    rows = []
    for variant in _variants(scenario):
        separators = sound_panel(variant)
        verdicts = {name: [] for name in separators}
        kinds = [variant.sources] if scenario.sources == DECLARED else KINDS
        for seed in range(seeds):
            for name, separator in separators.items():
                verdicts[name].append(check(separator, scenario, sources=kinds, seed=seed))
        outcomes = [(name, each.outcome) for name, some in verdicts.items() for each in some]
        failed = Counter(name for name, outcome in outcomes if outcome == "failed")
        judged = sum(outcome != "skipped" for _, outcome in outcomes)
        how = variant.sources if variant != scenario else ""
        if not judged:
            continue
        rows.append(
            f"{'BAD' if failed else 'ok '} {scenario.name:40} {how:15} "
            f"{failed.total()} of {judged} failed {dict(failed) or ''}"
        )
    return rows


def _variants(scenario):
    """The scenario as each kind of separator would be given it."""
    if scenario.sources != DECLARED:
        return [scenario]
    declared = {kind: scenario.declaring([kind]) for kind in KINDS}
    return [
        variant
        for kind, variant in declared.items()
        if isinstance(plan(adapt(FastICA(), [kind]), variant, Effort()), Plan)
    ]


def _rates(separators, scenario, draws):
    margins = measure(separators, scenario, VERIFICATION_SEED, draws)
    return {name: np.mean(values >= 0) for name, values in margins.items()}
