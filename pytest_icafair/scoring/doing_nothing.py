"""What is scored with no separation at all. A demand that this meets tests nothing."""

import numpy as np

from ..metrics.arrays import Array
from ..mixtures.mixture import Mixture
from ..separators.separation import Parts
from .by_bin import covariances_by_bin
from .demand import Demand
from .limits import whitenings
from .score import Score
from .scorers import score_parts

ADVICE = (
    "Raise the threshold, or make the problem one that whitening cannot solve: use a fair or an "
    "asymmetric mixing, or sources of unequal level."
)


def idle_scores(answer: Parts, mixture: Mixture, demand: Demand) -> dict[str, Score]:
    """The scores of the non-separators that would answer as ``answer`` does, by bin or not."""
    covariance = mixture.covariance
    if answer.by_bin:
        covariance = covariances_by_bin(mixture.observed, answer.window)
    pca, zca = whitenings(covariance)
    identity: Array = np.broadcast_to(np.eye(len(mixture.mixing)), zca.shape)
    unmixings = {"the identity": identity, "PCA whitening": pca, "ZCA whitening": zca}
    return {
        name: score_parts(Parts(unmixing, aligned=answer.aligned), mixture, demand)[0]
        for name, unmixing in unmixings.items()
    }
