"""Find out what an adapted target can do: its kinds of source, its speed, options and promises."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from .._validation import BadInput
from ..contracts import CONTRACTS
from ..mixtures.sources import KINDS
from ..separators.base import DEFAULT_KINDS
from . import abilities
from .abilities import Outcome
from .parameters import Parameter
from .recipe import Recipe
from .worker import Lost, Worker

T = TypeVar("T")
Grid = dict[str, list[Any]]

# Up to these seconds for one easy fit, the whole suite and a fast suite take about a minute.
_PLAIN_SECONDS, _FAST_SECONDS = 0.06, 1.5
_FIRST_LIMIT_SECONDS = 180
_MOST_VALUES, _MOST_OPTIONS = 5, 6
# Each value runs the suite once more, so their easy fits may take only this long together.
_SECONDS_FOR_VALUES = 0.6
# Options that are never tried, with the reason.
_NOT_OPTIONS = {
    r"verbos|print|debug|display|show|plot|progress|log_|logg|quiet|silent|record|time_|track": (
        "only changes what is shown"
    ),
    r"save|checkpoint|write|cache|path|file|dir": "may write files",
    r"device|gpu|cuda|backend|compile|jit|jax|thread|jobs": "depends on the machine",
    r"^copy|overwrite|inplace|in_place": "lets the input be changed",
    r"^(return|ret|compute|full)_": "changes what is returned",
}
_TOO_SLOW = "a fit is too slow"
_HARD = {"condition": 100, "awkward": "offset"}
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
    options: Grid = field(default_factory=dict)
    # Values that the target declares, and that do not work.
    broken_options: Grid = field(default_factory=dict)
    # Values under which it separates only its first kind of source.
    narrow_options: Grid = field(default_factory=dict)
    # Each option or value that is not tested, with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    promises: tuple[str, ...] = ()
    like: str | None = None

    @property
    def effort(self) -> Literal["plain", "fast", "quick"]:
        if self.seconds_per_fit <= _PLAIN_SECONDS:
            return "plain"
        return "fast" if self.seconds_per_fit <= _FAST_SECONDS else "quick"


class Surveyor:
    def __init__(self, worker: Worker, recipe: Recipe, seed: int, say: Callable[[str], None]):
        self._worker, self._recipe, self._seed, self._say = worker, recipe, seed, say
        self._limit: float = _FIRST_LIMIT_SECONDS

    def survey(self, declared: Sequence[str] | None) -> Survey:
        """``declared`` are the kinds of source that the user has named, if any."""
        self._drop_a_guess_that_is_none()
        kinds, seconds = self._kinds(declared)
        self._limit = 10 + 40 * seconds
        survey = Survey(recipe=self._recipe, kinds=kinds, seconds_per_fit=seconds)
        self._say(f"  It separates {' and '.join(kinds or ['its'])} sources, in {seconds:.2g} s.")
        if reason := self._ask(abilities.why_not_fuzzed):
            survey.left_out["fuzzing"] = reason
        if survey.effort == "quick":
            slow = {each.name: _TOO_SLOW for each in self._candidates()}
            return replace(survey, left_out=survey.left_out | slow)
        survey = self._with_options(survey)
        kept = list(self._promises(survey))
        like = self._ask(abilities.matching_reference, kinds, self._seed)
        self._say(f"  It keeps these promises: {', '.join(kept) or 'none'}.")
        return replace(survey, recipe=self._recipe, promises=tuple(kept), like=like)

    def _promises(self, survey: Survey) -> Iterator[str]:
        for name in dict.fromkeys(each.promise for each in CONTRACTS.values() if each.promise):
            if name == "options-matter":
                # Only a run with the options can tell. If it fails there, it is taken out again.
                is_kept = bool(survey.options)
            elif name == "refuses-nan" and self._recipe.feed.is_whitened:
                is_kept = False  # it would be our own whitening that refuses
            else:
                is_kept = bool(self._ask(abilities.keeps, survey.kinds, self._seed, name))
            if is_kept:
                yield name

    def _ask(self, question: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return self._worker.run(self._limit, question, self._recipe, *arguments)
        except (Lost, BadInput):
            return None

    def _separates(
        self,
        kind: str | None,
        options: Any = None,
        changes: Any = None,
        recipe: Recipe | None = None,
    ) -> Outcome:
        arguments = recipe or self._recipe, kind, self._seed, options or {}, changes or {}
        try:
            return self._worker.run(self._limit, abilities.separates, *arguments)
        except (Lost, BadInput) as error:
            return Outcome(str(error))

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

    def _candidates(self) -> Iterator[Parameter]:
        if self._recipe.target.kind == "ready":
            return
        given = {each.name for each in self._recipe.arguments}
        for parameter in self._recipe.target.parameters:
            if parameter.name not in given and _other_values(parameter):
                yield parameter

    def _with_options(self, survey: Survey) -> Survey:
        without_options, self._recipe = self._recipe, replace(self._recipe, takes_options=True)
        first, *others = survey.kinds or [None]
        problems: list[tuple[str | None, dict[str, Any]]] = [
            (first, {}),
            *((kind, {}) for kind in others[:1]),
        ]
        if survey.kinds and self._separates(first, changes=_HARD).problem is None:
            problems.append((first, _HARD))
        for parameter in self._candidates():
            name, other_values = parameter.name, _other_values(parameter)
            values = [parameter.default, *other_values[:_MOST_VALUES]]
            reasons = [why for names, why in _NOT_OPTIONS.items() if re.search(names, name.lower())]
            if len(survey.options) >= _MOST_OPTIONS:
                reasons.append("there are enough options already")
            if not _has_time_for_a_value(survey):
                reasons.append(_TOO_SLOW)
            if not reasons and self._ask(
                abilities.is_swallowed, survey.kinds, self._seed, name, values
            ):
                reasons.append("changes nothing on an easy problem")
            if reasons:
                survey.left_out[name] = reasons[0]
                continue
            for value in values[1:]:
                if _has_time_for_a_value(survey):
                    self._place(survey, parameter, value, problems)
                else:
                    survey.left_out[f"{name}={value!r}"] = _TOO_SLOW
            for value in other_values[_MOST_VALUES:]:
                if value in parameter.declared_values:
                    survey.left_out[f"{name}={value!r}"] = "there are enough values already"
        if not (survey.options or survey.broken_options or survey.narrow_options):
            self._recipe = without_options
        return survey

    def _place(self, survey: Survey, parameter: Parameter, value: Any, problems: list[Any]) -> None:
        """Put one value of an option where it belongs in the survey."""
        name, label = parameter.name, f"{parameter.name}={value!r}"
        failures = []
        for index, (kind, changes) in enumerate(problems):
            outcome = self._separates(kind, {name: value}, changes)
            if outcome.problem:
                failures.append((index, changes, outcome))
            if outcome.problem and index == 0:
                break
        self._say(f"  {label}: {'fails' if failures else 'works'}")
        if not failures:
            survey.options.setdefault(name, [parameter.default]).append(value)
            return
        index, changes, outcome = failures[0]
        is_declared_word = isinstance(value, str) and value in parameter.declared_values
        has_ended = outcome.has_crashed or outcome.seconds > 0
        skips_whitening = name == "whiten" and not value and not outcome.has_crashed
        fails_when_hard = any(changes for _, changes, _ in failures) and isinstance(value, bool)
        if skips_whitening or fails_when_hard:
            survey.left_out[label] = "needs data that are already centred or whitened"
        elif changes:
            survey.options.setdefault(name, [parameter.default]).append(value)
        elif index > 0 and not outcome.has_crashed:
            survey.narrow_options.setdefault(name, []).append(value)
        elif outcome.seconds > 0 and self._separates_if_transposed(problems[0][0], {name: value}):
            survey.left_out[label] = "gives its matrix transposed, unlike the default"
        elif is_declared_word and has_ended:
            survey.broken_options.setdefault(name, []).append(value)
        elif value in parameter.mentioned_values and outcome.has_crashed:
            self._say(f"  {label}: its docstring only mentions that word")
        elif outcome.seconds > 0:
            survey.left_out[label] = "does not separate"
        else:
            survey.left_out[label] = str(outcome.problem)

    def _separates_if_transposed(self, kind: str | None, options: dict[str, Any]) -> bool:
        matrix, times, whitening = (self._recipe.parts.get("unmixing") or "").partition(" @ ")
        if not matrix or self._recipe.as_estimator:
            return False
        turned = replace(self._recipe, parts={"unmixing": f"{matrix}.T{times}{whitening}"})
        return self._separates(kind, options, recipe=turned).problem is None


def _has_time_for_a_value(survey: Survey) -> bool:
    """Whether one more value of an option can be tested."""
    n_values = sum(len(values) - 1 for values in survey.options.values())
    n_values += sum(map(len, survey.broken_options.values()))
    return (
        survey.effort == "plain" or (n_values + 1) * survey.seconds_per_fit <= _SECONDS_FOR_VALUES
    )


def _passed(outcomes: dict[str, Outcome]) -> list[str]:
    return [kind for kind, outcome in outcomes.items() if outcome.problem is None]


def _other_values(parameter: Parameter) -> list[Any]:
    if parameter.is_required or parameter.default is ...:
        return []
    values = [*parameter.declared_values, *parameter.mentioned_values]
    return [value for value in values if repr(value) != repr(parameter.default)]
