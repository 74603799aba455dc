"""``xfail=``: globs of the tests that are known to fail, each with its reason."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from .._validation import BadInput, suggest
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

    def concerns(self, scenario: str) -> bool:
        """Whether an entry names this scenario, if only for some of its options."""
        globs = (re.sub(r"[*-]\w+:.*", "", entry.glob) for entry in self._entries)
        return any(glob == scenario or fnmatchcase(scenario, glob) for glob in globs)

    def names(self, scenario: str, variant: Variant) -> bool:
        """Whether an entry spells out this scenario's name. A wider glob does not count."""
        entries = (each for each in self._entries if each.glob.startswith(scenario))
        return any(entry.covers(scenario, variant) for entry in entries)

    def find(self, scenario: str, variant: Variant) -> KnownFailure | None:
        return next((e for e in reversed(self._entries) if e.covers(scenario, variant)), None)
