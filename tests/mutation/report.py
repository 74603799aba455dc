"""The table of kills, and the lists of mutants that the plugin let live or diagnosed."""

from .judges import JUDGES
from .verdicts import is_kill

ROW = "{:<16}{:>8}{:>9}{:>9}{:>9}{:>16}{:>16}{:>9}{:>16}"
HEADINGS = "library mutants own plain baseline plain/own baseline/own changed exact/changed"


def print_table(results):
    """``results`` has, for each library, a list of each mutant's ``{judge: verdict}``."""
    pooled = [case for cases in results.values() for case in cases]
    print("\n" + ROW.format(*HEADINGS.split()))
    for name, cases in (results | {"pooled": pooled}).items():
        print(ROW.format(name, *row(cases)))
    outcomes = {j: [case[j]["outcome"] for case in pooled if case[j]] for j in JUDGES}
    timeouts = ", ".join(f"{judge} {outcomes[judge].count('timeout')}" for judge in JUDGES)
    print(f"\nKills are out of the mutants that were judged. Kills by time-out: {timeouts}.")


def row(cases):
    changed = [case for case in cases if is_kill(case["output"]) and case["exact"]]
    return (
        len(cases),
        *(_out_of(cases, judge) for judge in ("own", "plain", "baseline")),
        *(_ratio_to_own(cases, judge) for judge in ("plain", "baseline")),
        _out_of(cases, "output"),
        _share(_kills(changed, "exact"), len(changed)),
    )


def _kills(cases, judge):
    return sum(is_kill(case[judge]) for case in cases)


def _out_of(cases, judge):
    judged = [case for case in cases if case[judge]]
    return f"{_kills(judged, judge)}/{len(judged)}" if judged else "-"


def _ratio_to_own(cases, judge):
    # A library whose own tests cannot run adds to neither side.
    both = [case for case in cases if case["own"] and case["plain"]]
    # Without the baseline runs, only plain's kills would be counted, and none of its misses.
    if not all(case[judge] for case in both):
        return "unfinished"
    return _share(_kills(both, judge), _kills(both, "own"))


def _share(part, whole):
    return f"{part}/{whole} = {part / whole:.2f}" if whole else "-"


def print_survivors(cases):
    """``cases`` is ``{mutant: {judge: verdict}}``."""
    for mutant, case in cases.items():
        if any(case[j] and not is_kill(case[j]) for j in ("plain", "baseline", "exact")):
            _print_change(mutant)
            print("  " + ", ".join(f"{j}: {case[j]['outcome']}" for j in JUDGES if case[j]))


def print_diagnoses(cases):
    for mutant, case in cases.items():
        if is_kill(plain := case["plain"]):
            _print_change(mutant)
            print(f"  {plain['outcome']}: {plain['test'] or 'no test finished failing'}")
            for line in diagnoses(plain["failure"]) or ["No diagnosis."]:
                print(f"  {line}")


def diagnoses(failure):
    lines = [line.removeprefix("E ").strip() for line in failure.splitlines()]
    return list(dict.fromkeys(line for line in lines if line.startswith("Diagnosis:")))


def _print_change(mutant):
    print(f"\n{mutant.path}:{mutant.line}\n  - {mutant.original}\n  + {mutant.mutated}")
