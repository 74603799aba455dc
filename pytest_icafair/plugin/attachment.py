"""Put a test's verdicts on its report as plain data, which xdist carries with no help."""

import dataclasses
import json
from collections.abc import Sequence

import pytest

from ..gates.verdict import Verdict
from ..reports.results import Result, median_db


def attach(verdicts: Sequence[Verdict], item: pytest.Item, report: pytest.TestReport) -> None:
    outcome = "xfailed" if report.skipped and hasattr(report, "wasxfail") else report.outcome
    results = []
    for verdict in _merged(verdicts):
        result = dataclasses.asdict(verdict) | {"test": item.nodeid}
        if verdict.separator is None:
            # An assertion does not know the separator, so the test stands for it.
            result["separator"] = item.nodeid.partition("[")[0]
            if not verdict.passed:
                result["outcome"] = "failed" if report.failed else "xfailed"
        else:
            result["outcome"] = outcome
        results.append(result)
    # One numpy scalar on a report is an internal error under xdist.
    vars(report)["icafair"] = json.loads(json.dumps(results))
    # record_property would warn under JUnit's xunit2 format.
    properties = _headline(next((r for r in results if r["outcome"] != "passed"), results[0]))
    item.user_properties += properties
    report.user_properties += properties


def _merged(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """One verdict for the assertions that a test makes on one kind of mixture."""
    merged: dict[object, Verdict] = {}
    for verdict in verdicts:
        key = verdict.separator, verdict.scenario, verdict.metric, verdict.outcome
        if (first := merged.setdefault(key, verdict)) is not verdict:
            first.trials += verdict.trials
            first.misses += verdict.misses
            first.scores_db += verdict.scores_db
            first.fingerprints += verdict.fingerprints
    return list(merged.values())


def _headline(result: Result) -> list[tuple[str, object]]:
    keys = ("separator", "scenario", "trials", "metric", "required_db", "bound_db", "seed")
    figures = {key: result[key] for key in keys} | {"score_db": median_db(result)}
    return [(f"icafair_{key}", value) for key, value in figures.items() if value is not None]
