"""When a sound separator need not pass, worked out from the tables and not by the plugin."""

from tests.crossing.problems import CONTRACTS, PROBLEMS, PROMISES
from tests.crossing.separators import KINDS

MISSES = r"missed \d+ of \d+ draws|^As \S+: "
UNSUITED_THRESHOLD = (
    r"no threshold for|threshold only for|needs (a threshold|fraction|min_mer_db)"
    r"|give (a )?fraction|no one mixing matrix|fraction needs noise|no SINR bound"
    r"|would pass a non-separator"
)


def excuses(chosen):
    """Patterns for what a failure may say. With none, the combination is legitimate."""
    return [*_of_the_scenario(chosen), *_of_the_contracts(chosen), *_of_the_arguments(chosen)]


def _of_the_scenario(chosen):
    form, problem = KINDS[chosen.kind].form, PROBLEMS[chosen.problem]
    # The estimator of these tables is written for real signals.
    if "complex" in problem.has and chosen.kind in ("command", "estimator", "time-frequency"):
        yield from (MISSES, "failed at once", "cannot carry", "cannot be given to", "like=")
    if (form == "datasets") != ("datasets" in problem.meets):
        yield from ("cannot be given to", UNSUITED_THRESHOLD, MISSES, "cannot go with")
    elif chosen.threshold == "measurement":
        if chosen.contract:
            yield "cannot go with a measurement"
    elif chosen.threshold not in problem.meets.get(form, ()):
        yield from (UNSUITED_THRESHOLD, MISSES)
    if "stream" in problem.has:
        if chosen.contract:
            yield "contract cannot go with learning"
        if form == "spectra" and "room" not in problem.has:
            yield "cannot be given to"
    # Promises and parity are tested in a room too, which one matrix cannot undo.
    if (chosen.promise or chosen.like) and "room" in problem.has and form == "signals":
        yield from (MISSES, "like= does not separate", "its check cannot be made")


def _of_the_contracts(chosen):
    kind = KINDS[chosen.kind]
    has = kind.has | {kind.form} | PROBLEMS[chosen.problem].has
    also = {
        "like": chosen.like,
        "no fraction": chosen.threshold != "fraction",
        "one data set": kind.form != "datasets",
        "one order": has & {"signals", "room"},
    }
    has |= {name for name, holds in also.items() if holds}
    if not CONTRACTS.get(chosen.contract, set()) | PROMISES.get(chosen.promise, set()) <= has:
        yield "its check cannot be made"
    if kind.breaks & {chosen.contract, chosen.promise}:
        yield "promised"


def _of_the_arguments(chosen):
    if chosen.like not in (None, "sound"):
        yield "like= cannot be compared with"
    if chosen.xfail == "*":
        yield "is stale"
