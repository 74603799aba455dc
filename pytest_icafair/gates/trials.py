"""Run one separator on the draws of one scenario."""

import dataclasses
import traceback
from pathlib import Path
from typing import NamedTuple

from .._validation import MissingExtra
from ..mixtures.mixture import Mixture
from ..mixtures.recordings import Recordings
from ..mixtures.sources import kinds_of
from ..scenario.drawing import draw, separator_seed
from ..scenario.model import Scenario
from ..separators.adapter import Adapter
from ..separators.invocation import Invocation, invoke
from ..separators.separation import BadAnswer, Parts, read_answer
from .contracts import require_manners, require_one_scale, require_repeated
from .diagnosis import WIDE_GAP_DB, only_one_kind_failed
from .explanation import Explanation, explain
from .score import Score, all_passed
from .scoring import score_parts

_PACKAGE = str(Path(__file__).parents[1] / "separators")
_MAX_WARNINGS = 10


class Trial(NamedTuple):
    number: int
    mixture: Mixture
    parts: Parts = Parts()
    scores: list[Score] = []  # noqa: RUF012
    # A crash, an answer that cannot be scored, or a broken contract: none is outvoted.
    fault: str | None = None

    @property
    def passed(self) -> bool:
        return self.fault is None and all_passed(self.scores)


class Trials:
    """Counts the calls, their time and their warnings."""

    def __init__(
        self, adapter: Adapter, scenario: Scenario, seed: int, audio: Recordings | None
    ) -> None:
        self.adapter, self.scenario, self.seed, self.audio = adapter, scenario, seed, audio
        self.demand = scenario.demand(adapter.by_bin)
        self.calls, self.seconds = 0, 0.0
        self.warnings: set[str] = set()

    def run(self, number: int, mixture: Mixture | None = None) -> Trial:
        """Trial ``number``, on its own draw unless another is given."""
        mixture = mixture or draw(self.scenario, self.seed, number, self.audio)
        seed = separator_seed(self.scenario, self.seed, number)
        repeat = self.scenario.repeat and self.adapter.seedable
        # `if seed:` is a common way to ignore a seed.
        offered = 0 if repeat and number == 0 else seed
        try:
            invocation, parts = self._call(mixture, offered, seed)
            scores = score_parts(parts, mixture, self.demand)
            if self.scenario.kind == "robustness":
                require_manners(invocation, parts, mixture)
                require_one_scale(scores[0])
            if repeat:
                # Copied, in case the separator writes its next answer over this one.
                parts = Parts(*(part if part is None else part.copy() for part in parts))
                self._call(draw(self.scenario, self.seed, -1 - number, self.audio), seed, seed)
                require_repeated(parts, self._call(mixture, offered, seed + 1)[1], offered)
        except BadAnswer as error:
            return Trial(number, mixture, fault=str(error))
        return Trial(number, mixture, parts, scores)

    def explain(self, trial: Trial) -> Explanation:
        """Why a trial did not pass. This may call the separator on an easier twin of the draw."""
        if trial.fault is None:
            explanation = explain(trial.parts, trial.scores, trial.mixture, self.demand)
        else:
            explanation = Explanation(f"{trial.fault}\nOn {trial.mixture.description}.", [])
        if self.scenario.awkward and self.run(trial.number, trial.mixture.ordinary).passed:
            conditions = " + ".join(self.scenario.awkward)
            explanation.diagnosis.insert(
                0, f"The same draw passes without the awkward condition ({conditions})."
            )
        if trial.scores and self._does_far_better_on_super_gaussian(trial):
            explanation.diagnosis.insert(0, only_one_kind_failed("sub-gaussian", "super-gaussian"))
        return explanation

    def _does_far_better_on_super_gaussian(self, trial: Trial) -> bool:
        if {kinds_of(name) for name in self.scenario.plan.names} != {("sub-gaussian",)}:
            return False
        twin = dataclasses.replace(
            self.scenario,
            sources=None,
            n_sources=len(trial.mixture.sources),
            fraction=None,
            min_mer_db=0,
        )
        scores = self.run(trial.number, draw(twin, self.seed, trial.number)).scores
        worst_db = trial.scores[0].achieved_db.min()
        return bool(scores) and scores[0].achieved_db.min() > max(worst_db, 3) + WIDE_GAP_DB

    def _call(self, mixture: Mixture, seed: int, global_seed: int) -> tuple[Invocation, Parts]:
        invocation = invoke(self.adapter, mixture, seed, global_seed)
        self.calls += 1
        self.seconds += invocation.seconds
        if len(self.warnings) < _MAX_WARNINGS:
            self.warnings |= invocation.warnings
        if isinstance(invocation.crash, BadAnswer | MissingExtra):
            raise invocation.crash
        if invocation.crash is not None:
            raise BadAnswer(_describe(invocation.crash))
        parts = read_answer(invocation.answer.value, *mixture.observed.shape)
        if parts.by_bin != self.adapter.by_bin:
            raise BadAnswer(
                "The answer has three axes. For one matrix in each STFT bin, wrap the separator "
                "in time_frequency(...)."
            )
        if parts.n_outputs < len(mixture.sources):
            raise BadAnswer(
                f"The answer has the wrong shape: {parts.n_outputs} outputs for "
                f"{len(mixture.sources)} sources."
            )
        return invocation, parts


def _describe(crash: BaseException) -> str:
    frames = traceback.extract_tb(crash.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
    where = [f"  at {frame.filename}:{frame.lineno} in {frame.name}" for frame in theirs[-5:]]
    return "\n".join([f"The separator raised {type(crash).__name__}: {crash}", *where])
