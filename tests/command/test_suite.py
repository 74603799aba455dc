"""A command goes wherever a separator does."""

import json
import re
import subprocess

import numpy as np
import pytest

from pytest_icafair import command
from pytest_icafair.plugin.fuzzing import Fuzz
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.library import select
from pytest_icafair.separators import adapt

from .programs import JADE, JADE_LINE, PYTHON, TOY_LINE, calls

KNOWN = "--icafair-scenarios=known.toml"
TOY = f"--icafair-command={TOY_LINE}"
IMPORT = "from pytest_icafair import *\n"


def test_commands_mix_with_modules_in_the_order_typed(here):
    here.write("mine.py", "def inverse(X): return [[2, -1], [1, -2]]")
    given = [f"{TOY} answer z", "--icafair=mine:inverse", f"{TOY} answer a"]
    result, results = here.results(*given, KNOWN, "--icafair-fast")
    result.assert_outcomes(passed=3)
    names = [f"{TOY_LINE} answer z", "mine:inverse", f"{TOY_LINE} answer a"]
    assert [(each["separator"], each["trials"]) for each in results] == [(n, 1) for n in names]


def test_the_rerun_line_holds_the_template_and_the_sources(here):
    result = here.run(
        f"""{TOY} crash "f('a')::b[1]" """, KNOWN, "--icafair-sources=sub-gaussian,super-gaussian"
    )
    assert result.text.count("--icafair-keep=DIR") == result.text.count("Rerun: ")
    assert "--icafair-sources=sub-gaussian,super-gaussian" in result.text
    here.rerun(result).assert_outcomes(failed=1)
    assert [call[2:] for call in calls(here)] == [["crash", "f('a')::b[1]"]] * 2
    assert not list(here.temporary.iterdir())


@pytest.mark.parametrize("action", ["crash", "wrong"])
@pytest.mark.slow
def test_a_failure_leads_to_its_very_input(here, persistent, action):
    made = f"command({f'{TOY_LINE} {action}'!r}, persistent={persistent})"
    here.write("test_it.py", f"{IMPORT}test_it = conformance({made})")
    assert "rerun with --icafair-keep=DIR" in here.run(KNOWN).text
    result = here.run(KNOWN, "--icafair-keep=my fits")
    (kept,) = (here.path / "my fits").iterdir()
    assert str(kept / "0" if action == "crash" else kept) in result.text
    (scenario,) = select("known.toml", [here.path])
    given = np.loadtxt(kept / "0" / "input.csv", delimiter=",")
    assert np.array_equal(given.T, draw(scenario, 0, 0).X)
    subprocess.run(["sh", "command.sh"], cwd=kept / "0", capture_output=True)
    assert calls(here)[-1][1:] == [str(kept / "0" / "input.csv"), action]
    assert calls(here)[-2][0] != calls(here)[-1][0]


def test_a_folder_that_cannot_be_kept_in_is_refused(here):
    assert "Cannot make the folder" in here.run(TOY, "--icafair-keep=toy.py").text


@pytest.mark.parametrize(
    "suite", ["", "conformance(MISSING)", "conformance(reference.jade, like=MISSING)"]
)
def test_a_missing_program_is_one_error(here, suite):
    template = "no-such-ica {input} {output}"
    here.write("test_it.py", f"{IMPORT}MISSING = command({template!r})\ntest_it = {suite or 0}")
    result = here.run(*[f"--icafair-command={template}"] * (not suite))
    assert result.ret == (pytest.ExitCode.INTERRUPTED if suite else pytest.ExitCode.USAGE_ERROR)
    assert "Cannot find the program no-such-ica" in result.text
    assert not re.search("Traceback|BadInput|passed|failed", result.text)


def test_a_script_that_is_not_executable_is_told_so(here):
    assert "toy.py is not executable" in here.run("--icafair-command=toy.py {input} {output}").text


@pytest.mark.parametrize("program", ["./my ica", "my ica"])
def test_a_program_is_found_from_where_pytest_was_started(here, program):
    here.write("my ica", f'#!/bin/sh\nexec {PYTHON} toy.py "$@"')
    (here.path / "my ica").chmod(0o755)
    made = f"""command("'{program}' {{input}} {{output}}")"""
    here.write(
        "sub/test_it.py", f"{IMPORT}import os\nos.chdir('sub')\ntest_it = conformance({made})"
    )
    here.run(KNOWN, "--icafair-fast").assert_outcomes(passed=1)


