"""``xfail=``: globs of the tests that are known to fail, each with its reason."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from .._validation import BadInput, suggest
from ..gates.verdict import Verdict
from ..separators.variants import Variant


def case_id(scenario: str, variant: Variant) -> str:
    return f"{scenario}-{variant.label}" if variant.choice else scenario


class KnownFailure(NamedTuple):
    glob: str
    reason: str

    def covers(self, scenario: str, variant: Variant) -> bool:
        """A scenario's name stands for all of its variants."""
        names = scenario, case_id(scenario, variant)
        return any(name == self.glob or fnmatchcase(name, self.glob) for name in names)

    def apply(self, verdict: Verdict) -> None:
        if verdict.outcome == "failed":
            verdict.outcome, verdict.message = "xfailed", f"{self.reason}\n{verdict.message}"
        elif verdict.passed and not verdict.misses:
            verdict.outcome = "failed"
            verdict.message = (
                f"The xfail entry {self.glob!r} ({self.reason}) is stale: {verdict.scenario} "
                "passed with no missed trial. Remove the entry, or narrow it."
            )


class KnownFailures:
    def __init__(self, xfail: Mapping[str, str] | None = None) -> None:
        xfail = xfail or {}
        if not isinstance(xfail, Mapping) or not all(
            isinstance(text, str) and text.strip() for entry in xfail.items() for text in entry
        ):
            raise TypeError('xfail must give each glob a reason, as in {"*int16*": "floats only"}.')
        self._entries = [KnownFailure(*entry) for entry in xfail.items()]

    def check(self, scenarios: Sequence[str], variants: Sequence[Variant]) -> None:
        """Refuse an entry that matches nothing."""
        for entry in self._entries:
            if not any(entry.covers(name, each) for name in scenarios for each in variants):
                ids = [case_id(name, each) for name in scenarios for each in variants]
                raise BadInput(
                    f"xfail: No scenario matches {entry.glob!r}. {suggest(entry.glob, ids)}"
                )

    def find(self, scenario: str, variant: Variant) -> KnownFailure | None:
        return next((e for e in reversed(self._entries) if e.covers(scenario, variant)), None)
