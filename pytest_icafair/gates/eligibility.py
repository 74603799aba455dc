"""Which scenarios a separator can fairly be held to."""

from ..mixtures.conditions import EXTRA_CHANNEL, TAIL_CHANGING
from ..mixtures.sources import kinds_of
from ..scenario.model import Scenario
from ..separators.base import ABILITIES, Separator


def reason_to_skip(separator: Separator, scenario: Scenario) -> str | None:
    problem, measured = scenario.problem, scenario.kind == "measurement"
    names, n_sources = () if measured else problem.source_names, min(problem.size[:2])
    # A problem of the user's own may be a room too.
    has_threshold = scenario.min_bin_mer_db is not None or scenario.is_room or scenario.draw
    if separator.by_bin and not (has_threshold or measured):
        return "has no threshold for a time-frequency separator"
    if not separator.by_bin and scenario.is_only_by_bin:
        return "has a threshold only for time-frequency separators"
    for unseen, reason in separator.blind_to.items():
        if unseen in (*scenario.awkward, scenario.contract):
            return reason
    for name in names:
        if not set(kinds_of(name)) & set(separator.kinds):
            return f"needs {' or '.join(kinds_of(name))} in sources="
    heavier_tails = TAIL_CHANGING & set(scenario.awkward)
    if heavier_tails and "sub-gaussian" in names and "super-gaussian" not in separator.kinds:
        return "needs super-gaussian in sources="
    n_sources = scenario.n_outputs or n_sources
    fixed = separator.own_n_sources
    if fixed is not None and n_sources > fixed:
        return f"has more sources than the separator's own n_components of {fixed}"
    if separator.only_n_sources not in (None, n_sources):
        return f"does not have the {fixed} sources of the separator's own w_init"
    spare_channels = problem.needs_count or set(scenario.awkward) & set(EXTRA_CHANNEL)
    if spare_channels and "n_sources" not in separator.abilities and fixed != n_sources:
        return "has more channels than sources, and the separator cannot be told n_sources"
    if lacking := set(scenario.checks.needs) - separator.abilities:
        return f"needs a separator that {' and '.join(ABILITIES[each] for each in sorted(lacking))}"
    return None
