"""Copy a draw's figures into a verdict."""

import numpy as np

from ..metrics.arrays import decibels
from ..mixtures.mixture import Mixture
from .limits import attainable, do_nothing_mer_db
from .score import Score
from .verdict import Verdict

_FINGERPRINT_SAMPLES = 512


def add_score(verdict: Verdict, score: Score, mixture: Mixture, *, limits: bool = True) -> None:
    """``limits`` adds the attainable level or the do-nothing floor, which cost about a fit."""
    if not verdict.scores_db:
        verdict.metric, verdict.encoder = score.metric, mixture.encoder
        verdict.required_db = _rounded(score.required_db.min())
        if score.bound_db is not None:
            verdict.bound_db = _rounded(score.bound_db.min())
        if limits and score.metric == "SINR" and (estimate := attainable(mixture)) is not None:
            verdict.attainable_db = _rounded(decibels(estimate.min()))
        if limits and score.metric == "MER":
            verdict.do_nothing_db = _rounded(do_nothing_mer_db(mixture))
    verdict.scores_db.append(_rounded(score.achieved_db.min()))
    verdict.fingerprints.append(_fingerprint(mixture))


def _fingerprint(mixture: Mixture) -> float:
    """A number of about unit size that moves with the draw but, unlike a hash, not rounding."""
    # An encoder can magnify rounding, so take what went into it. Its version is stored apart.
    signals = mixture.sources if mixture.encoder else mixture.observed
    values = signals[:, :: signals.shape[1] // _FINGERPRINT_SAMPLES + 1].astype(float)
    values -= values.mean(axis=1, keepdims=True)
    pattern = np.cos(np.arange(values.size) ** 2 % 1009)
    return round(float(values.ravel() @ pattern / (np.linalg.norm(values) or 1)), 5)


def _rounded(value_db: object) -> float:
    return round(float(np.asarray(value_db)), 3)
