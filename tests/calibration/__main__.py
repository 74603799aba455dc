"""Set the scenarios' thresholds from measurements, and verify them on other draws."""

import argparse
import sys
from functools import partial
from multiprocessing import Pool

from pytest_icafair.scenario.library import select

from . import baselines, formula, thresholds


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.calibration", description=__doc__)
    parser.add_argument("job", choices=["thresholds", "formula", "verify", "seeds", "baselines"])
    parser.add_argument("--scenarios", nargs="+", default=["full"], help="sets or globs")
    parser.add_argument("--draws", type=int, default=150)
    parser.add_argument("--write", action="store_true", help="write thresholds to scenarios/")
    parser.add_argument("--seeds", type=int, default=100)
    asked = parser.parse_args()
    # EEG has a panel and a command of its own: python -m tests.calibration.eeg.
    scenarios, bad = [each for each in select(asked.scenarios) if not each.artefacts], False
    accuracy = [scenario for scenario in scenarios if scenario.kind == "accuracy"]
    with Pool() as pool:

        def each(job, inputs):
            return pool.imap(partial(job, draws=asked.draws), inputs)

        if asked.job == "thresholds":
            for name, found in each(thresholds.calibrate, accuracy):
                print(name, found, flush=True)
                if asked.write:
                    thresholds.write(name, found)
        else:
            if asked.job == "formula":
                checked = each(formula.verify_family, formula.SOURCES)
            elif asked.job == "baselines":
                fit = partial(baselines.fit_from_many_starts, seeds=3)
                fits = list(filter(None, pool.map(fit, scenarios, chunksize=1)))
                simulate = partial(baselines.simulate, scenarios=fits, runs=2000)
                checked = pool.imap(simulate, baselines.WAYS)
            elif asked.job == "seeds":
                checked = pool.imap(partial(thresholds.sweep_seeds, seeds=asked.seeds), scenarios)
            else:
                checked = each(thresholds.verify, scenarios)
            for rows in checked:
                print(*rows, sep="\n", flush=True)
                bad |= any(row.startswith("BAD") for row in rows)
    return int(bad)


if __name__ == "__main__":
    sys.exit(main())
