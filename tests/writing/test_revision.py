"""A draft that is too long loses the value that causes its known failures."""

from pathlib import Path

from pytest_icafair.scenario.library import library
from pytest_icafair.separators.variants import variants_of
from pytest_icafair.writing.draft import BRIEF, MAIN, WHITENED, Draft
from pytest_icafair.writing.feeds import FEEDS
from pytest_icafair.writing.known import Result
from pytest_icafair.writing.recipe import Recipe
from pytest_icafair.writing.revision import Revision
from pytest_icafair.writing.target import describe

OPTIONS = {"contrast": ["tanh", "weak", "exp"], "solver": ["svd", "eigh"]}


def test_the_value_that_fails_most_is_dropped_and_the_other_options_stay():
    target = describe("tests.writing.strangers:WithOptions")
    draft = Draft(
        recipe=Recipe(target=target, feed=FEEDS[1], as_estimator=True),
        kinds=("super-gaussian", "sub-gaussian"),
        scenarios=("standard",),
        fast=False,
        options=(OPTIONS,),
        side_options={BRIEF: {}, WHITENED: {"centre": [False]}},
        file=Path("test_ica.py"),
    )
    results = []
    for number, scenario in enumerate(library("full")):
        for variant in variants_of(OPTIONS):
            # Every second scenario, so that no short glob covers them.
            fails = variant.values["contrast"] == "weak" and number % 2 and not scenario.contract
            outcome = "failed" if fails else "passed"
            results.append(Result(MAIN, scenario.name, variant.label, outcome, can_be_known=True))
    revision = Revision(draft)
    assert revision.revise(results)
    assert revision.draft.options == ({"contrast": ["tanh", "exp"], "solver": ["svd", "eigh"]},)
    assert list(revision.draft.left_out) == ["contrast='weak'"]
    assert "test_whitened" in revision.text
