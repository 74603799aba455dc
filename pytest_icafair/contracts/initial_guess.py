"""An initial guess is used, the right way round, and left as it was."""

import numpy as np
from scipy.linalg import expm

from ..metrics.arrays import Array
from ..mixtures.matrices import fair_mixing_matrix
from ..mixtures.mixture import Mixture
from ..reference._whitening import orthogonalise
from ..scoring.score import all_passed
from ..scoring.thresholds import Fraction
from ..separators.calling import Crash
from ..separators.separation import BadAnswer
from .consistency import same_answer
from .convergence import fit_unless_it_gives_up, is_a_slip, says_it_did_not_converge
from .model import Fit
from .trial import Missed, NotApplicable, Trial

# A guess acts on the separator's own whitened channels, whose signs and order we do not know.
# This rotation stays an answer under any signs and under a reversed order. Its transpose is not.
_ANSWER = np.array([[0, 2**0.5, 0], [1, 0, 1], [1, 0, -1]]) / 2**0.5
# Nearly equal, so that no whitening has much to do, yet distinct, so that PCA keeps these axes.
_LEVELS = np.array([[1.01], [1], [0.99]])
# A slight turn, because exact zeros in the eigenvectors are an awkward condition of their own.
_TILT = expm(0.005 * np.array([[0, 1, 1], [-1, 0, 1], [-1, -1, 0]]))
_IDENTICAL = 1e-13
# The size of a huge guess, and the condition number of an ill-conditioned one.
_EXTREME = 1e6


def separates_from_its_guess(trial: Trial) -> None:
    trial.judge(trial.fit(w_init=_random_guess(trial, condition=3)))
    if not all_passed(trial.scores):
        raise Missed("From a well-conditioned w_init that is not orthogonal, it does not separate.")


def separates_from_a_rotation(trial: Trial) -> None:
    """A default start that is nearly the answer would hide a solver that does nothing."""
    trial.judge(trial.fit(w_init=_random_guess(trial, condition=1)))
    if not all_passed(trial.scores):
        raise Missed("From a random orthogonal w_init, it does not separate.")


def leaves_its_guess_alone(trial: Trial) -> None:
    fit = trial.fit(w_init=_random_guess(trial, condition=3))
    if fit.model.changed_its_guess:
        raise BadAnswer("The separator wrote to its w_init. Work on a copy.")
    trial.judge_without_threshold(fit)


def uses_its_guess(trial: Trial) -> None:
    right, transposed, max_iter = _from_the_answer_and_its_transpose(trial)
    if transposed is not None and same_answer(right.answer, transposed.answer, _IDENTICAL):
        raise BadAnswer("Two different values of w_init give the very same answer: it is ignored.")
    if not trial.separates(right.answer):
        again = fit_unless_it_gives_up(
            trial.new_model(w_init=_ANSWER, max_iter=max_iter), trial.mixture
        )
        if again is None or not same_answer(right.answer, again.answer):
            raise Missed("One w_init gives two answers, so it starts from something else.")
    trial.judge_without_threshold(right)


def takes_its_guess_the_right_way_round(trial: Trial) -> None:
    right, transposed, max_iter = _from_the_answer_and_its_transpose(trial)
    if max_iter is None or transposed is None:
        raise NotApplicable("needs a separator that answers after one iteration")
    if not trial.separates(right.answer) and trial.separates(transposed.answer):
        raise Missed("w_init is transposed: one step from the answer's transpose separates.")
    trial.judge_without_threshold(right)


def recovers_from_a_bad_guess(trial: Trial) -> None:
    """It must separate, or say that it failed. NaN fails when the answer is read."""
    guesses = {
        "a huge": _EXTREME * _random_guess(trial, condition=1),
        "an ill-conditioned": _random_guess(trial, condition=_EXTREME) / _EXTREME,
    }
    fit = None
    for kind, guess in guesses.items():
        try:
            fit = trial.fit(w_init=guess)
        except BadAnswer as error:
            if isinstance(error, Crash) and not is_a_slip(error):
                continue
            raise BadAnswer(f"From {kind} w_init: {error}", error.cause) from None
        if not (trial.separates(fit.answer) or _says_it_failed(fit)):
            trial.judge(fit)
            raise Missed(f"From {kind} w_init it does not separate, and does not say so.")
    trial.judge_without_threshold(fit or trial.fit())


def _says_it_failed(fit: Fit) -> bool:
    # numpy's warnings about overflow do not count as the method reporting a failure.
    own = [text for text in fit.warnings if not text.startswith("RuntimeWarning")]
    return says_it_did_not_converge(fit) or bool(own)


def _random_guess(trial: Trial, condition: float) -> Array:
    return fair_mixing_matrix(trial.mixture.n_asked, condition=condition, rng=trial.seed)


def _from_the_answer_and_its_transpose(trial: Trial) -> tuple[Fit, Fit | None, int | None]:
    """Two fits on nearly white channels, and the limit on iterations that they had."""
    size = len(_ANSWER)
    is_right_size = trial.mixture.n_asked == len(trial.mixture.sources) == size
    # These channels have no noise, and so no bound to take a fraction of.
    if not is_right_size or isinstance(trial.threshold, Fraction):
        raise NotApplicable(f"needs a scenario of {size} sources, with no fraction")
    trial.mixture = _nearly_white(trial.mixture)
    # If it raises an error when it is cut short, only whole fits can be compared.
    for max_iter in (1, None) if trial.can("max_iter") else (None,):
        right, transposed = (
            fit_unless_it_gives_up(trial.new_model(w_init=guess, max_iter=max_iter), trial.mixture)
            for guess in (_ANSWER, _ANSWER.T)
        )
        if right is not None and (transposed is not None or max_iter is None):
            trial.judge(right)
            return right, transposed, max_iter
    raise BadAnswer("With the answer itself as w_init, it does not converge.")


def _nearly_white(mixture: Mixture) -> Mixture:
    """Exactly uncorrelated sources, mixed so that ``_ANSWER`` unmixes their whitened channels."""
    sources = orthogonalise(mixture.sources) * mixture.sources.shape[1] ** 0.5
    mixing = _TILT @ (_LEVELS * _ANSWER.T)
    return Mixture(mixing @ sources, sources, mixing, 0.0, "channels that are nearly white")
