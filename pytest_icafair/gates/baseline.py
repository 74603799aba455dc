"""Compare a verdict's figures with stored ones, pair by pair on the same draws."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..metrics.arrays import Array, decibels
from . import paired
from .baseline_file import TRIALS, Entries, Entry, entries_of
from .gate import Gate
from .verdict import Verdict

SMALLEST_LOSS_DB = 0.1
# A quarter more iterations.
MORE_ITERATIONS_DB = 1.0
# Half for the entries one by one, and half for each separator's entries together.
FALSE_ALARM = 1e-3
# Code that gives the stored scores on this many times the gate's draws is taken as unchanged.
_UNCHANGED_DRAWS = 1.3
_FINGERPRINT_TOLERANCE = 1e-3
_UPDATE = "Store new scores with --icafair-update."
_IF_INTENDED = "If that is intended, run with --icafair-update."
_ITERATIONS = "iterations"


class Change(NamedTuple):
    """One figure's change on each draw, in dB. Below zero is worse."""

    figure: str
    values: Array
    tolerance: float = SMALLEST_LOSS_DB
    far: float = paired.FAR_DB


def compare_with_baseline(gate: Gate, verdict: Verdict, entries: Entries) -> str | None:
    """Note the change in a verdict, and return why it must now fail, if it must."""
    stored = entries_of(verdict.separator or "", entries)
    entry = stored.get(verdict.scenario)
    if not verdict.passed:
        # Format 1 was first written by a release that ran this contract even with no seed.
        if entry is None or verdict.outcome == "failed" or gate.scenario.repeat:
            return None
        return (
            f"{verdict.scenario} has a baseline but is skipped: {verdict.message}. {_IF_INTENDED}"
        )
    if not stored:
        return f"The baseline has no entry for {verdict.separator} on {verdict.scenario}. {_UPDATE}"
    if entry is None:
        return None
    if mismatch := _mismatch(verdict, entry):
        return f"The baseline no longer matches, so nothing was compared: {mismatch}. {_UPDATE}"
    gate.extend(verdict, min(int(_UNCHANGED_DRAWS * len(verdict.scores_db)), TRIALS))
    gate.extend(verdict, draws_to_compare(verdict, entry))
    return find_loss(verdict, entry, sum(map(len, entries.values()))) if verdict.passed else None


def draws_to_compare(verdict: Verdict, entry: Entry) -> int:
    """All that are stored, unless those so far have given much the same figures."""
    moved = any(np.abs(each.values).max() > each.tolerance for each in _changes(verdict, entry))
    return TRIALS if moved else len(verdict.scores_db)


def find_loss(verdict: Verdict, entry: Entry, n_entries: int) -> str | None:
    changes = list(_changes(verdict, entry))
    level, headline = FALSE_ALARM / 2 / n_entries / len(changes), changes[0]
    verdict.baseline_change_db = round(float(np.median(headline.values)), 3)
    verdict.improved = paired.chance_of_loss(-headline.values, headline.tolerance) <= level
    for figure, values, _, far in changes:
        verdict.baseline_draws[figure] = [*paired.far_changes(values, far)]
    for figure, values, tolerance, _ in changes:
        # Counts are small whole numbers, so that many stay as they were by chance.
        some = figure != _ITERATIONS and paired.lost_some_and_kept_the_rest(values)
        if some or paired.chance_of_loss(values, tolerance) <= level:
            lost = values[values < -tolerance]
            loss_db = -np.median(lost)
            how = f"fell by a median of {loss_db:.2f} dB"
            if figure == _ITERATIONS:
                how = f"rose to a median of {10 ** (loss_db / 10):.1f} times as many"
            return (
                f"{verdict.scenario} got worse than its baseline: {figure} {how} on {len(lost)} "
                f"of {len(values)} paired draws. {_IF_INTENDED}"
            )
    return None


def pooled_losses(results: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Losses on too few draws of any one scenario to show there."""
    counts: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(2, int))
    for result in results:
        for figure, draws in result["baseline_draws"].items():
            counts[result["separator"], figure] += draws if result["outcome"] == "passed" else 0
    for (separator, figure), (lost, gained) in counts.items():
        if paired.sign_p_value(lost, gained) <= FALSE_ALARM / 2 / len(counts):
            yield (
                f"{separator} got worse than its baseline: over all its scenarios, {figure} got "
                f"clearly worse on {lost} draws and better on {gained}. {_IF_INTENDED}"
            )


def _changes(verdict: Verdict, entry: Entry) -> Iterator[Change]:
    def minus(now: Any, stored: Any) -> Array:
        count = min(len(now), len(stored))
        return np.asarray(np.subtract(now[:count], stored[:count]))

    yield Change(str(verdict.metric), minus(verdict.scores_db, entry["scores_db"]))
    for part, stored in entry.get("parts_db", {}).items():
        yield Change(f"the score of the {part}", minus(verdict.parts_db[part], stored))
    if "iterations" in entry and len(verdict.iterations) == len(verdict.scores_db):
        # Plus one, so that one more step on a count of two or three is not "clearly more".
        now, stored = (decibels(np.add(n, 1)) for n in (verdict.iterations, entry["iterations"]))
        yield Change(_ITERATIONS, -minus(now, stored), MORE_ITERATIONS_DB, MORE_ITERATIONS_DB)


def _mismatch(verdict: Verdict, entry: Entry) -> str | None:
    for what, stored, now in (
        ("seed", entry["seed"], verdict.seed),
        ("scenario", entry["parameters"], verdict.parameters),
        ("metric", entry["metric"], verdict.metric),
        ("encoder", entry["encoder"], verdict.encoder),
    ):
        if stored != now:
            return f"the {what} was {stored} and is now {now}"
    pairs = zip(verdict.fingerprints, entry["fingerprints"], strict=False)
    if any(abs(now - stored) > _FINGERPRINT_TOLERANCE for now, stored in pairs):
        return "the same seed now draws other data (other recordings, or another random stream)"
    if gone := entry.get("parts_db", {}).keys() - verdict.parts_db.keys():
        return f"the answer has lost a part (the {min(gone)} is no longer given beside another)"
    return None
