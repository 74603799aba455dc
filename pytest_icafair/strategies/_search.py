"""Let Hypothesis search for a scenario that a separator fails, and shrink it."""

from dataclasses import replace
from random import Random

from hypothesis import Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from ..contracts.model import Usage
from ..gates.plan import Effort, Skip, plan
from ..gates.record import Record
from ..gates.run import run
from ..scenario.model import Scenario
from ..separators.base import Separator

_ONE_SEARCH = (
    "The Hypothesis profile is derandomised, so every run makes this same search. For a new one, "
    "give another --hypothesis-seed."
)


class _Interrupted(BaseException):
    """Carries an error past Hypothesis, which would otherwise call the separator again."""


def search(
    separator: Separator,
    strategy: SearchStrategy[Scenario],
    effort: Effort,
    usage: Usage,
    *,
    examples: int | None,
    database_key: str,
    seeded: bool,
    own_seed: int | None,
    checks_repeats: bool,
    shrinks: bool,
) -> tuple[Record | Skip, Scenario | None]:
    """What the whole search showed, and the smallest failing scenario if there is one.

    ``seeded`` says that the user gave --hypothesis-seed, and ``own_seed`` fixes the search.
    """
    profile = settings()
    left_out = [Phase.explain] if shrinks else [Phase.explain, Phase.shrink]
    is_fixed = own_seed is not None
    if is_fixed:
        left_out.append(Phase.reuse)  # stored failures would make it another search
    ours = settings(
        max_examples=examples or profile.max_examples,
        deadline=None,
        # Hypothesis's own profile for CI is derandomised, and would ignore the seed.
        derandomize=profile.derandomize and not (seeded or is_fixed),
        phases=[phase for phase in profile.phases if phase not in left_out],
    )
    effort = replace(effort, is_calibrated=True, with_levels=False)
    tried = _Examples(separator, effort, usage, checks_repeats, starts_afresh=is_fixed)
    random = Random(own_seed) if is_fixed else None
    try:
        smallest = find(
            strategy, tried.fails, settings=ours, random=random, database_key=database_key.encode()
        )
    except _Interrupted as interruption:
        raise interruption.args[0] from None
    except NoSuchExample:
        results = list(tried.results.values())
        if any(isinstance(result, Record) for result in results):
            return Record(separates=True, notes=(_ONE_SEARCH,) if ours.derandomize else ()), None
        return (results[0] if results else Skip("Hypothesis ran no example")), None
    return tried.results[smallest], replace(smallest, repeat=tried.repeats(smallest))


class _Examples:
    def __init__(
        self,
        separator: Separator,
        effort: Effort,
        usage: Usage,
        checks_repeats: bool,
        *,
        starts_afresh: bool,
    ) -> None:
        self._separator, self._effort, self._usage = separator, effort, usage
        # Remembered, so that Hypothesis never sees one scenario both pass and fail.
        self.results: dict[Scenario, Record | Skip] = {}
        self._is_intermittent, self._starts_afresh = False, starts_afresh
        self._checks_repeats = checks_repeats and "seed" in separator.abilities

    def repeats(self, scenario: Scenario) -> bool:
        """A seed is checked only if the separator takes one. The rest of the example still runs."""
        return scenario.repeat and self._checks_repeats

    def fails(self, scenario: Scenario) -> bool:
        if scenario not in self.results:
            try:
                self.results[scenario] = self._run(scenario)
            except BaseException as error:  # such as a timeout, which Hypothesis would shrink
                raise _Interrupted(error) from None
        result = self.results[scenario]
        return isinstance(result, Record) and result.failure is not None

    def _run(self, scenario: Scenario) -> Record | Skip:
        # Most examples pass on one good draw. The first is tested in full, because it may be a
        # stored failure. After a fault has shown on only some draws, every example is tested in
        # full, because one lucky draw would stop the shrinking.
        may_be_stored = not (self.results or self._starts_afresh)
        effort = replace(self._effort, fast=not (may_be_stored or self._is_intermittent))
        example = replace(scenario, repeat=self.repeats(scenario))
        result = run(plan(self._separator, example, effort), self._usage)
        if isinstance(result, Record) and result.failure and result.separates:
            self._is_intermittent = True
        return result
