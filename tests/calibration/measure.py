"""Run a panel on the draws of a scenario."""

import numpy as np

from pytest_icafair.contracts.model import Usage
from pytest_icafair.gates.attempt import attempt
from pytest_icafair.gates.plan import Effort, Plan, plan
from pytest_icafair.separators import adapt
from tests import panel


def sound_panel(scenario, by_bin=False):
    """Every sound separator that would be given this scenario."""
    if scenario.rt60 is not None:
        return panel.sound_in_rooms()
    if by_bin:
        return panel.SOUND_BY_BIN
    return {
        name: separator
        for kind, separators in panel.SOUND.items()
        for name, separator in separators.items()
        if isinstance(plan(adapt(separator, _declared(kind)), scenario, Effort()), Plan)
        # scikit-learn 1.9.1 is not sound there: see docs/findings.md.
        and not (name.startswith("fastica") and "flat-first" in scenario.awkward)
        and not _has_a_known_fault(name, scenario.contract)
    }


def non_separators(by_bin=False):
    return panel.NON_SEPARATORS_BY_BIN if by_bin else panel.NON_SEPARATORS


def margin_db(score):
    return (score.achieved_db - score.required_db).min()


def plan_for(separator, scenario, seed):
    """The plan for a method that is taken to separate any kind of source, and any count."""
    adapted = adapt(separator)
    adapted = adapted.with_kinds(adapted.form.kinds)
    adapted.abilities.update(["n_sources", "seed"])
    return plan(adapted, scenario, Effort(seed=seed))


def measure(separators, scenario, seed, draws, figure=margin_db):
    """For each separator, a figure for each draw: by default the worst source's margin in dB."""
    runners = {name: plan_for(each, scenario, seed) for name, each in separators.items()}
    margins = {name: [] for name in runners}
    # Draw by draw, so that the panel shares each coded mixture.
    for number in range(draws):
        for name, runner in runners.items():
            made = attempt(runner, number, Usage())
            margins[name].append(-300.0 if made.fault else figure(made.trial.scores[0]))
    return {name: np.array(values) for name, values in margins.items()}


def _has_a_known_fault(name, contract):
    """These too are in docs/findings.md."""
    if contract == "rank":
        return name.startswith(("fastica", "picard"))
    return (name, contract) in {
        ("fastica-deflation", "owns-up"),
        ("picard-orthogonal", "initial-guess"),
        ("picard-orthogonal", "guess-recovery"),
    }


def _declared(kind):
    return ("super-gaussian", "sub-gaussian") if kind.endswith("gaussian") else (kind,)
