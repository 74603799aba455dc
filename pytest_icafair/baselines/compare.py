"""Compare a test's figures with the stored ones, draw by draw.

A loss fails its own test if that test's draws prove it. A loss that only shows among all the
tests of a run fails the run at its end. Together these keep to one false-alarm rate.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..metrics.arrays import Array, decibels
from .answers import changed_parts
from .file import Entries, Entry
from .paired import LossTest, beyond, shared_level, significant

FALSE_ALARM = 1e-3
# Changes up to these sizes, in dB, do not count. For iterations it is a quarter more.
_TOLERANCES_DB = {"score": 0.1, "iterations": 1.0}
# A draw that moves this far has done more than stop a little sooner or later.
_FAR_DB = 3.0
_FINGERPRINT_TOLERANCE = 1e-3
_UPDATE = "Store new scores with --icafair-update."
_IF_INTENDED = "If that is intended, run with --icafair-update."

Figures = Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    # Why the test must fail, if it must.
    complaint: str | None = None
    # What the comparison adds to the verdict.
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """What the file holds for one test."""

    separator: str
    scenario: str
    entry: Entry | None
    # Whether the file has any entry for this separator.
    knows_separator: bool
    # The number of entries in the whole file.
    n_entries: int
    # Version 0.1.0 stored contract-repeatable for separators with no seed, which now skip it.
    may_be_skipped: bool = False
    # Whether any change of the answer fails, even one for the better.
    exact: bool = False

    def complaint_about_skip(self, reason: str) -> str | None:
        if self.entry is None or self.may_be_skipped:
            return None
        return f"{self.scenario} has a baseline but is skipped: {reason}. {_IF_INTENDED}"

    def compare(self, now: Figures, real_changes: Mapping[str, float]) -> Comparison:
        """``real_changes`` are the parts of the answer that an exact run has found changed."""
        if not self.knows_separator:
            about = f"{self.separator} on {self.scenario}"
            return Comparison(f"The baseline has no entry for {about}. {_UPDATE}")
        if self.entry is None:
            return Comparison()
        if mismatch := _mismatch(now, self.entry):
            complaint = f"The baseline no longer matches, so nothing was compared: {mismatch}."
            return Comparison(f"{complaint} {_UPDATE}")
        changes = changes_from(now, self.entry)
        main_changes = _minus(now["scores_db"], self.entry["scores_db"])
        level = _level_for_one_test(self.n_entries)
        gain = LossTest("score", -beyond(changes["score"], _TOLERANCES_DB["score"]))
        fields: dict[str, Any] = {
            "baseline_change_db": round(float(np.median(main_changes)), 3),
            "baseline_draws": changes,
            "improved": bool(gain.p_value <= FALSE_ALARM),
        }
        if self.exact:
            return Comparison(self._complaint_about_answer(real_changes), fields)
        if "answer" in self.entry:
            fields["answer_changed"] = bool(changed_parts(now["answer"], self.entry["answer"]))
        for test in significant(_tests_of(changes), level):
            name = _worst_figure(now, self.entry) if test.figure == "score" else test.figure
            loss = _describe_loss(test, name, len(main_changes))
            return Comparison(f"{self.scenario} got worse than its baseline: {loss}", fields)
        return Comparison(None, fields)

    def _complaint_about_answer(self, changes: Mapping[str, float]) -> str | None:
        if self.entry is not None and "answer" not in self.entry:
            return (
                "The baseline holds scores but no answers, so --icafair-exact cannot compare. Run "
                "--icafair-update on the code as it was before your change."
            )
        if not changes:
            return None
        parts = [
            f"the {part} by {size:.0e} of its size" if np.isfinite(size) else f"the {part}"
            for part, size in changes.items()
        ]
        listed = ", ".join(parts)
        return f"The answer differs from the baseline's. Changed: {listed}. {_IF_INTENDED}"


def count_entries(entries: Entries) -> int:
    return sum(map(len, entries.values()))


def needs_every_draw(now: Figures, entry: Entry) -> bool:
    """Whether the first draws are the stored ones, and any of their figures has changed."""
    if _has_other_draws(now, entry):
        return False
    return any(len(test.changes) for test in _tests_of(changes_from(now, entry)))


def changes_from(now: Figures, entry: Entry) -> dict[str, list[float]]:
    """The change of the score and of the iterations on each draw, in dB. Below zero is worse."""
    by_part = list(_changes_by_part(now, entry).values())
    shortest = min(map(len, by_part))
    table = np.array([each[:shortest] for each in by_part])
    # The parts of an answer mostly move together, so each draw counts once: by its largest change.
    largest = table[np.abs(table).argmax(axis=0), np.arange(shortest)]
    changes = {"score": largest.round(3).tolist()}
    if "iterations" in entry and len(now["iterations"]) == len(now["scores_db"]):
        # Plus one, so that one more step on a count of two or three is not "clearly more".
        after, before = (decibels(np.add(each["iterations"], 1)) for each in (now, entry))
        changes["iterations"] = (-_minus(after, before)).round(3).tolist()
    return changes


def losses_of_the_run(results: Sequence[Figures], n_entries: int) -> Iterator[str]:
    """Losses that no test could prove on its own share of the false-alarm rate."""
    compared = [result for result in results if result["baseline_draws"]]
    if not compared:
        return
    level = _level_for_one_test(n_entries)
    spent = sum(_false_alarm_of(_tests_of(each["baseline_draws"]), level) for each in compared)
    by_separator: dict[str, list[Figures]] = {}
    for result in compared:
        by_separator.setdefault(result["separator"], []).append(result)
    tests = [test for name, group in by_separator.items() for test in _run_tests(name, group)]
    failed = {(r["separator"], r["scenario"]) for r in compared if r["outcome"] == "failed"}
    reported = set()
    for test in significant(tests, FALSE_ALARM - spent):
        key = test.separator, test.scenario
        if key in failed or (key, test.figure) in reported:
            continue
        reported.add((key, test.figure))
        where = f"in {test.scenario}" if test.scenario else "over all its scenarios"
        name = "the score" if test.figure == "score" else test.figure
        loss = _describe_loss(test, name, len(test.changes), "draws that changed")
        yield f"{test.separator} got worse than its baseline: {where}, {loss}"


def _run_tests(separator: str, results: Iterable[Figures]) -> Iterator[LossTest]:
    """A test of each scenario, and of all of them together."""
    # Scenarios with the same problem have the same draws, and a draw must count only once.
    by_problem: dict[str, Figures] = {}
    for result in sorted(results, key=lambda each: len(each["baseline_draws"]["score"])):
        by_problem[json.dumps(result["parameters"], sort_keys=True)] = result
    for figure, tolerance in _TOLERANCES_DB.items():
        changed = {}
        for result in by_problem.values():
            changes = beyond(result["baseline_draws"].get(figure, []), tolerance)
            if len(changes):
                changed[result["scenario"]] = changes
        for scenario, changes in changed.items():
            yield LossTest(figure, changes, scenario, separator)
        if len(changed) > 1:
            together = np.concatenate(list(changed.values()))
            yield LossTest(figure, together, None, separator)
            far = together[np.abs(together) > _FAR_DB]
            # Among many small changes, a few stalls would go unseen.
            if figure == "score" and 2 * len(far) < len(together):
                yield LossTest(figure, far, None, separator)


def _level_for_one_test(n_entries: int) -> float:
    return FALSE_ALARM / 2 / n_entries


def _false_alarm_of(tests: Sequence[LossTest], false_alarm: float) -> float:
    """The largest part of their share of the false-alarm rate that these tests can have used."""
    level = shared_level(tests, false_alarm)
    return level * sum(test.least_p_value <= level for test in tests)


def _tests_of(changes: Mapping[str, list[float]]) -> list[LossTest]:
    return [LossTest(name, beyond(each, _TOLERANCES_DB[name])) for name, each in changes.items()]


def _describe_loss(test: LossTest, name: str, n_draws: int, draws: str = "paired draws") -> str:
    lost = test.changes[test.changes < 0]
    loss_db = -np.median(lost)
    how = f"fell by a median of {loss_db:.2f} dB"
    if test.figure == "iterations":
        how = f"rose to a median of {10 ** (loss_db / 10):.1f} times as many"
    return f"{name} {how} on {len(lost)} of {n_draws} {draws}. {_IF_INTENDED}"


def _changes_by_part(now: Figures, entry: Entry) -> dict[str, Array]:
    changes = {entry["metric"]: _minus(now["scores_db"], entry["scores_db"])}
    for part, stored in entry.get("parts_db", {}).items():
        if part in now["parts_db"]:
            changes[f"the score of the {part}"] = _minus(now["parts_db"][part], stored)
    return changes


def _worst_figure(now: Figures, entry: Entry) -> str:
    """The main score, unless another part lost clearly more."""
    losses = {name: each.mean() for name, each in _changes_by_part(now, entry).items()}
    worst = min(losses, key=losses.__getitem__)
    return worst if losses[worst] < 2 * losses[entry["metric"]] else str(entry["metric"])


def _minus(now: Any, stored: Any) -> Array:
    count = min(len(now), len(stored))
    return np.asarray(np.subtract(now[:count], stored[:count]))


def _has_other_draws(now: Figures, entry: Entry) -> bool:
    differences = _minus(now["fingerprints"], entry["fingerprints"])
    return bool(np.abs(differences).max() > _FINGERPRINT_TOLERANCE)


def _mismatch(now: Figures, entry: Entry) -> str | None:
    names = {"seed": "seed", "parameters": "scenario", "metric": "metric", "encoder": "encoder"}
    for key, name in names.items():
        if entry[key] != now[key]:
            return f"the {name} was {entry[key]} and is now {now[key]}"
    if _has_other_draws(now, entry):
        return "the same seed now draws other data (other recordings, or another random stream)"
    if gone := entry.get("parts_db", {}).keys() - now["parts_db"].keys():
        return f"the answer has lost a part (the {min(gone)} is no longer given beside another)"
    return None
