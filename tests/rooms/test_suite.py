"""Rooms through pytest, and on other people's separators."""

import numpy as np
import pytest

from pytest_icafair import check, reference, time_frequency
from pytest_icafair.scenario.library import select

HEAD = "from pathlib import Path\nfrom pytest_icafair import *\nfrom tests.rooms.faults import *\n"
ONE = "--icafair-scenarios=room-2-sources"


@pytest.mark.slow
def test_standard_has_rooms_for_a_time_frequency_separator_alone(user):
    result, results = user.results("--icafair=pytest_icafair.reference:auxiva", "--icafair-fast")
    assert result.ret == pytest.ExitCode.OK
    passed = {each["scenario"] for each in results if each["outcome"] == "passed"}
    assert passed >= {
        each.name for each in select("room-*") if not each.contract and not each.repeat
    }
    assert "room-" not in user.run("--icafair=pytest_icafair.reference:jade", "--co", "-q").text


@pytest.mark.slow
def test_options_like_and_promises(user):
    user.write(
        "test_it.py",
        f"{HEAD}test_it = conformance(time_frequency(auxiva), options={{'n_iter': [20, 1]}}, "
        "like=time_frequency(lambda Z: auxiva(Z)), promises=['projected-back'])",
    )
    outcomes = {(r["scenario"], r["variant"]): r["outcome"] for r in user.results(ONE)[1]}
    names = "room-2-sources", "parity-room", "promise-projected-back-room"
    names += ("promise-projected-back-filters-room",)
    assert outcomes == {
        (name, variant): outcome
        for name in names
        for variant, outcome in (("n_iter:20", "passed"), ("n_iter:1", "failed"))
    }


@pytest.mark.slow
def test_a_baseline(user):
    code = f"{HEAD}test_it = conformance(time_frequency(lambda Z: auxiva(Z[..., :%s])))"
    user.write("test_it.py", code % "int(Path('frames').read_text())")
    user.write("frames", "64")
    user.run(ONE, "--icafair-baseline=b.json", "--icafair-update").assert_outcomes(passed=1)
    user.run(ONE, "--icafair-baseline=b.json").assert_outcomes(passed=1)
    user.write("frames", "44")
    assert "got worse than its baseline" in user.run(ONE, "--icafair-baseline=b.json").text


@pytest.mark.slow
def test_fuzz_and_the_fixture(user):
    user.write(
        "test_it.py",
        f"""{HEAD}
test_sound = fuzz(auxiva, examples=8)
test_faulty = fuzz(FAULTY["conjugated"][0], examples=1)
def test_fixture(ica_room_mixture):
    assert_sinr(auxiva(ica_room_mixture.X), ica_room_mixture, fraction=0.2)
""",
    )
    result = user.run()
    result.assert_outcomes(passed=3, failed=1)
    assert "rt60 = " in result.text


@pytest.mark.slow
def test_the_reference_is_like_another_auxiva_and_unlike_an_fdica():
    bss = pytest.importorskip("pyroomacoustics").bss
    theirs = time_frequency(lambda Z: bss.auxiva(Z), axes="frames, bins, channels")
    assert check(theirs, "parity-room", like=reference.auxiva)
    other = time_frequency(reference.pham_cardoso)
    assert check(other, "parity-room", like=reference.auxiva).outcome == "failed"


@pytest.mark.parametrize(
    ("window", "name"), [(128, "room-3-sources"), (512, "room-spare-microphone")]
)
def test_a_window_so_short_that_doing_nothing_would_pass_is_skipped(window, name):
    def identity(Z):
        return np.broadcast_to(np.eye(Z.shape[1], dtype=complex), (len(Z), *2 * Z.shape[1:2]))

    verdict = check(time_frequency(identity, window=window, aligned=False), name)
    assert verdict.outcome == "skipped"
    assert (
        f"would pass a non-separator with aligned=False and a window of {window}" in verdict.message
    )
