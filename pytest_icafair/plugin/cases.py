"""A generated test is a case: one separator on one scenario, or one fuzzing search."""

import glob
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pytest

from .. import _recorder
from .._validation import BadInput, MissingExtra
from ..baselines.compare import Baseline
from ..contracts.consistency import CHECKS
from ..contracts.model import Usage
from ..gates.attribution import PlanWith, refuse_if_swallowed
from ..gates.decide import Evidence, Heading, decide
from ..gates.known_failures import KnownFailure, KnownFailures, case_id
from ..gates.record import OwnSkip, Refusal
from ..gates.verdict import Verdict, with_rerun
from ..scenario.library import shipped
from ..separators.base import Separator
from ..separators.naming import separator_name, variant_name
from ..separators.variants import NO_OPTIONS, Variant
from .aliases import module_aliases
from .collection import expect_collection
from .options import OPTIONS, Options
from .progress import Progress
from .rerun import node_id, relative, rerun_command

__tracebackhide__ = True


@dataclass(frozen=True, repr=False, kw_only=True)
class Case:
    suite: "Suite"
    variant: Variant
    heading: Heading
    # Plans and runs the test that it is given.
    gather: Callable[["Running"], Evidence]
    # The file that its scenario came from, if that was not the library.
    file: Path | None = None
    compares_with_like: bool = False
    baseline: Baseline | None = None
    # The draws that an update of the baseline makes.
    draws_to_store: int = 0
    # The separator's names under pytest's other import modes.
    aliases: Sequence[str] = ()
    # How many cases its suite has, before any are deselected.
    n_siblings: int = 1

    @property
    def name(self) -> str:
        return case_id(self.heading.scenario, self.variant)

    def __repr__(self) -> str:
        return f"{self.heading.separator} on {self.heading.scenario}"

    def unfinished(self, usage: Usage | None = None) -> Verdict:
        """What reports say if something ends the test, such as a timeout."""
        refusal = Refusal("It did not finish: see pytest's output.")
        return decide(refusal, self.heading, usage or Usage())


@dataclass
class Running:
    """A case while its test runs. ``target`` is the command-line option that made it, if any."""

    case: Case
    item: pytest.Item
    target: str | None = None
    usage: Usage = field(default_factory=Usage)
    # The smallest failing scenario that a search has found, as TOML.
    found: str | None = None

    @property
    def options(self) -> Options:
        return self.item.config.stash[OPTIONS]

    @property
    def known(self) -> KnownFailure | None:
        if self.item.config.getoption("runxfail"):
            return None
        return self.case.suite.known.find(self.case.heading.scenario, self.case.variant)

    @property
    def waived(self) -> list[str]:
        """The checks of consistency whose own tests are known failures."""
        if self.item.config.getoption("runxfail"):
            return []
        known, variant = self.case.suite.known, self.case.variant
        own_tests = (each for each in shipped() if each.contract in CHECKS)
        return [str(each.contract) for each in own_tests if known.names(each.name, variant)]

    def run(self) -> None:
        self.usage.on_fit = Progress(self.item.config, self.case.name)
        verdict = None
        try:
            evidence = self._gather()
            verdict = decide(
                evidence, self.case.heading, self.usage, self.known, self.case.baseline
            )
            if not isinstance(evidence, Refusal):
                verdict = self._with_advice(verdict)
        finally:
            if test := _recorder.current():
                test.verdicts.append(
                    self.case.unfinished(self.usage) if verdict is None else verdict
                )
        if verdict.outcome == "skipped":
            pytest.skip(verdict.message)
        if verdict.outcome == "xfailed":
            pytest.xfail(verdict.message.partition("\n")[0])
        if verdict.outcome == "failed":
            pytest.fail(self._failure_message(verdict), pytrace=False)

    def _gather(self) -> Evidence:
        try:
            # Do not record assertions that the separator itself makes as verdicts of this test.
            with _recorder.recording(None):
                return self.case.gather(self)
        except BadInput as error:
            return Refusal(str(error))
        except pytest.skip.Exception as error:
            return OwnSkip(str(error))
        except pytest.xfail.Exception as error:
            return OwnSkip(str(error), is_xfail=True)

    def _with_advice(self, verdict: Verdict) -> Verdict:
        """End a failure's message with how to see it again."""
        if self.found:
            saved = "with this, the smallest failing scenario, saved as failure.toml:"
            return with_rerun(verdict, f"{self._rerun()}\n{saved}\n\n{self.found}")
        verdict = with_rerun(verdict, self._rerun())
        footnote = self.case.suite.configured[self.case.variant].footnote()
        if verdict.outcome == "failed" and footnote not in verdict.message:
            return replace(verdict, message=f"{verdict.message}\n{footnote}")
        return verdict

    def _rerun(self) -> str:
        """The command that runs this case again, or its suite on the scenario that was found."""
        options, case = self.options, self.case
        if self.target is None:
            words, scenarios = [node_id(self.item)], options.scenarios
        else:
            words = [self.target]
            if options.sources:
                words.append(f"--icafair-sources={','.join(options.sources)}")
            if options.like and case.compares_with_like:
                words.append(f"--icafair-like={options.like}")
            file = f"{relative(case.file, options.folder)}::" if case.file else ""
            scenarios = [file + glob.escape(case.heading.scenario)]
        if self.found:
            scenarios = ["failure.toml"]
        words += [f"--icafair-scenarios={each}" for each in scenarios]
        draws_more = options.baseline and not options.exact
        # The rerun must reach the same draws, and must not write to the baseline.
        if draws := max(options.draws, case.draws_to_store if draws_more else 0):
            words.append(f"--icafair-draws={draws}")
        return rerun_command(options, words, baseline=not (options.update or self.found))

    def _failure_message(self, verdict: Verdict) -> str:
        """The message, cut short if an earlier failure has the same cause. Reports keep all."""
        # Each search has a scenario of its own to show.
        if verdict.cause is None or self.found:
            return verdict.message
        first = self.case.suite.causes.setdefault(verdict.cause, self.case.name)
        if first == self.case.name:
            return verdict.message
        return f"As {first}: {verdict.headline}\nRerun: {self._rerun()}"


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
        """Prepare each of the suite's separators, and close them when the run ends."""
        for held in vars(self).values():
            if isinstance(held, Separator):
                held.prepare(options.folder)
                options.config.add_cleanup(held.close)

    def signed(self, heading: Heading, name: str, variant: Variant) -> Heading:
        """Add the separator's names to the heading. ``name`` is its name without the variant."""
        own_name = variant_name(self.separator, self.configured[variant], name, variant)
        return replace(heading, separator=own_name, suite=name, variant=variant.label or None)

    def refuse_swallowed_options(self, variant: Variant, plan_with: PlanWith) -> None:
        for name in variant.choice:
            if not self.separator.names(name):
                refuse_if_swallowed(name, variant, plan_with)

    @abstractmethod
    def cases(
        self, name: str, options: Options, folders: Sequence[Path], modules: Sequence[str] = ()
    ) -> list[Case]:
        """``folders`` are where a scenario file that the suite names may be.

        ``modules`` are the names of the suite's test file: its name now, and then the names that
        pytest's other import modes give it.
        """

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
            folders = [test.path.parent, config.rootpath]
            modules = module_aliases(metafunc.module, config.rootpath)
            cases = self.cases(name, config.stash[OPTIONS], folders, modules)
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
