"""There are as many outputs as were asked for, or else as the data hold."""

import numpy as np

from ..metrics.moments import centred
from ..separators.base import ABILITIES
from ..separators.separation import BadAnswer
from .consistency import outputs_of
from .trial import NotApplicable, Trial

# An output this far below the others is plainly empty, and misleads nobody.
_SILENT = 1e-5


def gives_the_count_asked_for(trial: Trial) -> None:
    asked, separator = trial.mixture.n_asked, trial.separator
    if "n_sources" not in separator.abilities and separator.own_n_sources != asked:
        raise NotApplicable(f"needs a separator that {ABILITIES['n_sources']}")
    fit = trial.judge(trial.fit(name_outputs=True))
    if fit.parts.n_outputs != asked:
        raise BadAnswer(f"Asked for {asked} components, it gave {fit.parts.n_outputs}.")
    if fit.output_names is not None and len(fit.output_names) != asked:
        raise BadAnswer(f"get_feature_names_out names {len(fit.output_names)} of {asked} outputs.")


def finds_the_rank(trial: Trial) -> None:
    fit, rank = trial.fit(n_sources=None), len(trial.mixture.underlying.mixing)
    levels = centred(outputs_of(fit.parts, trial.mixture.observed)).scale
    if (heard := int(np.sum(levels > _SILENT * np.median(levels)))) > rank:
        raise BadAnswer(
            f"With the count left out, channels of rank {rank} gave {heard} outputs. The rest are "
            "ghosts: rounding noise that whitening has blown up, often at the cost of a source. "
            "Drop the directions that have no variance before whitening."
        )
    trial.judge(fit)
