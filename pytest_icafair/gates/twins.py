"""Explain a trial by fitting easier twins of its draw."""

from collections.abc import Callable
from dataclasses import replace

from ..contracts.trial import Trial
from ..mixtures.mixture import Mixture
from ..mixtures.sources import kinds_of
from ..scenario.drawing import draw
from ..scenario.model import Scenario
from ..scoring.diagnosis import WIDE_GAP_DB, only_one_kind_failed
from ..scoring.explanation import Explanation, explain


def explain_trial(
    trial: Trial, scenario: Scenario, seed: int, retry: Callable[[int, Mixture], Trial]
) -> Explanation:
    if trial.fault is None:
        explanation = explain(trial.parts, trial.scores, trial.mixture, trial.demand)
    else:
        explanation = Explanation(f"{trial.fault}\nOn {trial.mixture.description}.", [])
    if scenario.awkward:
        passes = retry(trial.number, trial.mixture.underlying).passed
        conditions = f"without the awkward condition ({' + '.join(scenario.awkward)})"
        also = f"also {'fails' if trial.fault else 'misses'} {conditions}, so that is not the cause"
        explanation.diagnosis.insert(
            0, f"The same draw {f'passes {conditions}' if passes else also}."
        )
    elif scenario.repeat and trial.fault is None:
        explanation.diagnosis.append(
            "The draw also misses without the contract: this is a loss of accuracy alone."
        )
    if trial.scores and set(map(kinds_of, trial.mixture.source_names)) == {("sub-gaussian",)}:
        count = len(trial.mixture.sources)
        twin = replace(scenario, sources=None, n_sources=count, fraction=None, min_mer_db=0)
        scores = retry(trial.number, draw(twin, seed, trial.number)).scores
        worst_db = trial.scores[0].achieved_db.min()
        if scores and scores[0].achieved_db.min() > max(worst_db, 3) + WIDE_GAP_DB:
            explanation.diagnosis.insert(0, only_one_kind_failed("sub-gaussian", "super-gaussian"))
    return explanation
