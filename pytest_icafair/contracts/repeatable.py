"""One seed gives one answer."""

import copy

from ..separators.separation import BadAnswer
from .consistency import SAME_ANSWER, same
from .trial import Trial


def repeats_its_answer(trial: Trial) -> None:
    """The same problem and seed twice, with another problem fitted in between."""
    # The first draw uses the seed 0, because `if seed:` is a common way to ignore a seed.
    seed = trial.seed if trial.number else 0
    # A copy, in case the separator writes its next answer over this one.
    first = copy.deepcopy(trial.judge(trial.fit(seed=seed)).answer)
    trial.new_model().separate(trial.draw_another())
    # A separator that takes a seed must not depend on the global generators as well.
    global_seed = trial.seed + 1 if trial.can("seed") else trial.seed
    second = trial.fit(seed=seed, global_seed=global_seed).answer
    for name, part in first.parts.items():
        if same(part, getattr(second, name), SAME_ANSWER):
            continue
        if not trial.can("seed"):
            raise BadAnswer(f"The same data gave another {name}, and the separator takes no seed.")
        raise BadAnswer(
            f"The same data and seed ({seed}) gave another {name} after a different problem was "
            "fitted. The separator ignores its seed, or remembers an earlier call.",
            cause="The separator ignores its seed, or remembers an earlier call.",
        )
