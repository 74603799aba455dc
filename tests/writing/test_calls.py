"""The call and the parts of the answer are found, whichever conventions a library has."""

import pytest

from pytest_icafair import check
from pytest_icafair._validation import BadInput
from pytest_icafair.writing.answers import try_call
from pytest_icafair.writing.calls import CallSearch
from pytest_icafair.writing.feeds import FEEDS
from pytest_icafair.writing.parameters import parameters_of
from pytest_icafair.writing.recipe import Recipe, adapter_of
from pytest_icafair.writing.source import load
from pytest_icafair.writing.survey import Surveyor
from pytest_icafair.writing.target import describe


class SameProcess:
    def run(self, seconds, function, *arguments):
        return function(*arguments)


def found(path):
    recipe = CallSearch(SameProcess(), describe(path), 0, lambda line: None).find()
    adapter = adapter_of(recipe)
    code = " ".join(" ".join([*adapter.functions, *adapter.statements]).split())
    return code, load(adapter, recipe.target)


@pytest.mark.parametrize(
    ("name", "expected", "scenario"),
    [
        ("conforming", "", "robust-more-channels"),
        ("samples_first", "unmixing=W @ whitening, sources=S.T, n_iter=n_iter", "contract-count"),
        ("in_a_dict", 'unmixing=result["demixing"].T, mean=result["mu"]', "robust-offset"),
        ("on_white_data", "unmixing=result @ K", "robust-gains"),
        ("diagonalises", "unmixing=W @ K", "noise-non-stationary"),
        ("of_an_stft", 'result.conj()) separator = time_frequency(adapted, axes="frames, b', None),
        ("OwnNames", 'axes="channels, samples", unmixing="W", mean="centre"', "contract-held-out"),
        ("Runs", "model = Runs(X.T) model.run() return Separation(sources=model.S)", "noise-high"),
        ("needs_a_lag", "needs_a_lag(X, lag=1)", None),
        ("idle_by_default", "idle_by_default(X, n_iter=30)", None),
        ("InStages", "model.whiten() result = model.optimise()", "robust-gains"),
        ("StepByStep", "for _ in range(200): model.step()", "robust-gains"),
        ("with_keywords", "with_keywords(X, seed=seed)", "robust-gains"),
        ("TakesItTwice", "(n_src=n_sources) result = model.forward(X) ", "contract-count"),
    ],
)
def test_a_call_is_found_and_its_adapter_passes(name, expected, scenario):
    code, separator = found(f"tests.writing.strangers:{name}")
    assert expected in code
    assert bool(code) == bool(expected)
    kinds = ["non-stationary"] if name == "diagonalises" else None
    assert scenario is None or check(separator, scenario, sources=kinds)


def test_choices_are_read_from_annotations_constraints_docstrings_and_defaults():
    def values(path):
        return {p.name: p.declared_values for p in describe(path).parameters if p.declared_values}

    assert values("tests.writing.strangers:WithOptions") == {
        "contrast": ("tanh", "broken"),
        "start_at": ("random", "identity"),
        "centre": (True, False),
        "verbose": (True, False),
    }
    assert values("sklearn.decomposition:FastICA")["fun"] == ("cube", "exp", "logcosh")


@pytest.mark.parametrize(
    ("entry", "default", "values"),
    [
        ("{4, 6, 'tanh',\n     'exp'}, default=6", 6, (4, 6, "tanh", "exp")),
        ("{'a', 'b'} or callable", "a", ("a", "b")),
        ("{'a',\n     'b', callable}", "a", ("a", "b")),
        ("{None, 'pca'}", None, (None, "pca")),
        ("{array-like, sparse matrix}", None, ()),
        ("dict\n    For example {1, 2}.", 1, ()),
    ],
)
def test_a_set_of_values_in_a_docstring_may_hold_numbers_and_be_wrapped(entry, default, values):
    (parameter,) = parameters_of(lambda contrast=default: None, f"contrast : {entry}\n    Text.")
    assert parameter.declared_values == values


def test_matrices_that_are_not_one_for_each_bin_are_no_answer():
    feed = next(each for each in FEEDS if each.axes == "bins, channels, frames")
    target = describe("tests.writing.strangers:one_matrix_for_each_frame")
    tried = try_call(Recipe(target=target, feed=feed), 0, 0)
    assert tried.ran
    assert tried.recipe is None


def surveyed(name):
    target = describe(f"tests.writing.strangers:{name}")
    recipe = CallSearch(SameProcess(), target, 0, lambda line: None).find()
    return Surveyor(SameProcess(), recipe, 0, lambda line: None).survey(None)


def test_signals_are_tried_before_matrices():
    assert found("tests.writing.strangers:takes_any_array")[0] == ""


def test_a_method_that_needs_unlike_sources_is_told_why_it_gets_no_file():
    with pytest.raises(BadInput, match="differ in kurtosis"):
        surveyed("needs_unlike_sources")


def test_an_error_that_quotes_the_data_is_listed_once():
    with pytest.raises(BadInput) as raised:
        found("tests.writing.strangers:quotes_its_data")
    assert str(raised.value).count("Cannot use") == 1


def test_a_diagonaliser_is_tested_only_on_sources_that_our_matrices_tell_apart():
    assert surveyed("diagonalises").kinds == ("non-stationary",)


def test_the_documented_axes_and_the_likeliest_method_are_tried_first():
    said = []
    CallSearch(
        SameProcess(), describe("tests.writing.strangers:HoldsAnStft"), 0, said.append
    ).find()
    assert said == ["  HoldsAnStft(...).run on an STFT of (frames, bins, channels): separates"]


def test_a_flag_that_yields_no_part_is_not_set():
    assert found("tests.writing.strangers:with_a_history")[0] == ""


def test_a_crash_on_one_kind_of_source_is_a_finding():
    findings = surveyed("breaks_on_light_tails").recipe.findings
    assert findings == ("On sub-gaussian sources: raised ValueError: no peak.",)
