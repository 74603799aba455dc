"""The one-line fuzz test."""

import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hypothesis.strategies import SearchStrategy

from .. import _journal, strategies
from .._validation import whole_number
from ..gates.verdict import Verdict
from ..scenario.library import names_a_file
from ..scenario.model import Scenario
from ..separators.adapter import Adapter, adapt
from ..strategies._hunt import hunt
from ..strategies._space import NEEDS_N_SOURCES
from .cases import Case, as_test
from .conformance import Conformance
from .options import Options

__tracebackhide__ = True

_NOT_IN_A_REPLAY = ("--icafair-scenarios", "--icafair-baseline")


def fuzz(
    separator: Any,
    *,
    sources: Collection[str] | None = None,
    without: Collection[str] = (),
    examples: int | None = None,
    **bounds: Any,
) -> Callable[..., None]:
    """A test in which Hypothesis hunts for a problem that the separator fails.

    ``without`` names conditions that the method is known not to handle. ``examples`` defaults to
    the Hypothesis profile's. Other keywords go to ``strategies.scenarios``.
    """
    count = None if examples is None else whole_number("examples", examples)
    return as_test(fuzz_suite(adapt(separator, sources), without, count, **bounds))


def fuzz_suite(
    adapter: Adapter, without: Collection[str] = (), examples: int | None = None, **bounds: Any
) -> "Fuzz":
    left_out = [without] if isinstance(without, str) else list(without)
    if adapter.own_n_sources is not None:
        bounds.setdefault("n_sources", adapter.own_n_sources)
    elif not adapter.takes_n_sources:
        left_out += NEEDS_N_SOURCES
    strategy = strategies.scenarios(sources=adapter.kinds, without=left_out, **bounds)
    return Fuzz(adapter, strategy, examples)


@dataclass(frozen=True)
class Fuzz:
    adapter: Adapter
    strategy: SearchStrategy[Scenario]
    examples: int | None

    def cases(self, separator: str, options: Options, folders: Sequence[Path]) -> list[Case]:
        if options.scenarios and names_a_file(options.scenarios):
            # A saved failure is being rerun.
            return Conformance(self.adapter).cases(separator, options, folders)
        return [Case(separator, "fuzz", partial(self._judge, separator))]

    def _judge(self, separator: str, options: Options) -> Verdict:
        examples = options.fuzz or self.examples
        verdict, minimal = hunt(
            self.adapter, separator, self.strategy, options.seed, options.recordings, examples
        )
        if minimal is not None:
            command = _journal.rerun_command() or ""
            words = [w for w in shlex.split(command) if not w.startswith(_NOT_IN_A_REPLAY)]
            words = [word.removesuffix("[fuzz]") for word in words]
            replay = shlex.join([*words, "--icafair-scenarios=failure.toml"])
            verdict.message = (
                f"{verdict.message.removesuffix(command)}{replay}\n"
                f"with this, the smallest failing scenario, saved as failure.toml:\n\n"
                f"{minimal.to_toml()}"
            )
        return verdict
