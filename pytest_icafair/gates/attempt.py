"""Run one contract on one draw. Every call of the user's code for a verdict starts here."""

from dataclasses import dataclass
from functools import partial

from ..baselines.answers import Digest, digest_of
from ..contracts.consistency import check_consistency
from ..contracts.model import Usage
from ..contracts.trial import Contract, Missed, Trial
from ..mixtures.mixture import Mixture
from ..scenario.drawing import draw, separator_seed
from ..scoring.score import all_passed
from ..separators.separation import BadAnswer
from .plan import Plan


@dataclass(frozen=True)
class Attempt:
    trial: Trial
    # A crash, an answer that cannot be scored, or a broken contract. It fails the test at once.
    fault: BadAnswer | None = None
    # A miss that the contract raised. A low score is a miss too.
    miss: Missed | None = None

    @property
    def passed(self) -> bool:
        if self.fault or self.miss:
            return False
        # A contract that scored no answer has shown nothing.
        return bool(self.trial.scores) and all_passed(self.trial.scores)

    @property
    def complaint(self) -> BadAnswer | Missed | None:
        """What the contract said was wrong. A low score alone has no complaint."""
        if self.miss and not str(self.miss):
            return None
        return self.fault or self.miss

    @property
    def digest(self) -> Digest | None:
        fit = self.trial.judged
        if self.fault or fit is None:
            return None
        return digest_of(fit.answer, self.trial.scores[0].outputs, self.trial.X)

    @property
    def worst_db(self) -> float:
        return float(self.trial.scores[0].achieved_db.min())


def draw_of(plan: Plan, number: int) -> Mixture:
    return draw(plan.scenario, plan.effort.seed, number, plan.effort.audio)


def attempt(
    plan: Plan,
    number: int,
    usage: Usage,
    mixture: Mixture | None = None,
    contract: Contract | None = None,
) -> Attempt:
    """Run draw ``number``, with its own mixture and the plan's contract unless others are given."""
    trial = Trial(
        separator=plan.separator,
        domain=plan.domain,
        number=number,
        mixture=mixture or draw_of(plan, number),
        threshold=plan.threshold,
        seed=separator_seed(plan.scenario, plan.effort.seed, number),
        draw_another=partial(draw_of, plan, -1 - number),
        usage=usage,
        like=plan.like,
        identical_options=plan.effort.identical_options,
        has_baseline=plan.effort.has_baseline,
    )
    contract, miss = contract or plan.contract, None
    try:
        try:
            contract.check(trial)
        except Missed as raised:
            miss = raised
        if contract.checks_consistency:
            check_consistency(trial, plan.effort.waived)
    except BadAnswer as fault:
        return Attempt(trial, fault=fault)
    return Attempt(trial, miss=miss)
