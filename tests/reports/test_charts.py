import base64
import re
from xml.etree import ElementTree

import matplotlib
import pytest
from scipy import stats

from pytest_icafair.reports import charts
from pytest_icafair.reports.figure import render_figure
from pytest_icafair.reports.markdown import render_markdown
from pytest_icafair.reports.page import render_page

from .made_up import measured, result, variant


def words(svg):
    return [each.text.strip() for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_the_first_key_is_on_the_axis_and_the_others_make_panels():
    results = [
        measured(name, scores=[n, n + 1, n + 5], n_samples=n, sources=kind, sigma=sigma)
        for name in "gf"
        for n in (900, 80)
        for kind in ("uniform", [1, 4])
        for sigma in (0.1, 0.2)
    ]
    (chart,), notes = charts.of_sweeps(results)
    assert (notes, chart.notes, chart.separators) == ([], [], ["g", "f"])
    assert [panel.title for panel in chart.panels] == [
        f"sources = {kind}, sigma = {sigma}"
        for kind in ("uniform", "[1, 4]")
        for sigma in (0.1, 0.2)
    ]
    assert chart.panels[3].xs == [80, 900]
    mean, margin = chart.panels[3].scores["f"][0]
    interval = stats.ttest_1samp([80, 81, 85], 0).confidence_interval()
    assert (mean - margin, mean + margin) == pytest.approx(interval)


def test_the_bound_is_the_mean_over_draws_and_is_not_drawn_where_infinite():
    draws = [{"bound_db": 10}, {"bound_db": 30}]
    results = [measured(sigma=0) | {"bound_db": 300}]
    results += [measured(sigma=1) | {"bound_db": 10, "draws": draws}]
    (chart,), _ = charts.of_sweeps(results)
    assert chart.panels[0].levels == {"bound_db": {1: 20}}
    assert chart.notes == ["Not drawn where infinite: MMSE bound."]


def test_results_of_other_metrics_or_problems_get_their_own_chart():
    results = [measured(sigma=1), measured("g", sigma=1) | {"metric": "SINR by bin"}]
    results += [measured("h", sigma=1) | {"parameters": {"sigma": 1, "n_sources": 9}}]
    assert [chart.separators for chart in charts.of_sweeps(results)[0]] == [["f"], ["g"], ["h"]]


def test_whatever_is_not_drawn_is_named():
    results = [measured(sigma=1, n_samples=n) for n in range(charts.MAX_PANELS + 1)]
    results += [
        measured("g", sigma=1, n_samples=0) | {"outcome": "failed", "gate_failed": True},
        measured("g", "empty", [], sigma=2) | {"outcome": "skipped"},
        result("h", "searched", record="fuzz"),
        result(scenario="plain"),
        variant("b", "plain"),
    ]
    (study, rest), notes = charts.of_sweeps(results)
    assert study.notes == [
        f"Not drawn (too many to show): f on study-1-{charts.MAX_PANELS}.",
        "Not drawn (failed): g on study-1-0.",
    ]
    assert rest.panels[0].xs == ["plain"]
    assert rest.notes == [
        "Not drawn: the variants of f after its first.",
        "Not drawn (not a scenario): h on searched.",
    ]
    assert notes == ["Not drawn (skipped): g on empty-2."]


def test_a_figure_keeps_text_as_text_whatever_the_users_settings(monkeypatch):
    results = [measured("_f $x$", r"$\frac$ <b> 漢", sources=kind) for kind in ("$a^$", "b")]
    results += [measured("g", "other", [], sigma=2) | {"outcome": "skipped"}]
    svg = render_figure(results, "mine 1.2", "svg")
    wanted = {"_f $x$", r"$\frac$ <b> 漢", "$a^$", "Not drawn (skipped): g on other-2."}
    assert wanted <= set(words(svg))
    assert b"mine 1.2" in svg
    monkeypatch.setitem(matplotlib.rcParams, "text.usetex", True)
    monkeypatch.setitem(matplotlib.rcParams, "savefig.facecolor", "red")
    assert render_figure(results, "mine 1.2", "svg") == svg


def test_a_pdf_has_a_page_for_each_study_and_no_type_3_font():
    results = [measured(study=study, sigma=sigma) for study in "ab" for sigma in (0, 0.01, 1)]
    pdf = render_figure(results, "", "pdf")
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 2
    assert b"/Type3" not in pdf


def test_a_figure_of_nothing_says_so():
    assert words(render_figure([], "", "svg")) == ["Nothing was scored."]
    assert render_figure([], "", "png").startswith(b"\x89PNG")


def test_a_room_has_a_reference_and_a_picture_by_frequency():
    bands = {"hertz": [0.0, 500.0, 4000.0], "score_db": [3, 9, 7], "reference_db": [8, 12, 11]}
    results = [variant(label, reference_db=11.5, by_frequency=bands) for label in "ab"]
    page, markdown = render_page(results, [], ""), render_markdown(results, [], "")
    assert "| score | reference |" in markdown
    assert "| 12.0 | 11.5 |" in markdown
    pictures = re.findall('base64,([^"]*)" alt="Score by frequency"', page)
    assert len(pictures) == 2
    assert {"frequency (Hz)", "4000"} <= set(words(base64.b64decode(pictures[0])))
    assert "bound" not in re.sub('base64,[^"]*', "", page) + markdown


def test_a_page_of_a_partial_rerun_draws_only_the_variant_that_stands_for_the_suite():
    page = render_page([variant("a"), variant("b", "t-1", swept={"sigma": 1})], [], "")
    assert "Not drawn: the variants of f after its first." in page
