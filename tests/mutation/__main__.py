"""Mutate an installed ICA library, and count the kills of its own tests and of the plugin.

Judges:
  own       the library's own tests, less those that it fails unchanged
  output    whether the output changes at all, where the library has a probe
  plain     the user's file in tests/mutation/users/
  baseline  that file, with a baseline stored from the unchanged library
  fast      that file, with --icafair-fast

Cached verdicts do not notice a change to the plugin or to a user's file: give --redo.
"""

import argparse
import tempfile
from pathlib import Path

from .children import preload, run_each
from .judges import JUDGES, PLUGIN_JUDGES, prepare
from .mutants import sample
from .report import print_survivors, print_table
from .subjects import SUBJECTS
from .verdicts import Verdicts, is_kill


def arguments():
    parser = argparse.ArgumentParser(
        prog="python -m tests.mutation",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("library", choices=[subject.name for subject in SUBJECTS])
    parser.add_argument("--judges", nargs="+", choices=JUDGES, default=JUDGES)
    parser.add_argument("--seed", type=int, default=0, help="of the sample of mutants")
    parser.add_argument("--count", type=positive, help="of mutants, in place of the usual")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("--cache", type=Path, default=Path("build/mutation"), metavar="DIR")
    parser.add_argument("--redo", choices=["survivors", "all"], help="by the plugin's judges")
    return parser.parse_args()


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def is_due(mutant, judge, verdicts, redo):
    if judge == "baseline" and is_kill(verdicts.get(mutant, "plain")):
        return False
    # A fast run makes only checks that a plain one makes too.
    if judge == "fast" and not is_kill(verdicts.get(mutant, "plain")):
        return False
    if (verdict := verdicts.get(mutant, judge)) is None:
        return True
    return judge in PLUGIN_JUDGES and (redo == "all" or (bool(redo) and not is_kill(verdict)))


def main():
    asked = arguments()
    subject = next(subject for subject in SUBJECTS if subject.name == asked.library)
    wanted = {*asked.judges, *(["plain"] if {"baseline", "fast"} & {*asked.judges} else [])}
    judges = [judge for judge in JUDGES if judge in wanted and (judge != "output" or subject.probe)]
    cache = asked.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    verdicts = Verdicts(cache, subject)
    mutants = sample(subject.sources(), asked.count or subject.count, asked.seed)
    print(f"{subject.distribution} {subject.version}: {len(mutants)} mutants, seed {asked.seed}")
    preload(subject)
    with tempfile.TemporaryDirectory() as work:
        for judge in judges:
            due = [mutant for mutant in mutants if is_due(mutant, judge, verdicts, asked.redo)]
            if due and (command := prepare(judge, subject, cache, Path(work))):
                for mutant, run in run_each(command, subject, due, work, asked.jobs):
                    verdicts.put(mutant, judge, run)
                    print({"survived": ".", "killed": "x", "timeout": "T"}[run.outcome], end="")
                print()
    print_survivors(mutants, judges, verdicts)
    print_table(mutants, [j for j in JUDGES if j in judges or j not in PLUGIN_JUDGES], verdicts)


if __name__ == "__main__":
    main()
