"""An initial guess is used, the right way round, and left as it was."""

import numpy as np
from scipy.linalg import expm

from ..metrics.arrays import Array
from ..mixtures.matrices import fair_mixing_matrix
from ..mixtures.mixture import Mixture
from ..reference._whitening import orthogonalise
from ..scoring.score import all_passed
from ..scoring.thresholds import Fraction
from ..separators.separation import BadAnswer
from .consistency import same_answer
from .convergence import fit_unless_it_gives_up
from .model import Fit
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
    size = len(_ANSWER)
    is_right_size = trial.mixture.n_asked == len(trial.mixture.sources) == size
    # The second half of this check has no noise, and so no bound to take a fraction of.
    if not is_right_size or isinstance(trial.threshold, Fraction):
        raise NotApplicable(f"needs a scenario of {size} sources, with no fraction")
    fit = trial.judge(trial.fit(w_init=fair_mixing_matrix(size, condition=3, rng=trial.seed)))
    if fit.model.changed_its_guess:
        raise BadAnswer("The separator wrote to its w_init. Work on a copy.")
    if not all_passed(trial.scores):
        raise Missed("From a well-conditioned w_init that is not orthogonal, it does not separate.")

    mixture = _nearly_white(trial.mixture)

    def from_guess(guess: Array, max_iter: int | None) -> Fit | None:
        return fit_unless_it_gives_up(trial.new_model(w_init=guess, max_iter=max_iter), mixture)

    max_iter = 1 if trial.can("max_iter") else None
    right, transposed = from_guess(_ANSWER, max_iter), from_guess(_ANSWER.T, max_iter)
    if right is None or transposed is None:
        # It raises an error when it is cut short, so only whole fits can be compared.
        max_iter = None
        right, transposed = from_guess(_ANSWER, None), from_guess(_ANSWER.T, None)
    if right is None:
        raise Missed("With the answer itself as w_init, it does not converge.")
    if transposed is not None and same_answer(right.answer, transposed.answer, _IDENTICAL):
        raise BadAnswer("Two different values of w_init give the very same answer: it is ignored.")
    if trial.separates(right.answer, mixture):
        return
    if max_iter and transposed is not None and trial.separates(transposed.answer, mixture):
        raise Missed("w_init is transposed: one step from the answer's transpose separates.")
    again = from_guess(_ANSWER, max_iter)
    if again is None or not same_answer(right.answer, again.answer):
        raise Missed("One w_init gives two answers, so it starts from something else.")


def _nearly_white(mixture: Mixture) -> Mixture:
    """Exactly uncorrelated sources, mixed so that ``_ANSWER`` unmixes their whitened channels."""
    sources = orthogonalise(mixture.sources) * mixture.sources.shape[1] ** 0.5
    mixing = _TILT @ (_LEVELS * _ANSWER.T)
    return Mixture(mixing @ sources, sources, mixing, 0.0, "channels that are nearly white")
