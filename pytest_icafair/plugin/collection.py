"""A suite that pytest does not collect judges nothing, so making one is an error."""

import inspect
import sys
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from .. import _recorder
from .._validation import BadInput

# Where a module keeps the suites that were made while it was imported.
_MADE = "_icafair_suites"
# Whether a test is running. A stack, because pytester runs a session inside a test of another.
_in_a_test: list[bool] = []


def expect_collection(test: Callable[..., None], maker: str) -> None:
    __tracebackhide__ = True
    if _in_a_test and _in_a_test[-1]:
        pytest.fail(f"{maker}() makes a test, and runs nothing inside one. {_how(maker)}", False)
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame:
        frame.f_globals.setdefault(_MADE, []).append((test, maker, frame.f_lineno))


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main() -> Generator[None, Any, Any]:
    _in_a_test.append(False)
    try:
        with _recorder.recording(None):
            return (yield)
    finally:
        _in_a_test.pop()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol() -> Generator[None, object, object]:
    _in_a_test.append(True)
    try:
        return (yield)
    finally:
        _in_a_test.pop()


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    # Not a subclass, such as the one that collects doctests.
    if type(collector) is pytest.Module and report.passed and _MADE in vars(collector.obj):
        collected = list(_suites(collector, collector.obj))
        for test, maker, line in vars(collector.obj)[_MADE]:
            if not any(suite is test.icafair_suite for suite in collected):
                report.outcome, report.result = "failed", []
                report.longrepr = (
                    f"{collector.path.name}:{line}: pytest does not collect this {maker}(), so it "
                    f"would judge nothing. {_how(maker)}"
                )
    return report


def pytest_exception_interact(call: pytest.CallInfo[Any], report: pytest.CollectReport) -> None:
    """Show a mistake in a test file as its message and its line, without our own frames."""
    if call.when == "collect" and call.excinfo and call.excinfo.errisinstance(BadInput):
        in_modules = [entry for entry in call.excinfo.traceback if entry.name == "<module>"]
        places = [f"{Path(entry.path).name}:{entry.lineno + 1}: " for entry in in_modules]
        report.longrepr = f"{''.join(places[-1:])}{call.excinfo.value}"


def _suites(module: pytest.Module, holder: Any) -> Iterator[Any]:
    """The suites that pytest can run in ``holder``, which is a module or a class."""
    test_case = getattr(sys.modules.get("unittest"), "TestCase", ())
    for name, member in inspect.getmembers_static(holder):
        if isinstance(member, staticmethod):
            member = member.__func__
        if inspect.isfunction(member) and module.istestfunction(member, name):
            yield getattr(member, "icafair_suite", None)
        elif inspect.isclass(member):
            if issubclass(member, test_case):
                continue  # pytest cannot parametrise the methods of a unittest.TestCase
            if module.istestclass(member, name):
                yield from _suites(module, member)


def _how(maker: str) -> str:
    return (
        f"Write `test_ica = {maker}(my_ica)` at the top level of a test file, with a name of its "
        "own for each separator. A plain test class will also do, but a unittest.TestCase will not."
    )
