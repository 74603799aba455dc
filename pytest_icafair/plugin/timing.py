"""Speed beside quality: what the ``ica_benchmark`` fixture calls."""

from typing import Any

from .._validation import BadInput, whole_number
from ..domains import domain_for
from ..domains.base import Domain
from ..gates.assertions import assert_meets, fraction_of, require_mixture
from ..mixtures.mixture import Mixture
from ..problems.noisy_mixture import noisy_mixture
from ..scoring.score import Score
from ..scoring.thresholds import MinMer, Threshold
from ..separators import adapt
from ..separators.base import Settings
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
    """Return the last answer. With no threshold, the calibrated formula applies."""
    problem = noisy_mixture(rng=seed) if mixture is None else require_mixture(mixture)
    adapted = adapt(separator)
    domain = domain_for(problem.model, adapted.form)
    if domain is None:
        raise BadInput(f"This mixture cannot be given to {adapted.form.description}.")
    threshold = _threshold(domain, problem, fraction, min_db)
    settings = Settings(problem.n_asked, seed % 2**32)
    adapted.check_ready()

    def fresh_arguments() -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (adapted.build(settings), problem.X), {}

    # Under --benchmark-disable and xdist this makes one untimed call, which is still judged.
    with isolated(settings.seed):
        answer = benchmark.pedantic(
            lambda instance, X: instance.separate(X),
            setup=fresh_arguments,
            rounds=whole_number("rounds", rounds),
        )

    def store(score: Score) -> None:
        benchmark.extra_info.update(
            mixture=problem.description,
            metric=score.metric,
            scores_db=score.achieved_db.round(3).tolist(),
            required_db=score.required_db.round(3).tolist(),
        )

    assert_meets(answer, problem, threshold, on_score=store)
    return answer


def _threshold(
    domain: Domain, mixture: Mixture, fraction: float | None, min_db: float | None
) -> Threshold:
    if fraction is not None:
        if min_db is not None:
            raise BadInput("Give fraction or min_db, not both.")
        return fraction_of(mixture, fraction)
    if min_db is not None:
        return MinMer(min_db)
    return domain.usual_threshold(mixture)
