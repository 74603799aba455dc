"""Let Hypothesis search for a scenario that a separator fails, and shrink it."""

import dataclasses

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.strategies import SearchStrategy

from ..gates.check import run_gate
from ..gates.trials import Trials
from ..gates.verdict import Verdict
from ..mixtures.recordings import Recordings
from ..scenario.model import Scenario
from ..separators.adapter import Adapter


class _Found(Exception):
    pass


def hunt(
    adapter: Adapter,
    name: str,
    strategy: SearchStrategy[Scenario],
    seed: int,
    audio: Recordings | None,
    examples: int | None,
) -> tuple[Verdict, Scenario | None]:
    """One verdict for the whole search, and the minimal scenario if it failed."""
    # Remembered, so that Hypothesis never sees one scenario both pass and fail.
    verdicts: dict[Scenario, Verdict] = {}
    # The first example may be a stored failure, so it gets the whole gate.
    screen = False
    intermittent = False

    def search(scenario: Scenario) -> None:
        nonlocal screen, intermittent
        if scenario not in verdicts:
            trials = Trials(adapter, scenario.declaring(adapter.kinds), seed, audio)
            verdict = verdicts[scenario] = run_gate(trials, screen=screen)
            # One lucky draw would stop the shrinking of a fault that shows only now and then.
            intermittent |= verdict.outcome == "failed" and _shows_now_and_then(verdict)
            screen = not intermittent
        if verdicts[scenario].outcome == "failed":
            raise _Found(scenario)

    # How Hypothesis's own pytest plugin gives each test its own place in the example database.
    vars(search)["_hypothesis_internal_add_digest"] = name.encode()
    profile = settings()
    test = settings(
        max_examples=examples or profile.max_examples,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        phases=[phase for phase in profile.phases if phase != Phase.explain],
    )(given(strategy)(search))
    minimal = None
    try:
        test()
    except _Found as found:
        minimal = found.args[0]
    return _summary(list(verdicts.values()), verdicts[minimal] if minimal else None, seed), minimal


def _shows_now_and_then(verdict: Verdict) -> bool:
    return len(verdict.scores_db) > verdict.misses


def _summary(verdicts: list[Verdict], failure: Verdict | None, seed: int) -> Verdict:
    calls = sum(verdict.trials for verdict in verdicts)
    summary = Verdict("fuzz", seed=seed) if failure is None else dataclasses.replace(failure)
    if not calls:
        summary.outcome = "skipped"
        summary.message = verdicts[0].message if verdicts else "Hypothesis ran no example"
    else:
        seconds = sum(verdict.trials * (verdict.seconds_per_fit or 0) for verdict in verdicts)
        summary.seconds_per_fit = round(seconds / calls, 6)
    summary.scenario, summary.kind, summary.trials = "fuzz", "fuzz", calls
    summary.warnings = sorted({text for verdict in verdicts for text in verdict.warnings})[:10]
    return summary
