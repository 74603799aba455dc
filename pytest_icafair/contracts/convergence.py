"""What a separator says of its own convergence is true.

A method that runs a fixed number of steps and claims nothing is asked nothing.
"""

import re

from ..mixtures.mixture import Mixture
from ..separators.base import ABILITIES
from ..separators.calling import Crash
from ..separators.separation import BadAnswer
from .consistency import same_answer
from .model import Fit, Model
from .trial import Missed, NotApplicable, Trial

_CLAIMS_NOTHING = "needs a separator that reports n_iter or converged, or warns if it is cut short"
_REPORT_IT = "report the number of iterations"
_ON_CONVERGENCE = re.compile("converg|iteration|max_iter", re.IGNORECASE)
# These errors are bugs in the code, even if their message names a variable such as n_iterations.
_SLIPS = (NameError, AttributeError, TypeError, LookupError, ZeroDivisionError, ImportError)
_LEAST_LARGE_LIMIT = 1000
SMALL_LIMIT = 2
# Most methods converge in about this many iterations, so a search that starts here is short.
_FIRST_LIMIT = 8


def owns_up_when_cut_short(trial: Trial) -> None:
    early = cut_short(trial, 1)
    if early is not None and not _claims_anything(early):
        raise NotApplicable(_CLAIMS_NOTHING, _REPORT_IT)
    full = trial.judge_or_miss(trial.fit())
    if early is None:
        return
    if trial.separates(early.answer):
        raise NotApplicable("needs a separator that takes more than one iteration")
    has_new_warning = bool(early.warnings - full.warnings)
    if early.answer.converged:
        advice = "It reports that it converged. Report that only if the stopping rule was met."
    elif says_it_did_not_converge(early) or has_new_warning:
        return
    else:
        advice = "Warn that it did not converge, or report converged as False."
    raise BadAnswer(
        f"With max_iter=1 it has not separated the sources, and does not say so. {advice}"
    )


def stops_on_an_easy_problem(trial: Trial) -> None:
    if not trial.can("max_iter"):
        converged = trial.judge_or_miss(trial.fit()).answer.converged
        if converged is None:
            reason = "needs a separator that takes max_iter or reports converged"
            raise NotApplicable(reason, ABILITIES["max_iter"].remedy)
        if not converged:
            raise Missed("It has separated an easy problem, yet says that it did not converge.")
        return
    limit = _large_limit(trial)
    fit = trial.fit(max_iter=limit)
    if not _claims_anything(fit) and not _warns_when_cut_short(trial):
        raise NotApplicable(_CLAIMS_NOTHING, _REPORT_IT)
    count = trial.judge_or_miss(fit).answer.n_iter
    # Some methods count from zero.
    if says_it_did_not_converge(fit) or count in (limit - 1, limit, limit + 1):
        said = "says that it did not converge" if count is None else f"reports {count}"
        raise Missed(
            f"It has separated an easy problem, yet with max_iter={limit} it {said}. Its stopping "
            "test never fires, or it reports the limit in place of the count."
        )


def ignores_a_limit_that_it_does_not_reach(trial: Trial) -> None:
    limit = _large_limit(trial)
    fit = trial.fit(max_iter=limit)
    count = _reported_count(fit)
    trial.judge_or_miss(fit)
    if count >= limit - 1:
        raise NotApplicable("needs a separator that stops before its limit")
    other = trial.fit(max_iter=2 * limit).answer.n_iter or 0
    if other >= limit or (trial.can("seed") and other != count):
        raise Missed(
            f"It reports {count} iterations with max_iter={limit}, and {other} with "
            f"max_iter={2 * limit}. A limit that is not reached should change nothing.",
            cause="The count of iterations depends on a limit that is not reached.",
        )


