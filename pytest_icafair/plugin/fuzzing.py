"""The one-line fuzz test."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hypothesis.strategies import SearchStrategy

from .. import strategies
from .._validation import BadInput, whole_number
from ..gates.decide import Evidence, Heading
from ..gates.known_failures import KnownFailures
from ..gates.plan import Effort, Plan, Skip, plan_easy_problem
from ..gates.record import Record
from ..mixtures.conditions import CONDITIONS
from ..mixtures.sources import SourceKind
from ..scenario.library import names_a_file, shipped
from ..scenario.model import Scenario
from ..separators import adapt
from ..separators.variants import Grid, Variant, variants_of
from ..strategies._search import search
from ..strategies._space import MORE_CHANNELS, NEEDS_N_SOURCES
from .cases import Case, Running, Suite
from .conformance import Conformance
from .options import Options

__tracebackhide__ = True

_REPLAY = "Nothing was fuzzed: --icafair-scenarios names a file, so its scenarios ran instead."
_NOT_COMPLEX = (
    "fuzz draws only real problems, because the limits of its search are not calibrated for "
    'complex signals. Use conformance(..., scenarios="complex").'
)
_NO_STREAMS = (
    "A search draws no streams, because how much data a learner needs has no calibrated limit. "
    'Use conformance(..., scenarios="online").'
)
_NOT_NARROWED = "--icafair-scenarios does not narrow a search. Use fuzz(without=)."


def fuzz(
    separator: Any,
    *,
    sources: Collection[SourceKind] | None = None,
    without: Collection[str] = (),
    examples: int | None = None,
    options: Grid | Sequence[Grid] | None = None,
    xfail: Mapping[str, str] | None = None,
    seed: int | None = None,
    **bounds: Any,
) -> Callable[..., None]:
    """Make a test in which Hypothesis searches for a problem that the separator fails.

    Parameters
    ----------
    separator : function or estimator
        A function that takes ``X`` of shape (channels, samples) and returns the unmixing, the
        sources or a ``Separation``; or a scikit-learn style estimator, or its class.
    sources : list of str, optional
        The kinds of source that the method can separate: any of "super-gaussian", "sub-gaussian",
        "non-stationary" and "coloured". The default is the first two.
    without : list of str
        What the method is known not to handle, and the search should leave out. Give names of
        awkward conditions, such as "int16" or "offset", or "more-channels" for mixtures that have
        more channels than sources.
    examples : int, optional
        How many problems to try. The default is ``max_examples`` of the Hypothesis profile.
    options : dict of lists, or a list of those, optional
        Values to try for an estimator's parameters or a function's keywords, as in
        ``{"fun": ["logcosh", "cube"]}``. A few combinations are chosen so that every pair of
        values is tried, and each combination gets its own search.
    xfail : dict, optional
        The tests that are known to fail. Each key is a scenario's name or a glob of names, and its
        value is the reason. The search leaves out the awkward conditions of those scenarios. The
        key "fuzz" marks the search itself as a known failure.
    seed : int, optional
        Make the same search in every run, unless ``--hypothesis-seed`` asks for another.
    **bounds
        Limits on the search. ``n_sources``, ``n_samples``, ``condition`` (the condition number of
        the mixing matrix) and ``sigma`` (the standard deviation of the noise) each take one number
        or ``(lowest, highest)``. ``mp3=True`` adds mixtures that are coded as MP3, and
        ``rooms=True`` draws rooms in place of instantaneous mixtures.

    Returns
    -------
    function
        Assign it to a name that pytest collects, at the top of a test file or in a test class.
    """
    if bounds.pop("complex", False):
        raise BadInput(_NOT_COMPLEX)
    if bounds.keys() & {"learning", "change_at"}:
        raise BadInput(_NO_STREAMS)
    count = None if examples is None else whole_number("examples", examples)
    start = None if seed is None else whole_number("seed", seed, 0)
    left_out = [without] if isinstance(without, str) else without
    suite = Fuzz(
        adapt(separator, sources),
        variants_of(options),
        KnownFailures(xfail),
        left_out,
        count,
        start,
        bounds,
    )
    return suite.as_test("fuzz")


@dataclass
class Fuzz(Suite):
    without: Collection[str] = ()
    examples: int | None = None
    seed: int | None = None
    bounds: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.separator.form.why_not_fuzzed:
            raise BadInput(self.separator.form.why_not_fuzzed)
        super().__post_init__()
        self._strategies = {variant: self._strategy(variant) for variant in self.variants}

    def _strategy(self, variant: Variant) -> SearchStrategy[Scenario]:
        separator = self.configured[variant]
        without, bounds = [*self.without], {**separator.form.fuzz_bounds, **self.bounds}
        without += [name for name in CONDITIONS if name in separator.untestable]
        without += self._known_to_fail()
        if separator.fixed_count is not None:
            bounds.setdefault("n_sources", separator.fixed_count)
        elif "n_sources" not in separator.abilities:
            without += NEEDS_N_SOURCES
        return strategies.scenarios(sources=separator.kinds, without=without, **bounds)

    def _known_to_fail(self) -> Iterator[str]:
        """What the scenarios in ``xfail=`` are about, as names for ``without``."""
        for scenario in shipped():
            if scenario.contract_name or not self.known.concerns(scenario.name):
                continue
            yield from scenario.awkward
            if scenario.n_channels:
                yield MORE_CHANNELS

    def cases(
        self, name: str, options: Options, folders: Sequence[Path], modules: Sequence[str] = ()
    ) -> list[Case]:
        if any(map(names_a_file, options.scenarios)):
            # A saved failure is being rerun.
            replay = Conformance(self.separator, self.variants, whole_gate=True, notes=[_REPLAY])
            return replay.cases(name, options, folders, modules)
        heading = Heading(scenario="fuzz", kind="fuzz", record="fuzz", seed=options.seed)
        return [
            Case(
                suite=self,
                variant=variant,
                heading=self.signed(heading, name, variant),
                gather=self._search,
                n_siblings=len(self.variants),
            )
            for variant in self.variants
        ]

    def _search(self, test: Running) -> Evidence:
        options, variant = test.options, test.case.variant

        def plan_with(values: dict[str, Any]) -> Plan | Skip:
            return plan_easy_problem(self.separator.with_options(values), options.seed)

        self.refuse_swallowed_options(variant, plan_with)
        is_seeded = options.config.getoption("hypothesis_seed", None) is not None
        evidence, smallest = search(
            self.configured[variant],
            self._strategies[variant],
            Effort(seed=options.seed, audio=options.recordings, waived=test.waived),
            test.usage,
            examples=options.fuzz or self.examples,
            database_key=test.item.nodeid,
            seeded=is_seeded,
            own_seed=None if is_seeded else self.seed,
            checks_repeats=not self.known.concerns("contract-repeatable"),
            shrinks=test.known is None,
        )
        if smallest is not None:
            test.found = smallest.to_toml()
        if options.scenarios and isinstance(evidence, Record):
            return replace(evidence, notes=(*evidence.notes, _NOT_NARROWED))
        return evidence
