"""Assertions on one draw."""

from collections.abc import Callable
from typing import Any

from .. import _journal
from .._validation import BadInput, fraction_of_bound, number
from ..mixtures.mixture import Mixture
from ..scenario.demand import Demand
from ..separators.separation import read_answer
from .explanation import compose, explain
from .figures import add_score
from .score import Score, all_passed
from .scoring import score_parts
from .verdict import Verdict

__tracebackhide__ = True


class Shortfall(AssertionError):
    """An answer did not reach what was required of it."""

    __module__ = "pytest_icafair"


def assert_sinr(estimate: Any, mixture: Mixture, *, fraction: float) -> None:
    """Require every source to reach ``fraction`` of its SINR bound. 0.5 is 3 dB short of it.

    ``estimate`` is an unmixing matrix, separated signals or a ``Separation``.
    """
    assert_meets(estimate, mixture, sinr_demand(mixture, fraction))


def assert_mer(estimate: Any, mixture: Mixture, *, min_db: float) -> None:
    """Require every column of the mixing matrix to be estimated with a MER of ``min_db``.

    ``estimate`` is an unmixing matrix, separated signals or a ``Separation``. Give a mixing
    matrix as ``Separation(mixing=...)``.
    """
    assert_meets(estimate, mixture, mer_demand(min_db))


def sinr_demand(mixture: Mixture, fraction: float) -> Demand:
    if not require_mixture(mixture).noise_covariance.any():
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
    verdict = Verdict(mixture.description, trials=1, seed=mixture.seed)
    levels = {"sigma": mixture.sigma, "kbps": mixture.kbps}
    verdict.parameters = {key: level for key, level in levels.items() if level}
    verdict.parameters["shape"] = [*mixture.mixing.shape, mixture.sources.shape[1]]
    add_score(verdict, scores[0], mixture, limits=_journal.wants_details())
    _journal.record(verdict)
    if all_passed(scores):
        return
    text, verdict.diagnosis, verdict.gain = explain(parts, scores, mixture, demand)
    seed = "Drawn from your own generator." if mixture.seed is None else f"Seed {mixture.seed}."
    if command := _journal.rerun_command():
        seed += f" Rerun: {command}"
    elif mixture.seed is not None:
        seed += f" Pass rng={mixture.seed} to draw this mixture again."
    verdict.outcome, verdict.misses = "failed", 1
    verdict.message = compose(text, diagnosis=verdict.diagnosis, last_line=seed)
    raise Shortfall(verdict.message)