def counts_its_iterations(trial: Trial) -> None:
    full = trial.fit()
    if full.answer.n_iter is None and trial.has_baseline:
        trial.found_n_iter = _smallest_quiet_limit(trial, full)
        trial.judge(full)
        return
    count = _reported_count(full)
    trial.judge_or_miss(full)
    early = cut_short(trial, SMALL_LIMIT)
    if early is not None:
        reported = early.answer.n_iter or 0
        if reported not in _truthful_counts(count, trial.mixture.sources.shape[-2]):
            raise BadAnswer(f"With max_iter={SMALL_LIMIT} it reports {reported} iterations.")


def runs_no_more_than_it_reports(trial: Trial) -> None:
    full = trial.fit()
    count = _reported_count(full)
    trial.judge_or_miss(full)
    again = cut_short(trial, max(count, 0) + 1)
    if again is None or not same_answer(full.answer, again.answer):
        raise Missed(
            f"It reports {count} iterations, yet max_iter={count + 1} changes its answer. It ran "
            "more than it says.",
            cause="It runs more iterations than it reports.",
        )


def _reported_count(fit: Fit) -> int:
    if fit.answer.n_iter is None:
        raise NotApplicable("needs a separator that reports n_iter", _REPORT_IT)
    return fit.answer.n_iter


def _large_limit(trial: Trial) -> int:
    own = trial.separator.options()["max_iter"]
    return max(own if isinstance(own, int) else 0, _LEAST_LARGE_LIMIT)


def _warns_when_cut_short(trial: Trial, max_iter: int = 1) -> bool:
    fit = cut_short(trial, max_iter)
    return fit is None or says_it_did_not_converge(fit)


def _smallest_quiet_limit(trial: Trial, full: Fit) -> int:
    """The smallest power of two at which it converges. That stands for its count in a baseline."""
    if says_it_did_not_converge(full):
        return _large_limit(trial)
    limit = _FIRST_LIMIT
    if _warns_when_cut_short(trial, limit):
        limit *= 2
        while limit < _large_limit(trial) and _warns_when_cut_short(trial, limit):
            limit *= 2
        return limit
    while limit > 1 and not _warns_when_cut_short(trial, limit // 2):
        limit //= 2
    if limit == 1 and trial.number == 0:
        raise NotApplicable(_CLAIMS_NOTHING, _REPORT_IT)
    return limit


def _truthful_counts(full_count: int, n_sources: int) -> set[int]:
    """What a fit that is limited to ``SMALL_LIMIT`` iterations may report."""
    from_zero_or_one = {SMALL_LIMIT - 1, SMALL_LIMIT}
    # Deflation may add up the counts of its components.
    summed = range(SMALL_LIMIT * (n_sources - 2), SMALL_LIMIT * n_sources + 1)
    return {*from_zero_or_one, *summed, min(full_count, SMALL_LIMIT)}


def cut_short(trial: Trial, max_iter: int) -> Fit | None:
    try:
        return fit_unless_it_gives_up(trial.new_model(max_iter=max_iter), trial.mixture)
    except BadAnswer as error:
        raise BadAnswer(f"With max_iter={max_iter}: {error}", error.cause) from None


def fit_unless_it_gives_up(model: Model, mixture: Mixture) -> Fit | None:
    """None if it raises an error that says it did not converge, which is a valid report."""
    try:
        return model.separate(mixture)
    except Crash as crash:
        said = f"{type(crash.error).__name__}: {crash.error}"
        if _ON_CONVERGENCE.search(said) and not is_a_slip(crash):
            return None
        raise


def is_a_slip(crash: Crash) -> bool:
    return isinstance(crash.error, _SLIPS)


def says_it_did_not_converge(fit: Fit) -> bool:
    # A deprecation may happen to name max_iter.
    warnings = (text for text in fit.warnings if not text.startswith(("Deprecation", "Future")))
    return fit.answer.converged is False or any(map(_ON_CONVERGENCE.search, warnings))


def _claims_anything(fit: Fit) -> bool:
    reports = fit.answer.n_iter is not None or fit.answer.converged is not None
    return reports or says_it_did_not_converge(fit)
