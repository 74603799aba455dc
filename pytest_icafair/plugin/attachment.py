"""Put a test's verdicts on its report as plain data, which xdist can send between processes."""

import json
from collections.abc import Sequence
from dataclasses import replace

import pytest

from ..gates.verdict import Verdict
from ..reports.results import Result, median_db
from .libraries import libraries_of
from .options import OPTIONS
from .session import IS_NARROWED, PLACE, case_of


def attach(verdicts: Sequence[Verdict], item: pytest.Item, report: pytest.TestReport) -> None:
    outcome = "xfailed" if report.skipped and hasattr(report, "wasxfail") else report.outcome
    vars(report)["icafair"] = results = as_results(_merged(verdicts), item, outcome)
    if isinstance(report.longrepr, tuple) and verdicts[0].separator is not None:
        # The skip was raised in the plugin's code. Show the user's test file as its location.
        file = item.config.rootpath / item.nodeid.partition("::")[0]
        report.longrepr = str(file), 1, report.longrepr[2]
    # The schema of JUnit's default family, xunit2, allows a test case no properties.
    if item.config.getoption("xmlpath", None) and item.config.getini("junit_family") != "xunit2":
        properties = _headline(next((r for r in results if r["outcome"] != "passed"), results[0]))
        item.user_properties += properties
        report.user_properties += properties


def as_results(verdicts: Sequence[Verdict], item: pytest.Item, outcome: str) -> list[Result]:
    """The verdicts as dictionaries. ``outcome`` is the outcome that pytest gave the test."""
    case = case_of(item)
    needs_versions = case and item.config.stash[OPTIONS].reports
    libraries = libraries_of(case.suite.separator.target) if needs_versions else {}
    about = {"test": item.nodeid, "place": item.stash.get(PLACE, 0), "libraries": libraries}
    about["aliases"] = list(case.aliases) if case else []
    about["is_narrowed"] = item.stash.get(IS_NARROWED, False)
    results = []
    for verdict in verdicts:
        result = vars(verdict) | about
        # An assertion that fell short inside `pytest.raises` has passed, as its test has.
        if verdict.separator is not None or not verdict.passed:
            result["outcome"] = outcome
        # An assertion does not know the separator, so the test's name is used for it.
        result["separator"] = verdict.separator or item.nodeid.partition("[")[0]
        results.append(result)
    # Go through JSON to remove numpy scalars, which cause an internal error under xdist.
    return list(json.loads(json.dumps(results)))


def _merged(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """One verdict for the assertions that a test makes on one kind of mixture."""
    groups: dict[object, list[Verdict]] = {}
    for verdict in verdicts:
        key = verdict.separator, verdict.scenario, verdict.metric, verdict.outcome
        groups.setdefault(key, []).append(verdict)
    return [
        replace(
            group[0],
            trials=sum(each.trials for each in group),
            misses=sum(each.misses for each in group),
            scores_db=[score for each in group for score in each.scores_db],
            fingerprints=[value for each in group for value in each.fingerprints],
        )
        for group in groups.values()
    ]


def _headline(result: Result) -> list[tuple[str, object]]:
    keys = ("separator", "scenario", "kind", "trials", "metric", "required_db", "bound_db", "seed")
    figures = {key: result[key] for key in keys} | {"score_db": median_db(result)}
    return [(f"icafair_{key}", value) for key, value in figures.items() if value is not None]
