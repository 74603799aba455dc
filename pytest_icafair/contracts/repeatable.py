"""One seed gives one answer."""

import copy

from ..separators.separation import PARTS, BadAnswer
from .consistency import SAME_ANSWER, fits_cleanly, same
from .trial import Trial


def repeats_its_answer(trial: Trial) -> None:
    """The same problem and seed twice, with another problem fitted in between."""
    # `if seed:` is a common way to ignore a seed.
    seed = trial.seed if trial.number else 0
    # Copied, in case the separator writes its next answer over this one.
    first = copy.deepcopy(fits_cleanly(trial, seed=seed).parts)
    trial.fit(trial.draw_another())
    second = trial.fit(seed=seed, global_seed=trial.seed + 1).parts
    for name, before, after in zip(PARTS, first, second, strict=True):
        if not same(before, after, SAME_ANSWER):
            raise BadAnswer(
                f"The same data and seed ({seed}) gave another {name} after a different problem "
                "was fitted. The separator ignores its seed, or remembers an earlier call."
            )
