"""Small named checks of how a separator must behave. A scenario runs one on each draw."""

from collections.abc import Callable, Collection

from . import (
    alignment,
    consistency,
    convergence,
    fitted_model,
    initial_guess,
    outputs,
    parity,
    partial_fit,
    promises,
    reconstruction,
    removal,
    repeatable,
    unfinished,
)
from .trial import Contract, Trial

# The domains that have one true mixing matrix, that have time signals as outputs, and of rooms.
_ONE_MATRIX = ("instantaneous", "complex")
_SIGNALS = ("instantaneous", "complex", "signals in a room")
_ROOMS = ("convolutive", "signals in a room")
_ONE_REAL_MATRIX = ("instantaneous",)


def _separates(trial: Trial) -> None:
    trial.judge(trial.fit())


def _alone(
    name: str, needs: Collection[str] = (), domains: Collection[str] | None = None
) -> Contract:
    return Contract(consistency.only(name), needs, domains, checks_consistency=False)


def _on_the_guess(check: Callable[[Trial], None]) -> Contract:
    return Contract(check, ["w_init"], _ONE_REAL_MATRIX)


CONTRACTS = {
    "separates": Contract(_separates, hits=None, checks_consistency=False),
    "fits-cleanly": Contract(_separates, hits=None),
    "input-unchanged": _alone("input-unchanged"),
    "error-state": _alone("error-state"),
    "transform": _alone("transform", ["transform"], _SIGNALS),
    "scale": _alone("scale", (), _ONE_MATRIX),
    "repeatable": Contract(repeatable.repeats_its_answer, hits=3),
    "fit": Contract(fitted_model.fit_then_transform, ["fit"]),
    "fit-returns-self": Contract(fitted_model.fit_returns_the_estimator, ["fit"]),
    "held-out": Contract(fitted_model.separates_held_out_samples, ["transform"], _SIGNALS),
    "batch": Contract(fitted_model.transforms_each_sample_alone, ["transform"], _SIGNALS),
    "refit": Contract(fitted_model.fits_twice_as_afresh, ["fit"]),
    "partial-fit": Contract(partial_fit.learns_from_blocks, ["partial_fit"], _SIGNALS, hits=3),
    "parameters": Contract(fitted_model.keeps_its_parameters, ["fit"]),
    "clone": Contract(fitted_model.can_be_cloned, ["fit"]),
    "count": Contract(outputs.gives_the_count_asked_for),
    "names": Contract(outputs.names_each_output, ["fit"]),
    # Rounding decides whether a rank fault shows, so one draw is too few.
    "rank": Contract(outputs.finds_the_rank, ["rank"], _SIGNALS, hits=4),
    "weak-direction": Contract(outputs.keeps_a_weak_direction, (), _SIGNALS, hits=2),
    "mixing": Contract(reconstruction.mixing_inverts_the_outputs, (), _ONE_MATRIX),
    "reconstruction": Contract(reconstruction.reconstructs_the_channels, (), _ONE_MATRIX),
    "exclusion": Contract(reconstruction.reconstructs_without_one_source, (), _ONE_MATRIX),
    "removal": Contract(removal.removes_each_target, (), _ONE_REAL_MATRIX, hits=None),
    "owns-up": Contract(convergence.owns_up_when_cut_short, ["max_iter"]),
    "stops": Contract(convergence.stops_on_an_easy_problem),
    "unreached-limit": Contract(convergence.ignores_a_limit_that_it_does_not_reach, ["max_iter"]),
    "iterations": Contract(convergence.counts_its_iterations, ["max_iter"]),
    "no-hidden-steps": Contract(convergence.runs_no_more_than_it_reports, ["max_iter", "seed"]),
    "cut-short": Contract(
        unfinished.parts_agree_when_cut_short, ["max_iter"], _ONE_MATRIX, checks_consistency=False
    ),
    "initial-guess": _on_the_guess(initial_guess.separates_from_its_guess),
    "guess-rotation": _on_the_guess(initial_guess.separates_from_a_rotation),
    "guess-unchanged": _on_the_guess(initial_guess.leaves_its_guess_alone),
    "guess-used": _on_the_guess(initial_guess.uses_its_guess),
    "guess-orientation": _on_the_guess(initial_guess.takes_its_guess_the_right_way_round),
    "guess-recovery": _on_the_guess(initial_guess.recovers_from_a_bad_guess),
    "aligned": Contract(alignment.aligns_its_bins, (), _ROOMS, hits=None),
    "parity": Contract(parity.agrees_with_the_other, hits=3, fast_hits=3),
    "unit-variance": Contract(promises.unit_variance, (), _SIGNALS, promise="unit-variance"),
    "uncorrelated": Contract(promises.uncorrelated, (), _SIGNALS, promise="uncorrelated"),
    "zero-mean": Contract(promises.zero_mean, (), _SIGNALS, promise="zero-mean"),
    "keeps-dtype": Contract(promises.keeps_dtype, promise="keeps-dtype"),
    "no-warnings": Contract(promises.no_warnings, hits=None, promise="no-warnings"),
    "no-overflow": Contract(promises.no_overflow, (), _ONE_MATRIX, hits=3, promise="no-warnings"),
    "uses-seed": Contract(promises.uses_seed, ["any seed"], promise="uses-seed"),
    "options-matter": Contract(promises.options_matter, promise="options-matter"),
    "refuses-nan": Contract(promises.refuses_nan, promise="refuses-nan"),
    "projected-back": Contract(promises.projected_back, promise="projected-back"),
    "filters-projected-back": Contract(
        promises.filters_projected_back, (), _ROOMS, promise="projected-back"
    ),
}
