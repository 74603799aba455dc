"""Run a panel on the draws of a scenario."""

import numpy as np

from pytest_icafair.gates.eligibility import reason_to_skip
from pytest_icafair.gates.gate import Gate
from pytest_icafair.separators import adapt
from tests import panel


def sound_panel(scenario, by_bin=False):
    """Every sound separator that would be given this scenario."""
    if scenario.is_room:
        return panel.sound_in_rooms()
    if by_bin:
        return panel.SOUND_BY_BIN
    return {
        name: separator
        for kind, separators in panel.SOUND.items()
        for name, separator in separators.items()
        if reason_to_skip(adapt(separator, _declared(kind)), scenario) is None
        # scikit-learn 1.9.1 is not sound there: see docs/findings.md.
        and not (name.startswith("fastica") and "flat-first" in scenario.awkward)
        and not _has_a_known_fault(name, scenario.contract)
    }


def non_separators(by_bin=False):
    return panel.NON_SEPARATORS_BY_BIN if by_bin else panel.NON_SEPARATORS


def margin_db(score):
    return (score.achieved_db - score.required_db).min()


def measure(separators, scenario, seed, draws, figure=margin_db):
    """For each separator, a figure for each draw: by default the worst source's margin in dB."""
    runners = {name: Gate(adapt(each), scenario, seed) for name, each in separators.items()}
    margins = {name: [] for name in runners}
    # Draw by draw, so that the panel shares each coded mixture.
    for number in range(draws):
        for name, runner in runners.items():
            trial = runner.trial(number)
            margins[name].append(-300.0 if trial.fault else figure(trial.scores[0]))
    return {name: np.array(values) for name, values in margins.items()}


def _has_a_known_fault(name, contract):
    """These too are in docs/findings.md."""
    if contract == "rank":
        return name.startswith(("fastica", "picard"))
    return (name, contract) in {
        ("fastica-deflation", "owns-up"),
        ("picard-orthogonal", "initial-guess"),
    }


def _declared(kind):
    return ("super-gaussian", "sub-gaussian") if kind.endswith("gaussian") else (kind,)
