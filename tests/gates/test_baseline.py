import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pytest_icafair import Verdict
from pytest_icafair.gates.baseline import find_loss
from pytest_icafair.gates.baseline_file import TRIALS, read_baseline, update_baseline
from pytest_icafair.gates.paired import signed_rank_p_value
from tests.conftest import ROOT

FORMAT_1 = ROOT / "tests" / "data" / "baseline-format-1.json"


def compare(changes, n_entries=50):
    entry = {"seed": 0, "parameters": {}, "metric": "SINR", "encoder": None}
    entry |= {"scores_db": [20.0] * TRIALS, "fingerprints": [0.0] * TRIALS}
    verdict = Verdict("0", separator="f", **entry | {"scores_db": np.add(20, changes).tolist()})
    complaint = find_loss(verdict, entry, n_entries)
    return complaint, verdict


def test_a_small_steady_loss_shows_and_one_local_minimum_does_not():
    assert "fell by a median of 0.30 dB" in compare([-0.3] * TRIALS)[0]
    assert compare([-0.3] * (TRIALS - 1) + [25], n_entries=300)[0]
    assert compare([-0.05] * TRIALS)[0] is None
    assert compare([0] * (TRIALS - 1) + [-25])[0] is None


@pytest.mark.parametrize(
    "changes",
    [
        [-20] * 11 + [0] * 19,
        [-20] * 3 + [0] * 27,
        [-2] * 9 + [0] * 20 + [15],
        [*np.linspace(-3, -6, 26), 20, 25, 8, 30],
    ],
    ids=["a third", "a tenth", "small, beside a mended stall", "behind old stalls"],
)
def test_a_loss_shows_whatever_its_shape(changes):
    assert "got worse" in compare(changes, n_entries=200)[0]


def test_an_improvement_is_noted_and_passes():
    complaint, verdict = compare([1] * TRIALS)
    assert (complaint, verdict.improved, verdict.baseline_change_db) == (None, True, 1)


def test_the_p_value_is_exact():
    # Of the 2⁴ ways to sign four ranks, two give at most rank 1 a minus.
    assert signed_rank_p_value(np.array([-0.5, 1, 2, 3])) == pytest.approx(2 / 16)
    assert signed_rank_p_value(np.ones(TRIALS)) == pytest.approx(2.0**-TRIALS)


@pytest.mark.slow
def test_false_alarms_stay_under_the_stated_rate_at_the_very_margin():
    noise = np.random.default_rng(0).standard_cauchy((1500, TRIALS))
    assert sum(compare(row - 0.1, n_entries=1)[0] is not None for row in noise) <= 5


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
        (lambda b: b.replace(b'"format": 1', b'"format": 2'), "newer format 2"),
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
from pytest_icafair.gates.baseline_file import TRIALS, update_baseline
for seed in itertools.count():
    entry = dict(outcome="passed", separator="f", seed=seed, parameters={}, metric="SINR",
                 parts_db={}, iterations=[], encoder=None,
                 scores_db=[1.0] * TRIALS, fingerprints=[0.0] * TRIALS)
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
    path, result = tmp_path / "scores.json", vars(compare([0] * TRIALS)[1])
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
        update_baseline(path, [vars(compare([0] * TRIALS)[1])])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [FORMAT_1.read_bytes()]
