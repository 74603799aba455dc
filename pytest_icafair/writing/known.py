"""Turn the tests that failed into a few ``xfail=`` entries."""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase


@dataclass(frozen=True)
class Result:
    """One test of the draft."""

    suite: str
    scenario: str
    # The options in its id, as in "fun:exp-algorithm:parallel".
    variant: str | None
    # As in a Verdict, or "lost" if the test hung or ended the process.
    outcome: str
    # Whether ``xfail=`` can excuse its failure.
    can_be_known: bool = False
    cause: str = ""
    # The cause in a few words, and the whole message.
    reason: str = ""
    message: str = ""

    @property
    def name(self) -> str:
        return f"{self.scenario}-{self.variant}" if self.variant else self.scenario

    @property
    def values(self) -> list[str]:
        """Each option's part of its id, as in "fun:exp"."""
        return re.split(r"-(?=[A-Za-z_]\w*:)", self.variant) if self.variant else []

    def matches(self, pattern: str) -> bool:
        return any(fnmatchcase(name, pattern) for name in (self.scenario, self.name))


def known_failures(
    failed: Sequence[Result], passed: Sequence[Result], *, by_cause: bool
) -> dict[str, str]:
    """Globs that cover every failed test and no test that passed, each with a reason.

    With ``by_cause``, one glob covers only failures that share a cause. That takes more lines.
    """
    patterns = dict.fromkeys(pattern for result in failed for pattern in _patterns(result))
    covers = {}
    for pattern in patterns:
        covered = [result for result in failed if result.matches(pattern)]
        is_one_cause = len({result.cause for result in covered}) == 1
        is_one_scenario = len({result.scenario for result in covered}) == 1
        is_coherent = is_one_cause or is_one_scenario or not by_cause
        if is_coherent and not any(result.matches(pattern) for result in passed):
            covers[pattern] = set(covered)
    entries, left = {}, set(failed)
    while left and covers:
        # Of patterns that cover as many, the first is the narrowest.
        pattern = max(covers, key=lambda each: len(covers[each] & left))
        covered = [result for result in failed if result in covers[pattern] & left]
        if not covered:
            break
        entries[pattern] = Counter(result.reason for result in covered).most_common(1)[0][0]
        left -= covers.pop(pattern)
    return dict(sorted(entries.items()))


def _patterns(result: Result) -> Iterator[str]:
    """The globs that match this test, from the narrowest kind to the widest."""
    words = glob.escape(result.scenario).split("-")
    scenarios = ["-".join(words), *("-".join(words[:n]) + "*" for n in range(len(words), 0, -1))]
    yield scenarios[0]
    values = result.values
    for scenario in [*scenarios[1:], "*"]:
        if scenario != "*":
            yield scenario
        yield from (f"{scenario}{value}*" for value in values)
        yield from (f"{scenario}{a}*{b}*" for n, a in enumerate(values) for b in values[n + 1 :])
        # Any value of an option. This tells the variants of one grid from those of another.
        yield from (f"{scenario}{value.partition(':')[0]}:*" for value in values)
    yield glob.escape(result.name)
