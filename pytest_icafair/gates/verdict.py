"""A verdict as plain data, which can be attached to a test report and written as JSON."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, TypeAlias

Outcome: TypeAlias = Literal["passed", "failed", "skipped", "xfailed"]


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of one scenario.

    A verdict is true if the scenario passed. Figures in dB are those of the worst source.

    Attributes
    ----------
    scenario : str
        The scenario's name.
    outcome : {"passed", "failed", "skipped", "xfailed"}
        "xfailed" appears only in reports. Reports show a measurement that passed as "measured".
    message : str
        Why the scenario did not pass.
    trials : int
        How many times the separator was called.
    misses : int
        How many draws fell short of the threshold.
    gate_failed : bool
        Whether the scenario itself failed. It is false if the failure comes only from a baseline
        or from an ``xfail`` entry that is out of date.
    separator : str or None
        The separator's name, in the tests of a suite.
    kind : str
        The scenario's kind, such as "accuracy".
    record : {"scenario", "fuzz", "assertion"}
        Whether the verdict comes from a scenario, a fuzzing search or an assertion.
    seed : int or None
        The seed from which the problems were drawn.
    parameters : dict
        The scenario's settings that decide what is drawn.
    encoder : str or None
        The encoder's name and version, for coded audio.
    metric : str or None
        The name of the score.
    scores_db : list of float
        The score on each draw.
    fingerprints : list of float
        For each draw, a number that tells it apart from other draws.
    required_db : float or None
        The score that was required on the first draw.
    bound_db : float or None
        The score that no linear separator can exceed on the first draw.
    reference_db : float or None
        The reference level on the first draw. A room has it in place of a bound.
    attainable_db : float or None
        An estimate of what the best blind method reaches on the first draw.
    do_nothing_db : float or None
        The score that is reached on the first draw without separating.
    seconds_per_fit : float or None
        The mean time of a fit, without the separator's very first call.
    warnings : list of str
        The warnings that the separator gave.
    diagnosis : list of str
        The likely causes of a failure.
    gain : list of list of float, or None
        The magnitudes of ``W @ A`` on the draw that the message describes.
    study : str or None
        The name of the scenario's entry in its file.
    swept : dict
        This scenario's values of the keys that the entry sweeps.
    draws : list of dict
        Each draw's figures, under the names of the CSV's columns, if a report was asked for.
    by_frequency : dict or None
        In a room, the worst source's score and reference level in each band, on the first draw.
        The keys are "hertz", "score_db" and "reference_db".
    remedy : str or None
        For a test that was skipped, what would make it run.
    cause : str or None
        Text that is the same for all failures that come from one fault.
    headline : str or None
        This failure, described in one line.
    variant : str or None
        With ``options=``, the values of the options, as the test's id shows them.
    suite : str or None
        The separator's name without the values of the options.
    judged : bool
        Whether any answer was scored.
    separates : bool
        Whether the separator met a threshold at least once.
    notes : list of str
        Limits on what this verdict shows.
    parts_db : dict
        The scores of the answer's other parts, on each draw.
    iterations : list of int
        The number of iterations that the separator reported on each draw.
    baseline_draws : dict
        The change in the score and in the iterations, on each draw that was compared with the
        baseline.
    stored_draws : int
        How many draws an update of the baseline stores.
    answer : dict or None
        A few numbers that summarise the answer on the first draw.
    answer_changed : bool
        Whether ``answer`` differs from the one in the baseline.
    baseline_change_db : float or None
        The median change in the score from the baseline.
    improved : bool
        Whether the score is clearly better than in the baseline.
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
