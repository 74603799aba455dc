"""Assertions on one draw."""

import warnings
from collections.abc import Callable
from typing import Any

from .. import _recorder
from .._validation import BadInput, fraction_of_bound, number
from ..mixtures.mixture import Mixture, Targets
from ..scoring.demand import Demand
from ..scoring.doing_nothing import ADVICE, idle_scores
from ..scoring.explanation import explain
from ..scoring.score import Score, all_passed
from ..scoring.scorers import score_parts
from ..separators.separation import read_answer
from .verdict import Verdict

__tracebackhide__ = True


class Shortfall(AssertionError):
    """An answer did not reach what was required of it."""

    __module__ = "pytest_icafair"


def assert_sinr(
    estimate: Any, mixture: Mixture, *, fraction: float, targets: Targets = None
) -> None:
    """Require every source to reach a fraction of its SINR bound, on one draw.

    Parameters
    ----------
    estimate : array or Separation
        An unmixing (outputs, channels), separated signals (outputs, samples), or several parts.
    mixture : Mixture
        What was separated. It needs noise, or there is no bound.
    fraction : float
        A linear ratio: 0.5 is 3 dB short of the bound.
    targets : list of int or str, optional
        The sources to judge, by index or label. The rest are interference, in the bound too.

    Raises
    ------
    Shortfall
        If a source falls short. An answer that cannot be scored is a ``ValueError``.

    Examples
    --------
    >>> from pytest_icafair import noisy_mixture, reference
    >>> mixture = noisy_mixture(sigma=0.1, rng=0)
    >>> assert_sinr(reference.efica(mixture.X), mixture, fraction=0.5)
    """
    judged = require_mixture(mixture).of(targets)
    assert_meets(estimate, judged, sinr_demand(judged, fraction))


def assert_mer(estimate: Any, mixture: Mixture, *, min_db: float, targets: Targets = None) -> None:
    """Require every column of the mixing matrix to be estimated well, on one draw.

    Parameters
    ----------
    estimate : array or Separation
        As for ``assert_sinr``. Give a mixing matrix as ``Separation(mixing=...)``.
    mixture : Mixture
        What was separated.
    min_db : float
        The least MER: an estimated column's part along the true one, over its orthogonal part.
    targets : list of int or str, optional
        The sources to judge, by index or label.

    Raises
    ------
    Shortfall
        If a column falls short. An answer that cannot be scored is a ``ValueError``.

    Examples
    --------
    >>> from pytest_icafair import mp3_mixture, reference
    >>> mixture = mp3_mixture(kbps=64, rng=0)
    >>> assert_mer(reference.efica(mixture.X), mixture, min_db=22)
    """
    assert_meets(estimate, require_mixture(mixture).of(targets), mer_demand(min_db))


def sinr_demand(mixture: Mixture, fraction: float) -> Demand:
    if not (mixture.is_room or mixture.noise_covariance.any()):
        raise BadInput(
            f"{'A coded' if mixture.kbps else 'A noise-free'} mixture has no SINR bound to take a "
            "fraction of. Use assert_mer(estimate, mixture, min_db=...) instead."
        )
    return Demand(fraction=fraction_of_bound(fraction))


def mer_demand(min_db: float) -> Demand:
    return Demand(min_mer_db=number("min_db", min_db))


def require_mixture(mixture: object) -> Mixture:
    if not isinstance(mixture, Mixture):
        raise TypeError(
            f"The second argument must be the Mixture itself, not a {type(mixture).__name__}."
        )
    return mixture


def assert_meets(
    estimate: Any, mixture: Mixture, demand: Demand, on_score: Callable[[Score], None] | None = None
) -> None:
    parts = read_answer(estimate, *require_mixture(mixture).observed.shape)
    scores = score_parts(parts, mixture, demand)
    if on_score:
        on_score(scores[0])
    verdict = Verdict(mixture.description, trials=1, judged=True, seed=mixture.seed)
    levels = {"sigma": mixture.sigma, "kbps": mixture.kbps}
    verdict.parameters = {key: level for key, level in levels.items() if level}
    verdict.parameters["shape"] = [*mixture.mixing.shape, mixture.sources.shape[1]]
    test = _recorder.current()
    verdict.add_scores(scores, mixture, levels=bool(test and test.detailed))
    if test:
        test.verdicts.append(verdict)
    if not all_passed(scores):
        verdict.misses = 1
        verdict.fail(explain(parts, scores, mixture, demand))
        verdict.end_with(test.rerun() if test else "draw the mixture with the same rng=")
        raise Shortfall(verdict.message)
    idle = idle_scores(parts, mixture, demand)
    if name := next((name for name, score in idle.items() if score.passed), None):
        # One draw cannot show that the threshold is always met so, and so this is no failure.
        warnings.warn(
            f"Doing nothing would pass too: {name} reaches {idle[name].achieved_db.min():.1f} dB "
            f"on this draw, where {verdict.required_db:.1f} dB is required. {ADVICE}",
            stacklevel=3,
        )
