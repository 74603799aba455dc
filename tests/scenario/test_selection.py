"""A glob gives a separator the scenarios that were made for it."""

import pytest

from pytest_icafair import multiset, reference, time_frequency
from pytest_icafair.scenario.library import select
from pytest_icafair.separators import adapt
from tests.multiset.methods import cca

ORDINARY = {"instantaneous", "convolutive"}


def models(choice, separator):
    chosen = select(choice, separator=adapt(separator))
    return {each.declaring(["super-gaussian"]).problem.model for each in chosen}


@pytest.mark.parametrize("glob", ["*", "*int16", "*-offset", "parity-*", "promise-*"])
def test_a_glob_leaves_out_the_scenarios_of_other_separators(glob):
    assert models(glob, reference.jade) <= ORDINARY
    assert models(glob, multiset(cca)) == {"multiset"}


@pytest.mark.parametrize(
    ("glob", "model"), [("complex-*", "complex"), ("online-t*", "online instantaneous")]
)
def test_a_glob_that_matches_nothing_else_is_kept(glob, model):
    assert models(glob, reference.jade) == {model}


def test_the_online_set_of_a_time_frequency_separator_is_in_a_room():
    assert models("online", time_frequency(reference.auxiva)) == {"online convolutive"}
