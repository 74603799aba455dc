"""A stream: a method may learn on the first part of the record, and only the rest is scored.

The rest is scored as a record of its own, in the domain that it would have if it were no stream.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ..metrics.arrays import Array
from ..mixtures.mixture import Mixture
from ..scoring.answer import Answer
from ..scoring.explanation import Explanation
from ..scoring.score import Finding, Score, all_passed
from ..scoring.thresholds import Threshold
from .base import Domain


class Online(Domain):
    description = "a stream"

    def __init__(self, batch: Domain) -> None:
        self._batch = batch
        self.name, self.model = f"online {batch.name}", f"online {batch.model}"
        self.form, self.has_kinds = batch.form, batch.has_kinds
        self.close_agreement_db = batch.close_agreement_db

    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        rest, scored = _after_learning(answer, mixture)
        # A tracker's last matrix need not give its earlier outputs, so each part stands alone.
        return [
            # Outputs that change with time are not linear in X, which needs no remark here.
            replace(score, part=name)
            for name in rest.parts
            for score in self._batch.score(_only(name, rest), scored, threshold)
        ]

    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        rest, scored = _after_learning(answer, mixture)
        rest = _only(score.part, rest)
        if self._passes_at_the_end(rest, scored, threshold):
            detail = "the last quarter of the scored samples would pass"
            return [Finding("It is still learning when the scoring starts", detail, is_undone=True)]
        return self._batch.diagnose(rest, score, scored, threshold)

    def _passes_at_the_end(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> bool:
        # A quarter of the frames of an STFT may be too few to score.
        if answer.sources is None or mixture.images is not None:
            return False
        later = replace(mixture, n_learning=3 * mixture.observed.shape[1] // 4)
        return all_passed(self._score(answer, later, threshold))

    def explain(
        self, answer: Answer, scores: list[Score], mixture: Mixture, threshold: Threshold
    ) -> Explanation:
        # Without its sources' names, since what a batch method could attain is no guide here.
        return super().explain(answer, scores, replace(mixture, source_names=()), threshold)

    def doing_nothing(self, answer: Answer, mixture: Mixture) -> dict[str, Answer]:
        return self._batch.doing_nothing(*_after_learning(answer, mixture))

    def easy_keys(self) -> dict[str, Any]:
        return self._batch.easy_keys()

    def recognises(self, returned: Any) -> bool:
        return self._batch.recognises(returned)

    def read(self, returned: Any, mixture: Mixture) -> Answer:
        return self._batch.read(returned, mixture)

    def outputs(self, answer: Answer, X: Array) -> Array:
        return self._batch.outputs(answer, X)

    def agreement_db(self, outputs: Array, others: Array) -> float:
        return self._batch.agreement_db(outputs, others)

    def in_bins(self, signals: Array, answer: Answer, mixture: Mixture) -> Array:
        return self._batch.in_bins(signals, answer, mixture)

    def images(self, mixture: Mixture, channel: int) -> Array:
        return self._batch.images(mixture, channel)

    def why_uncalibrated(self, answer: Answer) -> str | None:
        return self._batch.why_uncalibrated(answer)

    def usual_threshold(self, mixture: Mixture) -> Threshold:
        return self._batch.usual_threshold(mixture)

    def reference_methods(self, kinds: Collection[str]) -> tuple[Any, ...]:
        return self._batch.reference_methods(kinds)


def _only(name: str, answer: Answer) -> Answer:
    return replace(Answer.of_one_part(name, answer.parts[name]), aligned=answer.aligned)


def _after_learning(answer: Answer, mixture: Mixture) -> tuple[Answer, Mixture]:
    """The answer and the mixture, both cut to the samples that are scored."""
    start = mixture.n_learning or 0
    if answer.sources is None:
        return answer, _from_sample(start, mixture)
    # Spectrograms have a frame for every half window, and can be cut only where one is centred.
    hop = len(answer.sources) - 1 if answer.sources.ndim == 3 else 1
    first = -(-start // hop)
    return replace(answer, sources=answer.sources[..., first:]), _from_sample(first * hop, mixture)


def _from_sample(start: int, mixture: Mixture) -> Mixture:
    awkward = mixture.awkward
    return replace(
        mixture,
        observed=mixture.observed[:, start:],
        sources=mixture.sources[:, start:],
        images=None if mixture.images is None else mixture.images[:, start:],
        awkward=awkward and awkward._replace(underlying=_from_sample(start, awkward.underlying)),
        # With no names, the sources are scaled to unit variance again, as the bound assumes.
        source_names=(),
        n_learning=None,
    )
