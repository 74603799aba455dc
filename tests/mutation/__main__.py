"""Mutate installed ICA libraries, and count the kills of their own tests and of the plugin.

Judges:
  own       the library's own tests, less those that it fails unchanged
  output    whether an answer changes, found by calling the library without the plugin
  plain     the files that --icafair-write writes for the unchanged library, unedited
  baseline  those files, with a baseline stored from the unchanged library
  exact     the same with --icafair-exact, on the mutants that change an answer

Everything is cached, so a stopped run goes on where it was, and a larger --count pays only for
the new mutants. The cache does not notice a change to the plugin: delete its folder `written`,
and give --redo.
"""

import argparse
import multiprocessing
import sys
from pathlib import Path

from .judges import JUDGES
from .mutants import sample
from .report import print_diagnoses, print_survivors, print_table
from .subjects import SUBJECTS
from .trial import try_mutants
from .verdicts import Verdicts

NEEDS = {"baseline": "plain", "exact": "output"}


def arguments():
    parser = argparse.ArgumentParser(
        prog="python -m tests.mutation",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("libraries", nargs="+", choices=["all", *(s.name for s in SUBJECTS)])
    parser.add_argument("--judges", nargs="*", choices=JUDGES, default=JUDGES, help="to run")
    parser.add_argument("--seed", type=int, default=0, help="of the sample of mutants")
    parser.add_argument("--count", type=positive, default=20, help="of mutants for each library")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("--cache", type=Path, default=Path("build/mutation"), metavar="DIR")
    parser.add_argument("--redo", choices=["survivors", "all"], help="by the plugin's judges")
    parser.add_argument(
        "--diagnoses", action="store_true", help="list plain's kills in place of the survivors"
    )
    return parser.parse_args()


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def judged(subject, asked):
    """``{mutant: {judge: verdict}}``, in the order of the source."""
    wanted = {*asked.judges, *map(NEEDS.get, asked.judges)}
    judges = [judge for judge in JUDGES if judge in wanted]
    cache = asked.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    mutants = sample(subject.sources(), asked.count, asked.seed)
    print(f"\n{subject.label}: {len(mutants)} mutants, seed {asked.seed}", flush=True)
    # A process for each library, since what one preloads may be what another mutates.
    process = multiprocessing.get_context("fork").Process(
        target=try_mutants, args=(subject, mutants, judges, cache, asked.jobs, asked.redo)
    )
    process.start()
    process.join()
    if process.exitcode != 0:
        sys.exit(f"The run of {subject.name} did not finish.")
    verdicts = Verdicts(cache, subject)
    mutants.sort(key=lambda mutant: (mutant.path, mutant.start))
    return {mutant: {judge: verdicts.get(mutant, judge) for judge in JUDGES} for mutant in mutants}


def main():
    asked = arguments()
    subjects = [subject for subject in SUBJECTS if {"all", subject.name} & {*asked.libraries}]
    results = {subject.name: judged(subject, asked) for subject in subjects}
    for cases in results.values():
        (print_diagnoses if asked.diagnoses else print_survivors)(cases)
    print_table({name: list(cases.values()) for name, cases in results.items()})


if __name__ == "__main__":
    main()
