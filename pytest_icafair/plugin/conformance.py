"""The one-line suite."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from .._validation import BadInput
from ..gates.baseline import compare_with_baseline
from ..gates.baseline_file import TRIALS
from ..gates.gate import Gate
from ..gates.verdict import Verdict
from ..mixtures.sources import SourceKind
from ..scenario.library import Choice, library, matching, select
from ..scenario.model import Scenario
from ..separators import adapt
from .cases import Case, Running, Suite
from .options import Options

__tracebackhide__ = True


def conformance(
    separator: Any,
    *,
    scenarios: Choice | Iterable[Choice] | None = None,
    sources: Collection[SourceKind] | None = None,
    xfail: Mapping[str, str] | None = None,
) -> Callable[..., None]:
    """Make one test for each scenario.

    Parameters
    ----------
    separator : function or estimator
        A function that takes ``X`` of shape (channels, samples) and returns the unmixing, the
        sources or a ``Separation``; or a scikit-learn style estimator, or its class.
    scenarios : str, path, Scenario, or a list of those, optional
        "quick", "standard", "full", a glob of names, a TOML file, or ``FILE.toml::GLOB``. The
        default is the ini key ``icafair_scenarios``, or else "standard".
    sources : list of str, optional
        What the method can separate, of "super-gaussian", "sub-gaussian", "non-stationary" and
        "coloured". The default is the first two.
    xfail : dict, optional
        Globs of the tests that are known to fail, each with its reason.

    Returns
    -------
    function
        Assign it to a name that pytest collects, at the top of a test file or in a test class.

    Examples
    --------
    In a test file::

        from pytest_icafair import conformance, reference

        test_jade = conformance(reference.jade)
    """
    xfail = xfail or {}
    if not isinstance(xfail, Mapping) or not all(
        isinstance(text, str) and text.strip() for entry in xfail.items() for text in entry
    ):
        raise TypeError('xfail must give each glob a reason, as in {"*int16*": "floats only"}.')
    return Conformance(adapt(separator, sources), scenarios, xfail).as_test("conformance")


@dataclass
class Conformance(Suite):
    scenarios: Choice | Iterable[Choice] | None = None
    xfail: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def cases(self, name: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        if self.scenarios is None:
            own = select(options.default_scenarios, [options.ini_folder])
        else:
            own = select(self.scenarios, folders)
        chosen = select(options.scenarios, [options.folder], own) if options.scenarios else own
        known: dict[str, tuple[str, str]] = {}
        for glob, reason in self.xfail.items():
            try:
                # Against every scenario there is, so that choosing fewer does not make it an error.
                matches = matching(glob, [*library(), *own, *chosen])
            except BadInput as error:
                raise BadInput(f"xfail: {error}") from None
            known |= {scenario.name: (glob, reason) for scenario in matches}
        return [
            Case(name, each.name, partial(self._judge, each, known.get(each.name)), file)
            for each, file in chosen.items()
        ]

    def _judge(self, scenario: Scenario, known: tuple[str, str] | None, test: Running) -> Verdict:
        options = test.options
        gate = Gate(self.separator, scenario, options.seed, options.recordings, test.usage)
        verdict = gate.run()
        verdict.notes += self.notes
        verdict.separator, complaint = test.case.separator, None
        if known and not options.config.getoption("runxfail"):
            complaint = _apply_xfail(verdict, *known)
        elif options.update:
            gate.extend(verdict, TRIALS)
        elif options.baseline and verdict.outcome != "failed":
            complaint = compare_with_baseline(gate, verdict, options.stored)
        if complaint:
            verdict.outcome, verdict.message = "failed", complaint
        verdict.end_with(test.rerun())
        return verdict


def _apply_xfail(verdict: Verdict, glob: str, reason: str) -> str | None:
    if verdict.outcome == "failed":
        verdict.outcome, verdict.message = "xfailed", f"{reason}\n{verdict.message}"
    elif verdict.passed and not verdict.misses:
        return (
            f"The xfail entry {glob!r} ({reason}) is stale: {verdict.scenario} passed with no "
            "missed trial. Remove the entry, or narrow it."
        )
    return None
