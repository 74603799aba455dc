"""A run from start to end: refuse bad options early, gather results, write the files."""

import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .._validation import BadInput
from .options import Options

if TYPE_CHECKING:
    from ..reports.results import Result
    from .cases import Case

# An item's place in the order of definition, which neither xdist nor shuffling changes.
PLACE = pytest.StashKey[int]()
# Whether the user has chosen only some tests of the item's suite, as -k does.
IS_NARROWED = pytest.StashKey[bool]()


def case_of(item: pytest.Item) -> Any:
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    return parameters.get("icafair_case", getattr(item, "icafair_case", None))


class Session:
    """Only the controller reads and writes files, so xdist workers may be on other machines."""

    def __init__(self, options: Options) -> None:
        self._options, self._config = options, options.config
        self._is_worker = hasattr(self._config, "workerinput")
        self._cases: list[tuple[str, Case]] = []
        self._results: list[Result] = []
        self._unfinished: dict[str, list[Result]] = {}
        self._notes: list[str] = []
        self._written: list[str] = []
        self._errors: list[str] = []
        self._places = itertools.count()

    # First, so that xdist starts no worker for a run that is refused.
    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        options, config = self._options, self._config
        try:
            if self._is_worker:
                options.stored = vars(config)["workerinput"]["icafair_baseline"]
            elif options.baseline or options.reports or options.audio:
                self._check_files()
            if options.targets:
                from .targets import target_cases

                self._cases = target_cases(options)
                if config.args_source != pytest.Config.ArgsSource.ARGS:
                    config.args = []
        except (BadInput, TypeError, ImportError) as error:
            raise pytest.UsageError(str(error)) from None

    def _check_files(self) -> None:
        from .._text import is_missing
        from ..baselines.file import read_baseline
        from ..reports.files import check_report_path, check_writable

        options = self._options
        for path in filter(None, [*options.reports, options.baseline]):
            is_missing(path)  # raises a clear error for a loop of symbolic links
        for path in options.reports:
            if options.baseline and path.resolve() == options.baseline.resolve():
                raise BadInput(f"The report would overwrite the baseline {path}. Rename one.")
            check_report_path(path)
        if options.baseline:
            if options.update:
                check_writable(options.baseline)
            options.stored = read_baseline(options.baseline, may_be_missing=options.update)
        options.recordings  # noqa: B018 (indexing them finds a missing folder or a broken file)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["icafair_baseline"] = self._options.stored

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        item.stash[PLACE] = next(self._places)

    # First, so that -k and the like see these items too.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        if self._cases:
            from .targets import collect

            items += collect(session, self._cases)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        cases = {item: case for item in session.items if (case := case_of(item))}
        selected = Counter(id(case.suite) for case in cases.values())
        for item, case in cases.items():
            item.stash[IS_NARROWED] = selected[id(case.suite)] < case.n_siblings

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self._is_worker:
            return
        if hasattr(report, "icafair_unfinished"):
            self._unfinished[report.nodeid] = report.icafair_unfinished
        if hasattr(report, "icafair"):
            self._results += report.icafair
            self._unfinished.pop(report.nodeid, None)
        elif report.failed:
            self._results += self._unfinished.pop(report.nodeid, [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        options, given = self._options, self._config.option
        if self._is_worker or given.collectonly or getattr(given, "setuponly", False):
            return
        if not any([self._results, options.reports, options.baseline, options.fuzz]):
            return  # this run did not use the plugin
        from ..reports.files import write_report
        from ..reports.results import as_shown, in_order, never_judged, of_suites

        self._results = in_order(
            self._results, [case.heading.suite or "" for _, case in self._cases]
        )
        self._errors += never_judged(self._results)
        if options.fuzz and not of_suites(self._results):
            self._errors.append("Nothing was fuzzed: --icafair-fuzz needs --icafair or fuzz().")
        if options.baseline:
            with self._keeping_errors():
                self._finish_baseline(options.baseline)
        for path in options.reports:
            with self._keeping_errors():
                write_report(path, as_shown(self._results), self._errors)
                self._written.append(str(path))
        if self._errors and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        """Record an error and go on, so that the other files are still written."""
        try:
            yield
        except BadInput as error:
            self._errors.append(str(error))

    def _finish_baseline(self, path: Path) -> None:
        from ..baselines.compare import count_entries, losses_of_the_run
        from ..baselines.file import update_baseline
        from ..reports.results import of_scenarios
        from ..reports.terminal import baseline_lines

        options, results = self._options, of_scenarios(self._results)
        if options.update:
            if self._errors:
                raise BadInput(f"Nothing was stored in {path}, because of the errors above.")
            if not (stored := update_baseline(path, results)):
                raise BadInput(f"Nothing was stored in {path}: no scenario passed.")
            self._notes.append(f"Stored {stored} results in {path}.")
        # An ini key stays set when the user runs tests that have nothing to do with it.
        elif results or self._config.option.icafair_baseline:
            losses = list(losses_of_the_run(results, count_entries(options.stored)))
            self._notes += baseline_lines(results, options.stored, path, has_lost=bool(losses))
            self._errors += losses
            if all(result["baseline_change_db"] is None for result in results):
                raise BadInput(f"Nothing was compared with {path}.")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not (self._results or self._notes or self._written or self._errors):
            return
        from ..reports.results import as_shown, of_suites
        from ..reports.terminal import summary_lines

        suites = as_shown(of_suites(self._results))
        in_full = self._options.shows_table(len(suites))
        wrote = [f"Wrote {', '.join(self._written)}."] if self._written else []
        # No test need have failed, so pytest's own last line may not show these.
        errors = [f"FAILED: {error}" for error in self._errors]
        if lines := summary_lines(suites, [self._notes, wrote, errors], in_full=in_full):
            terminalreporter.section("icafair")
        for line in lines:
            terminalreporter.line(line, red=line in errors, bold=line in errors)
