"""There are as many outputs as were asked for, or else as the data hold."""

from dataclasses import replace

import numpy as np

from ..metrics.moments import centred
from ..separators.base import ABILITIES
from ..separators.separation import BadAnswer
from .model import Fit
from .trial import NotApplicable, Trial

# An output this far below the others is plainly empty, and misleads nobody.
_SILENT = 1e-5


def gives_the_count_asked_for(trial: Trial) -> None:
    asked = trial.mixture.n_asked
    if not trial.can("n_sources") and trial.separator.fixed_count != asked:
        ability = ABILITIES["n_sources"]
        raise NotApplicable(f"needs a separator that {ability.description}", ability.remedy)
    fit = trial.judge(trial.fit())
    if fit.answer.n_outputs != asked:
        raise BadAnswer(f"Asked for {asked} components, it gave {fit.answer.n_outputs}.")


def names_each_output(trial: Trial) -> None:
    model, names = trial.new_model(), None
    if model.has("get_feature_names_out"):
        count = trial.judge(model.separate(trial.mixture)).answer.n_outputs
        names = model.output_names()
    if names is None:
        raise NotApplicable("needs an estimator that has get_feature_names_out")
    if len(names) != count:
        raise BadAnswer(f"get_feature_names_out names {len(names)} of {count} outputs.")


def keeps_a_weak_direction(trial: Trial) -> None:
    """The count is left out if it can be, so that the separator's own test of the rank runs."""
    trial.judge(trial.fit(n_sources=trial.count_if_required))


def finds_the_rank(trial: Trial) -> None:
    if not trial.can("rank"):
        _require_an_estimate_of_the_rank(trial)
    fit = trial.fit(n_sources=None)
    _require_no_ghost(trial, fit)
    trial.judge(fit)


def _require_an_estimate_of_the_rank(trial: Trial) -> None:
    """A separator that takes no count is asked about rounded channels if it handles exact ones."""
    rounded = trial.mixture
    assert rounded.awkward, "the plan lets such a separator have only rounded channels"
    exact = replace(rounded, observed=rounded.awkward.transform @ rounded.underlying.observed)
    try:
        fit = trial.new_model().separate(exact)
        _require_no_ghost(replace(trial, mixture=exact), fit)
        handles_them = trial.separates(fit.answer, exact)
    except BadAnswer:
        handles_them = False
    if not handles_them:
        raise NotApplicable("needs a separator that finds the rank of X itself")


def _require_no_ghost(trial: Trial, fit: Fit) -> None:
    rank = len(trial.mixture.underlying.mixing)
    levels = centred(trial.outputs(fit)).scale
    n_heard = int(np.sum(levels > _SILENT * np.median(levels)))
    if n_heard > rank:
        raise BadAnswer(
            f"With the count left out, channels of rank {rank} gave {n_heard} outputs. The rest "
            "are ghosts: rounding noise that whitening has blown up, often at the cost of a "
            "source. Drop the directions that have no variance before whitening.",
            cause="With the count left out, it gives more outputs than the rank of X.",
        )
