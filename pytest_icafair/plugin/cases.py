"""A generated test is a case: one separator on one scenario, or one fuzzing search."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import pytest

from .. import _journal
from .._validation import BadInput, MissingExtra
from ..gates.verdict import Verdict
from ..separators.adapter import Adapter
from ..separators.naming import separator_name
from .options import OPTIONS, Options

__tracebackhide__ = True


@dataclass(frozen=True, repr=False)
class Case:
    separator: str
    name: str
    judge: Callable[[Options], Verdict]
    # The arguments that select this case alone; None if its node id does.
    arguments: Sequence[str] | None = None

    def __repr__(self) -> str:
        return f"{self.separator} on {self.name}"


class Suite(Protocol):
    @property
    def adapter(self) -> Adapter: ...

    def cases(self, separator: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        """``folders`` are where a scenario file that the suite names may be."""


def as_test(suite: Suite) -> Callable[..., None]:
    """A test function that ``parametrise_suite`` will give its cases."""

    # The first parameter takes self, if the test is put in a class.
    def test(_: object = None, /, *, request: pytest.FixtureRequest, icafair_case: Case) -> None:
        __tracebackhide__ = False  # with no frame left, pytest adds a line about that
        run_case(icafair_case, request.node)

    vars(test)["icafair_suite"] = suite
    return test


def parametrise_suite(metafunc: pytest.Metafunc, suite: Suite) -> None:
    config, test = metafunc.config, metafunc.definition
    with plain_failures():
        name = separator_name(suite.adapter, test.nodeid)
        cases = suite.cases(name, config.stash[OPTIONS], [test.path.parent, config.rootpath])
    metafunc.parametrize("icafair_case", cases, ids=[case.name for case in cases])


def run_case(case: Case, item: pytest.Item) -> None:
    options = item.config.stash[OPTIONS]
    arguments = case.arguments
    if arguments is None:
        arguments = [options.selector(item)]
        arguments += [f"--icafair-scenarios={options.scenarios}"] * bool(options.scenarios)
    command = options.command(*arguments, baseline=not options.update)
    # This stands if something ends the test, such as a timeout, so that no report leaves it out.
    verdict = Verdict(case.name, "failed", "It did not finish: see pytest's output.", kind="error")
    try:
        with _journal.keeping(_journal.Journal(lambda: command, detailed=True)):
            verdict = case.judge(options)
    except BadInput as error:
        verdict.message = str(error)
    finally:
        _journal.record(dataclasses.replace(verdict, separator=case.separator))
    if verdict.outcome == "skipped":
        pytest.skip(verdict.message)
    if verdict.outcome == "xfailed":
        pytest.xfail(verdict.message.partition("\n")[0])
    if verdict.outcome == "failed":
        pytest.fail(verdict.message, pytrace=False)


@contextmanager
def plain_failures() -> Iterator[None]:
    """Bad input is shown as its message alone, and a missing extra is a skip."""
    outcome: Any = None
    try:
        yield
    except MissingExtra as error:
        outcome = pytest.skip.Exception(str(error))
    except BadInput as error:
        outcome = pytest.fail.Exception(str(error), pytrace=False)
    if outcome is not None:
        raise outcome from None
