"""A verdict as plain data, fit to ride on a test report and to be written as JSON."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, TypeAlias

Outcome: TypeAlias = Literal["passed", "failed", "skipped", "xfailed"]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What came of one scenario. It is true if it passed. Figures in dB are the worst source's.

    Attributes
    ----------
    scenario, kind, parameters, seed, encoder
        What was run: the scenario's name and kind, and what decides its draws.
    separator : str or None
        Its name, in a suite's tests.
    record : {"scenario", "fuzz", "assertion"}
        What reached the verdict.
    outcome : {"passed", "failed", "skipped", "xfailed"}
        The last only in reports, which also show a measurement that passed as "measured".
    message, diagnosis, gain
        Why it did not pass, what that points to, and |WA| on the draw described.
    trials, misses : int
        Calls of the separator, and draws that fell short.
    gate_failed : bool
        Whether the gate itself failed it, and not a baseline or a stale xfail entry.
    metric, scores_db, fingerprints
        Each draw's score, and a number that tells the draw from others.
    required_db, bound_db, reference_db, attainable_db, do_nothing_db : float or None
        Levels on the first draw. A room has a reference level in place of a bound.
    seconds_per_fit, warnings
        The separator's mean time, without its very first call, and what it warned of.
    study, swept
        The name of the scenario's entry in its file, and the values that it has of a sweep there.
    draws : list of dict
        Each draw's figures, under the names of the CSV's columns, if a report was asked for.
    by_frequency : dict or None
        In a room, the worst source's score and its reference level by band: "hertz", "score_db"
        and "reference_db", on the first draw.
    remedy : str or None
        For a test that was skipped, what would make it run.
    cause, headline : str or None
        The words that other failures from the same fault would share, and this failure's own
        one-line account of it.
    variant, suite : str or None
        Under ``options=``: the values, as in the test's id, and the separator's name without them.
    judged, separates : bool
        Whether any answer was scored, and whether the separator was seen to meet a threshold.
    notes : list of str
        What the verdict does not assure.
    parts_db, iterations
        For each draw, the scores of the answer's other parts, and the iterations reported.
    baseline_change_db, improved, baseline_draws
        The median change from the baseline, whether it is a clear gain, and the change of the
        score and of the iterations on each draw that was compared.
    stored_draws : int
        How many of its draws an update of the baseline stores.
    answer, answer_changed
        A few numbers that stand for the first draw's answer, and whether they differ from the
        baseline's.
    """

    scenario: str
    outcome: Outcome
    _: KW_ONLY
    message: str = ""
    trials: int = 0
    misses: int = 0
    gate_failed: bool = False
    separator: str | None = None
    kind: str = "assertion"
    record: Literal["scenario", "fuzz", "assertion"] = "assertion"
    seed: int | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    encoder: str | None = None
    metric: str | None = None
    scores_db: list[float] = field(default_factory=list)
    fingerprints: list[float] = field(default_factory=list)
    required_db: float | None = None
    bound_db: float | None = None
    reference_db: float | None = None
    attainable_db: float | None = None
    do_nothing_db: float | None = None
    seconds_per_fit: float | None = None
    warnings: list[str] = field(default_factory=list)
    diagnosis: list[str] = field(default_factory=list)
    gain: list[list[float]] | None = None
    study: str | None = None
    swept: dict[str, Any] = field(default_factory=dict)
    draws: list[dict[str, Any]] = field(default_factory=list)
    by_frequency: dict[str, list[float]] | None = None
    remedy: str | None = None
    cause: str | None = None
    headline: str | None = None
    variant: str | None = None
    suite: str | None = None
    judged: bool = False
    separates: bool = False
    notes: list[str] = field(default_factory=list)
    parts_db: dict[str, list[float]] = field(default_factory=dict)
    iterations: list[int] = field(default_factory=list)
    baseline_draws: dict[str, list[float]] = field(default_factory=dict)
    stored_draws: int = 0
    answer: dict[str, list[float]] | None = None
    answer_changed: bool = False
    baseline_change_db: float | None = None
    improved: bool = False

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        reason = "".join(f": {text}" for text in (self.message, *self.notes) if text)
        outcome = shown_outcome(self.outcome, self.kind)
        return f"<{self.scenario} {outcome} after {self.trials} trials{reason}>"


def with_rerun(verdict: Verdict, rerun: str) -> Verdict:
    """End a failure's message with how to see it again."""
    if verdict.outcome not in ("failed", "xfailed"):
        return verdict
    seed = "Drawn from your own generator" if verdict.seed is None else f"Seed {verdict.seed}"
    return replace(verdict, message=f"{verdict.message}\n\n{seed}. Rerun: {rerun}")


def shown_outcome(outcome: str, kind: str) -> str:
    """A measurement has no threshold, so "passed" would claim too much."""
    return "measured" if (outcome, kind) == ("passed", "measurement") else outcome
