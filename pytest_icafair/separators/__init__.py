"""What a separator can be told, and how to run it."""

from collections.abc import Collection
from typing import Any

from .base import Separator
from .command import Command
from .estimator import Estimator
from .function import Function

# The first kind that accepts the user's object runs it.
_KINDS: tuple[type[Separator], ...] = (Command, Estimator, Function)


def adapt(target: Any, sources: Collection[str] | None = None) -> Separator:
    for kind in _KINDS:
        if kind.accepts(target):
            return kind(target, sources)
    raise TypeError(
        f"{target!r:.80} is not a separator. Give a function of X, or a scikit-learn style "
        "estimator with a fit method. For a program, give command(...)."
    )
