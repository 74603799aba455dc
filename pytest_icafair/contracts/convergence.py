"""What a separator says of its own convergence is true.

A method that runs a fixed number of steps and claims nothing is asked nothing.
"""

import re

from ..mixtures.mixture import Mixture
from ..separators.calling import Crash
from ..separators.separation import BadAnswer
from .consistency import same_answer
from .model import Fit, Model
from .trial import Missed, NotApplicable, Trial

_CLAIMS_NOTHING = "needs a separator that reports n_iter or converged, or warns if it is cut short"
_ON_CONVERGENCE = re.compile("converg|iteration|max_iter", re.IGNORECASE)
# These are slips in the code, even if their message names a variable such as n_iterations.
_SLIPS = (NameError, AttributeError, TypeError, LookupError, ZeroDivisionError, ImportError)
_LEAST_LARGE_LIMIT = 1000
_SMALL_LIMIT = 2


def owns_up_when_cut_short(trial: Trial) -> None:
    early = cut_short(trial, 1)
    if early is not None and not _claims_anything(early):
        raise NotApplicable(_CLAIMS_NOTHING)
    full = trial.judge_or_miss(trial.fit())
    if early is None:
        return
    if trial.separates(early.answer):
        raise NotApplicable("needs a separator that takes more than one iteration")
    has_new_warning = bool(early.warnings - full.warnings)
    if early.answer.converged or not (says_it_did_not_converge(early) or has_new_warning):
        raise BadAnswer(
            "With max_iter=1 it has not separated the sources, and does not say so. Warn that it "
            "did not converge, or return Separation(converged=False)."
        )


def stops_on_an_easy_problem(trial: Trial) -> None:
    if not trial.can("max_iter"):
        converged = trial.judge_or_miss(trial.fit()).answer.converged
        if converged is None:
            raise NotApplicable("needs a separator that takes max_iter or reports converged")
        if not converged:
            raise Missed("It has separated an easy problem, yet says that it did not converge.")
        return
    early = cut_short(trial, 1)
    if early is not None and not _claims_anything(early):
        raise NotApplicable(_CLAIMS_NOTHING)
    own_limit = trial.separator.options()["max_iter"]
    limit = max(own_limit if isinstance(own_limit, int) else 0, _LEAST_LARGE_LIMIT)
    fit = trial.judge_or_miss(trial.fit(max_iter=limit))
    count = fit.answer.n_iter
    # Some methods count from zero.
    if says_it_did_not_converge(fit) or count in (limit - 1, limit, limit + 1):
        said = "says that it did not converge" if count is None else f"reports {count}"
        raise Missed(
            f"It has separated an easy problem, yet with max_iter={limit} it {said}. Its stopping "
            "test never fires, or it reports the limit in place of the count."
        )
    if count is None:
        return
    other = trial.fit(max_iter=2 * limit).answer.n_iter or 0
    if other >= limit > count or (trial.can("seed") and other != count):
        raise Missed(
            f"It reports {count} iterations with max_iter={limit}, and {other} with "
            f"max_iter={2 * limit}. A limit that is not reached should change nothing.",
            cause="The count of iterations depends on a limit that is not reached.",
        )


def counts_its_iterations(trial: Trial) -> None:
    full = trial.judge_or_miss(trial.fit())
    count = full.answer.n_iter
    if count is None:
        raise NotApplicable("needs a separator that reports n_iter")
    early = cut_short(trial, _SMALL_LIMIT)
    if early is not None:
        reported = early.answer.n_iter or 0
        if reported not in _truthful_counts(count, len(trial.mixture.sources)):
            raise BadAnswer(f"With max_iter={_SMALL_LIMIT} it reports {reported} iterations.")
    if trial.can("seed"):
        again = cut_short(trial, max(count, 0) + 1)
        if again is None or not same_answer(full.answer, again.answer):
            raise Missed(
                f"It reports {count} iterations, yet max_iter={count + 1} changes its answer. It "
                "ran more than it says.",
                cause="It runs more iterations than it reports.",
            )


def _truthful_counts(full_count: int, n_sources: int) -> set[int]:
    """What a fit that is limited to ``_SMALL_LIMIT`` iterations may report."""
    from_zero_or_one = {_SMALL_LIMIT - 1, _SMALL_LIMIT}
    # Deflation may add up the counts of its components.
    summed = range(_SMALL_LIMIT * (n_sources - 2), _SMALL_LIMIT * n_sources + 1)
    return {*from_zero_or_one, *summed, min(full_count, _SMALL_LIMIT)}


def cut_short(trial: Trial, max_iter: int) -> Fit | None:
    try:
        return fit_unless_it_gives_up(trial.new_model(max_iter=max_iter), trial.mixture)
    except BadAnswer as error:
        raise BadAnswer(f"With max_iter={max_iter}: {error}", error.cause) from None


def fit_unless_it_gives_up(model: Model, mixture: Mixture) -> Fit | None:
    """None if it raises an error that says it did not converge, which is one way to own up."""
    try:
        return model.separate(mixture)
    except Crash as crash:
        said = f"{type(crash.error).__name__}: {crash.error}"
        if _ON_CONVERGENCE.search(said) and not isinstance(crash.error, _SLIPS):
            return None
        raise


def says_it_did_not_converge(fit: Fit) -> bool:
    # A deprecation may happen to name max_iter.
    warnings = (text for text in fit.warnings if not text.startswith(("Deprecation", "Future")))
    return fit.answer.converged is False or any(map(_ON_CONVERGENCE.search, warnings))


def _claims_anything(fit: Fit) -> bool:
    reports = fit.answer.n_iter is not None or fit.answer.converged is not None
    return reports or says_it_did_not_converge(fit)
