"""What a program does to its process costs one fit, and leaves nothing behind."""

import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from pytest_icafair import check, command
from pytest_icafair.separators.process import Process
from tests.calling import call

from .programs import KNOWN, TOY, TOY_LINE, calls


def run(separator):
    done = call(separator, np.ones((2, 10)), n_sources=2)
    return SimpleNamespace(answer=done.result, crash=done.error and str(done.error))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except OSError:  # it is gone, or this is not Linux
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return True
        return False


def children(here):
    path = here.path / "children"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def assert_nothing_is_left(here):
    pids = [call[0] for call in calls(here)] + children(here)
    assert pids
    eventually(lambda: all(map(has_ended, pids)))
    assert not list(here.temporary.glob("icafair*"))


@pytest.fixture
def toy(separator_of, persistent):
    separator = separator_of(TOY_LINE + " {action}", persistent=persistent)
    return lambda action: run(separator.with_options({"action": action}))


@pytest.fixture
def hangs_time_out(here, monkeypatch):
    """Time runs out once the toy has begun to hang, however slow the machine is."""
    wait = Process.wait

    def wait_for_a_hang(process, seconds, until=None):
        while not wait(process, 0.01, until):
            if len(children(here)) > len(seen):
                seen[:] = children(here)
                return False
        return True

    seen = []
    monkeypatch.setattr(Process, "wait", wait_for_a_hang)


def test_each_fit_has_a_fresh_folder_and_whole_words(here, separator_of, persistent):
    separator = separator_of(TOY_LINE + " answer {fun} {n_sources} {seed}", persistent=persistent)
    for fun in ("a 'b' {seed}", 0.5):
        fit = run(separator.with_options({"fun": fun}))
        assert fit.answer.unmixing.tolist() == [[2, -1], [1, -2]]
    first, second = calls(here)
    assert (first[3:], second[3:]) == (["a 'b' {seed}", "2", "7"], ["0.5", "2", "7"])
    assert first[1] != second[1]
    assert Path(first[1]).is_relative_to(here.temporary)
    assert (first[0] == second[0]) == persistent
    separator.close()
    assert (here.path / "ended").exists() == persistent
    assert_nothing_is_left(here)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("crash", "exited with status 3: Error: singular\nThe end of what it printed:\n  step"),
        ("kill", "died of signal 9"),
        ("forget", "finished without writing {output}, and printed nothing."),
    ],
)
def test_a_failure_is_told_and_the_next_fit_is_unharmed(toy, action, message):
    assert toy("chatter").crash is None
    crash = toy(action).crash
    assert message in crash
    assert len(crash) < 300
    assert toy("answer").crash is None


def test_a_persistent_program_without_its_loop_is_told_the_protocol(separator_of):
    crash = run(separator_of(TOY_LINE + " quit", persistent=True)).crash
    assert "exited with status 0" in crash
    assert "must read a line for each job" in crash


