"""A pass means nothing if doing nothing meets the demand on most of the same draws."""

from collections import Counter
from collections.abc import Callable

from .._validation import BadInput
from ..contracts.trial import Trial
from ..mixtures.mixture import Mixture
from ..scoring.doing_nothing import ADVICE, idle_scores

# Fewer could be luck, and more draws cost no fits.
_LEAST_DRAWS = 15


class IdleHits:
    """On how many draws each non-separator met the demand."""

    def __init__(self, scenario: str, draw: Callable[[int], Mixture]) -> None:
        self._scenario, self._draw = scenario, draw
        self._hits: Counter[str] = Counter()
        self._draws = 0

    def add(self, trial: Trial, mixture: Mixture | None = None) -> None:
        scores = idle_scores(trial.parts, mixture or trial.mixture, trial.demand)
        self._hits.update(name for name, score in scores.items() if score.passed)
        self._draws, self._last = self._draws + 1, trial

    def refuse_if_most(self) -> None:
        while 2 * max(self._hits.values(), default=0) > self._draws:
            if self._draws >= _LEAST_DRAWS:
                ((name, count),) = self._hits.most_common(1)
                raise BadInput(
                    f"{self._scenario} would pass a non-separator: {name} alone meets its demand "
                    f"on {count} of {self._draws} draws. {ADVICE}"
                )
            self.add(self._last, self._draw(self._draws))
