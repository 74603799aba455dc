import itertools
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from pytest_icafair.baselines.compare import FALSE_ALARM, Baseline, losses_of_the_run
from pytest_icafair.baselines.file import read_baseline, update_baseline
from pytest_icafair.baselines.paired import signed_rank_p_value
from tests.conftest import ROOT

FORMAT_1 = ROOT / "tests" / "data" / "baseline-format-1.json"
TRIALS = 30


def compare(changes, n_entries=50, scenario="0", problem=None):
    """The complaint of one test whose scores moved by ``changes``, and its result."""
    count = len(changes)
    entry = {"seed": 0, "parameters": {"n": problem or scenario}, "metric": "SINR", "encoder": None}
    entry |= {"scores_db": [20.0] * count, "fingerprints": [0.0] * count}
    result = entry | {"scores_db": np.add(20, changes).tolist(), "parts_db": {}, "iterations": []}
    names = {"separator": "f", "scenario": scenario}
    baseline = Baseline(**names, entry=entry, knows_separator=True, n_entries=n_entries)
    comparison = baseline.compare(result, {})
    outcome = "failed" if comparison.complaint else "passed"
    result |= names | {"outcome": outcome, "aliases": [], "stored_draws": count, "answer": None}
    return comparison.complaint, result | comparison.fields


def complaints(*rows, problem=None):
    """Everything that fails a run in which each scenario moved by one of ``rows``."""
    compared = [compare(row, len(rows), str(k), problem) for k, row in enumerate(rows)]
    own = [complaint for complaint, _ in compared if complaint]
    return [*own, *losses_of_the_run([result for _, result in compared], len(rows))]


def test_a_small_steady_loss_shows_and_one_local_minimum_does_not():
    assert "fell by a median of 0.30 dB" in compare([-0.3] * TRIALS)[0]
    assert compare([-0.3] * (TRIALS - 1) + [25], n_entries=200)[0]
    assert compare([-0.05] * TRIALS)[0] is None
    assert compare([0] * (TRIALS - 1) + [-25])[0] is None


def test_a_loss_in_one_scenario_of_fifty_shows_on_eleven_draws():
    (complaint,) = complaints([-1] * 11, *[[0] * 11] * 49)
    assert "in 0, the score fell by a median of 1.00 dB on 11 of 11 draws" in complaint


def test_a_few_stalls_in_each_scenario_show_in_all_of_them_together():
    (complaint,) = complaints(*[[-20, 0, 0]] * 12)
    assert "over all its scenarios" in complaint


def test_a_draw_that_several_scenarios_share_counts_once():
    assert complaints(*[[-20] * 3 + [0] * 27] * 5)
    assert not complaints(*[[-20] * 3 + [0] * 27] * 5, problem="one room")


def test_an_improvement_is_noted_and_passes():
    complaint, result = compare([1] * TRIALS)
    assert (complaint, result["improved"], result["baseline_change_db"]) == (None, True, 1)


def test_the_p_value_is_exact():
    # Of the 2⁴ ways to sign four ranks, two give at most rank 1 a minus.
    assert signed_rank_p_value(np.array([-0.5, 1, 2, 3])) == pytest.approx(2 / 16)
    assert signed_rank_p_value(np.ones(TRIALS)) == pytest.approx(2.0**-TRIALS)


@pytest.mark.parametrize("count", [20, 60, 101, 300])
def test_the_p_value_is_never_below_scipys_exact_one(count):
    values = np.random.default_rng(count).normal(3.5 / count**0.5, size=count)
    exact = stats.wilcoxon(values, alternative="greater", method="exact").pvalue
    assert exact * (1 - 1e-6) <= signed_rank_p_value(values) <= 1.5 * exact


@pytest.mark.parametrize(
    "sizes",
    [
        [[1.0] * 11],
        [[1.0] * 12, [0.0] * 3],
        [np.geomspace(0.2, 30, 13)],
        [[20.0] * 6, [20.0] * 7],
        [[0.5] * 11, [20.0] * 2],
    ],
    ids=lambda sizes: "+".join(str(len(row)) for row in sizes),
)
@pytest.mark.slow
def test_the_false_alarm_rate_holds_over_every_way_to_sign_the_changes(sizes):
    moved = np.flatnonzero(flat := np.concatenate(sizes))
    ends, alarms = np.cumsum([len(row) for row in sizes])[:-1], 0
    for signs in itertools.product([-1, 1], repeat=len(moved)):
        changes = flat.copy()
        changes[moved] *= signs
        alarms += bool(complaints(*np.split(changes, ends)))
    assert 0 < alarms / 2 ** len(moved) <= FALSE_ALARM


@pytest.mark.parametrize("form", [bytes, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")])
def test_a_format_1_file_is_read_whole(form, tmp_path):
    (tmp_path / "saved.json").write_bytes(form(FORMAT_1.read_bytes()))
    entries = read_baseline(tmp_path / "saved.json")
    assert entries == json.loads(FORMAT_1.read_text())["entries"]
    assert len(entries["pytest_icafair.reference:jade"]["noise-low"]["scores_db"]) == TRIALS


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda b: b[:500], "damaged: it is not JSON"),
        (lambda b: b"", "damaged: it is not JSON"),
        (lambda b: b"[]", "damaged: it lacks"),
        (lambda b: b.replace(b'"scores_db": [', b'"scores_db": [1,'), "is not whole"),
        (lambda b: b.replace(b'"format": 1', b'"format": 3'), "newer format 3"),
        (lambda b: b.decode().encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_never_overwritten(damage, message, tmp_path):
    path, content = tmp_path / "scores.json", damage(FORMAT_1.read_bytes())
    path.write_bytes(content)
    with pytest.raises(ValueError, match=rf"scores\.json.*{message}"):
        update_baseline(path, [])
    assert path.read_bytes() == content


UPDATE_FOR_EVER = """
import itertools, pathlib, sys
from pytest_icafair.baselines.file import update_baseline
for seed in itertools.count():
    entry = dict(outcome="passed", separator="f", seed=seed, parameters={}, metric="SINR",
                 parts_db={}, iterations=[], encoder=None, aliases=[], stored_draws=30, answer=None,
                 scores_db=[1.0] * 30, fingerprints=[0.0] * 30)
    update_baseline(pathlib.Path(sys.argv[1]), [entry | {"scenario": str(n)} for n in range(50)])
    print(flush=True)
"""


@pytest.mark.slow
def test_killing_an_update_leaves_one_whole_file(tmp_path):
    path = tmp_path / "scores.json"
    for delay in np.linspace(0, 0.03, 20):
        command = [sys.executable, "-c", UPDATE_FOR_EVER, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(delay)
            process.kill()
        entries = read_baseline(path)["f"].values()
        assert (len(entries), len({entry["seed"] for entry in entries})) == (50, 1)


def test_two_updates_that_end_together_are_both_kept(tmp_path, monkeypatch):
    path, result = tmp_path / "scores.json", compare([0] * TRIALS)[1]
    monkeypatch.setattr("os.fsync", lambda _: time.sleep(0.05))  # between reading and replacing
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: update_baseline(path, [result | {"separator": name}]), "abcd"))
    assert sorted(read_baseline(path)) == list("abcd")
    assert list(tmp_path.iterdir()) == [path]


def test_a_failure_just_before_the_swap_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "scores.json"
    path.write_bytes(FORMAT_1.read_bytes())
    monkeypatch.setattr("os.fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        update_baseline(path, [compare([0] * TRIALS)[1]])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [FORMAT_1.read_bytes()]
