"""Let Hypothesis search for a scenario that a separator fails, and shrink it."""

from dataclasses import replace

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
) -> tuple[Record | Skip, Scenario | None]:
    """What the whole search showed, and the smallest failing scenario if there is one.

    ``seeded`` says that the user gave --hypothesis-seed.
    """
    profile = settings()
    ours = settings(
        max_examples=examples or profile.max_examples,
        deadline=None,
        # Hypothesis's own profile for CI is derandomised, and would ignore the seed.
        derandomize=profile.derandomize and not seeded,
        phases=[phase for phase in profile.phases if phase != Phase.explain],
    )
    tried = _Examples(separator, replace(effort, is_calibrated=True, with_levels=False), usage)
    try:
        smallest = find(strategy, tried.fails, settings=ours, database_key=database_key.encode())
    except _Interrupted as interruption:
        raise interruption.args[0] from None
    except NoSuchExample:
        results = list(tried.results.values())
        if any(isinstance(result, Record) for result in results):
            return Record(separates=True, notes=(_ONE_SEARCH,) if ours.derandomize else ()), None
        return (results[0] if results else Skip("Hypothesis ran no example")), None
    return tried.results[smallest], replace(smallest, repeat=tried.repeats(smallest))


class _Examples:
    def __init__(self, separator: Separator, effort: Effort, usage: Usage) -> None:
        self._separator, self._effort, self._usage = separator, effort, usage
        # Remembered, so that Hypothesis never sees one scenario both pass and fail.
        self.results: dict[Scenario, Record | Skip] = {}
        self._is_intermittent = False

    def repeats(self, scenario: Scenario) -> bool:
        """A seed is checked only if the separator takes one. The rest of the example still runs."""
        return scenario.repeat and "seed" in self._separator.abilities

    def fails(self, scenario: Scenario) -> bool:
        if scenario not in self.results:
            try:
                self.results[scenario] = self._run(scenario)
            except BaseException as error:  # such as a timeout, which Hypothesis would shrink
                raise _Interrupted(error) from None
        result = self.results[scenario]
        return isinstance(result, Record) and result.failure is not None

    def _run(self, scenario: Scenario) -> Record | Skip:
        # The first example may be a stored failure, so it gets the whole gate. So does every
        # example once a fault shows only now and then, or one lucky draw would stop the shrinking.
        effort = replace(self._effort, fast=bool(self.results) and not self._is_intermittent)
        example = replace(scenario, repeat=self.repeats(scenario))
        result = run(plan(self._separator, example, effort), self._usage)
        if isinstance(result, Record) and result.failure and result.separates:
            self._is_intermittent = True
        return result
