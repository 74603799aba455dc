"""Speed beside quality: what the ``ica_benchmark`` fixture calls."""

from typing import Any

from .._validation import BadInput, whole_number
from ..gates.assertions import assert_meets, mer_demand, require_mixture, sinr_demand
from ..gates.score import Score
from ..metrics.bounds import sinr_bound
from ..mixtures.mixture import Mixture
from ..mixtures.noisy import noisy_mixture
from ..scenario.demand import Demand, calibrated_demand
from ..separators.adapter import adapt
from ..separators.invocation import isolated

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
    adapter, demand = adapt(separator), _demand(problem, fraction, min_db)
    # Under --benchmark-disable and xdist this makes one untimed call, so the gate below still runs.
    with isolated(seed % 2**32):
        answer = benchmark.pedantic(
            adapter.separate,
            setup=lambda: ((problem.X, seed % 2**32, len(problem.sources)), {}),
            rounds=whole_number("rounds", rounds),
        )

    def store(score: Score) -> None:
        benchmark.extra_info.update(
            mixture=problem.description,
            metric=score.metric,
            scores_db=score.achieved_db.round(3).tolist(),
            required_db=score.required_db.round(3).tolist(),
        )

    assert_meets(answer.value, problem, demand, on_score=store)
    return answer.value


def _demand(mixture: Mixture, fraction: float | None, min_db: float | None) -> Demand:
    if fraction is not None and min_db is not None:
        raise BadInput("Give fraction or min_db, not both.")
    if fraction is not None:
        return sinr_demand(mixture, fraction)
    if min_db is not None:
        return mer_demand(min_db)
    if mixture.noise is None:
        raise BadInput("A coded mixture needs a threshold: give min_db.")
    bound = sinr_bound(mixture.ordinary.mixing, mixture.ordinary.noise_covariance)
    return calibrated_demand(mixture.source_names, bound.min(), mixture.sources.shape[1])
