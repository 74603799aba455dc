"""A plugin that ``--icafair-write`` loads into the run of its draft, to hear of each test.

It writes a line of JSON when a test starts and another when it ends. A test that the file already
names is not run again, so a run can carry on after a test that hung.
"""

import json
import os
from pathlib import Path
from typing import Any

import pytest

from ..writing.rehearsal import EVENTS_VARIABLE
from .session import case_of

_KEYS = ("scenario", "variant", "outcome", "gate_failed", "cause", "headline", "message")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    lines = Path(os.environ[EVENTS_VARIABLE]).read_text("utf-8").splitlines()
    started = {json.loads(line)["test"] for line in lines}
    items[:] = [item for item in items if item.name not in started]


def pytest_runtest_setup(item: pytest.Item) -> None:
    heading = case_of(item).heading
    _write({"test": item.name, "scenario": heading.scenario, "variant": heading.variant})


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    for result in getattr(report, "icafair", [])[:1]:
        _write({"test": report.nodeid.partition("::")[2]} | {key: result[key] for key in _KEYS})


def _write(event: dict[str, Any]) -> None:
    with Path(os.environ[EVENTS_VARIABLE]).open("a", encoding="utf-8") as file:
        file.write(f"{json.dumps(event)}\n")
