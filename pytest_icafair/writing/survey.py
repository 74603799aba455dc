"""Find out what an adapted target can do: its kinds of source, its speed, options and promises."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from .._validation import BadInput
from ..contracts import CONTRACTS
from ..mixtures.sources import KINDS
from ..separators.base import DEFAULT_KINDS
from . import abilities
from .abilities import Outcome
from .asking import Asker, Problem
from .options import Options, OptionSorter, candidates
from .recipe import Recipe
from .worker import Worker

T = TypeVar("T")

# Up to these seconds for one easy fit, the whole suite and a fast suite take about a minute.
_PLAIN_SECONDS, _FAST_SECONDS = 0.06, 1.5
_ONLY_UNLIKE_SOURCES = (
    "It did separate sources that differ in kurtosis. A method that needs that, such as FOBI, "
    "cannot pass the suite, whose sources of one kind share a distribution."
)


@dataclass(frozen=True, kw_only=True)
class Survey:
    recipe: Recipe
    # None for a separator that declares no kinds, such as one of an STFT.
    kinds: tuple[str, ...] | None
    seconds_per_fit: float
    options: Options = field(default_factory=Options)
    why_not_fuzzed: str | None = None
    promises: tuple[str, ...] = ()
    like: str | None = None

    @property
    def effort(self) -> Literal["plain", "fast", "quick"]:
        if self.seconds_per_fit <= _PLAIN_SECONDS:
            return "plain"
        return "fast" if self.seconds_per_fit <= _FAST_SECONDS else "quick"


class Surveyor:
    def __init__(self, worker: Worker, recipe: Recipe, seed: int, say: Callable[[str], None]):
        self._asker, self._recipe, self._seed, self._say = Asker(worker, seed), recipe, seed, say

    def survey(self, declared: Sequence[str] | None) -> Survey:
        """``declared`` are the kinds of source that the user has named, if any."""
        self._drop_a_guess_that_is_none()
        kinds, seconds = self._kinds(declared)
        self._asker.limit = 10 + 40 * seconds
        survey = Survey(
            recipe=self._recipe,
            kinds=kinds,
            seconds_per_fit=seconds,
            why_not_fuzzed=self._ask(abilities.why_not_fuzzed),
        )
        self._say(f"  It separates {' and '.join(kinds or ['its'])} sources, in {seconds:.2g} s.")
        if survey.effort == "quick":
            left_out = {each.name: "a fit is too slow" for each in candidates(self._recipe)}
            return replace(survey, options=Options(left_out=left_out))
        sorter = OptionSorter(self._asker, self._recipe, kinds, seconds, self._say)
        self._recipe, options = sorter.sort()
        survey = replace(survey, recipe=self._recipe, options=options)
        kept = list(self._promises(survey))
        like = self._ask(abilities.matching_reference, kinds, self._seed)
        self._say(f"  It keeps these promises: {', '.join(kept) or 'none'}.")
        return replace(survey, promises=tuple(kept), like=like)

    def _promises(self, survey: Survey) -> Iterator[str]:
        for name in dict.fromkeys(each.promise for each in CONTRACTS.values() if each.promise):
            if name == "options-matter":
                # Only a run with the options can tell. If it fails there, it is taken out again.
                is_kept = bool(survey.options.combined)
            elif name == "refuses-nan" and self._recipe.feed.is_whitened:
                is_kept = False  # it would be our own whitening that refuses
            else:
                is_kept = bool(self._ask(abilities.keeps, survey.kinds, self._seed, name))
            if is_kept:
                yield name

    def _ask(self, question: Callable[..., T], *arguments: Any) -> T | None:
        return self._asker.ask(question, self._recipe, *arguments)

    def _separates(self, kind: str | None) -> Outcome:
        return self._asker.separates(self._recipe, Problem(kind))

    def _drop_a_guess_that_is_none(self) -> None:
        guesses = [each for each in self._recipe.arguments if each.setting == "w_init"]
        is_guessed = guesses and guesses[0].name != "w_init"
        if is_guessed and not self._ask(abilities.takes_a_guess, self._seed):
            others = tuple(each for each in self._recipe.arguments if each.setting != "w_init")
            self._recipe = replace(self._recipe, arguments=others)

    def _kinds(self, declared: Sequence[str] | None) -> tuple[tuple[str, ...] | None, float]:
        if not self._ask(abilities.takes_signals):
            outcomes = {"its": self._separates(None)}
            if outcomes["its"].problem is None:
                return None, outcomes["its"].seconds
        else:
            outcomes, only_kind = {}, self._recipe.feed.kind
            for kind in declared or ([only_kind] if only_kind else KINDS):
                # Our non-stationary sources are super-Gaussian too, so they would show nothing.
                is_covered = "super-gaussian" in _passed(outcomes) and not declared
                if not (kind == "non-stationary" and is_covered):
                    outcomes[kind] = self._separates(kind)
            if passed := _passed(outcomes):
                self._note_crashes(outcomes)
                return tuple(declared or passed), outcomes[passed[0]].seconds
        lines = [f"  On {kind} sources, it {each.problem}." for kind, each in outcomes.items()]
        ran_on_every_kind = sum(not each.has_crashed for each in outcomes.values()) == len(KINDS)
        if ran_on_every_kind and self._recipe.target.kind != "ready":
            lines.append(_ONLY_UNLIKE_SOURCES)
        raise BadInput(
            "\n".join([f"{self._recipe} does not separate the suite's easiest problems:", *lines])
        )

    def _note_crashes(self, outcomes: dict[str, Outcome]) -> None:
        """A method may not suit a kind of source, but that is no reason for it to break."""
        findings = [
            f"On {kind} sources: {str(each.problem).partition('. ')[0].rstrip('.')}."
            for kind, each in outcomes.items()
            if each.has_crashed and kind in DEFAULT_KINDS
        ]
        self._recipe = replace(self._recipe, findings=(*self._recipe.findings, *findings))


def _passed(outcomes: dict[str, Outcome]) -> list[str]:
    return [kind for kind, outcome in outcomes.items() if outcome.problem is None]
