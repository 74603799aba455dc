"""Speed beside quality: what the ``ica_benchmark`` fixture calls."""

from typing import Any

from .._validation import BadInput, whole_number
from ..gates.assertions import assert_meets, mer_demand, require_mixture, sinr_demand
from ..metrics.bounds import sinr_bound
from ..mixtures.mixture import Mixture
from ..problems.noisy import noisy_mixture
from ..scoring.demand import Demand, calibrated_demand
from ..scoring.score import Score
from ..separators import adapt
from ..separators.base import Request
from ..separators.isolation import isolated

__tracebackhide__ = True


def time_and_judge(
    benchmark: Any,
    seed: int,
    separator: Any,
    mixture: Mixture | None = None,
    *,
    fraction: float | None = None,
    min_db: float | None = None,
    rounds: int = 5,
) -> Any:
    """Return the last answer. With no threshold, the calibrated demand applies."""
    problem = noisy_mixture(rng=seed) if mixture is None else require_mixture(mixture)
    adapted, demand = adapt(separator), _demand(problem, fraction, min_db)

    n = whole_number("rounds", rounds)

    def request() -> Request:
        return Request(problem.X, problem.n_asked, seed % 2**32, seed % 2**32)

    # Under --benchmark-disable and xdist this makes one untimed call, so the gate below still runs.
    with isolated(seed % 2**32):
        outcome = benchmark.pedantic(adapted.separate, setup=lambda: ((request(),), {}), rounds=n)
        answer = adapted.read(outcome, request()).answer

    def store(score: Score) -> None:
        benchmark.extra_info.update(
            mixture=problem.description,
            metric=score.metric,
            scores_db=score.achieved_db.round(3).tolist(),
            required_db=score.required_db.round(3).tolist(),
        )

    assert_meets(answer, problem, demand, on_score=store)
    return answer


def _demand(mixture: Mixture, fraction: float | None, min_db: float | None) -> Demand:
    if fraction is not None:
        if min_db is not None:
            raise BadInput("Give fraction or min_db, not both.")
        return sinr_demand(mixture, fraction)
    if min_db is not None:
        return mer_demand(min_db)
    if mixture.noise is None or mixture.is_room:
        raise BadInput("A coded mixture needs min_db, and a room needs a fraction.")
    bound = sinr_bound(mixture.underlying.mixing, mixture.underlying.noise_covariance)
    return calibrated_demand(mixture.source_names, bound.min(), mixture.sources.shape[1])
