"""A verdict as plain data, fit to ride on a test report and to be written as JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..contracts.trial import Trial, Usage
from ..metrics.arrays import DB_LIMIT, decibels
from ..metrics.indices import amari_index, md_index
from ..mixtures.mixture import Mixture
from ..scoring.explanation import Explanation
from ..scoring.limits import attainable, do_nothing_mer_db
from ..scoring.score import Score

_FINGERPRINT_SAMPLES = 512


@dataclass(repr=False)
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
    cause : str or None
        The words that other failures from the same fault would share.
    variant, suite : str or None
        Under ``options=``: the values, as in the test's id, and the separator's name without them.
    judged : bool
        Whether any answer was scored.
    notes : list of str
        What the verdict does not assure.
    parts_db, iterations
        For each draw, the scores of the answer's other parts, and the iterations reported.
    baseline_change_db, improved, baseline_draws
        The median change from the baseline, whether it is a clear gain, and for each figure how
        many draws got far worse and how many far better.
    """

    scenario: str
    outcome: Literal["passed", "failed", "skipped", "xfailed"] = "passed"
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
    cause: str | None = None
    variant: str | None = None
    suite: str | None = None
    judged: bool = False
    notes: list[str] = field(default_factory=list)
    parts_db: dict[str, list[float]] = field(default_factory=dict)
    iterations: list[int] = field(default_factory=list)
    baseline_draws: dict[str, list[int]] = field(default_factory=dict)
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

    def add_scores(self, scores: list[Score], mixture: Mixture, *, levels: bool) -> None:
        """``levels`` adds the attainable level or the do-nothing floor, which cost about a fit."""
        score, *others = scores
        if not self.scores_db:
            self.metric, self.encoder = score.metric, mixture.encoder
            self.by_frequency = score.by_frequency
            if score.required_db.min() > -DB_LIMIT:
                self.required_db = _rounded(score.required_db.min())
            vars(self).update(_ceiling(score, mixture))
            if levels and score.metric == "SINR" and (estimate := attainable(mixture)) is not None:
                self.attainable_db = _rounded(decibels(estimate.min()))
            if levels and score.metric == "MER":
                self.do_nothing_db = _rounded(do_nothing_mer_db(mixture))
        self.scores_db.append(_rounded(score.achieved_db.min()))
        for other in others:
            name = other.part.split()[0]
            self.parts_db.setdefault(name, []).append(_rounded(other.achieved_db.min()))
        fingerprint = _fingerprint(mixture)
        # A function of the user's may change its noise by too little for the samples to show.
        if "draw" in self.parameters and score.bound_db is not None:
            fingerprint += _rounded(score.bound_db.min()) / 10
        self.fingerprints.append(fingerprint)

    def add_details(self, trial: Trial) -> None:
        score, A = trial.scores[0], trial.mixture.underlying.mixing
        figures = {
            "draw": trial.number,
            "worst_db": _rounded(score.achieved_db.min()),
            "mean_db": _rounded(score.achieved_db.mean()),
            "sources_db": score.achieved_db.round(3).tolist(),
            "iterations": trial.n_iter,
            "seconds": trial.usage.seconds[-1],
        }
        W = score.unmixing
        # The indices need all of WA: they would not see what leaks in from sources not judged.
        whole = not (trial.mixture.is_room or "targets" in self.parameters)
        if whole and W is not None and W.shape == A.T.shape:
            figures |= {f.__name__: float(f"{f(W, A):.6g}") for f in (amari_index, md_index)}
        self.draws.append(figures | _ceiling(score, trial.mixture))

    def add_usage(self, usage: Usage) -> None:
        self.trials, self.warnings = len(usage.seconds), sorted(usage.warnings)
        self.judged = usage.judged
        if timed := [each for each in usage.seconds if each is not None]:
            self.seconds_per_fit = round(sum(timed) / len(timed), 6)

    def fail(self, explanation: Explanation, before: str = "", after: str = "") -> None:
        self.outcome, self.gain = "failed", explanation.gain
        self.message = "\n\n".join(filter(None, [before + explanation.text, after]))
        for finding in explanation.diagnosis:
            self.add_finding(finding)

    def add_finding(self, finding: str) -> None:
        self.message += ("\n" if self.diagnosis else "\n\n") + f"Diagnosis: {finding}"
        self.diagnosis.append(finding)

    def end_with(self, rerun: str) -> None:
        """Close a failure's message with how to see it again."""
        if self.outcome in ("failed", "xfailed"):
            seed = "Drawn from your own generator" if self.seed is None else f"Seed {self.seed}"
            self.message += f"\n\n{seed}. Rerun: {rerun}"


def shown_outcome(outcome: str, kind: str) -> str:
    """A measurement has no threshold, so "passed" would claim too much."""
    return "measured" if (outcome, kind) == ("passed", "measurement") else outcome


def _ceiling(score: Score, mixture: Mixture) -> dict[str, float]:
    """The worst source's bound, or in a room its reference level."""
    name = "reference_db" if mixture.is_room else "bound_db"
    return {} if score.bound_db is None else {name: _rounded(score.bound_db.min())}


def _fingerprint(mixture: Mixture) -> float:
    """A number of about unit size that moves with the draw but, unlike a hash, not rounding."""
    # An encoder can magnify rounding, so take what went into it. Its version is stored apart.
    signals = mixture.sources if mixture.encoder else mixture.observed
    values = signals[:, :: signals.shape[1] // _FINGERPRINT_SAMPLES + 1].astype(float)
    values -= values.mean(axis=1, keepdims=True)
    pattern = np.cos(np.arange(values.size) ** 2 % 1009)
    return round(float(values.ravel() @ pattern / (np.linalg.norm(values) or 1)), 5)


def _rounded(value_db: object) -> float:
    return round(float(np.asarray(value_db)), 3)
