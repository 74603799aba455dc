"""A generated test is a case: one separator on one scenario, or one fuzzing search."""

import glob
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from .. import _recorder
from .._validation import BadInput, MissingExtra
from ..contracts.trial import Usage
from ..gates.verdict import Verdict
from ..separators.base import Separator
from ..separators.naming import separator_name, variant_name
from ..separators.variants import NO_OPTIONS, Variant
from .collection import expect_collection
from .known_failures import KnownFailure, KnownFailures, case_id
from .options import OPTIONS, Options
from .progress import Progress
from .rerun import node_id, relative, rerun_command

__tracebackhide__ = True


@dataclass(frozen=True, repr=False)
class Case:
    suite: "Suite"
    # The separator's name, without the variant and with it.
    suite_name: str
    separator: str
    scenario: str
    variant: Variant
    # Given the test that it runs as.
    judge: Callable[["Running"], Verdict]
    # The file that its scenario came from, if that was not the library.
    file: Path | None = None

    @property
    def name(self) -> str:
        return case_id(self.scenario, self.variant)

    def __repr__(self) -> str:
        return f"{self.separator} on {self.scenario}"

    def signed(self, verdict: Verdict) -> Verdict:
        verdict.separator, verdict.suite = self.separator, self.suite_name
        verdict.variant = self.variant.label or None
        return verdict

    def unfinished(self) -> Verdict:
        """What reports say if something ends the test, such as a timeout."""
        message = "It did not finish: see pytest's output."
        return self.signed(
            Verdict(self.scenario, "failed", message, kind="error", record="scenario")
        )


@dataclass(frozen=True)
class Running:
    """A case in its test. ``target`` is the option that made it, if one did."""

    case: Case
    item: pytest.Item
    target: str | None = None
    usage: Usage = field(default_factory=Usage)

    @property
    def options(self) -> Options:
        return self.item.config.stash[OPTIONS]

    @property
    def known(self) -> KnownFailure | None:
        if self.item.config.getoption("runxfail"):
            return None
        return self.case.suite.known.find(self.case.scenario, self.case.variant)

    def rerun(self, saved_as: str | None = None) -> str:
        """The command for this case, or for its suite on a scenario that is saved in a file."""
        options, case = self.options, self.case
        if self.target is None:
            words = [node_id(self.item)]
            scenarios = [saved_as] if saved_as else options.scenarios
        else:
            words = [self.target]
            words += [f"--icafair-sources={','.join(options.sources)}"] if options.sources else []
            if options.like and case.scenario.startswith("parity"):
                words.append(f"--icafair-like={options.like}")
            file = f"{relative(case.file, options.folder)}::" if case.file else ""
            scenarios = [saved_as or file + glob.escape(case.scenario)]
        words += [f"--icafair-scenarios={each}" for each in scenarios]
        return rerun_command(options, words, baseline=not (options.update or saved_as))

    def run(self) -> None:
        verdict = self.case.unfinished()
        self.usage.on_fit = Progress(self.item.config, self.case.name)
        try:
            with _recorder.recording(None):
                verdict = self.case.judge(self)
            self._add_footnote(verdict)
        except BadInput as error:
            verdict.message = str(error)
        # The separator itself called pytest.skip or pytest.xfail.
        except pytest.skip.Exception as error:
            verdict.outcome, verdict.message = "skipped", str(error)
        except pytest.xfail.Exception as error:
            verdict.outcome, verdict.message = "xfailed", str(error)
        finally:
            self.case.signed(verdict)
            if verdict.kind == "error":
                verdict.add_usage(self.usage)
            if test := _recorder.current():
                test.verdicts.append(verdict)
        if verdict.outcome == "skipped":
            pytest.skip(verdict.message)
        if verdict.outcome == "xfailed":
            pytest.xfail(verdict.message.partition("\n")[0])
        if verdict.outcome == "failed":
            pytest.fail(self._said_once(verdict), pytrace=False)

    def _add_footnote(self, verdict: Verdict) -> None:
        # A search's message ends with a file to save, and the rerun of that gets the footnote.
        if verdict.outcome == "failed" and verdict.kind != "fuzz":
            footnote = self.case.suite.separator.footnote()
            verdict.message += "" if footnote in verdict.message else f"\n{footnote}"

    def _said_once(self, verdict: Verdict) -> str:
        """The message, cut short if an earlier failure has the same cause. Reports keep all."""
        causes = self.case.suite.causes
        first = causes.setdefault(verdict.cause, self.case.name) if verdict.cause else None
        if first in (None, self.case.name):
            return verdict.message
        return f"As {first}: {verdict.cause}\nRerun: {self.rerun()}"


@dataclass
class Suite(ABC):
    separator: Separator
    variants: Sequence[Variant] = (NO_OPTIONS,)
    known: KnownFailures = field(default_factory=KnownFailures)

    def __post_init__(self) -> None:
        # Each variant's separator, made once. Making it checks the options' names.
        self.configured = {each: self.separator.with_options(each.values) for each in self.variants}
        for separator in self.configured.values():
            separator.check_options()
        # For each cause of failure, the first test that had it.
        self.causes: dict[str, str] = {}

    def prepare(self, options: Options) -> None:
        """Make ready each separator that it holds, and have it closed when the run ends."""
        for held in vars(self).values():
            if isinstance(held, Separator):
                held.prepare(options.folder)
                options.config.add_cleanup(held.close)

    def case(
        self,
        name: str,
        scenario: str,
        variant: Variant,
        judge: Callable[[Running], Verdict],
        file: Path | None = None,
    ) -> Case:
        own_name = variant_name(self.separator, self.configured[variant], name, variant)
        return Case(self, name, own_name, scenario, variant, judge, file)

    @abstractmethod
    def cases(self, name: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        """``folders`` are where a scenario file that the suite names may be."""

    def as_test(self, maker: str) -> Callable[..., None]:
        """A test function that ``parametrise`` will give its cases. ``maker`` made the suite."""

        # The first parameter takes self, if the test is put in a class.
        def test(_: Any = None, /, *, request: pytest.FixtureRequest, icafair_case: Case) -> None:
            __tracebackhide__ = False  # with no frame left, pytest adds a line about that
            Running(icafair_case, request.node).run()

        vars(test)["icafair_suite"] = self
        expect_collection(test, maker)
        return test

    def parametrise(self, metafunc: pytest.Metafunc) -> None:
        config, test = metafunc.config, metafunc.definition
        with messages_only():
            self.prepare(config.stash[OPTIONS])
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
