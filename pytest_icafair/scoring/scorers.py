"""The ways of scoring."""

from .._validation import BadInput
from ..mixtures.mixture import Mixture
from ..separators.separation import Parts
from .answer import Answer
from .by_bin import score_by_bin
from .by_matrix import score_by_matrix
from .convolutive import score_convolutive
from .demand import Demand
from .score import Score

# By the scorer that a mixture names, and by whether the answer has a matrix for each STFT bin.
_SCORERS = {
    ("instantaneous", False): score_by_matrix,
    ("instantaneous", True): score_by_bin,
    ("convolutive", False): score_convolutive,
    ("convolutive", True): score_convolutive,
}


def score_parts(parts: Parts, mixture: Mixture, demand: Demand) -> list[Score]:
    """One score for each part given. The first is the headline."""
    require_enough_outputs(mixture)
    return _SCORERS[mixture.scorer, parts.by_bin](Answer(parts, mixture), demand)


def require_enough_outputs(mixture: Mixture) -> None:
    if len(mixture.sources) > (most := mixture.n_outputs or len(mixture.mixing)):
        raise BadInput(
            f"{most} outputs cannot hold {len(mixture.sources)} sources. Say which to judge, with "
            "targets=."
        )
