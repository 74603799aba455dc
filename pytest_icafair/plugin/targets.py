"""``--icafair=MODULE:NAME``: a suite with no test file."""

import dataclasses
import glob
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

from .._validation import BadInput
from ..scenario.library import names_a_file
from ..separators.adapter import adapt
from ..separators.naming import separator_name
from .cases import Case, Suite, run_case
from .conformance import Conformance
from .options import Options

__tracebackhide__ = True


def target_cases(options: Options) -> list[Case]:
    config = options.config
    # Bare `pytest` leaves the current folder off the path, and that is where a user's module is.
    if (here := str(config.invocation_params.dir)) not in sys.path:
        sys.path.insert(0, here)
    by_separator = {}
    for target in options.targets:
        adapter = adapt(_load(target), options.sources)
        suite: Suite = Conformance(adapter)
        if options.fuzz:
            from .fuzzing import fuzz_suite  # Hypothesis is slow to import

            suite = fuzz_suite(adapter)
        name = separator_name(adapter, target)
        by_separator[name] = [
            dataclasses.replace(case, arguments=_arguments(target, case, options))
            for case in suite.cases(name, options, [config.rootpath])
        ]
    # Scenario by scenario, so that the separators find each other's coded mixtures still cached.
    return [case for together in zip(*by_separator.values(), strict=True) for case in together]


def collect(session: pytest.Session, cases: Sequence[Case]) -> list[pytest.Item]:
    collector = _Targets.from_parent(session, name="icafair", nodeid="icafair")
    collector.cases = cases
    return list(session.genitems(collector))


class _Targets(pytest.Collector):
    cases: Sequence[Case]

    def collect(self) -> list[pytest.Item]:
        # Escaped as pytest escapes its own ids, which it must store in an environment variable.
        named = {
            f"{case.separator}[{case.name}]".encode("unicode_escape").decode(): case
            for case in self.cases
        }
        # Given whole, so that pytest splits the id as it does when --lf reads it back.
        return [
            _CaseItem.from_parent(self, name=name, nodeid=f"icafair::{name}", case=case)
            for name, case in named.items()
        ]


class _CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **node: Any) -> None:
        super().__init__(**node)
        self._case = case

    def runtest(self) -> None:
        run_case(self._case, self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / "icafair", 0, self.name


def _load(target: str) -> Any:
    module, _, name = target.partition(":")
    if not (module and name) or module.endswith(".py"):
        raise BadInput(
            f"--icafair={target} must be MODULE:NAME, as in sklearn.decomposition:FastICA or "
            "my_module:separate."
        )
    try:
        return pkgutil.resolve_name(target)
    except (Exception, SystemExit) as error:
        raise BadInput(
            f"--icafair={target} cannot be imported: {type(error).__name__}: {error}. Check the "
            "spelling, and that the module is installed or in the current folder."
        ) from None


def _arguments(target: str, case: Case, options: Options) -> list[str]:
    asked = options.scenarios or options.default_scenarios
    file = f"{asked.partition('::')[0]}::" if names_a_file(asked) else ""
    sources = [f"--icafair-sources={','.join(options.sources)}"] if options.sources else []
    return [f"--icafair={target}", *sources, f"--icafair-scenarios={file}{glob.escape(case.name)}"]
