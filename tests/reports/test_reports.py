import errno
import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import pytest
from scipy import stats

HOSTILE = "<script>document.title='run'</script> | *x* [y](z) {{7*7}} $\\frac$"
TESTS = f"""
import numpy as np, pytest
from pytest_icafair import Scenario, assert_sinr, conformance, reference
from tests.panel import zca

def crash(X): raise ValueError({HOSTILE!r})

SOME = ["noise-low", "noise-high", "noise-coloured", "mp3-asymmetric-[36]*"]
test_jade = conformance(reference.jade, scenarios=SOME)
test_zca = conformance(zca, scenarios=SOME, xfail={{"noise-low": "known"}})
test_crash = conformance(crash, scenarios=Scenario(name={HOSTILE!r}))

@pytest.mark.icafair(sigma=0.2)
@pytest.mark.parametrize("method", [reference.jade, zca])
def test_plain(ica_noisy_mixture, method):
    assert_sinr(method(ica_noisy_mixture.X), ica_noisy_mixture, fraction=0.5)
"""


@pytest.fixture
def report(user):
    def report(name, *options):
        user.write("test_it.py", TESTS)
        result = user.run(f"--icafair-report=out/{name}", *options)
        result.assert_outcomes(passed=5, failed=5, skipped=2, xfailed=1)
        return (user.path / "out" / name).read_text(encoding="utf-8")

    return report


@pytest.mark.slow
def test_json_holds_suites_and_assertions_and_is_the_same_under_xdist(report):
    text = report("a.json")
    document = json.loads(text)
    assert document["format"] == 1
    assert "numpy" in document["versions"]
    results = document["results"]
    outcomes = [result["outcome"] for result in results]
    assert [outcomes.count(word) for word in ("passed", "failed", "skipped", "xfailed")] == [
        5,
        5,
        2,
        1,
    ]
    coded = results[0]
    assert (coded["separator"], coded["seed"]) == ("pytest_icafair.reference:jade", 0)
    assert len(coded["scores_db"]) == coded["trials"]
    assert coded["seconds_per_fit"] > 0
    assert coded["encoder"].startswith("LAME")
    assert sum(result["separator"] == "test_it.py::test_plain" for result in results) == 2
    untimed = [
        re.sub('"seconds_per_fit.*', "", each) for each in (text, report("b.json", "-n", "2"))
    ]
    assert untimed[0] == untimed[1]


def test_markdown_keeps_users_text_as_text(report):
    markdown_it = pytest.importorskip("markdown_it")
    page = markdown_it.MarkdownIt("commonmark").enable("table").render(report("a.md"))
    assert "<td>noise-high</td>" in page
    assert "<td>&lt;script&gt;document.title='run'&lt;/script&gt; | *x* [y](z)" in page
    assert not re.search("<script|<em>|<a ", page)


@pytest.mark.slow
def test_junit_gets_the_headline_figures_without_a_warning(report, user):
    report("a.json", "--junitxml=junit.xml")
    # The schema of the default family allows a test case none.
    assert not ElementTree.parse(user.path / "junit.xml").findall(".//testcase/properties")
    report("a.json", "--junitxml=junit.xml", "-o", "junit_family=xunit1", "-W", "error", "-n", "2")
    scores = ElementTree.parse(user.path / "junit.xml").findall(
        ".//property[@name='icafair_score_db']"
    )
    assert len(scores) == 10


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.slow
def test_the_page_loads_in_a_browser_and_keeps_users_text_as_text(report, user):
    source = report("a.html")
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", source)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update --dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " --no-sandbox"
    command = ["chromium", *flags.split(), f"--user-data-dir={user.path / 'profile'}"]
    url = (user.path / "out" / "a.html").as_uri()
    page = subprocess.run(
        [*command, url], capture_output=True, text=True, check=True, timeout=120
    ).stdout
    assert "<title>ICA conformance</title>" in page
    assert "<script" not in page
    assert "&lt;script&gt;document.title='run'&lt;/script&gt; | *x* [y](z) {{7*7}}" in page
    assert 'alt="SINR against noise"' in page
    assert 'alt="MER against bit rate"' in page
    assert page.count('alt="|WA|') == page.count("<article") - 1  # a crash has no picture
    assert "<li>The outputs are only whitened" in page


@pytest.mark.parametrize("suffix", ["html", "pdf", "svg", "png"])
def test_a_missing_extra_is_refused_before_the_tests(user, monkeypatch, suffix):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = user.run(f"--icafair-report=a.{suffix}")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "pip install 'pytest-icafair[report]'" in result.text


def test_several_targets_are_compared_on_identical_draws(user):
    targets = [f"--icafair=pytest_icafair.reference:{name}" for name in ("jade", "efica")]
    result, (jade, efica) = user.results(*targets, "--icafair-scenarios=noise-low")
    assert "A: pytest_icafair.reference:jade" in result.text
    low, high = stats.ttest_rel(efica["scores_db"], jade["scores_db"]).confidence_interval()
    assert f"{(low + high) / 2:+.2f} ± {(high - low) / 2:.2f}" in result.text


@pytest.mark.slow
def test_the_users_matplotlib_settings_do_not_reach_the_charts(report, monkeypatch):
    def charts(page):
        return re.findall('src="data:[^"]*', page)

    usual = charts(report("a.html"))
    monkeypatch.setitem(matplotlib.rcParams, "text.usetex", True)
    assert charts(report("a.html")) == usual


def test_a_full_disk_names_the_file_and_spares_the_other_reports(user, monkeypatch):
    outcomes = iter([OSError(errno.ENOSPC, "No space left on device")])

    def fsync(_):
        for error in outcomes:
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    target = "--icafair=pytest_icafair.reference:jade", "--icafair-scenarios=noise-low"
    result, (only,) = user.results(*target, "--icafair-report=first.md")
    assert (result.ret, only["outcome"]) == (pytest.ExitCode.TESTS_FAILED, "passed")
    assert re.search(r"Cannot write .*first\.md: No space left", result.text)
