"""Small named checks of what a separator owes its caller. A scenario runs one on each draw."""

from . import (
    alignment,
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
from .trial import Contract, Trial

# The domains that have one true mixing matrix, that have time signals as outputs, and of rooms.
_ONE_MATRIX = ("instantaneous",)
_SIGNALS = ("instantaneous", "signals in a room")
_ROOMS = ("convolutive", "signals in a room")


def _separates(trial: Trial) -> None:
    trial.judge(trial.fit())


CONTRACTS = {
    "separates": Contract(_separates, hits=None, checks_consistency=False),
    "fits-cleanly": Contract(_separates, hits=None),
    "repeatable": Contract(repeatable.repeats_its_answer, hits=3),
    "fit": Contract(fitted_model.fit_then_transform, ["fit"]),
    "held-out": Contract(fitted_model.separates_held_out_samples, ["transform"], _SIGNALS),
    "batch": Contract(fitted_model.transforms_each_sample_alone, ["transform"], _SIGNALS),
    "refit": Contract(fitted_model.fits_twice_as_afresh, ["fit"]),
    "parameters": Contract(fitted_model.keeps_its_parameters, ["fit"]),
    "count": Contract(outputs.gives_the_count_asked_for),
    # Rounding decides whether a rank fault shows, so one draw is too few.
    "rank": Contract(outputs.finds_the_rank, ["rank"], _SIGNALS, hits=4),
    "reconstruction": Contract(reconstruction.reconstructs_the_channels, (), _ONE_MATRIX),
    "removal": Contract(removal.removes_each_target, (), _ONE_MATRIX, hits=None),
    "owns-up": Contract(convergence.owns_up_when_cut_short, ["max_iter"]),
    "stops": Contract(convergence.stops_on_an_easy_problem),
    "iterations": Contract(convergence.counts_its_iterations, ["max_iter"]),
    "initial-guess": Contract(initial_guess.starts_from_its_guess, ["w_init"], _ONE_MATRIX),
    "aligned": Contract(alignment.aligns_its_bins, (), _ROOMS, hits=None),
    "parity": Contract(parity.agrees_with_the_other, hits=3, fast_hits=3),
    "unit-variance": Contract(promises.unit_variance, (), _SIGNALS, is_promise=True),
    "uncorrelated": Contract(promises.uncorrelated, (), _SIGNALS, is_promise=True),
    "keeps-dtype": Contract(promises.keeps_dtype, is_promise=True),
    "no-warnings": Contract(promises.no_warnings, hits=None, is_promise=True),
    "projected-back": Contract(promises.projected_back, is_promise=True),
}
