"""Each value of an option goes to the test of the file that can judge it."""

from dataclasses import replace

import pytest

from pytest_icafair import check
from pytest_icafair.writing.asking import Asker
from pytest_icafair.writing.calls import CallSearch
from pytest_icafair.writing.options import OptionSorter
from pytest_icafair.writing.recipe import adapter_of
from pytest_icafair.writing.source import load
from pytest_icafair.writing.target import describe

from .test_calls import SameProcess

KINDS = ("super-gaussian", "sub-gaussian")


class AtOneSpeed(Asker):
    """Every fit that ends is said to take the same time, so that no test depends on the clock."""

    seconds = 0.01

    def separates(self, *arguments):
        outcome = super().separates(*arguments)
        return outcome if outcome.has_crashed else replace(outcome, seconds=self.seconds)


def sort(name, seconds=0.01):
    target = describe(f"tests.writing.strangers:{name}")
    recipe = CallSearch(SameProcess(), target, 0, lambda line: None).find()
    asker = AtOneSpeed(SameProcess(), seed=0)
    asker.seconds = seconds
    return OptionSorter(asker, recipe, KINDS, seconds, lambda line: None).sort()


@pytest.mark.parametrize(
    ("name", "line", "setting", "scenario"),
    [
        (
            "in_two_conventions",
            'unmixing = W.T if options.get("method") == "columns" else W',
            {"method": "columns"},
            "robust-gains",
        ),
        (
            "returns_no_whitening_if_it_does_none",
            'unmixing = W if options.get("whiten") is False else W @ whitening',
            {"whiten": False},
            "whitened-separates",
        ),
    ],
)
def test_a_value_that_moves_the_answer_is_read_in_its_own_way(name, line, setting, scenario):
    recipe, options = sort(name)
    adapter = adapter_of(recipe)
    assert f"    {line}" in adapter.functions
    assert not options.left_out.keys() & {f"{key}={value!r}" for key, value in setting.items()}
    separator = load(adapter, recipe.target)
    assert check(separator, "robust-gains")
    assert check(lambda X: separator(X, **setting), scenario)


def test_a_value_that_skips_the_whitening_gets_whitened_data():
    assert sort("returns_no_whitening_if_it_does_none")[1].whitened == {"whiten": [False]}


def test_a_named_method_that_has_lost_its_whitening_is_a_finding():
    options = sort("loses_its_whitening")[1]
    assert (options.apart, options.whitened) == ([{"solver": ["eigh"]}], {})


def test_a_flag_that_separates_nothing_is_left_out():
    assert sort("may_skip_whitening")[1].left_out == {"whiten=False": "does not separate"}


def test_a_value_for_one_kind_of_source_is_also_tested_with_the_value_that_widens_it():
    options = sort("is_narrow_unless_extended")[1]
    assert options.brief == {"orthogonal": [False]}
    assert options.apart == [{"orthogonal": [False], "extended": [True]}]


def test_a_number_that_switches_a_step_is_tested_briefly_if_our_guess_works():
    options = sort("has_steps_to_switch")[1]
    assert options.brief == {"warm_up": [10], "patience": [None]}
    assert (options.combined, options.apart, options.left_out) == ({}, [], {})


def test_the_names_of_starts_are_options():
    assert sort("names_its_starts")[1].combined == {"w_init": ["jade", "random"]}


def test_values_that_the_main_test_has_no_time_for_are_tested_briefly():
    assert sort("WithOptions")[1].combined == {"start_at": ["random", "identity"]}
    options = sort("WithOptions", seconds=0.5)[1]
    assert options.apart == [{"contrast": ["broken"]}]
    assert (options.combined, options.brief["start_at"]) == ({}, ["identity"])
