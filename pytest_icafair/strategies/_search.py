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


def search(
    separator: Separator,
    strategy: SearchStrategy[Scenario],
    seed: int,
    audio: Recordings | None,
    *,
    examples: int | None,
    database_key: str,
) -> tuple[Verdict, Scenario | None]:
    """One verdict for the whole search, and the minimal scenario if it failed."""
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
        phases=[phase for phase in profile.phases if phase != Phase.explain],
    )
    try:
        minimal = find(strategy, fails, settings=ours, database_key=database_key.encode())
    except NoSuchExample:
        return _summary(list(verdicts.values()), Verdict("fuzz", seed=seed)), None
    return _summary(list(verdicts.values()), verdicts[minimal]), minimal


def _summary(verdicts: list[Verdict], last: Verdict) -> Verdict:
    calls = sum(verdict.trials for verdict in verdicts)
    summary = dataclasses.replace(last, scenario="fuzz", kind="fuzz", record="fuzz", trials=calls)
    if not calls:
        summary.outcome = "skipped"
        summary.message = verdicts[0].message if verdicts else "Hypothesis ran no example"
    else:
        seconds = sum(verdict.trials * (verdict.seconds_per_fit or 0) for verdict in verdicts)
        summary.seconds_per_fit = round(seconds / calls, 6)
    summary.warnings = sorted({text for verdict in verdicts for text in verdict.warnings})[:10]
    return summary