def test_a_persistent_program_that_died_between_fits_is_started_again(here, separator_of):
    separator = separator_of(TOY_LINE, persistent=True)
    run(separator)
    os.kill(pid := calls(here)[0][0], signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert run(separator).crash is None


def test_a_file_that_is_no_program_fails_with_advice(here, separator_of):
    (here.path / "toy.py").chmod(0o755)
    assert "check its #! line" in run(separator_of("./toy.py {input} {output}")).crash


def test_the_timeout_is_the_one_given(separator_of, persistent):
    separator = separator_of(TOY_LINE + " hang", timeout=0.05, persistent=persistent)
    assert "was killed after 0.05 s" in run(separator).crash


@pytest.mark.usefixtures("hangs_time_out")
def test_hangs_are_killed_with_their_children_and_four_are_the_last(here, toy):
    crashes = [toy("hang").crash for _ in range(5)]
    assert ["was killed" in crash for crash in crashes] == [True] * 3 + [False] * 2
    assert "hung 3 times in a row" in crashes[-1]
    assert len(calls(here)) == 4  # the fourth was given an easy input
    assert_nothing_is_left(here)
    assert toy("answer").crash is None


@pytest.mark.usefixtures("hangs_time_out")
def test_hangs_that_are_not_in_a_row_do_not_add_up(here, separator_of):
    here.write(
        "toy.py", (here.path / "toy.py").read_text().replace('"answer"', "open('do').read()")
    )
    separator = separator_of(TOY_LINE)
    for action in ("hang", "hang", "answer", "hang", "hang", "answer"):
        here.write("do", action)
        assert (run(separator).crash is None) == (action == "answer")


@pytest.mark.usefixtures("hangs_time_out")
@pytest.mark.parametrize("lengths", [[701, 702, 703, 1000], [1000, 701, 702, 703, 1001]])
@pytest.mark.slow
def test_known_hangs_do_not_fail_the_next_test(here, persistent, lengths):
    hang_on_short_input = 'action = "hang" if len(open(given).readlines()) < 800 else action'
    here.write("toy.py", TOY.replace('note("calls"', f'{hang_on_short_input}; note("calls"'))
    scenarios = [KNOWN.replace("1000", f"{n}").replace("known", f"length-{n}") for n in lengths]
    here.write("lengths.toml", "".join(scenarios))
    made = f"command({TOY_LINE!r}, persistent={persistent})"
    suite = f"conformance({made}, scenarios='lengths.toml', xfail={{'length-7*': 'hangs'}})"
    here.write("test_it.py", f"from pytest_icafair import *\ntest_it = {suite}")
    here.run().assert_outcomes(xfailed=3, passed=len(lengths) - 3)


def test_what_is_printed_does_not_pile_up(here, monkeypatch):
    monkeypatch.setattr("pytest_icafair.separators.process._MOST_PRINTED", 100)
    code = "import os, time\nos.write(1, b'x' * 101)\nwhile os.fstat(1).st_size: time.sleep(0.01)"
    process = Process([sys.executable, "-S", "-c", code], here.path, takes_lines=False)
    try:
        assert process.wait(60)
    finally:
        process.kill()
    assert process.status == 0


@pytest.mark.slow
def test_a_dropped_command_ends_its_process_and_any_children(here, persistent):
    assert check(command(TOY_LINE + " orphan", persistent=persistent), "known.toml")
    gc.collect()
    assert_nothing_is_left(here)


@pytest.mark.parametrize("workers", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_ctrl_c_leaves_nothing(here, persistent, workers):
    made = f"command({TOY_LINE + ' hang'!r}, persistent={persistent})"
    here.write("test_it.py", f"from pytest_icafair import *\ntest_it = conformance({made})")
    with subprocess.Popen(
        [sys.executable, "-m", "pytest", f"-n{workers}", "--icafair-scenarios=known.toml"],
        start_new_session=True,
        # A run in the background would hand down its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        eventually(lambda: children(here) or run.poll() is not None)
        os.killpg(run.pid, signal.SIGINT)
    assert run.returncode == pytest.ExitCode.INTERRUPTED
    assert_nothing_is_left(here)


def use_default_signals():
    """A run under nohup would hand down its deafness to SIGHUP."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def end_pytest_once_the_toy_has_a_child(here, number, *arguments, when=lambda: True):
    """Send a signal to pytest's process group, and return pytest's exit status."""
    with subprocess.Popen(
        [sys.executable, "-m", "pytest", "--icafair-scenarios=known.toml", *arguments],
        start_new_session=True,
        preexec_fn=use_default_signals,
    ) as run:
        eventually(lambda: (children(here) and when()) or run.poll() is not None)
        os.killpg(run.pid, number)
    return run.returncode


@pytest.mark.parametrize(
    ("number", "workers"),
    [
        (signal.SIGTERM, 0),
        (signal.SIGHUP, 0),
        pytest.param(signal.SIGTERM, 1, marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_a_signal_that_ends_pytest_leaves_nothing(here, persistent, number, workers):
    made = f"command({TOY_LINE + ' hang'!r}, persistent={persistent})"
    here.write("test_it.py", f"from pytest_icafair import *\ntest_it = conformance({made})")
    assert end_pytest_once_the_toy_has_a_child(here, number, f"-n{workers}") == -number
    # A worker may still be cleaning up when its controller has died.
    eventually(lambda: not list(here.temporary.glob("icafair*")))
    assert_nothing_is_left(here)


@pytest.mark.slow
def test_a_signal_between_fits_ends_a_persistent_program(here):
    here.write(
        "test_it.py",
        "import pathlib, time\n"
        "from pytest_icafair import check, command\n"
        f"program = command({TOY_LINE + ' orphan'!r}, persistent=True)\n"
        "def test_it():\n"
        "    check(program, 'known.toml')\n"
        "    pathlib.Path('idle').touch()\n"
        "    time.sleep(60)\n",
    )
    is_idle = (here.path / "idle").exists
    assert end_pytest_once_the_toy_has_a_child(here, signal.SIGTERM, when=is_idle) < 0
    assert_nothing_is_left(here)


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, print])
@pytest.mark.slow
def test_a_command_leaves_the_signal_handlers_as_it_found_them(here, handler):
    gc.collect()  # ends any persistent program that an earlier test dropped
    original = signal.signal(signal.SIGHUP, handler)
    try:
        assert check(command(TOY_LINE), "known.toml")
        assert signal.getsignal(signal.SIGHUP) == handler
    finally:
        signal.signal(signal.SIGHUP, original)
