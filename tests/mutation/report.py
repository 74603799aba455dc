"""The table of kills, and the mutants that the plugin let live."""

from .judges import PLUGIN_JUDGES
from .verdicts import is_kill


def print_table(mutants, judges, verdicts):
    def kills(judge):
        return {mutant for mutant in mutants if is_kill(verdicts.get(mutant, judge))}

    def share(part, whole):
        return f"{len(part) / len(whole):.2f}" if whole else "-"

    own, changed = kills("own"), kills("output")
    rows = [("judge", "judged", "kills", "of them time-outs", "ratio to own", "share of changed")]
    for judge in judges:
        known = [verdict for mutant in mutants if (verdict := verdicts.get(mutant, judge))]
        timeouts = sum(verdict["outcome"] == "timeout" for verdict in known)
        killed = kills(judge)
        ratios = share(killed, own), share(killed & changed, changed)
        if known:
            rows.append((judge, len(known), len(killed), timeouts, *ratios))
    print()
    for row in rows:
        print("{:<9}{:>7}{:>7}{:>19}{:>14}{:>18}".format(*row))


def print_survivors(mutants, judges, verdicts):
    for mutant in sorted(mutants, key=lambda mutant: (mutant.path, mutant.start)):
        found = {judge: verdicts.get(mutant, judge) for judge in judges}
        if missed := [j for j in judges if j in PLUGIN_JUDGES and not is_kill(found[j])]:
            print(f"\n{mutant.path}:{mutant.line} survives {', '.join(missed)}")
            print(f"  - {mutant.original}\n  + {mutant.mutated}")
            if own := verdicts.get(mutant, "own"):
                print(f"  own tests: {own['outcome']} {own['test'] or ''}".rstrip())
            if output := verdicts.get(mutant, "output"):
                print(f"  output: {'changed' if is_kill(output) else 'the same'}")
