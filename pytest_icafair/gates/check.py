"""One verdict on one scenario."""

import itertools
from collections.abc import Collection
from typing import Any

from .. import _journal
from .._validation import BadInput, MissingExtra, whole_number
from ..mixtures.recordings import Audio, as_recordings
from ..scenario.library import Choice, select
from ..scenario.model import PASS_RATES
from ..separators.adapter import adapt
from .eligibility import is_unsolvable, reason_to_skip
from .explanation import compose
from .figures import add_score
from .sequential import Rule
from .trials import Trial, Trials
from .verdict import Verdict

# Recordings are blamed once this many draws, and most of all so far, were unsolvable.
_UNSOLVABLE_DRAWS = 16


def check(
    separator: Any,
    scenario: Choice,
    *,
    sources: Collection[str] | None = None,
    seed: int = 0,
    audio: Audio = None,
) -> Verdict:
    """Draw trials until the sequential test decides. The verdict is true if it passed.

    ``scenario`` is a ``Scenario``, a name from the library, or a TOML file that holds one.
    """
    chosen, *others = select(scenario)
    if others:
        raise BadInput(f"check takes one scenario, and {scenario!r} is {len(others) + 1}.")
    adapter = adapt(separator, sources)
    recordings = None if audio is None else as_recordings(audio)
    seed = whole_number("seed", seed, 0)
    return run_gate(Trials(adapter, chosen.declaring(adapter.kinds), seed, recordings))


def run_gate(trials: Trials, *, least_scores: int = 0, screen: bool = False) -> Verdict:
    """``least_scores`` draws on after a pass, for a baseline. ``screen`` passes on a first hit."""
    scenario = trials.scenario
    verdict = Verdict(
        scenario.name, kind=scenario.kind, seed=trials.seed, parameters=dict(scenario.problem)
    )
    try:
        reason = reason_to_skip(trials.adapter, scenario)
        reason = reason or _draw_until_decided(trials, verdict, least_scores, screen)
    except MissingExtra as error:
        reason = str(error)
    if reason:
        verdict.outcome, verdict.message = "skipped", reason
    verdict.trials, verdict.warnings = trials.calls, sorted(trials.warnings)
    if trials.calls:
        verdict.seconds_per_fit = round(trials.seconds / trials.calls, 6)
    return verdict


def _draw_until_decided(
    trials: Trials, verdict: Verdict, least_scores: int, screen: bool
) -> str | None:
    """Fill in the verdict, or return why there can be none."""
    scenario = trials.scenario
    rule = Rule(scenario.pass_rate or PASS_RATES[scenario.kind], scenario.trials)
    counted = unsolvable = 0
    decision: bool | None = None
    first_miss: Trial | None = None
    for number in itertools.count():
        if decision and len(verdict.scores_db) >= least_scores:
            break
        trial = trials.run(number)
        if trial.scores:
            add_score(verdict, trial.scores[0], trial.mixture, limits=not screen)
        if not trial.passed and is_unsolvable(trials, trial):
            unsolvable += 1
            if unsolvable >= _UNSOLVABLE_DRAWS and 2 * unsolvable > number + 1:
                return (
                    "the recordings are the problem: the reference separator cannot solve most "
                    "draws either. Use recordings that are independent of each other"
                )
        elif trial.fault is not None:
            _fail(verdict, trials, trial, f"{scenario.name} failed at once, on draw {number}.")
            break
        elif decision is None:
            counted += 1
            if not trial.passed:
                verdict.misses += 1
                first_miss = first_miss or trial
            decision = (screen and not verdict.misses) or rule.decide(counted, verdict.misses)
            if decision is False and first_miss:
                summary = (
                    f"{scenario.name} missed {verdict.misses} of {counted} draws, where "
                    f"{rule.pass_rate:.0%} should pass. The first was draw {first_miss.number}."
                )
                _fail(verdict, trials, first_miss, summary)
                break
    return None


def _fail(verdict: Verdict, trials: Trials, trial: Trial, summary: str) -> None:
    text, verdict.diagnosis, verdict.gain = trials.explain(trial)
    rerun = _journal.rerun_command() or f"check(separator, {trials.scenario!r}, seed={trials.seed})"
    warned = "\n".join(f"It warned: {warning}" for warning in sorted(trials.warnings))
    verdict.outcome, verdict.gate_failed = "failed", True
    verdict.message = compose(
        f"{summary}\n{text}",
        warned,
        diagnosis=verdict.diagnosis,
        last_line=f"Seed {trials.seed}. Rerun: {rerun}",
    )
