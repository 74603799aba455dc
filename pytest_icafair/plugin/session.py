"""A run from start to end: refuse bad options early, gather results, write the files."""

from typing import TYPE_CHECKING, Any

import pytest

from .._validation import BadInput
from .options import Options

if TYPE_CHECKING:
    from ..reports.results import Result
    from .cases import Case


class Session:
    """Only the controller reads and writes files, so xdist workers may be on other machines."""

    def __init__(self, options: Options) -> None:
        self._options, self._config = options, options.config
        self._is_worker = hasattr(self._config, "workerinput")
        self._cases: list[tuple[str, Case]] = []
        self._results: list[Result] = []
        self._notes: list[str] = []
        self._errors: list[str] = []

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
        from ..gates.baseline_file import read_baseline
        from ..reports.files import check_report_path, check_writable

        options = self._options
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

    # First, so that -k and the like see these items too.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        if self._cases:
            from .targets import collect

            items += collect(session, self._cases)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not self._is_worker:
            self._results += getattr(report, "icafair", [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        options = self._options
        idle = not (self._results or options.reports or options.baseline)
        if idle or self._is_worker or self._config.option.collectonly:
            return
        from ..reports.results import in_order, never_judged

        self._results = in_order(self._results, [case.separator for _, case in self._cases])
        for name in never_judged(self._results):
            self._errors.append(f"Nothing was judged for {name}: every scenario was skipped.")
        for step in (self._finish_baseline, self._write_reports):
            try:
                step()
            except (BadInput, OSError) as error:
                self._errors.append(str(error))
        if self._errors and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _finish_baseline(self) -> None:
        from ..gates.baseline_file import update_baseline
        from ..reports.results import of_scenarios

        path, results = self._options.baseline, of_scenarios(self._results)
        if path and self._options.update:
            self._notes.append(f"Stored {update_baseline(path, results)} results in {path}.")
        elif path:
            compared = sum(result["baseline_change_db"] is not None for result in results)
            improved = sum(result["improved"] for result in results)
            self._notes.append(f"Compared {compared} results with {path}; {improved} improved.")

    def _write_reports(self) -> None:
        from ..reports.files import write_report

        for path in self._options.reports:
            write_report(path, self._results)
            self._notes.append(f"Wrote {path}.")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not (self._results or self._notes or self._errors):
            return
        from ..reports.results import of_suites
        from ..reports.terminal import summary_lines

        suites = of_suites(self._results)
        lines = [*(summary_lines(suites) if suites else []), *self._notes]
        if lines or self._errors:
            terminalreporter.section("icafair")
        for line in lines:
            terminalreporter.line(line)
        for error in self._errors:
            terminalreporter.line(error, red=True, bold=True)
