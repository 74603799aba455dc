"""A verdict as plain data, fit to ride on a test report and to be written as JSON."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(repr=False)
class Verdict:
    """True if it passed. ``trials`` counts the separator's calls. dB are the worst source's."""

    scenario: str
    outcome: str = "passed"
    message: str = ""
    trials: int = 0
    misses: int = 0
    # Not set by a stale xfail entry or a loss against the baseline.
    gate_failed: bool = False
    # Set for suite tests, by the plugin.
    separator: str | None = None
    kind: str = "assertion"
    seed: int | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    encoder: str | None = None
    metric: str | None = None
    # One of each for every trial that was scored. A fingerprint tells one draw from another.
    scores_db: list[float] = field(default_factory=list)
    fingerprints: list[float] = field(default_factory=list)
    # These four describe the first draw.
    required_db: float | None = None
    bound_db: float | None = None
    attainable_db: float | None = None
    do_nothing_db: float | None = None
    seconds_per_fit: float | None = None
    warnings: list[str] = field(default_factory=list)
    diagnosis: list[str] = field(default_factory=list)
    # |WA| of the draw that the message describes.
    gain: list[list[float]] | None = None
    baseline_change_db: float | None = None
    improved: bool = False

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        reason = f": {self.message}" if self.message else ""
        return f"<{self.scenario} {self.outcome} after {self.trials} trials{reason}>"
