"""Put the questions of ``abilities`` to the worker, each with a time limit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from .._validation import BadInput
from . import abilities
from .abilities import Outcome
from .recipe import Recipe
from .worker import Lost, Worker

T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    """An easy problem. ``kind`` is None for a separator that declares no kinds of source."""

    kind: str | None
    # Further keys of its scenario.
    changes: tuple[tuple[str, Any], ...] = ()


@dataclass
class Asker:
    worker: Worker
    seed: int
    # In seconds. It is long until the time of a fit is known.
    limit: float = 180

    def ask(self, question: Callable[..., T], recipe: Recipe, *arguments: Any) -> T | None:
        """None if the target hangs, exits or cannot be adapted."""
        try:
            return self.worker.run(self.limit, question, recipe, *arguments)
        except (Lost, BadInput):
            return None

    def separates(
        self, recipe: Recipe, problem: Problem, options: dict[str, Any] | None = None
    ) -> Outcome:
        arguments = recipe, problem.kind, self.seed, options or {}, dict(problem.changes)
        try:
            return self.worker.run(self.limit, abilities.separates, *arguments)
        except (Lost, BadInput) as error:
            return Outcome(str(error))
