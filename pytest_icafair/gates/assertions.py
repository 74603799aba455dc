"""Assertions on one draw."""

import warnings
from collections.abc import Callable
from typing import Any

from .. import _recorder
from .._validation import BadInput
from ..contracts.model import Usage
from ..domains import domain_of_answer
from ..domains.base import ADVICE_AGAINST_DOING_NOTHING
from ..mixtures.mixture import Mixture, Targets
from ..scoring.score import Score, all_passed
from ..scoring.thresholds import Fraction, MinMer, Threshold
from .decide import Heading, decide
from .record import Draw, Failure, Record, fingerprint_of, levels_of, scores_of
from .verdict import with_rerun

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
        The share of its bound that each source must reach. It is a linear ratio, so 0.5 means
        3 dB below the bound.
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
    assert_meets(estimate, judged, fraction_of(judged, fraction))


def assert_mer(estimate: Any, mixture: Mixture, *, min_db: float, targets: Targets = None) -> None:
    """Require every column of the mixing matrix to be estimated well, on one draw.

    Parameters
    ----------
    estimate : array or Separation
        An unmixing matrix of shape (outputs, channels), separated signals of shape (outputs,
        samples), or a ``Separation``. Give a mixing matrix as ``Separation(mixing=...)``.
    mixture : Mixture
        What was separated.
    min_db : float
        The lowest mixing error ratio (MER) that passes, in dB. The MER is the power of an
        estimated column along the true column, divided by its power in all other directions.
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
    assert_meets(estimate, require_mixture(mixture).of(targets), MinMer(min_db))


def fraction_of(mixture: Mixture, fraction: float) -> Fraction:
    if not mixture.has_bound:
        raise BadInput(
            f"{'A coded' if mixture.kbps else 'A noise-free'} mixture has no SINR bound to take a "
            "fraction of. Use assert_mer(estimate, mixture, min_db=...) instead."
        )
    return Fraction(fraction)


def require_mixture(mixture: object) -> Mixture:
    if not isinstance(mixture, Mixture):
        raise TypeError(
            f"The second argument must be the Mixture itself, not a {type(mixture).__name__}."
        )
    return mixture


def assert_meets(
    estimate: Any,
    mixture: Mixture,
    threshold: Threshold,
    on_score: Callable[[Score], None] | None = None,
) -> None:
    domain = domain_of_answer(estimate, require_mixture(mixture))
    answer = domain.read(estimate, mixture)
    scores = domain.score(answer, mixture, threshold)
    if on_score:
        on_score(scores[0])
    test, failure = _recorder.current(), None
    if not all_passed(scores):
        failure = Failure(explanation=domain.explain(answer, scores, mixture, threshold))
    draw = Draw(
        number=0,
        result="miss" if failure else "hit",
        fingerprint=fingerprint_of(mixture, scores[0]),
        **scores_of(scores),
    )
    levels = levels_of(scores[0], mixture, with_estimates=bool(test and test.detailed))
    record = Record(draws=(draw,), levels=levels, failure=failure, separates=not failure)
    verdict = decide(record, _heading(mixture), Usage(seconds=[None], judged=True))
    if not verdict.passed:
        verdict = with_rerun(
            verdict, test.rerun() if test else "draw the mixture with the same rng="
        )
    if test:
        test.verdicts.append(verdict)
    if not verdict.passed:
        raise Shortfall(verdict.message)
    for name, idle in domain.score_doing_nothing(answer, mixture, threshold).items():
        if idle.passed:
            # One draw cannot show that this is always so. That is why it is only a warning.
            warnings.warn(
                f"Doing nothing would pass too: {name} reaches {idle.achieved_db.min():.1f} dB on "
                f"this draw, where {idle.required_db.min():.1f} dB is required. "
                f"{ADVICE_AGAINST_DOING_NOTHING}",
                stacklevel=3,
            )
            return


def _heading(mixture: Mixture) -> Heading:
    levels = {"sigma": mixture.sigma, "kbps": mixture.kbps}
    parameters: dict[str, Any] = {key: level for key, level in levels.items() if level}
    parameters["shape"] = [*mixture.mixing.shape, mixture.sources.shape[-1]]
    return Heading(
        scenario=mixture.description,
        kind="assertion",
        record="assertion",
        seed=mixture.seed,
        parameters=parameters,
    )
