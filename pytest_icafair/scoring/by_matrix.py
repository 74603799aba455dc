"""Score an answer to an instantaneous mixture by the matrices that its parts amount to."""

from dataclasses import replace

import numpy as np

from .._validation import BadInput
from ..metrics.arrays import DB_LIMIT, Array, adjoint, decibels, unit_rows
from ..metrics.bounds import sinr_bound
from ..metrics.matching import MISSING, match, match_by_sinr, matched
from ..metrics.mer import pairwise_mer_db
from ..metrics.moments import centred
from ..metrics.scores import pairwise_signal_sinr, pairwise_sinr
from ..mixtures.mixture import Mixture
from ..separators.separation import BadAnswer
from .answer import Answer
from .least_squares import LeastSquares
from .luck import Luck
from .score import Score
from .thresholds import Fraction, ScoreOnly, Threshold
from .underlying import implied_mixing, underlying_mixing, underlying_unmixing

_LEAST_AGREEMENT = 0.999
# A returned mixing may score this much lower than the mixing that the returned unmixing implies.
_MIXING_MARGIN_DB = 3.0


def score_by_matrix(answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
    scorer, scores = _Scorer(answer, mixture, threshold), []
    if answer.unmixing is not None:
        scores.append(scorer.linear("unmixing", underlying_unmixing(answer.unmixing, mixture)))
    if answer.sources is not None:
        fitted = LeastSquares(answer.sources, mixture.observed)
        scores.append(scorer.signals(fitted))
        if answer.unmixing is not None:
            _require_agreement(fitted.agreement(answer.unmixing), scores)
            scores[0] = replace(scores[0], gains=fitted.gain(answer.unmixing))
    if answer.mixing is not None:
        mixing = underlying_mixing(answer.mixing, mixture)
        scores.append(scorer.mixing(mixing, scores[0] if scores else None))
    return scores


def _require_agreement(agreement: Array, scores: list[Score]) -> None:
    # Spare outputs of rank-deficient channels are rounding noise, and need not agree.
    used = {int(row) for score in scores if score.outputs is not None for row in score.outputs}
    for output in sorted(used - {MISSING}):
        if agreement[output] < _LEAST_AGREEMENT:
            passing = [f"the {score.part}" for score in scores if score.passed]
            raise BadAnswer(
                f"The parts disagree: row {output} of the unmixing, applied to X, has a "
                f"correlation of {max(agreement[output], 0) ** 0.5:.3f} with row {output} of the "
                f"sources. Scored apart, {' and '.join(passing) or 'neither'} would pass. "
                "The unmixing must include the whitening, and have the sources' order.",
                cause="The unmixing, applied to X, does not give the sources.",
            )


def _raised(score: Score, beyond_luck_db: Array) -> Score:
    raised = replace(score, required_db=np.maximum(score.required_db, beyond_luck_db))
    return replace(raised, may_be_luck=score.passed and not raised.passed)


class _Scorer:
    def __init__(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> None:
        self._answer, self._mixture, self._truth = answer, mixture, mixture.underlying
        self._A, self._noise = self._truth.mixing, self._truth.noise_covariance
        self._by_mer = threshold.by_mer
        bound = np.full(len(mixture.sources), np.inf)
        if not self._by_mer:
            bound = sinr_bound(self._A, self._truth.sigma or self._noise)
        # Sources that are not targets count as noise. If that noise can be removed completely,
        # the bound is infinite too.
        unbounded = not self._noise.any() or (self._truth.labels and bound.max() > 1e12)
        if isinstance(threshold, Fraction) and unbounded:
            raise BadInput("fraction needs noise: with none there is no bound. Use min_mer_db.")
        self._bound_db = decibels(bound)
        self._required_db = threshold.required_db(bound, mixture.sources.shape[1])
        self._bound, self._luck = bound, None
        if answer.n_outputs > len(mixture.mixing) and not isinstance(threshold, ScoreOnly):
            self._luck = Luck(answer.n_outputs, mixture)

    def linear(self, part: str, rows: Array) -> Score:
        if self._by_mer:
            return self._best_columns(part, self._implied_mixing(rows), rows)
        return self._sinr(part, pairwise_sinr(rows, self._A, self._noise), rows)

    def signals(self, fitted: LeastSquares) -> Score:
        score = self.linear("sources", underlying_unmixing(fitted.unmixing, self._mixture))
        if self._by_mer or fitted.is_linear[score.outputs].all():
            return score
        pairwise = pairwise_signal_sinr(fitted.outputs, centred(self._mixture.sources))
        return self._sinr("sources (nonlinear, so the bound does not apply)", pairwise, None)

    def mixing(self, estimate: Array, beside: Score | None) -> Score:
        pairwise = pairwise_mer_db(estimate, self._A)
        if beside is None or beside.outputs is None:
            if self._by_mer:
                return self._best_columns("mixing", estimate)
            # An SINR needs an unmixing: take the best one that this mixing gives.
            covariance = self._A @ adjoint(self._A) + self._noise
            rows = unit_rows(adjoint(estimate)) @ np.linalg.pinv(covariance)
            return self._sinr("mixing", pairwise_sinr(rows, self._A, self._noise), rows)
        required_db = self._required_db
        if not self._by_mer and (matched(pairwise, beside.outputs) < required_db).any():
            # Noise biases every estimate of the mixing, so ask no more than the unmixing gives.
            implied = [] if beside.unmixing is None else [self._implied_mixing(beside.unmixing)]
            if (unmixing := self._answer.unmixing) is not None:
                inverse = np.linalg.pinv(unit_rows(unmixing))
                implied.append(underlying_mixing(inverse, self._mixture))
            given = [matched(pairwise_mer_db(each, self._A), beside.outputs) for each in implied]
            required_db = np.min([required_db, *given], axis=0) - _MIXING_MARGIN_DB
        return self._mer("mixing", pairwise, beside.outputs, required_db)

    def _best_columns(self, part: str, estimate: Array, rows: Array | None = None) -> Score:
        pairwise = pairwise_mer_db(estimate, self._A)
        outputs = match(pairwise)
        score = self._mer(part, pairwise, outputs, self._required_db, rows)
        if self._luck is None:
            return score
        return _raised(score, matched(self._luck.pairwise_mer_db(estimate, pairwise), outputs))

    def _implied_mixing(self, rows: Array) -> Array:
        """The mixing that goes with an unmixing, with a column of zeros for a spare output."""
        if len(self._A.T) > len(self._A):
            # The outputs cannot be independent, so the channels are regressed on each alone.
            return np.asarray(self._truth.covariance @ adjoint(rows))
        if rows.shape == self._A.shape == rows.shape[::-1]:
            return np.linalg.pinv(rows)
        used = match_by_sinr(pairwise_sinr(rows, self._A, self._noise))
        kept = rows * np.isin(range(len(rows)), used)[:, None]
        return implied_mixing(kept, self._truth.covariance)

    def _sinr(self, part: str, pairwise: Array, rows: Array | None) -> Score:
        outputs = match_by_sinr(pairwise)
        achieved_db = decibels(matched(pairwise, outputs))
        score = Score(
            "SINR",
            part,
            achieved_db,
            self._required_db,
            bound_db=self._bound_db,
            outputs=outputs,
            unmixing=rows,
        )
        return score if self._luck is None else _raised(score, self._luck.sinr_db(self._bound))

    @staticmethod
    def _mer(
        part: str, pairwise: Array, outputs: Array, required_db: Array, rows: Array | None = None
    ) -> Score:
        achieved_db = matched(pairwise, outputs, -DB_LIMIT)
        return Score("MER", part, achieved_db, required_db, outputs=outputs, unmixing=rows)
