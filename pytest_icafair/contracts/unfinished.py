"""The parts of an answer belong together even if the fit was cut short.

At convergence the last two iterates are alike, so a part that is one step out of date shows only
here. A baseline stores this answer, so ``--icafair-exact`` also sees another route to the same end.
"""

from ..domains.base import centred_channels
from ..separators.separation import BadAnswer
from .convergence import SMALL_LIMIT, cut_short
from .model import Fit
from .reconstruction import gives_the_channels
from .trial import NotApplicable, Trial


def parts_agree_when_cut_short(trial: Trial) -> None:
    early = cut_short(trial, SMALL_LIMIT)
    if early is None:
        raise NotApplicable("needs a separator that answers when it is cut short")
    try:
        trial.judge_without_threshold(early)
    except BadAnswer:
        # If the whole fit has the same fault, this raises it, with the usual advice.
        trial.judge(trial.fit())
        raise _out_of_step("the unmixing and the sources") from None
    # A mixing that never agrees is for contract-mixing to report.
    if not _mixing_agrees(trial, early) and _mixing_agrees(trial, trial.fit()):
        raise _out_of_step("the mixing and the outputs")


def _mixing_agrees(trial: Trial, fit: Fit) -> bool:
    mixing = fit.answer.mixing
    if mixing is None or len(fit.answer.parts) == 1:
        return True
    outputs = centred_channels(trial.outputs(fit))
    return gives_the_channels(mixing, outputs, centred_channels(trial.X))


def _out_of_step(parts: str) -> BadAnswer:
    return BadAnswer(
        f"With max_iter={SMALL_LIMIT}, {parts} disagree, although they agree after a whole fit. "
        "Compute every part from the last iterate, also when the limit is reached."
    )
