"""What the rest of the code may ask of a domain."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

import numpy as np

from .. import reference
from .._validation import BadInput
from ..metrics.arrays import Array
from ..metrics.bounds import sinr_bound
from ..mixtures.mixture import Mixture
from ..scoring.answer import Answer
from ..scoring.explanation import Explanation, explain_shortfall
from ..scoring.limits import whitenings
from ..scoring.score import Finding, Score
from ..scoring.thresholds import Threshold, calibrated
from ..separators.forms import Form

ADVICE_AGAINST_DOING_NOTHING = (
    "Raise the threshold, or make the problem one that whitening cannot solve: use a fair or an "
    "asymmetric mixing, or sources of unequal level."
)


class Domain(ABC):
    """One form of separator on one model of mixture."""

    # Contracts list the domains in which they make sense by this name.
    name: str
    # Completes "the contract does not apply to".
    description: str
    # The ``Mixture.model`` and the ``Separator.form`` that it is for.
    model: str
    form: Form
    # The key of a scenario that holds its MER threshold.
    mer_key = "min_mer_db"
    # Whether the library's other thresholds, which were not calibrated for it, are left unused.
    needs_own_threshold = False
    # Whether a separator declares which kinds of source it separates.
    has_kinds = True
    # Two implementations of one method agree better than this. Different methods do not.
    close_agreement_db = 45.0
    # Whether a mixing with more columns than channels can be judged by its MER.
    judges_wide_mixing = False

    def easy_keys(self) -> dict[str, Any]:
        """The keys that bring its form's easy scenario into this domain."""
        return {}

    def recognises(self, returned: Any) -> bool:
        """Whether an answer that comes without its separator has this domain's form."""
        return True

    @abstractmethod
    def read(self, returned: Any, mixture: Mixture) -> Answer:
        """Check what a separator returned, or raise ``BadAnswer``."""

    @abstractmethod
    def outputs(self, answer: Answer, X: Array) -> Array:
        """The separated signals, (..., outputs, time), from whichever part gives them."""

    @abstractmethod
    def _score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]: ...

    @abstractmethod
    def diagnose(
        self, answer: Answer, score: Score, mixture: Mixture, threshold: Threshold
    ) -> list[Finding]:
        """What a score that fell short points to."""

    @abstractmethod
    def doing_nothing(self, answer: Answer, mixture: Mixture) -> dict[str, Answer]:
        """Answers of the same form as ``answer`` that separate nothing, by name."""

    @abstractmethod
    def agreement_db(self, outputs: Array, others: Array) -> float:
        """The worst output's SINR, with another separator's outputs standing for the sources."""

    @abstractmethod
    def in_bins(self, signals: Array, answer: Answer, mixture: Mixture) -> Array:
        """Signals as (bins, signals, time), in the bands in which each has a single gain."""

    def why_uncalibrated(self, answer: Answer) -> str | None:
        """What the library's thresholds were not calibrated for in this answer, if anything."""
        return None

    def usual_threshold(self, mixture: Mixture) -> Threshold:
        """The threshold for one mixture when the user gives none."""
        if mixture.noise is None:
            raise BadInput("A coded mixture has no SINR bound. Give min_db.")
        bound = sinr_bound(mixture.underlying.mixing, mixture.underlying.noise_covariance)
        return calibrated(mixture.source_names, bound.min(), mixture.sources.shape[-1])

    def images(self, mixture: Mixture, channel: int) -> Array:
        """Each source as one channel holds it: (sources, samples)."""
        return np.asarray(mixture.mixing[channel, :, None] * mixture.sources)

    def reference_methods(self, kinds: Collection[str]) -> tuple[Any, ...]:
        """Sound methods for these kinds of source, which show whether a draw can be solved."""
        if "super-gaussian" in kinds:
            # Two methods, so that a draw on which only the stronger just succeeds is not counted.
            return reference.efica, reference.jade
        return (reference.pham_cardoso,)

    def require_enough_outputs(self, mixture: Mixture, threshold: Threshold) -> None:
        may_be_wide = self.judges_wide_mixing and mixture.n_outputs is None
        n_channels, n_sources = mixture.mixing.shape[-2:]
        most = mixture.n_outputs or n_channels
        if n_sources > most and not (may_be_wide and threshold.by_mer):
            advice = ", or judge the mixing by its MER" if may_be_wide else ""
            raise BadInput(
                f"{most} outputs cannot hold {n_sources} sources. Say which to judge, "
                f"with targets={advice}."
            )

    def score(self, answer: Answer, mixture: Mixture, threshold: Threshold) -> list[Score]:
        """One score for each part of the answer. The first is the one that reports show."""
        self.require_enough_outputs(mixture, threshold)
        return self._score(answer, mixture, threshold)

    def score_doing_nothing(
        self, answer: Answer, mixture: Mixture, threshold: Threshold
    ) -> dict[str, Score]:
        """A threshold that one of these scores meets tests nothing."""
        answers = self.doing_nothing(answer, mixture).items()
        return {name: self.score(each, mixture, threshold)[0] for name, each in answers}

    def explain(
        self, answer: Answer, scores: list[Score], mixture: Mixture, threshold: Threshold
    ) -> Explanation:
        """Explain the first part that fell short."""
        score = next(score for score in scores if not score.passed)
        findings = self.diagnose(answer, score, mixture, threshold)
        return explain_shortfall(score, mixture, threshold, findings)


def non_separators(covariance: Array, aligned: bool = True) -> dict[str, Answer]:
    """The identity and the two whitenings, for a covariance or for a stack of them."""
    pca, zca = whitenings(covariance)
    identity = np.broadcast_to(np.eye(covariance.shape[-1]), zca.shape)
    unmixings = {"the identity": identity, "PCA whitening": pca, "ZCA whitening": zca}
    return {name: Answer(unmixing, aligned=aligned) for name, unmixing in unmixings.items()}


def unmixing_of(answer: Answer) -> Array:
    """For an answer that has an unmixing or a mixing."""
    if answer.unmixing is not None:
        return answer.unmixing
    return np.linalg.pinv(np.asarray(answer.mixing))


def centred_channels(X: Array) -> Array:
    """In double precision, whatever the dtype of ``X``."""
    return np.asarray(X - X.mean(axis=-1, keepdims=True, dtype=np.result_type(X, np.float64)))
