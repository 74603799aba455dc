"""The one-line suite."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from .._validation import one_of
from ..contracts.trial import Usage
from ..gates.attribution import identical_values, name_the_values
from ..gates.baseline import compare_with_baseline
from ..gates.baseline_file import TRIALS
from ..gates.eligibility import reason_to_skip
from ..gates.gate import Gate
from ..gates.stopping import UnlessItMisses
from ..gates.verdict import Verdict
from ..mixtures.sources import SourceKind
from ..scenario.library import Choice, Selection, select, shipped
from ..scenario.model import Scenario
from ..separators import adapt
from ..separators.base import Separator
from ..separators.variants import Grid, Variant, variants_of
from .cases import Case, Running, Suite
from .known_failures import KnownFailures
from .options import Options

__tracebackhide__ = True

Promise: TypeAlias = Literal[
    "unit-variance", "uncorrelated", "keeps-dtype", "no-warnings", "projected-back"
]

_FAST = (
    "Fast: a scenario passes on its first draw. A fault that shows on a share q of draws is "
    "missed by each scenario with probability 1 − q."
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
        The default is the ini key ``icafair_scenarios``, or else "standard".
    sources : list of str, optional
        What the method can separate, of "super-gaussian", "sub-gaussian", "non-stationary" and
        "coloured". The default is the first two.
    xfail : dict, optional
        Globs of the tests that are known to fail, each with its reason.
    options : dict of lists, or a list of those, optional
        Values for an estimator's parameters or a function's keywords. A few variants cover every
        pair of values. The first gets the whole gate, and the rest one fit unless they miss.
    like : function or estimator, optional
        A separator whose answers this one must give. It adds the ``parity-*`` tests.
    promises : list of str
        Of "unit-variance", "uncorrelated", "keeps-dtype", "no-warnings" and "projected-back".
        Each adds its ``promise-*`` test.
    fast : bool
        Pass a scenario on one fit, and run the whole gate only after a miss.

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
    # Whether every variant gets the whole gate.
    whole: bool = False
    notes: Sequence[str] = ()

    def cases(self, name: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        choose = partial(select, by_bin=self.separator.by_bin)
        if self.scenarios is None:
            own = choose(options.default_scenarios, [options.ini_folder])
        else:
            own = choose(self.scenarios, folders)
        chosen = choose(options.scenarios, [options.folder], own) if options.scenarios else own
        chosen = self._with_requested(chosen, options)
        # Against every scenario there is, so that choosing fewer does not make it an error.
        self.known.check([each.name for each in (*shipped(), *own, *chosen)], self.variants)
        first = self.configured[self.variants[0]]
        runnable = (s for s in chosen if not reason_to_skip(first, s.declaring(first.kinds)))
        # The one on whose first draw the options' values are told apart.
        probed = next(runnable, None) if self.variants[1:] else None
        return [
            self.case(name, each.name, variant, partial(self._judge, each, each is probed), file)
            for each, file in chosen.items()
            for variant in self.variants
        ]

    def _with_requested(self, chosen: Selection, options: Options) -> Selection:
        """With the tests that ``like`` and ``promises`` add."""
        globs = ["parity-*"] * bool(self.like) + [f"promise-{name}*" for name in self.promises]
        requested = select(globs) if globs else {}
        # Naming some of those, as the command that reruns one does, asks for no more of them.
        named = options.scenarios and requested.keys() & chosen.keys()
        if named:
            return chosen
        in_rooms = {True} if self.separator.by_bin else {each.is_room for each in chosen}
        # One that has no twin of the right sort stays, to be run or else skipped with the reason.
        covered = {each.contract for each in requested if each.is_room in in_rooms}
        wanted = (s for s in requested if s.is_room in in_rooms or s.contract not in covered)
        return chosen | dict.fromkeys(wanted)

    def _judge(self, scenario: Scenario, probed: bool, test: Running) -> Verdict:
        options, variant = test.options, test.case.variant
        gate_for = partial(self._gate, scenario, options)
        gate, known = gate_for(variant, test.usage), test.known
        fast = self.fast or options.fast
        rule = gate.usual_rule
        if known or self.whole:  # one draw could not show that an xfail entry is stale
            rule = gate.rule
        elif (fast or variant is not self.variants[0]) and not scenario.needs_every_draw:
            rule = UnlessItMisses(gate.rule)
        verdict = gate.run(rule)
        verdict.separator = test.case.separator
        verdict.notes += [*self.notes, *[_FAST] * (fast and not scenario.needs_every_draw)]
        if known:
            known.apply(verdict)
        elif options.update:
            gate.extend(verdict, TRIALS)
        elif options.baseline and (
            complaint := compare_with_baseline(gate, verdict, options.stored)
        ):
            verdict.outcome, verdict.message = "failed", complaint
        if verdict.outcome == "failed" and verdict.gate_failed and variant.choice:
            name_the_values(verdict, gate.missed, variant, gate_for)
        siblings = [each for each in self.variants if each.grid is variant.grid]
        if probed and variant is siblings[0] and verdict.outcome != "skipped":
            verdict.notes += identical_values(siblings, gate_for)
        verdict.end_with(test.rerun())
        return verdict

    def _gate(
        self, scenario: Scenario, options: Options, variant: Variant, usage: Usage | None = None
    ) -> Gate:
        separator = self.configured.get(variant) or self.separator.with_options(variant.values)
        gate = Gate(separator, scenario, options.seed, options.recordings, usage or Usage())
        gate.detailed = bool(options.reports)
        if self.like:
            shared = {k: v for k, v in variant.values.items() if k in self.like.options()}
            gate.like = self.like.with_options(shared)
        return gate
