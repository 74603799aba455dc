"""The entry point. pytest loads it in every run, so nothing here imports numpy."""

from collections.abc import Generator

import pytest

from .. import _journal
from .fixtures import (  # noqa: F401 (pytest finds fixtures in the entry point's namespace)
    ica_benchmark,
    ica_mixing_matrix,
    ica_mp3_mixture,
    ica_noise_level,
    ica_noisy_mixture,
    icafair_parameters,
)
from .options import OPTIONS, Options, add_options
from .session import Session

JOURNAL = pytest.StashKey[_journal.Journal]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "icafair(**parameters): set an ica_* fixture's parameters; a list sweeps one"
    )
    config.stash[OPTIONS] = options = Options(config)
    config.pluginmanager.register(Session(options), "icafair-session")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if suite := getattr(metafunc.function, "icafair_suite", None):
        from .cases import parametrise_suite

        parametrise_suite(metafunc, suite)
    elif "icafair_parameters" in metafunc.fixturenames or metafunc.definition.get_closest_marker(
        "icafair"
    ):
        from .marker import parametrise_fixtures

        parametrise_fixtures(metafunc)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    options = item.config.stash[OPTIONS]
    journal = item.stash[JOURNAL] = _journal.Journal(
        lambda: options.command(options.selector(item)),
        detailed=bool(options.reports),
    )
    with _journal.keeping(journal):
        return (yield)


# Outermost, so that the outcome is read after pytest has applied xfail marks.
@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and JOURNAL in item.stash:
        if verdicts := item.stash[JOURNAL].verdicts:
            from .attachment import attach

            attach(verdicts, item, report)
        del item.stash[JOURNAL]
    return report
