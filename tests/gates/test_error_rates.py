"""The error rates that the docs state, computed from each shipped scenario's own rule."""

import pytest

from pytest_icafair import multiset, reference
from pytest_icafair.gates.plan import Effort, Plan, plan
from pytest_icafair.mixtures.sources import KINDS
from pytest_icafair.scenario.library import shipped
from pytest_icafair.separators import adapt
from tests.contracts.models import Sound
from tests.multiset.methods import cca

from .test_stopping import exact

SEPARATORS = [(Sound, reference.jade), (reference.auxiva, lambda X: reference.auxiva(X))]
vars(SEPARATORS[1][1]).update(vars(reference.auxiva))
SEPARATORS.append((multiset(cca), multiset(cca)))


def rule_of(scenario, **effort):
    for separator, like in SEPARATORS:
        adapted = adapt(separator)
        adapted = adapted.with_kinds(adapted.form.kinds)
        adapted.abilities.update(["seed", "max_iter", "partial_fit"])
        planned = plan(adapted, scenario, Effort(**effort), adapt(like, KINDS))
        if isinstance(planned, Plan):
            return planned.rule
    raise AssertionError(f"Nothing here runs {scenario.name}.")


@pytest.mark.parametrize("effort", [{}, {"fast": True}, {"fast": True, "least_draws": 3}], ids=str)
def test_a_sound_separator_fails_no_scenario_more_often_than_stated(effort):
    rates = {}
    for scenario in shipped():
        # These robustness scenarios ask for 90% of draws, as accuracy does, and the docs say so.
        is_lenient = scenario.model in ("convolutive", "multiset") or scenario.pass_rate == 0.9
        is_lenient |= scenario.kind == "accuracy"
        rates[rule_of(scenario, **effort), 0.9 if is_lenient else 0.97] = scenario.name
    assert [name for key, name in rates.items() if exact(*key)[0] > 1e-5] == []


def test_a_separator_that_misses_half_of_its_draws_seldom_passes():
    scored = [each for each in shipped() if not (each.contract_name or each.trials)]
    assert max(1 - exact(rule, 0.5)[0] for rule in set(map(rule_of, scored))) <= 0.01


@pytest.mark.parametrize(("name", "missed"), [("noise-low", 0.99), ("robust-int16", 0.90)])
def test_a_fast_run_mostly_misses_a_low_score_on_a_fifth_of_the_draws(name, missed):
    (scenario,) = (each for each in shipped() if each.name == name)
    assert 1 - exact(rule_of(scenario, fast=True), 0.8)[0] == pytest.approx(missed, abs=0.005)
