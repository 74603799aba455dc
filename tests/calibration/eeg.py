"""Set the thresholds of the eeg set on one seed, and verify them on others. It needs MNE."""

import argparse
import itertools
import math
import sys
from dataclasses import replace

import mne
import numpy as np

from pytest_icafair import Scenario, check, eeg_mixture
from pytest_icafair.contracts.model import Usage
from pytest_icafair.contracts.reconstruction import outputs_and_inverses, without_output_for
from pytest_icafair.contracts.removal import MOST_HARM_DB, MOST_LEFT_DB, measure_removal
from pytest_icafair.contracts.trial import Contract
from pytest_icafair.gates.attempt import attempt
from pytest_icafair.scenario.library import select
from tests import panel
from tests.eeg.with_mne import METHODS, mne_ica, sphere_lead_field

from .measure import measure, plan_for
from .thresholds import CALIBRATION_SEED, VERIFICATION_SEED, low_percentile, write

MNE = {f"mne-{method}": mne_ica(method) for method in METHODS}
SOUND = panel.BY_DISTRIBUTION | MNE
PANEL = {name: SOUND[name] for name in ("fastica-parallel", "picard-orthogonal", "efica")}
IDLE = {name: panel.NON_SEPARATORS[name] for name in ("pca", "zca", "identity")}
# A fit of these takes five to ten times as long, so they get a quarter of the draws.
SLOW = ("fastica-cube", "mne-fastica", "mne-infomax")
MARGIN_DB = {"accuracy": 1.0, "robustness": 2.0}
DRAWS, HEAD_DRAWS, MOST_HEAD_DB = 24, 12, 2.0
SEEDS = {"accuracy": 20, "robustness": 1}


def gap_db(score):
    return (score.achieved_db - score.bound_db).min()


def gaps(separators, scenario, seed, draws):
    """Each draw's worst gap to the bound. The draws do not depend on the kind or the contract."""
    plain = replace(scenario, kind="accuracy", contract=None)
    return measure(separators, plain, seed, draws, gap_db)


def draws_for(name):
    return DRAWS // 4 if name in SLOW else DRAWS


def thresholds(scenarios):
    """Write each fraction: the weakest sound method's low percentile, less a margin."""
    for scenario in scenarios:
        # The wider margin of a robustness gate stands in for the slow methods.
        sound = [name for name in SOUND if scenario.kind == "accuracy" or name not in SLOW]
        found = {}
        for name in (*sound, *IDLE):
            found |= gaps({name: (SOUND | IDLE)[name]}, scenario, CALIBRATION_SEED, draws_for(name))
        least_db, weakest = min((low_percentile(found[name]), name) for name in sound)
        fraction = math.floor(100 * 10 ** ((least_db - MARGIN_DB[scenario.kind]) / 10)) / 100
        idle_db = max(found[name].max() for name in IDLE)
        if fine := 10 ** (idle_db / 10) < fraction:
            write(scenario.name, {"fraction": fraction})
        spreads = ", ".join(f"{k} {np.median(v):.1f} ({v.min():.1f})" for k, v in found.items())
        text = f"{fraction}; {weakest} {least_db:.1f} dB; luckiest idle draw {idle_db:.1f} dB"
        yield fine, f"{scenario.name}: {text}\n    median (worst): {spreads}"


def seeds(scenarios):
    """Whole gates. Sound methods must pass on every seed, and idle ones fail."""
    quickest_first = sorted((IDLE | PANEL | MNE).items(), key=lambda item: item[0] in SLOW)
    for (name, separator), scenario in itertools.product(quickest_first, scenarios):
        count = SEEDS[scenario.kind]
        count = min(count, 5) if name == "mne-infomax" or name in IDLE else count
        verdicts = [check(separator, scenario, seed=seed) for seed in range(count)]
        outcomes = {each.outcome for each in verdicts}
        misses, trials = np.sum([(each.misses, each.trials) for each in verdicts], axis=0)
        text = f"{' and '.join(outcomes)} on {count} seeds; missed {misses} of {trials} draws"
        fine = outcomes == {"failed"} if name in IDLE else "failed" not in outcomes
        yield fine, f"{scenario.name:22} {name:18} {text}"


def removal(scenarios):
    """What is left of each artefact and the harm to the rest, as the median and the worst draw."""
    found = []

    def record(trial):
        mixture = trial.mixture
        outputs, inverses = outputs_and_inverses(trial.fit(), trial.X)
        kept = (without_output_for(outputs, source) for source in mixture.sources)
        cleaned = enumerate(map(inverses["inverse_transform"], kept))
        found.append([measure_removal(X, mixture, source) for source, X in cleaned])

    removals = [each for each in scenarios if each.contract == "removal"]
    for scenario, seed in itertools.product(removals, (CALIBRATION_SEED, VERIFICATION_SEED)):
        for name in ("fastica-parallel", "mne-picard"):
            found.clear()
            for number in range(draws_for(name)):
                attempt(
                    plan_for(SOUND[name], scenario, seed), number, Usage(), None, Contract(record)
                )
            (left, harm), worst = np.median(found, axis=0).T.round(1), np.max(found, axis=(0, 1))
            fine = (worst <= (MOST_LEFT_DB, MOST_HARM_DB)).all()
            yield fine, f"seed {seed} {name:18} left {left} harm {harm} worst {worst.round(1)}"


def head(scenarios):
    """The panel's median gap under our head, and under MNE's sphere model."""
    for ours in (each for each in scenarios if each.kind == "accuracy"):

        def draw(rng, ours=ours):
            field = sphere_lead_field(ours.artefacts, ours.problem.size.n_channels, rng)
            return eeg_mixture(ours.artefacts, lead_field=field, rng=rng)

        theirs = Scenario(draw=draw, **ours.settings(["targets", "n_outputs", "fraction"]))
        both = [gaps(PANEL, each, VERIFICATION_SEED, HEAD_DRAWS) for each in (ours, theirs)]
        for name in PANEL:
            our_db, their_db = (np.median(each[name]) for each in both)
            text = f"{ours.name:22} {name:18} ours {our_db:.1f} dB, MNE's {their_db:.1f} dB"
            yield abs(our_db - their_db) <= MOST_HEAD_DB, text


def main():
    jobs = {job.__name__: job for job in (thresholds, seeds, removal, head)}
    parser = argparse.ArgumentParser(prog="python -m tests.calibration.eeg", description=__doc__)
    parser.add_argument("job", nargs="?", choices=jobs, help="by default, all but thresholds")
    parser.add_argument("--scenarios", nargs="+", default=["eeg"], help="globs of names")
    asked, bad = parser.parse_args(), False
    mne.set_log_level("error")
    for job in [jobs[asked.job]] if asked.job else [head, removal, seeds]:
        for fine, row in job(select(asked.scenarios)):
            print("ok " if fine else "BAD", row, flush=True)
            bad |= not fine
    return int(bad)


if __name__ == "__main__":
    sys.exit(main())
