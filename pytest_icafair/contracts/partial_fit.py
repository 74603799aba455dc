"""An estimator that has ``partial_fit`` must separate when it is fed one block at a time."""

from itertools import accumulate, cycle, takewhile

from ..scoring.score import all_passed
from .trial import Missed, Trial

# The last block is so short that a method which forgets the earlier ones cannot separate.
_BLOCK_SIZES = (32, 251, 64, 100, 47, 180, 128)
# A learner that takes one small step for each block needs to see the record several times.
_MOST_PASSES = 10


def learns_from_blocks(trial: Trial) -> None:
    model, starts = trial.new_model(), _block_starts(trial.X.shape[1])
    earlier = None
    for _ in range(_MOST_PASSES):
        model.partial_fit(trial.X, starts)
        trial.judge(model.fitted(trial.mixture))
        if all_passed(trial.scores):
            return
        if (reached := trial.scores[0].achieved_db.tolist()) == earlier:
            break  # a whole pass has changed nothing, so neither will another
        earlier = reached
    score = next(score for score in trial.scores if not score.passed)
    raise Missed(
        f"partial_fit does not separate in up to {_MOST_PASSES} passes over the record, in blocks "
        f"of about {min(_BLOCK_SIZES)} to {max(_BLOCK_SIZES)} samples.\n"
        f"{score.metric} of the {score.part}: {trial.mixture.label(score.worst)} reached "
        f"{score.achieved_db[score.worst]:.1f} dB, and {score.required_db[score.worst]:.1f} dB is "
        "required. Each call must build on what the earlier calls learnt."
    )


def _block_starts(n_samples: int) -> list[int]:
    """Where each block but the first starts. Counted from the end, so that the first is long."""
    from_the_end = (n_samples - total for total in accumulate(cycle(_BLOCK_SIZES)))
    return sorted(takewhile(lambda start: start >= max(_BLOCK_SIZES) // 2, from_the_end))
