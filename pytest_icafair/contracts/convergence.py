"""What a separator says of its own convergence is true.

A method that runs a fixed number of steps and claims nothing is asked nothing.
"""

import re

from ..separators.base import Fit
from ..separators.separation import BadAnswer
from .consistency import same_answer
from .trial import Missed, NotApplicable, Trial

_CLAIMS_NOTHING = "needs a separator that reports n_iter or converged, or warns if it is cut short"
_ON_CONVERGENCE = re.compile("converg|iteration|max_iter", re.IGNORECASE)
_LEAST_LARGE_LIMIT = 1000
_SMALL_LIMIT = 2


def owns_up_when_cut_short(trial: Trial) -> None:
    early = _cut_short(trial, 1)
    if early is not None and not _claims_anything(early):
        raise NotApplicable(_CLAIMS_NOTHING)
    full = trial.separated()
    if early is None:
        return
    if trial.separates(early.parts):
        raise NotApplicable("needs a separator that takes more than one iteration")
    warned = _says_it_did_not(early) or bool(early.warnings - full.warnings)
    if early.converged or not warned:
        raise BadAnswer(
            "With max_iter=1 it has not separated the sources, and does not say so. Warn that it "
            "did not converge, or return Separation(converged=False)."
        )


def stops_on_an_easy_problem(trial: Trial) -> None:
    if "max_iter" not in trial.separator.abilities:
        fit = trial.separated()
        if fit.converged is None:
            raise NotApplicable("needs a separator that takes max_iter or reports converged")
        if not fit.converged:
            raise Missed("It has separated an easy problem, yet says that it did not converge.")
        return
    if (early := _cut_short(trial, 1)) is not None and not _claims_anything(early):
        raise NotApplicable(_CLAIMS_NOTHING)
    own = trial.separator.options()["max_iter"]
    limit = max(own if isinstance(own, int) else 0, _LEAST_LARGE_LIMIT)
    fit = trial.separated(max_iter=limit)
    # Some count from zero.
    if _says_it_did_not(fit) or (fit.n_iter or 0) in (limit - 1, limit, limit + 1):
        said = "says that it did not converge" if fit.n_iter is None else f"reports {fit.n_iter}"
        raise Missed(
            f"It has separated an easy problem, yet with max_iter={limit} it {said}. Its stopping "
            "test never fires, or it reports the limit in place of the count."
        )
    if fit.n_iter is not None:
        other = trial.fit(max_iter=2 * limit).n_iter or 0
        if other >= limit > fit.n_iter or (_is_seeded(trial) and other != fit.n_iter):
            raise Missed(
                f"It reports {fit.n_iter} iterations with max_iter={limit}, and {other} with "
                f"max_iter={2 * limit}. A limit that is not reached should change nothing."
            )


def counts_its_iterations(trial: Trial) -> None:
    full = trial.separated()
    if (count := full.n_iter) is None:
        raise NotApplicable("needs a separator that reports n_iter")
    if (early := _cut_short(trial, _SMALL_LIMIT)) is not None:
        n_sources, reported = len(trial.mixture.sources), early.n_iter or 0
        # Some count from zero, and deflation may add up the counts of its components.
        true = {_SMALL_LIMIT - 1, _SMALL_LIMIT} | ({count} if count < _SMALL_LIMIT else set())
        true.update(range(_SMALL_LIMIT * (n_sources - 2), _SMALL_LIMIT * n_sources + 1))
        if reported not in true:
            raise BadAnswer(f"With max_iter={_SMALL_LIMIT} it reports {reported} iterations.")
    if _is_seeded(trial):
        again = _cut_short(trial, max(count, 0) + 1)
        if again is None or not same_answer(full.parts, again.parts):
            raise Missed(
                f"It reports {count} iterations, yet max_iter={count + 1} changes its answer. It "
                "ran more than it says."
            )


def _cut_short(trial: Trial, max_iter: int) -> Fit | None:
    """None if it raised an error that says it did not converge, which is one way to own up."""
    try:
        return trial.fit(max_iter=max_iter)
    except BadAnswer as error:
        if _ON_CONVERGENCE.search(str(error).partition("\n")[0]):
            return None
        raise BadAnswer(f"With max_iter={max_iter}: {error}") from None


def _claims_anything(fit: Fit) -> bool:
    return fit.n_iter is not None or fit.converged is not None or _says_it_did_not(fit)


def _says_it_did_not(fit: Fit) -> bool:
    # Not a deprecation that happens to name max_iter.
    warned = (text for text in fit.warnings if not text.startswith(("Deprecation", "Future")))
    return fit.converged is False or any(map(_ON_CONVERGENCE.search, warned))


def _is_seeded(trial: Trial) -> bool:
    return "seed" in trial.separator.abilities
