import csv
import functools
import io
import json
import re
import sys

import numpy as np
import pytest
import sklearn
from sklearn.decomposition import FastICA

from pytest_icafair import Scenario, check, metrics, reference, time_frequency
from pytest_icafair.plugin.libraries import libraries_of
from pytest_icafair.reports.spreadsheet import render_csv
from pytest_icafair.scenario.drawing import draw

from .made_up import measured, result

JADE = "--icafair=pytest_icafair.reference:jade"
STUDY = """
[[scenario]]
name = "noisy"
kind = "measurement"
trials = 3
n_samples = 300
sweep.sigma = [30, 4, 0]
sweep.sources = ["laplace", "gaussian"]

[[scenario]]
name = "coded"
kind = "measurement"
trials = 3
n_samples = 16384
kbps = 64
"""


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))


def test_any_problem_is_measured_on_every_draw_even_when_fast(user, monkeypatch):
    user.write("study.toml", STUDY)
    monkeypatch.setitem(sys.modules, "matplotlib", None)  # the CSV needs no extra
    reports = "--icafair-report=a.csv", "--icafair-report=a.md"
    run, results = user.results(JADE, "--icafair-scenarios=study.toml", "--icafair-fast", *reports)
    assert (run.ret, run.parseoutcomes()) == (pytest.ExitCode.OK, {"passed": 7})
    assert [(each["outcome"], each["trials"]) for each in results] == [("measured", 3)] * 7
    ours = run.text.partition("= icafair =")[2].rpartition("7 passed")[0]
    assert "7 measured" in ours
    assert "passed" not in ours + (user.path / "a.md").read_text("utf-8")
    assert "300.0" not in run.text

    rows = rows_of((user.path / "a.csv").read_text("utf-8"))
    assert [row["sigma"] for row in rows[::6]] == ["", 30, 4, 0]
    assert [row["metric"] for row in rows] == ["MER"] * 3 + ["SINR"] * 18
    (row,) = (r for r in rows if (r["sigma"], r["sources"], r["draw"]) == (4, "laplace", 2))
    scenario = Scenario(kind="measurement", n_samples=300, sigma=4, sources="laplace")
    mixture = draw(scenario, 0, 2)
    W, A = reference.jade(mixture.X), mixture.mixing
    sinr_db = 10 * np.log10(metrics.sinr(W, A, 4))
    expected = {
        "worst_db": sinr_db.min(),
        "mean_db": sinr_db.mean(),
        "bound_db": 10 * np.log10(metrics.sinr_bound(A, 4).min()),
        "amari_index": metrics.amari_index(W, A),
        "md_index": metrics.md_index(W, A),
    }
    assert {key: row[key] for key in expected} == pytest.approx(expected, abs=1e-3)
    assert json.loads(row["sources_db"]) == pytest.approx(sinr_db, abs=1e-3)
    assert row["seconds"] > 0


def test_a_measurement_has_30_draws_unless_it_crashes():
    scenario = Scenario(kind="measurement", n_samples=100)
    assert repr(check(lambda X: np.eye(4), scenario)) == "<scenario measured after 30 trials>"
    answers = iter([np.eye(4)] * 20)
    crashed = check(lambda X: next(answers), scenario)
    assert (crashed.outcome, len(crashed.scores_db)) == ("failed", 20)


@pytest.mark.slow
def test_the_first_defined_leads_under_xdist_and_in_any_order(user):
    user.write("conftest.py", "def pytest_collection_modifyitems(items): items.reverse()")
    user.write(
        "test_it.py",
        "from pytest_icafair import Scenario, conformance, reference\n"
        "def crash(X): raise ValueError\n"
        "SOME = [Scenario(kind='measurement', trials=3, n_samples=300), 'noise-coloured']\n"
        "test_z = conformance(reference.jade, scenarios=SOME)\n"
        "test_m = conformance(reference.efica, scenarios=SOME)\n"
        "test_a = conformance(crash, scenarios=SOME)\n",
    )
    run = user.run("-n", "2", "-rs")
    assert run.parseoutcomes() == {"passed": 2, "failed": 1, "skipped": 3}
    assert re.findall(r"^  [ABC]: .*:(\w+)$", run.text, re.MULTILINE) == ["jade", "efica", "crash"]
    assert re.search(r"scenario +[\d.]+ +\S+ ± \S+ +failed", run.text)
    assert "SKIPPED [3] test_it.py:" in run.text


def test_a_report_gives_the_librarys_version_and_iterations_but_no_index_of_targets(user):
    user.write("a.toml", '[[scenario]]\nname = "a"\nkind = "measurement"\ntrials = 1\ntargets = 0')
    target = "--icafair=sklearn.decomposition:FastICA"
    user.results(target, "--icafair-scenarios=a.toml", "--icafair-report=a.csv")
    versions = json.loads((user.path / "report.json").read_text())["versions"]
    assert versions["sklearn"] == sklearn.__version__
    (row,) = rows_of((user.path / "a.csv").read_text("utf-8"))
    assert (row["libraries"], row["md_index"]) == (f"sklearn {sklearn.__version__}", "")
    assert row["iterations"] >= 1


def wrapper(X):
    return FastICA().fit(np.transpose(X)).components_


@pytest.mark.parametrize(
    "target", [FastICA(), wrapper, functools.partial(wrapper), time_frequency(wrapper)]
)
def test_the_library_is_found_behind_a_wrapper(target):
    assert libraries_of(target) == {"sklearn": sklearn.__version__}


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", ' =A1,"b"'])
def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(text):
    (row,) = rows_of(render_csv([measured(text, text, [-3.5], sources=text, snr_db=-5)]))
    assert [row[key] for key in ("separator", "study", "sources")] == [f"'{text}"] * 3
    assert (row["snr_db"], row["worst_db"]) == (-5, -3.5)


def test_a_result_with_no_draw_has_a_row_and_a_swept_draw_has_its_own_column():
    results = [result(scores=[], outcome="skipped"), measured(scores=[1], draw="mine:f")]
    skipped, swept = rows_of(render_csv(results))
    assert (skipped["outcome"], skipped["worst_db"]) == ("skipped", "")
    assert swept["sweep.draw"] == "mine:f"


def test_a_cell_that_does_not_apply_has_no_quotes(user):
    user.run(JADE, "--icafair-scenarios=noise-low", "--icafair-report=a.csv")
    lines = (user.path / "a.csv").read_text("utf-8").splitlines()
    row = next(csv.DictReader(lines, quoting=csv.QUOTE_NONE))  # which keeps the quotes
    assert row['"scenario"'] == '"noise-low"'
    assert [row[f'"{key}"'] for key in ("variant", "reference_db", "iterations")] == [""] * 3
