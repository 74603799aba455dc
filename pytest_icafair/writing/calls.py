"""Try ways to call the target, until one gives an answer that separates."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from .._text import some
from .._validation import BadInput
from .answers import Tried, try_call
from .arguments import EXTENTS, Extent, arguments_for, asks_for_more
from .feeds import FEEDS, Feed, likeliest_first
from .recipe import SINGLE_TENSOR, TENSOR, Recipe
from .target import Target
from .worker import Lost, TimedOut, Worker

# The time limit of a try. A try that runs out of it may get the longer limit later.
_SECONDS, _SECONDS_WHEN_SLOW = 10, 40
_MOST_TIMEOUTS, _MOST_SECONDS_IN_ALL = 3, 240
# A call is accepted once the same expressions have separated this many draws, of at most so many.
_HITS, _DRAWS = 3, 6
_DATA_NAMES = re.compile(r"[xyz]|data\w*|signals?|mix\w*|obs\w*|samples|x_\w+", re.IGNORECASE)
# An error that quotes its data would be listed once for each call.
_QUOTED_ARRAY = re.compile(r"\[\[.*")


class CallSearch:
    def __init__(self, worker: Worker, target: Target, seed: int, say: Callable[[str], None]):
        self._worker, self._target, self._seed, self._say = worker, target, seed, say
        # What happened, with the calls to which it happened.
        self._failures: dict[str, list[str]] = {}

    def find(self) -> Recipe:
        if self._target.kind == "ready":
            return Recipe(target=self._target, feed=FEEDS[0])
        start = time.monotonic()
        slow: list[list[Recipe]] = []
        for recipes in _ways_to_call(self._target):
            if len(slow) >= _MOST_TIMEOUTS or time.monotonic() - start > _MOST_SECONDS_IN_ALL:
                break
            # What is slow is usually the data, the wrong way round, whichever method gets it.
            if any(recipes[0].feed == earlier[0].feed for earlier in slow):
                continue
            try:
                if found := self._try(recipes, _SECONDS):
                    return found
            except TimedOut:
                slow.append(recipes)
        for recipes in slow[:2]:
            try:
                if found := self._try(recipes, _SECONDS_WHEN_SLOW):
                    return found
            except TimedOut:
                continue
        raise BadInput(self._account())

    def _try(self, recipes: list[Recipe], seconds: float) -> Recipe | None:
        """``recipes`` are one call, with different arguments. Each is tried if the last raised."""
        for recipe in recipes:
            tried = self._first_hit(recipe, seconds)
            if tried.recipe and (confirmed := self._confirmed(recipe, tried)):
                self._say(f"  {recipe}: separates")
                return self._with_checked_count(self._without_idle_flags(confirmed))
            if tried.ran:
                break
        self._note(recipes[0], tried.problem or "separated one draw, and not the others")
        return None

    def _first_hit(self, recipe: Recipe, seconds: float) -> Tried:
        # The second draw is sub-Gaussian, and the third allows for a bad start.
        for number in range(3):
            try:
                tried = self._worker.run(seconds, try_call, recipe, self._seed, number)
            except TimedOut as error:
                self._note(recipe, str(error))
                raise
            except Lost as error:
                return Tried(str(error), ran=False)
            if tried.recipe or not tried.ran:
                break
        return tried

    def _confirmed(self, recipe: Recipe, first: Tried) -> Recipe | None:
        """On one draw, a wrong product of matrices can pass by chance."""
        best, hits = first, 1
        for number in range(3, 3 + _DRAWS):
            tried = self._try_again(recipe, number, best)
            if tried.recipe:
                best, hits = tried, hits + 1
            if hits == _HITS:
                return best.recipe
        return None

    def _try_again(self, recipe: Recipe, number: int, earlier: Tried, n_spare: int = 0) -> Tried:
        arguments = recipe, self._seed, number, earlier.candidates or None, n_spare
        try:
            return self._worker.run(_SECONDS_WHEN_SLOW, try_call, *arguments)
        except Lost as error:
            return Tried(str(error), ran=False)

    def _without_idle_flags(self, recipe: Recipe) -> Recipe:
        """A flag such as ``return_history=True`` is kept only if it yields a part of the answer."""
        flags = [each for each in recipe.arguments if asks_for_more(each.name)]
        for flag in flags:
            others = tuple(each for each in recipe.arguments if each != flag)
            plainer = replace(recipe, arguments=others, parts={})
            first = self._try_again(plainer, 0, Tried())
            confirmed = self._confirmed(plainer, first) if first.recipe else None
            if confirmed and confirmed.parts.keys() == recipe.parts.keys():
                recipe = confirmed
        return recipe

    def _with_checked_count(self, recipe: Recipe) -> Recipe:
        """A parameter is taken for the number of sources only if it gives that many outputs."""
        counts = [each for each in recipe.arguments if each.setting == "n_sources"]
        if not counts or counts[0].default is None or recipe.feed.is_whitened:
            return recipe
        if counts[0].name in ("n_components", "n_sources"):
            return recipe  # if it does not work, that is for the suite to find
        tried = self._try_again(replace(recipe, parts={}), 0, Tried(), n_spare=1)
        if tried.recipe and tried.n_outputs == (2 if recipe.feed.problem == "room" else 3):
            return recipe
        others = tuple(each for each in recipe.arguments if each is not counts[0])
        finding = f"{counts[0].name} does not reduce the number of outputs, so it is not set."
        return replace(recipe, arguments=others, findings=(*recipe.findings, finding))

    def _note(self, recipe: Recipe, problem: str) -> None:
        problem = _QUOTED_ARRAY.sub("...", problem)
        if problem not in self._failures:
            self._say(f"  {recipe}: it {problem[:120]}")
        self._failures.setdefault(problem, []).append(str(recipe))

    def _account(self) -> str:
        name = self._target.name
        if not self._failures:
            required = ", ".join(each.name for each in self._target.parameters if each.is_required)
            return (
                f"Found no way to call {name}, which requires: {required or 'nothing'}. Wrap it in "
                "a function of X, and give that function instead."
            )
        lines = [f"{name} did not separate anything, so no file was written. This was tried:"]
        for problem, calls in self._failures.items():
            lines += [f"  {some(calls, 3)}", f"    It {problem[:300]}"]
        lines.append(
            "Only real signals were tried. For a method of complex signals, write this yourself: "
            'test_ica = conformance(..., scenarios="complex")'
        )
        return "\n".join(lines)


def _ways_to_call(target: Target) -> Iterator[list[Recipe]]:
    data_parameters = [*(each[0] for each in target.methods.values() if each)]
    if target.kind == "function":
        data_parameters = list(target.parameters[:1])
    elif _constructor_takes_data(target):
        data_parameters.append(target.parameters[0])
    data_doc = " ".join(each.doc for each in data_parameters).strip() or target.doc
    conversions: list[str | None] = [None]
    if target.uses_torch:
        conversions += [TENSOR, SINGLE_TENSOR]
    for feed in likeliest_first(data_doc, is_estimator=target.is_estimator):
        for call in _calls(target, feed):
            for convert in conversions:
                converted = replace(call, convert=convert)
                recipes = [_with_arguments(converted, extent) for extent in EXTENTS]
                if different := {each.arguments: each for each in recipes if each}:
                    yield list(different.values())


def _calls(target: Target, feed: Feed) -> Iterator[Recipe]:
    recipe = Recipe(target=target, feed=feed)
    if target.kind == "function":
        yield recipe
        return
    takes_data = _constructor_takes_data(target)
    needs_data = takes_data and target.parameters[0].is_required
    if target.is_estimator and feed.is_plain and not needs_data:
        yield replace(recipe, as_estimator=True)
    if target.kind == "instance":
        return
    if takes_data:
        yield from _calls_on_held_data(replace(recipe, data_in_constructor=True))
    for method, parameters in target.methods.items():
        if parameters:
            yield replace(recipe, method=method)


def _constructor_takes_data(target: Target) -> bool:
    return any(_DATA_NAMES.fullmatch(each.name) for each in target.parameters[:1])


def _calls_on_held_data(recipe: Recipe) -> Iterator[Recipe]:
    """For a class whose constructor takes the data."""
    target = recipe.target
    for preparations in dict.fromkeys([(), target.preparations]):
        prepared = replace(recipe, preparations=preparations)
        yield from (replace(prepared, method=method) for method in target.methods)
        if target.step:
            yield replace(prepared, method=target.step, is_repeated=True)
    yield recipe


def _with_arguments(recipe: Recipe, extent: Extent) -> Recipe | None:
    """None if a required parameter cannot be guessed."""
    target, feed = recipe.target, recipe.feed
    if target.kind == "instance":
        return recipe
    takes_data = target.kind == "function" or recipe.data_in_constructor
    arguments = arguments_for(
        target.parameters[1:] if takes_data else target.parameters, feed, extent
    )
    of_method = []
    if recipe.method and not recipe.is_repeated:
        parameters = target.methods[recipe.method][0 if recipe.data_in_constructor else 1 :]
        guessed = arguments_for(parameters, feed, extent, of_method=True)
        if guessed is None:
            return None
        of_method = guessed
    if arguments is None:
        return None
    # A method's optional parameter only overrides the constructor's.
    given = {each.name for each in arguments}
    optional = {
        each.name for each in target.methods.get(recipe.method or "", ()) if not each.is_required
    }
    every = [*arguments, *(each for each in of_method if each.name not in given & optional)]
    if recipe.as_estimator and any("X" in each.expression for each in every):
        return None  # an estimator is made before it sees the data
    if recipe.convert and not recipe.as_estimator:
        every = [each for each in every if each.setting != "w_init"]
    return replace(recipe, arguments=tuple(every))