@pytest.mark.parametrize("program", ["./ica", "./ica.EXE", "ica"])
def test_a_program_is_found_without_its_windows_extension(here, monkeypatch, program):
    monkeypatch.setenv("PATHEXT", ".COM;.EXE")
    here.write("ica.EXE", f'#!/bin/sh\nexec {PYTHON} toy.py "$@"')
    (here.path / "ica.EXE").chmod(0o755)
    here.run(f"--icafair-command={program} {{input}} {{output}}", KNOWN).assert_outcomes(passed=1)


def test_what_a_command_cannot_show_is_skipped_unless_it_was_promised(here):
    promised = f"conformance(command({TOY_LINE!r}), promises=['keeps-dtype', 'no-warnings'])"
    here.write("test_it.py", f"{IMPORT}test_it = {promised}")
    globs = [f"--icafair-scenarios=robust-{name}*" for name in ("int", "fort", "strid")]
    result = here.run(*globs, "-rs")
    result.assert_outcomes(skipped=3, failed=3)
    for reason in ("needs a dtype", "needs a layout", "needs warnings"):
        assert reason in result.text


def test_variants_share_a_process_that_ends_with_the_run(here):
    made = f"command({TOY_LINE + ' {do} {n}'!r}, persistent=True)"
    options = {"do": ["answer", "wrong"], "n": [1]}
    here.write("test_it.py", f"{IMPORT}test_it = conformance({made}, options={options})")
    result, results = here.results(KNOWN)
    result.assert_outcomes(passed=1, failed=1)
    assert "The failure follows do='wrong'" in result.text
    assert results[0]["separator"] == TOY_LINE + " {do} {n}(do='answer', n=1)"
    assert len({call[0] for call in calls(here)}) == 1
    assert (here.path / "ended").exists()


@pytest.mark.slow
def test_a_baseline_knows_a_command_from_a_file_or_the_option(here):
    made = f"command({TOY_LINE.replace(' {', '  {')!r}, persistent=True, timeout=99)"
    here.write("test_it.py", f"{IMPORT}test_it = conformance({made})")
    here.run(KNOWN, "--icafair-baseline=b.json", "--icafair-update").assert_outcomes(passed=1)
    assert list(json.loads((here.path / "b.json").read_text())["entries"]) == [TOY_LINE]
    result = here.run(TOY, KNOWN, "--icafair-baseline=b.json")
    assert result.ret == pytest.ExitCode.OK
    assert "Compared 1 results" in result.text


@pytest.mark.slow
def test_like_compares_a_command_with_a_function(here):
    here.write("jade.py", JADE)
    here.write("mine.py", f"{IMPORT}port = command({JADE_LINE!r}, persistent=True)")
    like = "--icafair-like=pytest_icafair.reference:jade", "--icafair-scenarios=parity-one-kind"
    result = here.run("--icafair=mine:port", f"{TOY} forget", *like, "--icafair-fast")
    result.assert_outcomes(passed=1, failed=1)
    assert "without writing" in here.rerun(result).text


def test_the_fuzzer_leaves_out_what_text_cannot_carry(monkeypatch):
    monkeypatch.setattr("pytest_icafair.strategies.scenarios", lambda without, **_: without)
    (left_out,) = Fuzz(adapt(command(TOY_LINE + " {n_sources}")))._strategies.values()
    assert set(left_out) == {"float32", "int16", "fortran", "strided"}


@pytest.mark.slow
def test_a_fuzzed_failure_can_be_rerun(here):
    result = here.run(f"{TOY} crash", "--icafair-fuzz=5")
    result.assert_outcomes(failed=1)
    here.write("failure.toml", re.search(r"\[\[scenario\]\]\n(\w+ = .*\n)+", result.text)[0])
    assert "Error: singular" in here.rerun(result).text


@pytest.mark.slow
def test_xdist_runs_commands_from_files_and_options(here):
    here.write("jade.py", JADE)
    made = f"command({JADE_LINE!r}, persistent=True)"
    suite = f"test_it = conformance({made}, scenarios='noise-high')"
    here.write("test_it.py", f"{IMPORT}{suite}\ntest_fuzz = fuzz({made}, examples=3, n_sources=2)")
    here.write("pytest.ini", "[pytest]\nicafair_scenarios = known.toml")
    result = here.run("test_it.py", f"{TOY} answer a::b", "-n2", subprocess=True)
    result.assert_outcomes(passed=3)
