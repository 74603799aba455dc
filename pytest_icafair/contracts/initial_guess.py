"""An initial guess is used, the right way round, and left as it was."""

from typing import Any

import numpy as np
from scipy.linalg import expm

from ..mixtures.matrices import fair_mixing_matrix
from ..mixtures.mixture import Mixture
from ..reference._whitening import orthogonalise
from ..separators.base import Fit
from ..separators.separation import BadAnswer
from .consistency import same_answer
from .trial import Missed, NotApplicable, Trial

# A guess acts on the separator's own whitened channels, whose signs and order we do not know.
# This rotation stays an answer under any signs and under a reversed order. Its transpose is none.
_ANSWER = np.array([[0, 2**0.5, 0], [1, 0, 1], [1, 0, -1]]) / 2**0.5
# Nearly equal, so that no whitening has much to do, yet distinct, so that PCA keeps these axes.
_LEVELS = np.array([[1.01], [1], [0.99]])
# A slight turn, because exact zeros in the eigenvectors are an awkward condition of their own.
_TILT = expm(0.005 * np.array([[0, 1, 1], [-1, 0, 1], [-1, -1, 0]]))
_IDENTICAL = 1e-13


def starts_from_its_guess(trial: Trial) -> None:
    n_sources = len(trial.mixture.sources)
    # The second half of this has no noise, and so no bound to take a fraction of.
    if trial.mixture.n_asked != len(_ANSWER) or n_sources != len(_ANSWER) or trial.demand.fraction:
        raise NotApplicable(f"needs a scenario of {len(_ANSWER)} sources, with no fraction")
    trial.judge(_guessing(trial, fair_mixing_matrix(n_sources, condition=3, rng=trial.seed)))
    if not trial.passed:
        raise Missed("From a well-conditioned w_init that is not orthogonal, it does not separate.")
    mixture = _nearly_white(trial.mixture)
    one_step = {"max_iter": 1} if "max_iter" in trial.separator.abilities else {}

    def from_guess(guess: Any) -> Fit:
        return _guessing(trial, guess, mixture=mixture, **one_step)

    right, transposed = from_guess(_ANSWER), from_guess(_ANSWER.T)
    if same_answer(right.parts, transposed.parts, _IDENTICAL):
        raise BadAnswer("Two different values of w_init give the very same answer: it is ignored.")
    if trial.separates(right.parts, mixture):
        return
    if one_step and trial.separates(transposed.parts, mixture):
        raise Missed("w_init is transposed: one step from the answer's transpose separates.")
    if not same_answer(right.parts, from_guess(_ANSWER).parts):
        raise Missed("One w_init gives two answers, so it starts from something else.")


def _guessing(trial: Trial, guess: Any, **asked: Any) -> Fit:
    fit = trial.fit(w_init=guess, **asked)
    if "w_init" in fit.changed:
        raise BadAnswer("The separator wrote to its w_init. Work on a copy.")
    return fit


def _nearly_white(mixture: Mixture) -> Mixture:
    """Exactly uncorrelated sources, mixed so that ``_ANSWER`` unmixes their whitened channels."""
    sources = orthogonalise(mixture.sources) * mixture.sources.shape[1] ** 0.5
    mixing = _TILT @ (_LEVELS * _ANSWER.T)
    return Mixture(mixing @ sources, sources, mixing, 0.0, "channels that are nearly white")
