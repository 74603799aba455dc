"""The one-line suite."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from .._validation import BadInput, one_of
from ..baselines.compare import Baseline, count_entries
from ..baselines.file import entries_of
from ..baselines.size import draws_to_store
from ..contracts import CONTRACTS
from ..contracts.model import Usage
from ..domains import domain_for
from ..gates.attribution import PlanWith, identical_values, with_option_to_blame
from ..gates.decide import Evidence, Heading, heading_of
from ..gates.known_failures import KnownFailures
from ..gates.plan import Effort, Plan, Skip, judges_the_score, plan, plan_easy_problem
from ..gates.record import Record
from ..gates.run import run
from ..mixtures.sources import SourceKind
from ..scenario.library import Choice, Selection, select, shipped
from ..scenario.model import Scenario
from ..separators import adapt
from ..separators.base import Separator
from ..separators.variants import Grid, Variant, variants_of
from .aliases import separator_aliases
from .cases import Case, Running, Suite
from .options import Options

__tracebackhide__ = True

Promise: TypeAlias = Literal[
    "unit-variance",
    "uncorrelated",
    "keeps-dtype",
    "no-warnings",
    "projected-back",
    "zero-mean",
    "uses-seed",
    "options-matter",
    "refuses-nan",
]

_FAST = (
    "Fast: a scenario passes on its first draw, so a fault that shows on only some draws is "
    "likely to be missed."
)


def conformance(
    separator: Any,
    *,
    scenarios: Choice | Iterable[Choice] | None = None,
    sources: Collection[SourceKind] | None = None,
    xfail: Mapping[str, str] | None = None,
    options: Grid | Sequence[Grid] | None = None,
    like: Any = None,
    promises: Collection[Promise] = (),
    fast: bool = False,
) -> Callable[..., None]:
    """Make one test for each scenario.

    Parameters
    ----------
    separator : function or estimator
        A function that takes ``X`` of shape (channels, samples) and returns the unmixing, the
        sources or a ``Separation``; or a scikit-learn style estimator, or its class.
    scenarios : str, path, Scenario, or a list of those, optional
        A set such as "quick" or "full", a glob of names, a TOML file, or ``FILE.toml::GLOB``.
        In a list, ``!GLOB`` takes scenarios out of those that come before it.
        The default is the ini key ``icafair_scenarios``, or else "standard".
    sources : list of str, optional
        The kinds of source that the method can separate: any of "super-gaussian", "sub-gaussian",
        "non-stationary" and "coloured". The default is the first two. Add "non-circular" for a
        method of complex signals that separates BPSK too.
    xfail : dict, optional
        The tests that are known to fail. Each key is a test's name or a glob of names, and its
        value is the reason, as in ``{"noise-*": "assumes no noise"}``.
    options : dict of lists, or a list of those, optional
        Values to try for an estimator's parameters or a function's keywords, as in
        ``{"fun": ["logcosh", "cube"]}``. A few combinations, called variants, are chosen so that
        every pair of values is tried. The first variant is tested in full. The others get one fit
        for each scenario, and more only if that fit falls short.
    like : function or estimator, optional
        A separator whose answers this one must give. It adds the ``parity-*`` tests.
    promises : list of str
        Further properties that the separator claims to have: any of "unit-variance",
        "uncorrelated", "keeps-dtype", "no-warnings", "projected-back", "zero-mean", "uses-seed",
        "options-matter" and "refuses-nan". Each adds a ``promise-*`` test.
    fast : bool
        If true, a scenario passes when its first fit is good enough. More problems are drawn only
        if that fit falls short.

    Returns
    -------
    function
        Assign it to a name that pytest collects, at the top of a test file or in a test class.

    Examples
    --------
    In a test file::

        from pytest_icafair import conformance, reference

        test_jade = conformance(reference.jade)
    """
    named = [promises] if isinstance(promises, str) else promises
    return Conformance(
        adapt(separator, sources),
        variants_of(options),
        KnownFailures(xfail),
        scenarios,
        None if like is None else adapt(like, sources),
        [one_of("promises", name, get_args(Promise)) for name in named],
        fast,
    ).as_test("conformance")


@dataclass
class Conformance(Suite):
    scenarios: Choice | Iterable[Choice] | None = None
    like: Separator | None = None
    promises: Sequence[str] = ()
    fast: bool = False
    # Whether to test every variant in full, and not only the first.
    whole_gate: bool = False
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._separates_at_all = cache(self._separates_an_easy_problem)

    def cases(
        self, name: str, options: Options, folders: Sequence[Path], modules: Sequence[str] = ()
    ) -> list[Case]:
        chosen, first = self._choose(options, folders), self.configured[self.variants[0]]
        runnable = []
        if self.variants[0].choice or options.baseline:
            runnable = [scenario for scenario in chosen if _is_runnable(first, scenario)]
        n_scored = sum(map(judges_the_score, runnable))
        cases = []
        for scenario, file in chosen.items():
            about = heading_of(scenario.declaring(first.kinds), options.seed)
            # The options are examined once, on the first draw of the first scenario that runs.
            examines_options = scenario in runnable[:1]
            # One test compares all the values of the options.
            is_once = scenario.contract == "options-matter"
            for variant in self.variants[:1] if is_once else self.variants:
                heading = self.signed(about, name, variant)
                aliases = separator_aliases(heading.separator or "", modules)
                case = Case(
                    suite=self,
                    variant=variant,
                    heading=heading,
                    gather=partial(self._gather, scenario, examines_options),
                    file=file,
                    compares_with_like=scenario.contract == "parity",
                    baseline=_baseline_of(heading, aliases, scenario, options),
                    draws_to_store=draws_to_store(n_scored, fast=self._is_fast(variant, options)),
                    aliases=aliases,
                )
                cases.append(case)
        return [replace(case, n_siblings=len(cases)) for case in cases]

    def _choose(self, options: Options, folders: Sequence[Path]) -> Selection:
        choose = partial(select, separator=self.separator)
        if self.scenarios is None:
            own = choose(options.default_scenarios, [options.ini_folder])
        else:
            own = choose(self.scenarios, folders)
        chosen = choose(options.scenarios, [options.folder], own) if options.scenarios else own
        chosen = self._with_requested(chosen, options)
        # Check xfail entries against all scenarios, so that they stay valid when fewer are run.
        names = [each.name for each in (*shipped(), *own, *chosen)]
        self.known.check([*names, "fuzz"], self.variants)
        return chosen

    def _with_requested(self, chosen: Selection, options: Options) -> Selection:
        """``chosen``, plus the tests that ``like`` and ``promises`` add."""
        names = [*self.promises, "parity"] if self.like else self.promises
        requested = [each for each in shipped() if _requested_by(each) in names]
        # If the command line names one of these tests, as a rerun does, do not add the others.
        if options.scenarios and any(each in chosen for each in requested):
            return chosen
        models = {each.model for each in chosen}
        if self.separator.form.model:
            models = {self.separator.form.model}
        suited = [each for each in requested if each.model in models]
        # Keep a promise that has no version for these models, so that the user is told why.
        covered = set(map(_requested_by, suited))
        unsuited = [each for each in requested if _requested_by(each) not in covered]
        # The versions for one model are enough to tell them.
        unsuited = [each for each in unsuited if each.model == unsuited[0].model]
        return chosen | dict.fromkeys([*suited, *unsuited])

    def _grids(self) -> list[list[Variant]]:
        """The variants, grouped by the dict of options that each comes from."""
        return [list(group) for _, group in groupby(self.variants, lambda each: id(each.grid))]

    def _is_fast(self, variant: Variant, options: Options) -> bool:
        return self.fast or options.fast or variant is not self.variants[0]

    def _gather(self, scenario: Scenario, examines_options: bool, test: Running) -> Evidence:
        variant, effort = test.case.variant, self._effort(test)
        plan_with = partial(self._plan_with, scenario, effort)
        (siblings,) = (each for each in self._grids() if variant in each)
        notes = list(self.notes)
        if examines_options and variant is siblings[0]:
            self.refuse_swallowed_options(variant, plan_with)
            notes += identical_values(siblings, plan_with)
        grids = [each for each in self._grids() if each[0].has_a_choice]
        if grids:
            effort = replace(effort, identical_options=partial(_identical_in, grids, plan_with))
        like = self._like_with(variant.values)
        record = run(plan(self.configured[variant], scenario, effort, like), test.usage)
        if isinstance(record, Skip):
            return record
        if (self.fast or test.options.fast) and scenario.kind != "measurement":
            notes.append(_FAST)
        record = replace(record, notes=(*record.notes, *notes))
        return self._with_follow_up(record, scenario, test, plan_with)

    def _with_follow_up(
        self, record: Record, scenario: Scenario, test: Running, plan_with: PlanWith
    ) -> Record:
        """Make the further fits that a failure needs."""
        variant = test.case.variant
        if test.known and not record.separates:
            model = scenario.declaring(self.separator.kinds).problem.model
            separates = self._separates_at_all(variant, model, test.options.seed)
            return replace(record, separates=separates)
        is_about_one_variant = variant.choice and scenario.contract != "options-matter"
        if record.failure and is_about_one_variant and not test.known:
            return replace(record, failure=with_option_to_blame(record.failure, variant, plan_with))
        return record

    def _effort(self, test: Running) -> Effort:
        options, case = test.options, test.case
        is_fast = self._is_fast(case.variant, options)
        stored = case.baseline.entry if case.baseline and not test.known else None
        least_draws = options.draws
        if options.update and not test.known:
            least_draws = max(least_draws, case.draws_to_store)
        elif stored and is_fast and not options.exact:
            least_draws = min(max(least_draws, case.draws_to_store), len(stored["scores_db"]))
        return Effort(
            seed=options.seed,
            audio=options.recordings,
            fast=is_fast or options.exact,
            exact=options.exact,
            whole_gate=self.whole_gate,
            known_failure=test.known is not None,
            least_draws=least_draws,
            stored=stored,
            has_baseline=options.baseline is not None,
            waived=test.waived,
            with_levels=bool(options.reports) or options.shows_table(case.n_siblings),
            with_details=bool(options.reports),
        )

    def _plan_with(self, scenario: Scenario, effort: Effort, values: dict[str, Any]) -> Plan | Skip:
        return plan(self.separator.with_options(values), scenario, effort, self._like_with(values))

    def _like_with(self, values: dict[str, Any]) -> Separator | None:
        if self.like is None:
            return None
        return self.like.with_options({k: v for k, v in values.items() if self.like.takes(k)})

    def _separates_an_easy_problem(self, variant: Variant, model: str, seed: int) -> bool:
        """A list of known failures must not make a run green for a separator that does nothing."""
        domain = domain_for(model, self.separator.form)
        keys = domain.easy_keys() if domain else {}
        record = run(plan_easy_problem(self.configured[variant], seed, **keys), Usage())
        return isinstance(record, Skip) or record.failure is None


def _identical_in(grids: list[list[Variant]], plan_with: PlanWith) -> list[str]:
    return [note for variants in grids for note in identical_values(variants, plan_with)]


def _requested_by(scenario: Scenario) -> str | None:
    """The promise that adds this scenario's test, or else its contract."""
    return scenario.contract and (CONTRACTS[scenario.contract].promise or scenario.contract)


def _is_runnable(separator: Separator, scenario: Scenario) -> bool:
    try:
        planned = plan(separator, scenario, Effort())
    except BadInput:  # the scenario's own test will say what is wrong with it
        return False
    return isinstance(planned, Plan) or scenario.contract == "parity"


def _baseline_of(
    heading: Heading, aliases: Sequence[str], scenario: Scenario, options: Options
) -> Baseline | None:
    if options.baseline is None or options.update:
        return None
    separator = heading.separator or ""
    stored = entries_of(separator, aliases, options.stored)
    return Baseline(
        separator=separator,
        scenario=scenario.name,
        entry=stored.get(scenario.name),
        knows_separator=bool(stored),
        n_entries=count_entries(options.stored),
        exact=options.exact,
        may_be_skipped=scenario.name == "contract-repeatable",
    )
