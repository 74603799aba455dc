"""The entry point. pytest loads it in every run, so nothing here imports numpy."""

from collections.abc import Generator
from contextlib import AbstractContextManager, nullcontext

import pytest

from .. import _recorder
from . import collection, fixtures
from .options import OPTIONS, Options, add_options
from .rerun import node_id, rerun_command
from .session import Session, case_of

RECORDER = pytest.StashKey[_recorder.Recorder]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    add_options(parser)
    # Not through pytest_plugins, for each of which pytest reads every package's entry points.
    pluginmanager.register(collection)
    pluginmanager.register(fixtures)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> pytest.ExitCode | None:
    if config.option.icafair_write is None or config.option.help:
        return None
    from .write import write

    return write(config)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "icafair(**parameters): set an ica_* fixture's parameters; a list sweeps one"
    )
    config.stash[OPTIONS] = options = Options(config)
    config.pluginmanager.register(Session(options), "icafair-session")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    marked = metafunc.definition.get_closest_marker("icafair")
    if suite := getattr(metafunc.function, "icafair_suite", None):
        suite.parametrise(metafunc)
    elif marked or "icafair_parameters" in metafunc.fixturenames:
        from .marker import parametrise_fixtures

        parametrise_fixtures(metafunc)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    options = item.config.stash[OPTIONS]
    recorder = item.stash[RECORDER] = _recorder.Recorder(
        [], lambda: rerun_command(options, [node_id(item)]), detailed=bool(options.reports)
    )
    with _recorder.recording(recorder), _keeping_files(options, item):
        return (yield)


def _keeping_files(options: Options, item: pytest.Item) -> AbstractContextManager[None]:
    if options.keep is None:
        return nullcontext()
    from ..separators.fit_folders import keeping

    return keeping(options.keep, item.name)


# Outermost, so that the outcome is read after pytest has applied xfail marks.
@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "setup" and not report.skipped and (case := case_of(item)):
        from .attachment import as_results

        # In case its set-up failed, or its xdist worker dies before the next report.
        vars(report)["icafair_unfinished"] = as_results([case.unfinished()], item, "failed")
    elif report.when == "call" and RECORDER in item.stash and item.stash[RECORDER].verdicts:
        from .attachment import attach

        attach(item.stash[RECORDER].verdicts, item, report)
        item.stash[RECORDER].verdicts.clear()  # each subtest has a report of its own
    return report
