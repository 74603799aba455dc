"""The one-line fuzz test."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from .. import strategies
from .._validation import whole_number
from ..gates.verdict import Verdict
from ..mixtures.sources import SourceKind
from ..scenario.library import names_a_file
from ..separators import adapt
from ..separators.base import Separator
from ..strategies._search import search
from ..strategies._space import NEEDS_N_SOURCES
from .cases import Case, Running, Suite
from .conformance import Conformance
from .options import Options

__tracebackhide__ = True

_REPLAY = "Nothing was fuzzed: --icafair-scenarios names a file, so its scenarios ran instead."


def fuzz(
    separator: Any,
    *,
    sources: Collection[SourceKind] | None = None,
    without: Collection[str] = (),
    examples: int | None = None,
    **bounds: Any,
) -> Callable[..., None]:
    """Make a test in which Hypothesis searches for a problem that the separator fails.

    Parameters
    ----------
    separator, sources
        As for ``conformance``.
    without : list of str
        Awkward conditions, or "more-channels", that the method is known not to handle.
    examples : int, optional
        How many problems to try. The default is the Hypothesis profile's.
    **bounds
        Limits on the search, as for ``strategies.scenarios``.

    Returns
    -------
    function
        Assign it to a name that pytest collects, at the top of a test file or in a test class.
    """
    count = None if examples is None else whole_number("examples", examples)
    return Fuzz(adapt(separator, sources), without, count, **bounds).as_test("fuzz")


class Fuzz(Suite):
    def __init__(
        self, separator: Separator, without: Collection[str], examples: int | None, **bounds: Any
    ) -> None:
        left_out = [without] if isinstance(without, str) else list(without)
        if separator.own_n_sources is not None:
            bounds.setdefault("n_sources", separator.own_n_sources)
        elif "n_sources" not in separator.abilities:
            left_out += NEEDS_N_SOURCES
        self.strategy = strategies.scenarios(sources=separator.kinds, without=left_out, **bounds)
        self.separator, self.examples = separator, examples

    def cases(self, name: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        if any(map(names_a_file, options.scenarios)):
            # A saved failure is being rerun.
            return Conformance(self.separator, notes=[_REPLAY]).cases(name, options, folders)
        return [Case(name, "fuzz", self._judge)]

    def _judge(self, test: Running) -> Verdict:
        options = test.options
        verdict, minimal = search(
            *(self.separator, self.strategy, options.seed, options.recordings),
            examples=options.fuzz or self.examples,
            database_key=test.item.nodeid,
            seeded=options.config.getoption("hypothesis_seed", None) is not None,
        )
        if options.scenarios:
            verdict.notes.append(
                "--icafair-scenarios does not narrow a search. Use fuzz(without=)."
            )
        if minimal is not None:
            verdict.end_with(
                f"{test.rerun('failure.toml')}\n"
                f"with this, the smallest failing scenario, saved as failure.toml:\n\n"
                f"{minimal.to_toml()}"
            )
        return verdict
