"""Several data sets, answered with a matrix or with the separated signals for each.

One permutation serves all the data sets. A source's score is that of its worst data set.
"""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from .._validation import BadInput
from ..metrics.arrays import Array, decibels
from ..metrics.bounds import sinr_bound
from ..metrics.matching import match, match_by_sinr, matched
from ..metrics.moments import centred
from ..metrics.scores import pairwise_signal_sinr, pairwise_sinr
from ..mixtures.mixture import Mixture
from ..scoring.answer import (
    Answer,
    as_separation,
    fits_layout,
    layout_of,
    read_parts,
    require_finite,
    wrong_shape,
)
from ..scoring.least_squares import LeastSquares
from ..scoring.score import Finding, Score
from ..scoring.thresholds import Fraction, Threshold
from ..scoring.underlying import underlying_mixing, underlying_unmixing
from ..separators.forms import DATASETS
from .instantaneous import Instantaneous

_ONE_FOR_EACH = "Give one for each data set, as an array or a list."


class Multiset(Instantaneous):
    name = "multiset"
    description = "several data sets"
    model, form = "multiset", DATASETS
    has_kinds = False

    def read(self, returned: Any, mixture: Mixture) -> Answer:
        n_datasets, n_channels, n_samples = mixture.observed.shape

        def read_part(name: str, part: Array) -> Array:
            layout = (n_datasets, *layout_of(name, n_channels, n_samples))
            if not fits_layout(part.shape, layout, n_channels):
                wanted = f"({', '.join(map(str, layout))}), with at most {n_channels} outputs"
                raise wrong_shape(name, part.shape, wanted, _ONE_FOR_EACH)
            part = self._in_double_precision(name, part)
            require_finite(name, part)
            return part

        return read_parts(as_separation(returned, n_channels, n_samples), read_part)

    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        if threshold.by_mer:
            raise BadInput(
                "Several data sets have no one mixing matrix for a MER. Give a fraction."
            )
        if isinstance(threshold, Fraction) and not mixture.has_bound:
            raise BadInput("fraction needs noise: with none there is no bound. Raise sigma.")
        truths = mixture.underlying.datasets
        bound = np.array([sinr_bound(each.mixing, each.noise_covariance) for each in truths])
        required_db = np.array([threshold.required_db(b, mixture.sources.shape[-1]) for b in bound])
        scores = []
        for name, part in answer.parts.items():
            pairwise = _pairwise(name, part, mixture)
            outputs = _common_order(pairwise)
            achieved_db = _in_order_db(pairwise, outputs)
            worst = (achieved_db - required_db).argmin(axis=0), np.arange(len(outputs))
            score = Score(
                "multiset SINR",
                name,
                achieved_db[worst],
                required_db[worst],
                bound_db=decibels(bound)[worst],
                outputs=outputs,
                findings=partial(_findings, name, part, mixture),
            )
            scores.append(score)
        return scores

    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        return score.findings(score.required_db)

    def agreement_db(self, outputs: Array, others: Array) -> float:
        pairs = zip(map(centred, outputs), map(centred, others), strict=True)
        pairwise = np.array([pairwise_signal_sinr(*pair) for pair in pairs])
        return float(_in_order_db(pairwise, _common_order(pairwise)).min())

    def usual_threshold(self, mixture: Mixture) -> Threshold:
        raise BadInput("Several data sets need a fraction of their bound, such as 0.01.")

    def in_bins(self, signals: Array, answer: Answer, mixture: Mixture) -> Array:
        raise BadInput("Projection back is for one data set, so its check cannot be made here.")


def _pairwise(name: str, part: Array, mixture: Mixture) -> Array:
    """The SINR of every output for every source: (datasets, outputs, sources)."""
    pairs = zip(part, mixture.datasets, strict=True)
    return np.array([_pairwise_in_one(name, *pair) for pair in pairs])


def _pairwise_in_one(name: str, part: Array, dataset: Mixture) -> Array:
    if name == "mixing":
        rows = np.linalg.pinv(underlying_mixing(part, dataset))
    elif name == "unmixing":
        rows = underlying_unmixing(part, dataset)
    else:
        fitted = LeastSquares(part, dataset.observed)
        if not fitted.is_linear.all():
            return pairwise_signal_sinr(fitted.outputs, centred(dataset.sources))
        rows = underlying_unmixing(fitted.unmixing, dataset)
    return pairwise_sinr(rows, dataset.underlying.mixing, dataset.underlying.noise_covariance)


def _common_order(pairwise: Array) -> Array:
    """Each source's output. SINR/(1 + SINR) is bounded, so no data set outvotes the rest."""
    return match((1 - 1 / (1 + pairwise)).sum(axis=0))


def _in_order_db(pairwise: Array, outputs: Array) -> Array:
    """(datasets, sources)."""
    return decibels([matched(each, outputs) for each in pairwise])


def _findings(name: str, part: Array, mixture: Mixture, required_db: Array) -> list[Finding]:
    pairwise = _pairwise(name, part, mixture)
    orders = [match_by_sinr(each) for each in pairwise]
    alone_db = decibels([matched(*pair) for pair in zip(pairwise, orders, strict=True)])
    unseparated = np.flatnonzero((alone_db < required_db).any(axis=1))
    if not len(unseparated):
        return _misalignment([tuple(order.tolist()) for order in orders])
    if name != "sources" and part.shape[1] == part.shape[2]:
        turned = _pairwise(name, part.swapaxes(1, 2), mixture)
        if (_in_order_db(turned, _common_order(turned)) >= required_db).all():
            detail = "transpose each matrix, and it would pass"
            return [Finding(f"The {name} is transposed", detail, is_undone=True)]
    detail = f"{_named(unseparated)} would fall short in any order of the outputs"
    return [Finding("Not every data set is separated", detail)]


def _misalignment(orders: list[tuple[int, ...]]) -> list[Finding]:
    """``orders`` holds each data set's own best output for each source."""
    ((usual, _),) = Counter(orders).most_common(1)
    out = [index for index, order in enumerate(orders) if order != usual]
    if not out:
        return []
    agreeing = (index for index in range(len(orders)) if index not in out)
    detail = (
        f"{_named(out)} {'is' if len(out) == 1 else 'are'} out of order. The sources are in "
        f"outputs {list(orders[out[0]])} of data set {out[0]}, but in outputs {list(usual)} of "
        f"{_named(agreeing)}"
    )
    return [Finding("Each data set is separated, but they are not aligned", detail, is_undone=True)]


def _named(indices: Iterable[int]) -> str:
    *others, last = map(str, indices)
    return f"data sets {', '.join(others)} and {last}" if others else f"data set {last}"
