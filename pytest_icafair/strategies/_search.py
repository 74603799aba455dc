"""Let Hypothesis search for a scenario that a separator fails, and shrink it."""

import dataclasses

from hypothesis import Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from ..gates.gate import Gate
from ..gates.stopping import UnlessItMisses
from ..gates.verdict import Verdict
from ..mixtures.recordings import Recordings
from ..scenario.model import Scenario
from ..separators.base import Separator

_ONE_SEARCH = (
    "The Hypothesis profile is derandomised, so every run makes this same search. For a new one, "
    "give another --hypothesis-seed."
)


def search(
    separator: Separator,
    strategy: SearchStrategy[Scenario],
    seed: int,
    audio: Recordings | None,
    *,
    examples: int | None,
    database_key: str,
    seeded: bool,
) -> tuple[Verdict, Scenario | None]:
    """One verdict for the whole search, and the minimal scenario if it failed.

    ``seeded`` says that the user gave --hypothesis-seed.
    """
    # Remembered, so that Hypothesis never sees one scenario both pass and fail.
    verdicts: dict[Scenario, Verdict] = {}
    intermittent = False

    def fails(scenario: Scenario) -> bool:
        nonlocal intermittent
        if scenario not in verdicts:
            # A seed is checked only where there is one, and the rest of the example is still run.
            repeat = scenario.repeat and "seed" in separator.abilities
            example = dataclasses.replace(scenario, repeat=repeat)
            gate = Gate(separator, example, seed, audio, is_calibrated=True)
            # The first example may be a stored failure. And one lucky draw would stop the
            # shrinking of a fault that shows only now and then.
            rule = gate.rule if intermittent or not verdicts else UnlessItMisses(gate.rule)
            verdict = verdicts[scenario] = gate.run(rule, levels=False)
            intermittent |= verdict.outcome == "failed" and len(verdict.scores_db) > verdict.misses
        return verdicts[scenario].outcome == "failed"

    profile = settings()
    ours = settings(
        max_examples=examples or profile.max_examples,
        deadline=None,
        # Hypothesis's own profile for CI is derandomised, and would ignore the seed.
        derandomize=profile.derandomize and not seeded,
        phases=[phase for phase in profile.phases if phase != Phase.explain],
    )
    try:
        minimal = find(strategy, fails, settings=ours, database_key=database_key.encode())
    except NoSuchExample:
        passed = Verdict("fuzz", seed=seed, notes=[_ONE_SEARCH] if ours.derandomize else [])
        return _summary(list(verdicts.values()), passed), None
    return _summary(list(verdicts.values()), verdicts[minimal]), minimal


def _summary(verdicts: list[Verdict], last: Verdict) -> Verdict:
    calls = sum(verdict.trials for verdict in verdicts)
    summary = dataclasses.replace(last, scenario="fuzz", kind="fuzz", record="fuzz", trials=calls)
    summary.judged = any(verdict.judged for verdict in verdicts)
    if not calls:
        summary.outcome = "skipped"
        summary.message = verdicts[0].message if verdicts else "Hypothesis ran no example"
    else:
        seconds = sum(verdict.trials * (verdict.seconds_per_fit or 0) for verdict in verdicts)
        summary.seconds_per_fit = round(seconds / calls, 6)
    summary.warnings = sorted({text for verdict in verdicts for text in verdict.warnings})[:10]
    return summary
