"""One way to call a callable or a scikit-learn style estimator."""

import copy
import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from .._validation import BadInput, one_of
from ..metrics.arrays import Array
from ..mixtures.sources import KINDS
from .separation import Separation

DEFAULT_KINDS = KINDS[:2]


class Answer(NamedTuple):
    value: Any
    # An estimator's transform of (channels, samples), which must repeat its sources.
    transform: Callable[[Array], Array] | None = None


class Adapter(ABC):
    """A user's separator, with what it can be told and what it declares."""

    seedable: bool
    takes_n_sources: bool
    # A number of components that the user has fixed.
    own_n_sources: int | None = None

    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        self.target = target
        inner = target.func if isinstance(target, functools.partial) else target
        self.by_bin: bool = getattr(inner, "icafair_by_bin", False)
        self.usual_kinds = check_kinds(getattr(inner, "icafair_sources", DEFAULT_KINDS))
        self.kinds = self.usual_kinds if sources is None else check_kinds(sources)

    @abstractmethod
    def separate(self, X: Array, seed: int, n_sources: int) -> Answer: ...


def adapt(separator: Any, sources: Collection[str] | None = None) -> Adapter:
    if hasattr(separator, "fit") or hasattr(separator, "fit_transform"):
        return _Estimator(separator, sources)
    if callable(separator) and not isinstance(separator, type):
        return _Function(separator, sources)
    raise TypeError(
        f"{separator!r:.80} is not a separator. Give a function of X, or a scikit-learn style "
        "estimator with a fit method."
    )


def check_kinds(sources: Collection[str]) -> tuple[str, ...]:
    """The kinds declared, in their standard order."""
    names = [sources] if isinstance(sources, str) else sources
    declared = {one_of("sources", name, KINDS) for name in names}
    if not declared:
        raise BadInput(f"sources is empty. Declare at least one of: {', '.join(KINDS)}.")
    return tuple(kind for kind in KINDS if kind in declared)


def open_keywords(function: Callable[..., Any]) -> set[str]:
    """Which of ``seed`` and ``n_sources`` a function names, and the user has not bound."""
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # compiled functions may have no signature
        return set()
    bound = function.keywords if isinstance(function, functools.partial) else {}
    return {"seed", "n_sources"} & parameters.keys() - bound.keys()


class _Function(Adapter):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self._keywords = open_keywords(target)
        self.seedable = "seed" in self._keywords
        self.takes_n_sources = "n_sources" in self._keywords
        if isinstance(target, functools.partial):
            self.own_n_sources = target.keywords.get("n_sources")

    def separate(self, X: Array, seed: int, n_sources: int) -> Answer:
        offered = {"seed": seed, "n_sources": n_sources}
        return Answer(self.target(X, **{name: offered[name] for name in self._keywords}))


class _Estimator(Adapter):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self._prototype = _instance(target)
        get_params = getattr(self._prototype, "get_params", None)
        parameters = get_params() if get_params else getattr(self._prototype, "__dict__", {})
        defaults = constructor_defaults(type(self._prototype))
        # Parameters that we may set, also inside a pipeline's steps, by what they stand for.
        self._open: dict[str, str] = {}
        self.seedable = False
        for key, value in parameters.items():
            role = key.rpartition("__")[2]
            self.seedable |= role == "random_state"
            if role not in ("random_state", "n_components"):
                continue
            if value is None or value == defaults.get(key):
                self._open[key] = role
            elif role == "n_components" and isinstance(value, int | np.integer):
                self.own_n_sources = int(value)
        self.takes_n_sources = "n_components" in self._open.values()

    def separate(self, X: Array, seed: int, n_sources: int) -> Answer:
        estimator = self._fresh({"random_state": seed, "n_components": n_sources})
        transform = getattr(estimator, "transform", None)
        if hasattr(estimator, "fit_transform"):
            sources = estimator.fit_transform(X.T)
        else:
            # A copy, in case fit changes its input.
            unseen = X.T.copy()
            estimator.fit(X.T)
            sources = transform(unseen) if transform else None
        separation = Separation(
            unmixing=getattr(estimator, "components_", None),
            mixing=getattr(estimator, "mixing_", None),
            sources=None if sources is None else np.asarray(sources).T,
        )
        return Answer(separation, transform and (lambda X: np.asarray(transform(X.T)).T))

    def _fresh(self, offered: dict[str, int]) -> Any:
        clone = getattr(self._prototype, "__sklearn_clone__", None)
        estimator = clone() if clone else copy.deepcopy(self._prototype)
        settings = {key: offered[role] for key, role in self._open.items()}
        if hasattr(estimator, "set_params"):
            estimator.set_params(**settings)
        else:
            for key, value in settings.items():
                setattr(estimator, key, value)
        return estimator


def constructor_defaults(cls: type) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(cls).parameters.items()}


def _instance(estimator: Any) -> Any:
    if not isinstance(estimator, type):
        return estimator
    defaults = constructor_defaults(estimator)
    required = [name for name, value in defaults.items() if value is inspect.Parameter.empty]
    try:
        return estimator(
            **{name: None for name in required if name in ("random_state", "n_components")}
        )
    except TypeError as error:
        raise TypeError(
            f"Cannot make a {estimator.__name__} ({error}). Give an instance."
        ) from None
