"""Put a library's mutants before the judges, making no run that cannot change the report."""

from .children import preload, run_each
from .judges import PLUGIN_JUDGES, prepare
from .verdicts import Verdicts, is_kill

MARKS = {"survived": ".", "killed": "x", "timeout": "T"}


def try_mutants(subject, mutants, judges, cache, jobs, redo):
    preload(subject)
    verdicts = Verdicts(cache, subject)
    for judge in judges:
        if not (due := [mutant for mutant in mutants if is_due(mutant, judge, verdicts, redo)]):
            continue
        commands = prepare(judge, subject, cache)
        print(f"{judge}: ", end="")
        for mutant, run in final_runs(commands, subject, due, jobs):
            verdicts.put(mutant, judge, run)
            print(MARKS[run.outcome], end="")
        print(flush=True)


def is_due(mutant, judge, verdicts, redo):
    if judge == "baseline" and is_kill(verdicts.get(mutant, "plain")):
        return False
    # An exact run is measured only on the mutants that change an answer.
    if judge == "exact" and not is_kill(verdicts.get(mutant, "output")):
        return False
    if (verdict := verdicts.get(mutant, judge)) is None:
        return True
    return judge in PLUGIN_JUDGES and (redo == "all" or (bool(redo) and not is_kill(verdict)))


def final_runs(commands, subject, mutants, jobs):
    """Yield each mutant with the first Run that kills it, or else with its last."""
    to_face = {mutant: [c for c in commands if _reaches(c, mutant, subject)] for mutant in mutants}
    for command in commands:
        facing = [mutant for mutant in mutants if command in to_face[mutant]]
        for mutant, run in run_each(command, subject, facing, jobs):
            if run.outcome != "survived" or command is to_face[mutant][-1]:
                to_face[mutant] = []
                yield mutant, run


def _reaches(command, mutant, subject):
    sole_caller = subject.sole_callers.get(mutant.path)
    return None in (sole_caller, command.entry_point) or sole_caller == command.entry_point
