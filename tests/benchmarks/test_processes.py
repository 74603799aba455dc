"""Whole pytest processes, as a user waits for them."""

import os
import subprocess
import sys
import time

import pytest

FASTICA = "--icafair=sklearn.decomposition:FastICA"


@pytest.fixture
def process(tmp_path):
    def process(*arguments, allowed=(0,)):
        # Plugins that only this project's tests need would add the same time to both sides.
        others = [f"-pno:{name}" for name in ("randomly", "cacheprovider", "pytest_cov", "timeout")]
        command = [sys.executable, "-m", "pytest", "-q", *others, *arguments]

        def run():
            assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode in allowed

        return run

    return process


@pytest.mark.parametrize("name", ["scenarios=quick", "scenarios=standard", "fast"])
def test_a_set_against_scikit_learns_own_tests(race, process, name):
    ours = process(FASTICA, f"--icafair-{name}", allowed=(0, 1))
    peer = process("--pyargs", "sklearn.decomposition.tests.test_fastica")
    race(f"{name} on FastICA / test_fastica.py", ours, peer, rounds=3)


def test_a_run_that_does_not_use_the_plugin(race, process, tmp_path):
    (tmp_path / "test_other.py").write_text("def test(): assert 1 + 1 == 2")
    race("unused plugin / -p no:icafair", process(), process("-p", "no:icafair"), rounds=20)


def test_two_workers(race, process):
    full = "--icafair=pytest_icafair.reference:efica", "--icafair-scenarios=full"
    race(
        "full on EFICA with -n 2 / one process", process(*full, "-n", "2"), process(*full), rounds=2
    )


def test_writing_the_file_for_fastica_on_one_core(tmp_path, show):
    texts = []
    for name in ("test_first.py", "test_second.py"):
        command = [sys.executable, "-m", "pytest", FASTICA, f"--icafair-write={name}"]
        start = time.perf_counter()
        subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, preexec_fn=one_core)
        show(f"--icafair-write for FastICA, on one core: {time.perf_counter() - start:.0f} s")
        texts.append((tmp_path / name).read_text())
    assert texts[0] == texts[1]


def one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
