"""A generated test is a case: one separator on one scenario, or one fuzzing search."""

import glob
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from .. import _recorder
from .._validation import BadInput, MissingExtra
from ..gates.verdict import Verdict
from ..separators.base import Separator
from ..separators.naming import separator_name
from .options import OPTIONS, Options
from .rerun import node_id, rerun_command

__tracebackhide__ = True


@dataclass(frozen=True, repr=False)
class Case:
    separator: str
    name: str
    # Given the test that it runs as.
    judge: Callable[["Running"], Verdict]
    # The file that its scenario came from, if that was not the library.
    file: Path | None = None

    def __repr__(self) -> str:
        return f"{self.separator} on {self.name}"


@dataclass(frozen=True)
class Running:
    """A case in its test. ``target`` is the --icafair option that made it, if one did."""

    case: Case
    item: pytest.Item
    target: str | None = None

    @property
    def options(self) -> Options:
        return self.item.config.stash[OPTIONS]

    def rerun(self, saved_as: str | None = None) -> str:
        """The command for this case, or for its suite on a scenario that is saved in a file."""
        options, case = self.options, self.case
        if self.target is None:
            test = node_id(self.item)
            words = [test.removesuffix(f"[{case.name}]") if saved_as else test]
            scenarios = saved_as or options.scenarios
        else:
            words = [self.target]
            words += [f"--icafair-sources={','.join(options.sources)}"] if options.sources else []
            file = f"{case.file}::" if case.file else ""
            scenarios = saved_as or file + glob.escape(case.name)
        words += [f"--icafair-scenarios={scenarios}"] if scenarios else []
        return rerun_command(options, words, baseline=not (options.update or saved_as))

    def run(self) -> None:
        # This stands if something ends the test, such as a timeout, so that reports keep it.
        unfinished = "It did not finish: see pytest's output."
        verdict = Verdict(self.case.name, "failed", unfinished, kind="error", record="scenario")
        try:
            with _recorder.recording(None):
                verdict = self.case.judge(self)
        except BadInput as error:
            verdict.message = str(error)
        finally:
            verdict.separator = self.case.separator
            if test := _recorder.current():
                test.verdicts.append(verdict)
        if verdict.outcome == "skipped":
            pytest.skip(verdict.message)
        if verdict.outcome == "xfailed":
            pytest.xfail(verdict.message.partition("\n")[0])
        if verdict.outcome == "failed":
            pytest.fail(verdict.message, pytrace=False)


@dataclass
class Suite(ABC):
    separator: Separator

    @abstractmethod
    def cases(self, name: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        """``folders`` are where a scenario file that the suite names may be."""

    def as_test(self) -> Callable[..., None]:
        """A test function that ``parametrise`` will give its cases."""

        # The first parameter takes self, if the test is put in a class.
        def test(_: Any = None, /, *, request: pytest.FixtureRequest, icafair_case: Case) -> None:
            __tracebackhide__ = False  # with no frame left, pytest adds a line about that
            Running(icafair_case, request.node).run()

        vars(test)["icafair_suite"] = self
        return test

    def parametrise(self, metafunc: pytest.Metafunc) -> None:
        config, test = metafunc.config, metafunc.definition
        with messages_only():
            name = separator_name(self.separator, test.nodeid)
            cases = self.cases(name, config.stash[OPTIONS], [test.path.parent, config.rootpath])
        metafunc.parametrize("icafair_case", cases, ids=[case.name for case in cases])


@contextmanager
def messages_only() -> Iterator[None]:
    """Bad input is shown as its message alone, and a missing extra is a skip."""
    try:
        yield
    except MissingExtra as error:
        raise pytest.skip.Exception(str(error)) from None
    except BadInput as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
