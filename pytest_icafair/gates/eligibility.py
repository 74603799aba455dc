"""Which scenarios, and which draws, a separator can fairly be held to."""

from .. import reference
from ..mixtures.conditions import EXTRA_CHANNEL, TAIL_CHANGING
from ..mixtures.sources import kinds_of
from ..scenario.drawing import uses_audio
from ..scenario.model import Scenario
from ..separators.adapter import Adapter, adapt
from .trials import Trial, Trials


def reason_to_skip(adapter: Adapter, scenario: Scenario) -> str | None:
    plan = scenario.plan
    if adapter.by_bin and scenario.min_bin_mer_db is None:
        return "has no threshold for a time-frequency separator"
    for name in plan.names:
        if not set(kinds_of(name)) & set(adapter.kinds):
            return f"needs {' or '.join(kinds_of(name))} in sources="
    heavier_tails = TAIL_CHANGING & set(scenario.awkward)
    if heavier_tails and "sub-gaussian" in plan.names and "super-gaussian" not in adapter.kinds:
        return "needs super-gaussian in sources="
    fixed = adapter.own_n_sources
    if fixed is not None and plan.n_sources > fixed:
        return f"has more sources than the separator's own n_components of {fixed}"
    spare_channels = plan.n_channels > plan.n_sources or set(scenario.awkward) & set(EXTRA_CHANNEL)
    if spare_channels and not adapter.takes_n_sources and fixed != plan.n_sources:
        return "has more channels than sources, and the separator cannot be told n_sources"
    return None


def is_unsolvable(trials: Trials, trial: Trial) -> bool:
    """Whether this draw of the user's recordings defeats the reference too.

    Real excerpts are sometimes dependent, and then no method separates them.
    """
    if trials.audio is None or not uses_audio(trials.scenario):
        return False
    by_distribution = "super-gaussian" in trials.adapter.kinds
    # Two methods, so that a draw on which only the stronger just succeeds is not counted.
    methods = (reference.efica, reference.jade) if by_distribution else (reference.pham_cardoso,)
    return not all(
        Trials(adapt(method), trials.scenario, trials.seed, trials.audio)
        .run(trial.number, trial.mixture)
        .passed
        for method in methods
    )
