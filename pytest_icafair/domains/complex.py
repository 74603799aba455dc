"""A complex instantaneous mixture. The outputs are W @ X, with no conjugate."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..metrics.arrays import Array, adjoint, decibels
from ..metrics.matching import match_by_sinr, matched
from ..metrics.moments import centred
from ..metrics.scores import pairwise_signal_sinr
from ..mixtures.mixture import Mixture
from ..scoring.answer import Answer
from ..scoring.by_matrix import score_by_matrix
from ..scoring.limits import whitenings
from ..scoring.score import Finding, Score, all_passed
from ..scoring.thresholds import Threshold
from ..separators.separation import BadAnswer
from .instantaneous import Instantaneous

_CAUSE = "A conjugate is missing or extra"


class Complex(Instantaneous):
    name = model = "complex"
    description = "a complex mixture"

    def easy_keys(self) -> dict[str, Any]:
        return {"complex": True}

    def _in_double_precision(self, name: str, part: Array) -> Array:
        return part.astype(np.complex128, copy=False)

    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        try:
            return super()._score(answer, mixture, threshold)
        except BadAnswer as disagreement:
            # A conjugate in only one of the parts makes them disagree.
            if finding := next(_conjugated_parts(answer, mixture, threshold), None):
                raise BadAnswer(f"{finding}\n{disagreement}", cause=finding.cause) from None
            raise

    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        finding = next(_conjugated_parts(answer, mixture, threshold), None)
        finding = finding or next(_conjugated_filters(score, mixture, threshold), None)
        return [finding] if finding else super().diagnose(answer, score, mixture, threshold)

    def agreement_db(self, outputs: Array, others: Array) -> float:
        pairwise = pairwise_signal_sinr(centred(outputs), centred(others))
        return float(decibels(matched(pairwise, match_by_sinr(pairwise)).min()))


def _conjugated_parts(answer: Answer, mixture: Mixture, threshold: Threshold) -> Iterator[Finding]:
    for name, part in answer.parts.items():
        undone = {"conjugate": part.conj()}
        if part.shape[0] == part.shape[1]:
            undone["conjugate transpose"] = adjoint(part)
        for what, candidate in undone.items():
            changed: dict[str, Any] = {name: candidate}
            if _passes(replace(answer, **changed), mixture, threshold):
                detail = f"the {what} of the {name} would pass"
                yield Finding(f"{_CAUSE} in the {name}", detail, is_undone=True)


def _conjugated_filters(score: Score, mixture: Mixture, threshold: Threshold) -> Iterator[Finding]:
    """Slips in the filters behind the answer, which are a rotation V times a whitening K."""
    W, truth = score.unmixing, mixture.underlying
    if W is None or score.part == "mixing" or _passes(Answer(W), truth, threshold):
        return
    slips = [("filters", "X would be separated by their conjugates", W.conj())]
    for K in whitenings(truth.covariance):
        inverse = np.linalg.pinv(K)
        slips += [
            ("rotation", "V.conj() @ K would pass in place of V @ K", (W @ inverse).conj() @ K),
            ("whitening", "V @ K.conj() would pass in place of V @ K", W @ inverse.conj() @ K),
        ]
    for where, detail, candidate in slips:
        if _passes(Answer(candidate), truth, threshold):
            yield Finding(f"{_CAUSE} in the {where}", detail, is_undone=True)


def _passes(answer: Answer, mixture: Mixture, threshold: Threshold) -> bool:
    with suppress(BadAnswer):
        return all_passed(score_by_matrix(answer, mixture, threshold))
    return False
