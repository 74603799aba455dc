"""The third step: make the verdict. Nothing else says passed, failed, xfailed or skipped."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ..baselines.compare import Baseline, Comparison
from ..contracts.model import Usage
from ..scenario.model import Scenario
from .known_failures import KnownFailure
from .plan import Skip
from .record import Failure, OwnSkip, Record, Refusal, figures_of
from .verdict import Outcome, Verdict

Evidence: TypeAlias = Record | Skip | OwnSkip | Refusal


@dataclass(frozen=True, kw_only=True)
class Heading:
    """What a verdict is about. The fields are described in ``Verdict``."""

    scenario: str
    kind: str
    record: Literal["scenario", "fuzz", "assertion"]
    seed: int | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    study: str | None = None
    swept: dict[str, Any] = field(default_factory=dict)
    separator: str | None = None
    suite: str | None = None
    variant: str | None = None


def heading_of(scenario: Scenario, seed: int) -> Heading:
    study, swept = scenario.sweep or (scenario.name, {})
    return Heading(
        scenario=scenario.name,
        kind=scenario.kind,
        record="scenario",
        seed=seed,
        parameters=dict(scenario.parameters),
        study=study,
        swept=swept,
    )


def decide(
    evidence: Evidence,
    heading: Heading,
    usage: Usage,
    known: KnownFailure | None = None,
    baseline: Baseline | None = None,
) -> Verdict:
    fields = vars(heading) | _usage_fields(usage)
    comparison = None
    if isinstance(evidence, Record):
        fields |= _record_fields(evidence)
        if baseline and not (known or evidence.failure or evidence.unchecked):
            comparison = baseline.compare(fields, evidence.changed_parts)
            fields |= comparison.fields
    elif isinstance(evidence, Skip):
        fields["remedy"] = evidence.remedy
    else:
        fields["kind"] = "error"

    outcome, message = _outcome(evidence, heading, usage, known, baseline, comparison)
    is_own_failure = isinstance(evidence, Record) and bool(evidence.failure or evidence.unchecked)
    return Verdict(**fields, outcome=outcome, message=message, gate_failed=is_own_failure)


def _outcome(
    evidence: Evidence,
    heading: Heading,
    usage: Usage,
    known: KnownFailure | None,
    baseline: Baseline | None,
    comparison: Comparison | None,
) -> tuple[Outcome, str]:
    """The outcome, and the reason for it."""
    if isinstance(evidence, Refusal):
        return "failed", evidence.message

    if problem := _problem(evidence, heading, usage):
        return ("xfailed", f"{known.reason}\n{problem}") if known else ("failed", problem)

    if isinstance(evidence, Skip | OwnSkip):
        if baseline and (complaint := baseline.complaint_about_skip(evidence.reason)):
            return "failed", complaint
        is_xfail = isinstance(evidence, OwnSkip) and evidence.is_xfail
        return ("xfailed" if is_xfail else "skipped"), evidence.reason

    if known:
        return "failed", (
            f"The xfail entry {known.glob!r} ({known.reason}) is stale: {heading.scenario} "
            "passed with no missed trial. Remove the entry, or narrow it."
        )
    if comparison and comparison.complaint:
        return "failed", comparison.complaint
    return "passed", ""


def _problem(evidence: Record | Skip | OwnSkip, heading: Heading, usage: Usage) -> str | None:
    """What the separator did wrong, or why a check that the user asked for was not made."""
    if isinstance(evidence, Record) and evidence.failure:
        described = _describe(evidence.failure, heading, usage)
        if evidence.unchecked:
            return f"{described}\n{_cannot_check(heading, evidence.unchecked)}"
        return described
    if isinstance(evidence, Record) and evidence.unchecked:
        return f"{_cannot_check(heading, evidence.unchecked)} Its score alone would pass."
    if isinstance(evidence, Skip) and evidence.was_requested:
        return _cannot_check(heading, evidence.reason)
    return None


def _cannot_check(heading: Heading, reason: str) -> str:
    return f"You asked for {heading.scenario}, but its check cannot be made: it {reason}."


def _describe(failure: Failure, heading: Heading, usage: Usage) -> str:
    opening = f"{heading.scenario} {failure.summary}\n" if failure.summary else ""
    paragraphs = [
        opening + failure.explanation.text,
        "\n".join(f"It warned: {warning}" for warning in sorted(usage.warnings)),
        "\n".join(f"Diagnosis: {finding}" for finding in failure.explanation.diagnosis),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _usage_fields(usage: Usage) -> dict[str, Any]:
    timed = [seconds for seconds in usage.seconds if seconds is not None]
    return {
        "trials": len(usage.seconds),
        "warnings": sorted(usage.warnings),
        "judged": usage.judged,
        "seconds_per_fit": round(sum(timed) / len(timed), 6) if timed else None,
    }


def _record_fields(record: Record) -> dict[str, Any]:
    fields = record.levels | figures_of(record.draws)
    fields |= {
        "misses": sum(draw.result == "miss" for draw in record.draws),
        "draws": [draw.details for draw in record.draws if draw.details],
        "answer": record.answer,
        "separates": record.separates,
        "stored_draws": min(len(record.draws), record.most_stored),
        "notes": list(record.notes),
    }
    if record.failure:
        explanation = record.failure.explanation
        fields |= {
            "diagnosis": explanation.diagnosis,
            "cause": explanation.cause,
            "headline": explanation.headline,
            "gain": explanation.gain,
        }
    return fields
