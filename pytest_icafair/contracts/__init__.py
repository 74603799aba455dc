"""Small named checks of what a separator owes its caller. A scenario runs one on each draw."""

from . import (
    alignment,
    consistency,
    convergence,
    fitted_model,
    initial_guess,
    outputs,
    parity,
    promises,
    reconstruction,
    removal,
    repeatable,
)
from .trial import Contract

CONTRACTS = {
    "separates": Contract(lambda trial: trial.judge(trial.fit()), hits=None),
    "fits-cleanly": Contract(consistency.fits_cleanly, hits=None),
    "repeatable": Contract(repeatable.repeats_its_answer, ["seed"], hits=None),
    "fit": Contract(fitted_model.fit_then_transform, ["fit"]),
    "held-out": Contract(fitted_model.separates_held_out_samples, ["transform"]),
    "batch": Contract(fitted_model.transforms_each_sample_alone, ["transform"]),
    "refit": Contract(fitted_model.fits_twice_as_afresh, ["fit"]),
    "parameters": Contract(fitted_model.keeps_its_parameters, ["fit"]),
    "count": Contract(outputs.gives_the_count_asked_for),
    # Rounding decides whether a rank fault shows, so one draw is too few.
    "rank": Contract(outputs.finds_the_rank, ["rank"], hits=4),
    "reconstruction": Contract(reconstruction.reconstructs_the_channels),
    "removal": Contract(removal.removes_each_target, hits=None),
    "owns-up": Contract(convergence.owns_up_when_cut_short, ["max_iter"]),
    "stops": Contract(convergence.stops_on_an_easy_problem),
    "iterations": Contract(convergence.counts_its_iterations, ["max_iter"]),
    "initial-guess": Contract(initial_guess.starts_from_its_guess, ["w_init"]),
    "aligned": Contract(alignment.aligns_its_bins, hits=None),
    "parity": Contract(parity.agrees_with_the_other, hits=None),
    "unit-variance": Contract(promises.unit_variance),
    "uncorrelated": Contract(promises.uncorrelated),
    "keeps-dtype": Contract(promises.keeps_dtype),
    "no-warnings": Contract(promises.no_warnings, hits=None),
    "projected-back": Contract(promises.projected_back),
}
