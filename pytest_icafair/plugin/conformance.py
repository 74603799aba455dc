"""The one-line suite."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from .. import _journal
from .._validation import BadInput
from ..gates.baseline import compare_with_baseline
from ..gates.baseline_file import TRIALS
from ..gates.check import run_gate
from ..gates.trials import Trials
from ..gates.verdict import Verdict
from ..scenario.library import Choice, library, matching, select
from ..scenario.model import Scenario
from ..separators.adapter import Adapter, adapt
from .cases import Case, as_test
from .options import Options
from .session import BASELINE

__tracebackhide__ = True


def conformance(
    separator: Any,
    *,
    scenarios: Choice | Iterable[Choice] = "standard",
    sources: Collection[str] | None = None,
    xfail: Mapping[str, str] | None = None,
) -> Callable[..., None]:
    """One test for each scenario. Assign the result to a name that starts with ``test``.

    ``scenarios`` is "quick", "standard", "full", a glob of names, a TOML file, a ``Scenario``, or
    a list of those. ``sources`` declares what the method can separate (by default super- and
    sub-Gaussian sources). ``xfail`` maps globs of known failures to their reasons.
    """
    xfail = xfail or {}
    if not isinstance(xfail, Mapping) or not all(
        isinstance(text, str) and text.strip() for entry in xfail.items() for text in entry
    ):
        raise TypeError('xfail must give each glob a reason, as in {"*int16*": "floats only"}.')
    return as_test(Conformance(adapt(separator, sources), scenarios, xfail))


@dataclass(frozen=True)
class Conformance:
    adapter: Adapter
    scenarios: Choice | Iterable[Choice] = "standard"
    xfail: Mapping[str, str] = field(default_factory=dict)

    def cases(self, separator: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        asked = options.default_scenarios if self.scenarios == "standard" else self.scenarios
        chosen = own = select(asked, folders)
        if options.scenarios:
            chosen = select(options.scenarios, [options.config.invocation_params.dir], own)
        known: dict[str, tuple[str, str]] = {}
        for glob, reason in self.xfail.items():
            try:
                # Against every scenario there is, so that choosing fewer does not make it an error.
                matches = matching(glob, [*library(), *own, *chosen])
            except BadInput as error:
                raise BadInput(f"xfail: {error}") from None
            known |= {scenario.name: (glob, reason) for scenario in matches}
        return [
            Case(separator, each.name, partial(self._judge, separator, each, known.get(each.name)))
            for each in chosen
        ]

    def _judge(
        self, separator: str, scenario: Scenario, known: tuple[str, str] | None, options: Options
    ) -> Verdict:
        scenario = scenario.declaring(self.adapter.kinds)
        trials = Trials(self.adapter, scenario, options.seed, options.recordings)
        with_baseline = options.baseline is not None and known is None
        verdict = run_gate(trials, least_scores=TRIALS if with_baseline else 0)
        verdict.separator, complaint = separator, None
        if known and verdict.outcome == "failed":
            verdict.outcome, verdict.message = "xfailed", f"{known[1]}\n{verdict.message}"
        elif known and verdict.passed and not verdict.misses:
            complaint = (
                f"The xfail entry {known[0]!r} ({known[1]}) is stale: {scenario.name} passed "
                "with no missed trial. Remove the entry, or narrow it."
            )
        elif with_baseline and verdict.passed and not options.update:
            complaint = compare_with_baseline(verdict, options.config.stash[BASELINE])
        if complaint:
            verdict.outcome = "failed"
            verdict.message = (
                f"{complaint}\n\nSeed {options.seed}. Rerun: {_journal.rerun_command()}"
            )
        return verdict
