"""``--icafair=MODULE:NAME`` and ``--icafair-command=TEMPLATE``: a suite with no test file."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

from .._validation import load_target
from ..separators import adapt
from ..separators.command import command
from ..separators.naming import separator_name
from .cases import Case, Running, Suite
from .conformance import Conformance
from .options import COMMAND, Options

__tracebackhide__ = True


def target_cases(options: Options) -> list[tuple[str, Case]]:
    """Pairs of the option that names a separator, and one case of that separator."""
    # Bare `pytest` leaves the current folder off the path, and that is where a user's module is.
    if (here := str(options.folder)) not in sys.path:
        sys.path.insert(0, here)
    like = None
    if options.like:
        like = adapt(load_target(options.like, "--icafair-like"), options.sources)
    by_separator = {}
    for option, target in options.targets:
        loaded = command(target) if option == COMMAND else load_target(target)
        separator = adapt(loaded, options.sources)
        suite: Suite = Conformance(separator, like=like)
        if options.fuzz:
            from .fuzzing import Fuzz  # Hypothesis is slow to import

            suite = Fuzz(separator)
        suite.prepare(options)
        name = separator_name(separator, target)
        if name in by_separator:  # they differ in something that their parameters do not show
            name = f"{name} as {target}"
        cases = suite.cases(name, options, [])
        by_separator[name] = [(f"{option}={target}", case) for case in cases]
    # Scenario by scenario, so that the separators find each other's coded mixtures still cached.
    return [case for together in zip(*by_separator.values(), strict=True) for case in together]


def collect(session: pytest.Session, cases: Sequence[tuple[str, Case]]) -> list[pytest.Item]:
    collector = _Targets.from_parent(session, name="icafair", nodeid="icafair")
    collector.cases = cases
    return list(session.genitems(collector))


class _Targets(pytest.Collector):
    cases: Sequence[tuple[str, Case]]

    def collect(self) -> Iterator[pytest.Item]:
        for target, case in self.cases:
            # Escaped as pytest escapes its own ids, which it must store in an environment variable.
            name = f"{case.heading.separator}[{case.name}]".encode("unicode_escape").decode()
            # Given whole, so that pytest splits the id as it does when --lf reads it back.
            item = _CaseItem.from_parent(self, name=name, nodeid=f"icafair::{name}")
            item.icafair_case, item.target = case, target
            yield item


class _CaseItem(pytest.Item):
    icafair_case: Case
    target: str

    def runtest(self) -> None:
        Running(self.icafair_case, self, self.target).run()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / "icafair", 0, self.name
