"""Make one call, and find the parts of the answer among what it left. This runs in the worker."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ..contracts.consistency import check_one_scale
from ..domains import domain_for
from ..domains.base import centred_channels
from ..metrics.arrays import Array
from ..mixtures.mixture import Mixture
from ..scoring.score import all_passed
from ..scoring.thresholds import Threshold
from ..separators import adapt
from ..separators.base import Settings
from ..separators.calling import call_isolated
from ..separators.forms import DATASETS, SIGNALS, STFT
from ..separators.instance import ATTRIBUTES
from ..separators.multiset import in_their_order, multiset
from ..separators.separation import PARTS, Separation, StftSeparation, to_numpy
from ..separators.time_frequency import stft
from .probes import probe
from .recipe import Recipe, probe_of
from .source import load
from .values import values_in

# Products are tried among this many matrices.
_MOST_MATRICES = 16
_STFT_AXES = ["bins", "channels", "frames"]
# What an estimator's fit_transform or transform gave.
_OWN_SOURCES = "own_sources"

_FORMS = {"signals": SIGNALS, "room": STFT, "datasets": DATASETS}

Candidates = dict[str, list[str]]


@dataclass(frozen=True)
class Tried:
    # Why the call gave no answer that separates. It completes "it".
    problem: str | None = None
    # Whether the call returned at all.
    ran: bool = True
    # For each part, every expression that separates.
    candidates: Candidates = field(default_factory=dict)
    # The recipe, with the likeliest parts that agree with each other.
    recipe: Recipe | None = None
    n_outputs: int = 0


def try_call(
    recipe: Recipe, seed: int, number: int, among: Candidates | None = None, n_spare: int = 0
) -> Tried:
    """``among`` holds the expressions that separated the earlier draws."""
    mixture, threshold = probe(recipe.feed.problem, seed, number, n_spare)
    call = call_isolated(partial(_variables, recipe, mixture.n_asked), number, mixture.observed)
    if call.error:
        problem = str(call.error).partition("\n")[0].replace("The separator raised", "raised")
        return Tried(problem if problem.startswith("raised") else f"failed: {problem}", ran=False)
    for is_aligned in (True, False) if recipe.feed.problem == "room" else (True,):
        reader = _Reader(replace(recipe, is_aligned=is_aligned), call.result, mixture, threshold)
        with np.errstate(all="ignore"):
            tried = reader.read(among)
        if tried.recipe:
            break
    return tried


def _variables(recipe: Recipe, n_sources: int, X: Array) -> dict[str, Any]:
    """Make the call, and return the variables that the adapter would then have."""
    separator = load(probe_of(recipe), recipe.target)
    instance = adapt(separator).build(Settings(n_sources, seed=1))
    if recipe.as_estimator:
        return {_OWN_SOURCES: instance.separate(X).sources, "model": instance.estimator}
    if recipe.feed.problem == "room":
        X = stft(X).transpose([_STFT_AXES.index(axis) for axis in recipe.feed.axes.split(", ")])
    if recipe.feed.problem == "datasets":
        X = in_their_order(X, recipe.feed.axes)
    return dict(instance.separate(X.copy()))


class _Reader:
    def __init__(
        self, recipe: Recipe, variables: dict[str, Any], mixture: Mixture, threshold: Threshold
    ) -> None:
        self._recipe, self._variables = recipe, variables
        self._mixture, self._threshold = mixture, threshold
        self._is_stft = recipe.feed.problem == "room"
        self._is_multiset = recipe.feed.problem == "datasets"
        domain = domain_for(mixture.model, _FORMS[recipe.feed.problem])
        assert domain, "every probe has a domain"
        self._domain = domain
        roots = ["result", "model"]
        if variables.get("result") is variables.get("model"):
            roots.remove("result")
        found = [each for root in roots for each in values_in(root, variables.get(root))]
        self._values = dict(sorted(found, key=lambda each: _unlikeliness(each[0])))

    def read(self, among: Candidates | None) -> Tried:
        if isinstance(self._variables.get("result"), Separation):
            return self._read_separation()
        candidates = {
            part: [each for each in expressions if self._separates({part: each})]
            for part, expressions in (among or self._expressions()).items()
        }
        if self._variables.get(_OWN_SOURCES) is not None and not candidates["sources"]:
            return Tried("ran, but the signals that it gave are not separated")
        if not any(candidates.values()):
            return Tried("ran, but nothing that it returned or stored separates the sources")
        parts = self._agreeing_parts(candidates)
        n_outputs = self._domain.read(self._separation(parts), self._mixture).n_outputs
        return Tried(None, True, candidates, self._completed(parts, candidates), n_outputs)

    def _read_separation(self) -> Tried:
        with suppress(ValueError):
            answer = self._domain.read(self._unwrapped(self._variables["result"]), self._mixture)
            if all_passed(self._domain.score(answer, self._mixture, self._threshold)):
                recipe = replace(self._recipe, parts={"separation": "result"})
                return Tried(recipe=recipe, n_outputs=answer.n_outputs)
        return Tried("returned a Separation that does not separate the sources")

    def _expressions(self) -> Candidates:
        """Every expression that may be a part, the likeliest first."""
        if self._is_multiset:
            return self._expressions_for_datasets()
        feed, size = self._recipe.feed, len(self._mixture.mixing)
        n_axes = 3 if self._is_stft else 2
        arrays = {k: v.shape for k, v in self._values.items() if getattr(v, "ndim", 0) == n_axes}
        small = [name for name, shape in arrays.items() if max(shape[-2:]) <= size]
        matrices, signals = small[:_MOST_MATRICES], [name for name in arrays if name not in small]
        if self._is_stft:
            turns = ("", ".conj()", ".swapaxes(1, 2)", ".conj().swapaxes(1, 2)")
            # One matrix for each frame would be read as a shorter window, where anything passes.
            n_bins = len(stft(self._mixture.observed))
            by_bin = [name for name in matrices if arrays[name][0] == n_bins]
            filters = [name + turn for turn in turns for name in by_bin]
            return {"unmixing": filters, "mixing": [], "sources": signals}
        turned = [*matrices, *(f"{name}.T" for name in matrices)]
        unmixings = [*turned, *(f"{a} @ {b}" for a, b in itertools.product(turned, repeat=2))]
        unmixings.sort(key=lambda each: ("._" in each, "@" in each, each.count(".T")))
        sources = [*signals, *(f"{name}.T" for name in signals)]
        if self._variables.get(_OWN_SOURCES) is not None:
            sources = [_OWN_SOURCES]
        if feed.is_whitened:
            unmixings = [f"{_as_array(each, self._recipe)} @ K" for each in unmixings]
            return {"unmixing": unmixings, "mixing": [], "sources": sources}
        return {"unmixing": unmixings, "mixing": turned, "sources": sources}

    def _expressions_for_datasets(self) -> Candidates:
        shapes = {k: v.shape for k, v in self._values.items() if getattr(v, "ndim", 0) == 3}
        signals = [name for name, shape in shapes.items() if self._mixture.X.shape[-1] in shape]
        matrices = [name for name in shapes if name not in signals][:_MOST_MATRICES]
        products = [f"{a} @ {b}" for a, b in itertools.permutations(matrices, 2)]
        if isinstance(result := self._variables.get("result"), list) and result:
            is_long = self._mixture.X.shape[-1] in getattr(result[0], "shape", ())
            (signals if is_long else matrices).insert(0, "result")
        return {"unmixing": [*matrices, *products], "mixing": [], "sources": signals}

    def _unwrapped(self, answer: Separation) -> Any:
        """The answer as ``multiset`` would pass it on, if that is to be the adapter."""
        if not self._is_multiset:
            return answer
        return multiset(lambda _: answer, axes=self._recipe.feed.axes)(self._mixture.observed)

    def _agreeing_parts(self, candidates: Candidates) -> dict[str, str]:
        parts: dict[str, str] = {}
        for part in ("sources", "unmixing", "mixing"):
            for expression in candidates[part]:
                # A matrix that is used already is no second part, even if it would pass as one.
                is_new = not any(expression.removesuffix(".T") in each for each in parts.values())
                if (is_new or part != "mixing") and self._agree(parts | {part: expression}):
                    parts[part] = expression
                    break
        return {part: parts[part] for part in PARTS if part in parts}

    def _completed(self, parts: dict[str, str], candidates: Candidates) -> Recipe:
        """The recipe with these parts, the mean, the iterations, and what was assumed."""
        recipe, result = self._recipe, self._variables.get("result")
        chosen: dict[str, str | None] = {k: v for k, v in parts.items() if v != _OWN_SOURCES}
        findings = []
        if recipe.as_estimator and (sources := chosen.get("sources")):
            # estimator() takes the sources in the order of its axes.
            is_turned = sources.endswith(".T") != (recipe.feed.axes == "samples, channels")
            chosen["sources"] = sources.removesuffix(".T") + (".T" if is_turned else "")
        if "unmixing" not in parts and candidates["unmixing"]:
            findings.append(
                f"{candidates['unmixing'][0]} separates, but it differs from the sources in order, "
                "scale or sign, so it is not tested."
            )
        if not (recipe.feed.wrapper or recipe.feed.is_whitened) and (mean := self._mean()):
            chosen["mean"] = mean
        if recipe.as_estimator:
            findings += self._switch_off_wrong_attributes(chosen)
        else:
            chosen |= self._convergence()
        return replace(
            recipe,
            parts=chosen,
            n_items=len(result) if isinstance(result, tuple | list) and len(result) > 1 else 0,
            findings=tuple(findings),
        )

    def _switch_off_wrong_attributes(self, chosen: dict[str, str | None]) -> Iterator[str]:
        for part in ("unmixing", "mixing", "mean"):
            usual = f"model.{ATTRIBUTES[part]}"
            if usual not in self._values or chosen.get(part) == usual:
                continue
            what = "the mean of X" if part == "mean" else f"the {part} of X"
            instead = f"{chosen[part]} is used" if part in chosen else "it is not tested"
            yield f"{ATTRIBUTES[part]} is not {what}, as it is in scikit-learn, so {instead}."
            chosen.setdefault(part, None)

    def _mean(self) -> str | None:
        true = self._mixture.observed.mean(axis=1)
        for expression, value in self._values.items():
            with suppress(Exception):
                if np.allclose(to_numpy(value).ravel(), true, rtol=1e-3, atol=0):
                    return expression
        return None

    def _convergence(self) -> dict[str, str]:
        found: dict[str, str] = {}
        numbers = {k: v for k, v in self._values.items() if not getattr(v, "ndim", 0)}
        asked = any("iter" in each.name for each in self._recipe.arguments if not each.setting)
        for expression, value in numbers.items():
            name = re.split(r'[.\["]+', expression.rstrip('"]'))[-1].lower()
            is_flag = isinstance(value, bool | np.bool_)
            if is_flag and re.fullmatch(r"(has_|is_)?converged_?", name):
                found.setdefault("converged", expression)
            is_count = re.fullmatch(r"n_iter_|(n_?|num_)?iter(s|ations)?_?", name)
            # An attribute such as n_iter is usually a limit that the constructor was given.
            is_setting = expression.startswith("model") and not name.endswith("_")
            if not is_flag and ((is_count and not is_setting) or (asked and name.isdigit())):
                found.setdefault("n_iter", expression)
        return found

    def _separates(self, parts: dict[str, str]) -> bool:
        with suppress(Exception):  # most expressions have the wrong shape, or cannot be evaluated
            answer = self._domain.read(self._separation(parts), self._mixture)
            return all_passed(self._domain.score(answer, self._mixture, self._threshold))
        return False

    def _agree(self, parts: dict[str, str]) -> bool:
        with suppress(ValueError):
            answer = self._domain.read(self._separation(parts), self._mixture)
            scores = self._domain.score(answer, self._mixture, self._threshold)
            check_one_scale(scores[0])
            if answer.mixing is not None and len(parts) > 1:
                X = self._mixture.observed
                rebuilt = answer.mixing @ centred_channels(self._domain.outputs(answer, X))
                is_inverse = np.linalg.norm(rebuilt - centred_channels(X)) < 0.2 * np.linalg.norm(X)
                # mixing_ is the mixing by its name. A wrong scale there is for the suite to find.
                if not (is_inverse or parts["mixing"] == "model.mixing_"):
                    return False
            return all_passed(scores)
        return False

    def _separation(self, parts: dict[str, str]) -> Any:
        values = {part: eval(each, {"np": np}, self._variables) for part, each in parts.items()}
        if not self._is_stft:
            return self._unwrapped(Separation(**values))
        if "sources" in values:
            order = self._recipe.feed.axes.split(", ")
            values["sources"] = to_numpy(values["sources"]).transpose(
                list(map(order.index, _STFT_AXES))
            )
        return StftSeparation(**values, aligned=self._recipe.is_aligned, changed_input=False)


def _as_array(expression: str, recipe: Recipe) -> str:
    """An expression that can be multiplied by a numpy array."""
    if not recipe.convert:
        return expression
    return (
        f"({expression}).numpy(force=True)"
        if "@" in expression
        else f"{expression}.numpy(force=True)"
    )


def _unlikeliness(expression: str) -> tuple[bool, bool, int, bool]:
    """Public before private, scikit-learn's names first, near before nested, and calls last."""
    is_usual = expression.removeprefix("model.") in ATTRIBUTES.values()
    return "._" in expression, not is_usual, expression.count("."), "(" in expression
