import pytest

from pytest_icafair.reports.comparison import comparison
from pytest_icafair.reports.markdown import render_markdown
from pytest_icafair.reports.page import render_page
from pytest_icafair.reports.terminal import summary_lines

from .made_up import measured, result, variant

FAILED = {"outcome": "failed", "gate_failed": True}


def test_a_scenario_that_the_first_skipped_is_still_shown():
    results = [result("z", "one"), result("z", "two", [], outcome="skipped")]
    results += [result("a", name, [11, 13, 18]) for name in ("one", "two")]
    assert comparison(results) == (
        ["A: z", "B: a"],
        [["scenario", "A", "B − A"], ["one", "13.0", "+1.00 ± 0.00"], ["two", "skipped", "(14.0)"]],
    )


@pytest.mark.parametrize(
    "results",
    [
        [result("f", "one"), result("g", "two")],
        [result("f", scores=[], outcome="skipped"), result("g")],
        [result("f", scores=[1]), result("g", scores=[2])],
        [result("f"), result("g", fingerprints=[1, 1, 1])],
        [variant("a"), variant("b")],
    ],
    ids=["other scenarios", "skipped", "one draw", "other draws", "variants"],
)
def test_there_is_no_comparison_with_nothing_to_compare(results):
    assert comparison(results) == ([], [])


def test_variants_are_compared_in_a_measurement():
    results = [measured(name) | {"suite": "f"} for name in ("f(a)", "f(b)")]
    assert comparison(results)[0] == ["A: f(a)", "B: f(b)"]


@pytest.mark.parametrize("render", [render_markdown, render_page])
def test_a_suite_is_one_separator_and_a_shared_cause_is_shown_once(render):
    results = [variant(label, message="It broke.", cause="same", **FAILED) for label in "abc"]
    results += [variant(label, message="Its own.", **FAILED) for label in "de"]
    text = render(results, [], "")
    assert (text.count("It broke."), text.count("Its own.")) == (1, 2)
    assert "2 more failed alike" in text
    assert "f(b)" not in text


@pytest.mark.parametrize("suites", [1, 3, 60])
def test_the_short_summary_cuts_long_lists_and_keeps_the_warnings(suites):
    results = [result("calm", warnings=["It is slow"], notes=["Fast: one draw."])]
    results += [
        result(f"f{suite}", f"s{case}", cause=f"cause {case // 2}", **FAILED)
        for suite in range(suites)
        for case in range(40)
    ]
    errors = [f"Error {suite}" for suite in range(suites)]
    lines = summary_lines(results, [errors], in_full=False)
    assert sum("failed alike" in line for line in lines) == 12 * suites
    assert lines.count("  … and 8 more, which -v shows.") == suites
    assert not any("give the reason" in line for line in lines)
    for text in ("It is slow", "Fast: one draw.", "f0: 40 failed", "Error 0", "-v"):
        assert text in "\n".join(lines)
    whole = "\n".join(summary_lines(results, [errors], in_full=True))
    assert whole.count('"give the reason"') == 40 * suites


def test_the_short_summary_names_every_separator_and_cuts_the_comparison():
    results = [result(name, f"s{case}") for name in "fghi" for case in range(60)]
    lines = summary_lines(results, [], in_full=False)
    assert lines[:4] == [f"{name}: 60 passed; 180 fits" for name in "fghi"]
    assert lines[-1] == "  … and 49 more, which -v shows."


def test_a_few_failures_among_many_passes_keep_their_xfail_entries():
    results = [result(scenario=f"s{case}") for case in range(60)] + [result(**FAILED)]
    assert '      "s": "give the reason",' in summary_lines(results, [], in_full=False)
