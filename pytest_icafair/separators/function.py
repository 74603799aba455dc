"""A separator that is a function of X."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Any

from .base import Request, Separator


class Function(Separator):
    def __init__(self, target: Any, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self.abilities = open_keywords(target)
        if isinstance(target, functools.partial):
            self.own_n_sources = target.keywords.get("n_sources")

    @staticmethod
    def accepts(target: Any) -> bool:
        return callable(target) and not isinstance(target, type)

    def separate(self, request: Request) -> Any:
        return self.target(request.X, **{name: getattr(request, name) for name in self.abilities})


def open_keywords(function: Callable[..., Any]) -> set[str]:
    """Which of ``seed`` and ``n_sources`` a function names, and the user has not bound."""
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # compiled functions may have no signature
        return set()
    bound = function.keywords if isinstance(function, functools.partial) else {}
    return {"seed", "n_sources"} & parameters.keys() - bound.keys()
