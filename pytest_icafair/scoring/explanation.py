"""The message for a low score: a table with a row for each source, and the likely causes."""

from dataclasses import dataclass, replace

from .._text import aligned
from ..metrics.arrays import decibels
from ..mixtures.mixture import Mixture
from .diagnosis import gain_matrix
from .limits import attainable
from .score import Finding, Score
from .thresholds import Fraction, Threshold

_MAX_ROWS = 8
_MAX_PICTURED_SOURCES = 64


@dataclass(frozen=True)
class Explanation:
    text: str
    findings: tuple[Finding, ...] = ()
    # Failures with the same cause are reported together. None is a cause that is not known.
    cause: str | None = None
    # The cause in one line, with this failure's own figures.
    headline: str | None = None
    # |WA|, for a report to picture.
    gain: list[list[float]] | None = None

    @property
    def diagnosis(self) -> list[str]:
        return [str(finding) for finding in self.findings]

    def led_by(self, finding: Finding) -> "Explanation":
        """A copy in which this finding comes first, and is the cause."""
        findings = (finding, *self.findings)
        return replace(
            self,
            findings=findings,
            cause=finding.cause,
            headline=str(replace(finding, declaration="")),
        )


def explain_shortfall(
    score: Score, mixture: Mixture, threshold: Threshold, findings: list[Finding]
) -> Explanation:
    worst, share = score.worst, ""
    if isinstance(threshold, Fraction) and score.bound_db is not None and not score.may_be_luck:
        share = f" ({threshold.share:g} of the {score.bound_name})"
    achieved_db, required_db = score.achieved_db[worst], score.required_db[worst]
    headline = (
        f"{score.metric} of the {score.part}: {mixture.label(worst)} reached {achieved_db:.1f} dB, "
        f"and {required_db:.1f} dB is required{share}."
    )
    lines = [headline, f"On {mixture.description}:", "", *_table(score, mixture)]
    gain, outputs = None, score.outputs
    if score.unmixing is not None and outputs is not None and len(outputs) <= _MAX_PICTURED_SOURCES:
        gain = gain_matrix(score.unmixing, mixture)[outputs[outputs >= 0]].round(3).tolist()
    explanation = Explanation("\n".join(lines), gain=gain)
    for finding in reversed(findings):
        explanation = explanation.led_by(finding)
    return explanation


def _table(score: Score, mixture: Mixture) -> list[str]:
    columns = {"achieved": score.achieved_db, "required": score.required_db}
    if score.bound_db is not None:
        columns[score.bound_name] = score.bound_db
    if score.metric == "SINR" and (estimate := attainable(mixture)) is not None:
        columns["attainable (est.)"] = decibels(estimate)
    shown = sorted((score.achieved_db - score.required_db).argsort()[:_MAX_ROWS])
    rows = [
        [
            mixture.label(source).removeprefix("source "),
            *(f"{column[source]:.1f} dB" for column in columns.values()),
            "short" if score.short[source] else "",
        ]
        for source in shown
    ]
    lines = aligned([["source", *columns, ""], *rows], text_columns=0)
    if hidden := len(score.achieved_db) - len(shown):
        lines.append(f"and {hidden} sources that did better")
    return [f"  {line}" for line in lines]
