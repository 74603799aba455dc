"""A pass means nothing if doing nothing meets the threshold on most of the same draws."""

from collections import Counter

from .._validation import BadInput
from ..contracts.trial import Trial
from ..domains.base import ADVICE_AGAINST_DOING_NOTHING
from ..mixtures.mixture import Mixture
from ..scoring.answer import Answer
from ..scoring.thresholds import ScoreOnly
from .attempt import draw_of
from .plan import Plan, Skip

# Fewer draws could be luck, and more draws cost no fits.
_LEAST_DRAWS = 15


class DoingNothing:
    """Counts the draws on which the identity, PCA and ZCA each meet the threshold."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._hits: Counter[str] = Counter()
        self._n_draws = 0
        # One of the separator's answers, which shows the form that the others must have.
        self._example = Answer()
        self._uncalibrated: str | None = None

    def add(self, trial: Trial) -> None:
        if trial.judged is None or isinstance(trial.threshold, ScoreOnly):
            return
        self._example = trial.judged.answer
        self._uncalibrated = self._plan.domain.why_uncalibrated(self._example)
        if self._plan.checks_threshold or self._uncalibrated:
            self._count(trial.mixture)

    def refuse_if_it_passes_most(self) -> Skip | None:
        """A user's own threshold is refused. One of ours is skipped, as the user cannot mend it."""
        while 2 * max(self._hits.values(), default=0) > self._n_draws:
            if self._n_draws >= _LEAST_DRAWS and not self._plan.checks_threshold:
                reason = f"would pass a non-separator with {self._uncalibrated}"
                return Skip(reason, "use a window of 1,024 samples")
            if self._n_draws >= _LEAST_DRAWS:
                ((name, count),) = self._hits.most_common(1)
                raise BadInput(
                    f"{self._plan.scenario.name} would pass a non-separator: {name} alone meets "
                    f"its threshold on {count} of {self._n_draws} draws. "
                    f"{ADVICE_AGAINST_DOING_NOTHING}"
                )
            self._count(draw_of(self._plan, self._n_draws))
        return None

    def _count(self, mixture: Mixture) -> None:
        scores = self._plan.domain.score_doing_nothing(self._example, mixture, self._plan.threshold)
        self._hits.update(name for name, score in scores.items() if score.passed)
        self._n_draws += 1
