"""There are as many outputs as were asked for, or else as the data hold."""

import numpy as np

from ..metrics.moments import centred
from ..separators.base import ABILITIES
from ..separators.separation import BadAnswer
from .trial import NotApplicable, Trial

# An output this far below the others is plainly empty, and misleads nobody.
_SILENT = 1e-5


def gives_the_count_asked_for(trial: Trial) -> None:
    asked = trial.mixture.n_asked
    if not trial.can("n_sources") and trial.separator.fixed_count != asked:
        raise NotApplicable(f"needs a separator that {ABILITIES['n_sources']}")
    fit = trial.judge(trial.fit())
    if fit.answer.n_outputs != asked:
        raise BadAnswer(f"Asked for {asked} components, it gave {fit.answer.n_outputs}.")
    names = fit.model.output_names()
    if names is not None and len(names) != asked:
        raise BadAnswer(f"get_feature_names_out names {len(names)} of {asked} outputs.")


def finds_the_rank(trial: Trial) -> None:
    rank = len(trial.mixture.underlying.mixing)
    fit = trial.fit(n_sources=None)
    levels = centred(trial.outputs(fit)).scale
    n_heard = int(np.sum(levels > _SILENT * np.median(levels)))
    if n_heard > rank:
        raise BadAnswer(
            f"With the count left out, channels of rank {rank} gave {n_heard} outputs. The rest "
            "are ghosts: rounding noise that whitening has blown up, often at the cost of a "
            "source. Drop the directions that have no variance before whitening.",
            cause="With the count left out, it gives more outputs than the rank of X.",
        )
    trial.judge(fit)
