"""One part of an answer, measured against what was required of it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..metrics.arrays import Array

# So that rounding cannot fail the MMSE unmixing at a fraction of 1.
_ROUNDING_DB = 1e-7


@dataclass(frozen=True)
class Finding:
    """A likely cause of a low score, or an observation about the outputs."""

    # Failures with the same cause are reported together, so it holds no figures.
    cause: str
    detail: str = ""
    # Advice to declare something that would stop this test from failing.
    declaration: str = ""
    # Whether the draw was seen to pass with this cause undone. If not, it is only a description.
    is_undone: bool = False

    def __str__(self) -> str:
        text = f"{self.cause}: {self.detail}." if self.detail else f"{self.cause}."
        if self.declaration:
            return f"{text} {self.declaration}. That would switch off the check that failed here."
        return text


@dataclass(frozen=True)
class Score:
    """Arrays hold one value for each source."""

    metric: str
    part: str
    achieved_db: Array
    required_db: Array
    _: KW_ONLY
    bound_db: Array | None = None
    # What to call ``bound_db``: "bound", or "reference" if an answer can exceed it.
    bound_name: str = "bound"
    # The output matched to each source, where there is one matching.
    outputs: Array | None = None
    # The linear map that the part amounts to, on the underlying problem's channels.
    unmixing: Array | None = None
    # For an unmixing given with sources: the factor c in ``unmixing @ X = c * sources``, by row.
    gains: Array | None = None
    # Whether it met the threshold, and fell short only of what rules out luck among many outputs.
    may_be_luck: bool = False
    # In a room: "hertz", and the worst source's "score_db" and "reference_db" in each band.
    by_frequency: dict[str, list[float]] | None = None
    # Takes the required levels, and returns the scorer's own findings. Called only when needed.
    findings: Callable[[Array], list[Finding]] = lambda required_db: []

    @property
    def short(self) -> Array:
        return np.asarray(~(self.achieved_db >= self.required_db - _ROUNDING_DB))

    @property
    def passed(self) -> bool:
        return not self.short.any()

    @property
    def worst(self) -> int:
        """The source that is furthest below, or least above, what it must reach."""
        return int(np.argmin(self.achieved_db - self.required_db))


def all_passed(scores: list[Score]) -> bool:
    return all(score.passed for score in scores)
