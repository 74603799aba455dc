import re
import signal
import subprocess
import sys

import pytest

EFICA = "--icafair=pytest_icafair.reference:efica"
QUICK = "--icafair-scenarios=quick"
HIGH = "--icafair-scenarios=noise-high"


def suite(user, arguments, separator="reference.efica"):
    user.write(
        "test_it.py",
        "from pytest_icafair import conformance, reference\nfrom tests import faults, panel\n"
        f"test_mine = conformance({separator}, {arguments})",
    )


def test_installed_but_unused_it_is_inert(user):
    user.write(
        "test_it.py", "import sys\ndef test(): assert not {'numpy', 'scipy'} & set(sys.modules)"
    )
    result = user.run("-q", "-p", "no:cacheprovider", "-p", "no:benchmark", subprocess=True)
    result.assert_outcomes(passed=1)
    assert "icafair" not in result.text
    made = {path.name for path in user.path.iterdir()}
    assert made <= {
        "test_it.py",
        "__pycache__",
        "stdout",
        "stderr",
        "runpytest-0",
        "runpytest-current",
    }


def test_with_no_paths_only_the_suite_runs(user):
    user.write("pytest.ini", "[pytest]\ntestpaths = test_other.py")
    user.write("test_other.py", "def test(): assert False")
    result = user.run(EFICA, QUICK)
    result.assert_outcomes(passed=5)
    assert re.search(r"noise-mixed +passed +SINR +8 ", result.text)
    user.run(EFICA, QUICK, "test_other.py").assert_outcomes(passed=5, failed=1)
    user.run(EFICA, QUICK, "-k", "mp3").assert_outcomes(passed=1)


def test_a_module_in_the_current_folder_needs_no_path(user):
    user.write("my_ica.py", "from pytest_icafair.reference import jade as separate")
    command = [sys.executable, "-P", "-m", "pytest", "--icafair=my_ica:separate", HIGH]
    subprocess.run(command, check=True, capture_output=True)


@pytest.mark.parametrize("target", ["sklearn.decomposition:FastICA", "picard:Picard"])
@pytest.mark.slow
def test_real_libraries_need_no_adapter_and_xdist_changes_nothing(user, target):
    def numbers(*options):
        result, results = user.results(f"--icafair={target}", QUICK, *options)
        result.assert_outcomes(passed=5)
        return [each | {"seconds_per_fit": None} for each in results]

    assert numbers() == numbers("-n", "2")


@pytest.mark.parametrize("through", ["option", "conformance", "file"])
@pytest.mark.slow
def test_every_failure_gives_a_command_that_reruns_just_that_case(user, through):
    suite(user, "scenarios='quick'", "panel.zca")
    user.write("my checks.toml", '[[scenario]]\nname = "é [x]"\nsweep.sigma = [0.1, 0.11]')
    arguments = {
        "option": ["--icafair=tests.panel:zca", QUICK],
        "conformance": [],
        "file": ["--icafair=tests.panel:zca", "--icafair-scenarios=my checks.toml"],
    }
    result = user.run(*arguments[through], "--icafair-seed=3")
    result.assert_outcomes(failed=2 if through == "file" else 5)
    assert "traceback entries" not in result.text
    again = user.rerun(result)
    again.assert_outcomes(failed=1)
    assert next(line for line in again.outlines if "reached" in line) in result.outlines


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--icafair=no_such_module:f"], "No module named 'no_such_module'"),
        (["--icafair=numpy:no_such_name"], "cannot be imported"),
        (["--icafair=my_ica.py"], "must be MODULE:NAME"),
        (["--icafair=numpy:pi"], "is not a separator"),
        ([EFICA, "--icafair-scenarios=qiuck"], "Did you mean 'quick'?"),
        ([EFICA, "--icafair-sources=colored"], "Did you mean 'coloured'?"),
        ([EFICA, "--icafair-seed=-1"], "whole number from 0"),
        ([EFICA, "--icafair-fuzz=0"], "whole number from 1"),
        ([EFICA, "--icafair-audio=nowhere"], "does not exist"),
        ([EFICA, "--icafair-update"], "needs --icafair-baseline"),
        ([EFICA, "--icafair-baseline=absent.json"], "Make it with --icafair-update"),
        ([EFICA, "--icafair-report=out.docx"], "must end in one of"),
        ([EFICA, "--icafair-report=a_file/out.json"], "Cannot write"),
        ([EFICA, "--icafair-report=a.json", "--icafair-baseline=a.json"], "would overwrite"),
    ],
)
def test_a_bad_option_is_refused_before_any_test(user, options, message):
    user.write("a_file", "")
    result = user.run(*options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.text
    assert "Traceback" not in result.text


def test_a_run_in_which_nothing_was_judged_is_not_a_pass(user):
    result = user.run(EFICA, QUICK, "--icafair-sources=coloured")
    result.assert_outcomes(skipped=5)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "Nothing was judged" in result.text


def test_too_few_recordings_fail_with_one_message_and_are_in_the_report(user, recordings):
    for name in ("voice1.wav", "voice2.wav", "voice3.wav"):
        (recordings / name).unlink()
    result, (only,) = user.results(
        EFICA, "--icafair-scenarios=mp3-joint*", f"--icafair-audio={recordings}"
    )
    assert only["outcome"] == "failed"
    assert "voice0.wav" in only["message"]
    assert "recordings.py" not in result.text


def test_the_printed_xfail_entries_can_be_pasted(user):
    selection, separator = "scenarios=['*int16', 'noise-high']", "faults.FAULTY['integer-overflow']"
    suite(user, selection, separator)
    result = user.run()
    result.assert_outcomes(passed=1, failed=2)
    entries = re.search(r"xfail=\{.*?\}", result.text, re.DOTALL).group()
    suite(user, f"{selection}, {entries}", separator)
    result, results = user.results()
    result.assert_outcomes(passed=1, xfailed=2)
    assert [each["outcome"] for each in results] == ["passed", "xfailed", "xfailed"]
    user.run(HIGH).assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("xfail", "outcome", "message"),
    [
        ({"noise-h*": "too noisy"}, "failed", "'noise-h*' (too noisy) is stale"),
        ({"*int61*": "floats only"}, "errors", "xfail: No scenario matches '*int61*'"),
        (["*int16*"], "errors", "give each glob a reason"),
    ],
)
def test_a_wrong_xfail_entry_is_not_let_by(user, xfail, outcome, message):
    suite(user, f"scenarios='noise-high', xfail={xfail}")
    result = user.run()
    result.assert_outcomes(**{outcome: 1})
    assert message in result.text


def test_scenarios_come_from_the_option_then_the_argument_then_the_ini_file(user):
    user.write("pytest.ini", "[pytest]\nicafair_scenarios = noise-long*")
    user.write("mine.toml", '[[scenario]]\nname = "mine"\nsweep.n_sources = [3, 4, 5]')
    suite(user, "")
    user.run().assert_outcomes(passed=2)
    suite(user, "scenarios='mine.toml'")
    user.run().assert_outcomes(passed=3)
    user.run("--icafair-scenarios=mine*4").assert_outcomes(passed=1)


@pytest.mark.parametrize(
    "options",
    [
        ["-W", "error", "--strict-markers", "--strict-config", "--import-mode=importlib"],
        ["-p", "randomly", "--cov=.", "--timeout=100"],
    ],
)
@pytest.mark.slow
def test_it_works_beside_other_options_and_plugins(user, options):
    user.write(
        "test_it.py",
        "from sklearn.decomposition import FastICA\nfrom pytest_icafair import conformance, fuzz\n"
        "test_warns = conformance(FastICA(tol=0, max_iter=30), scenarios='noise-high')\n"
        "test_fuzz = fuzz(FastICA(), examples=1)",
    )
    user.pytester.runpytest_subprocess(*options, "test_it.py", EFICA, HIGH).assert_outcomes(
        passed=3
    )


def test_last_failed_reruns_only_the_failures(user):
    arguments = EFICA, "--icafair=tests.panel:pca", HIGH
    user.run(*arguments).assert_outcomes(passed=1, failed=1)
    user.run(*arguments, "--lf").assert_outcomes(failed=1)


@pytest.mark.parametrize("mode", [QUICK, "--icafair-fuzz=50"])
@pytest.mark.slow
def test_ctrl_c_stops_it_cleanly(user, mode):
    user.write("slow.py", f"import signal\ndef f(X): signal.raise_signal({int(signal.SIGINT)})")
    user.write(
        "conftest.py", "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    )
    result = user.run("--icafair=slow:f", mode, subprocess=True)
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.assert_outcomes()


@pytest.mark.slow
def test_any_name_runs_under_an_ascii_locale(user, monkeypatch):
    name = "café\u00a0👨\u200d🔧"
    user.write("own.toml", f'[[scenario]]\nname = "{name}"')
    for variable, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(variable, value)
    target = "--icafair=pytest_icafair.reference:jade"
    _, (result,) = user.results(target, "--icafair-scenarios=own.toml", subprocess=True)
    assert (result["scenario"], result["outcome"]) == (name, "passed")


def test_a_typed_standard_wins_over_the_ini_key(user):
    user.write("pytest.ini", "[pytest]\nicafair_scenarios = quick")
    suite(user, "scenarios='standard'")
    user.run("-k", "int16").assert_outcomes(passed=1)


@pytest.mark.slow
def test_xdist_runs_with_warnings_as_errors(user):
    user.write("pytest.ini", "[pytest]\nfilterwarnings = error")
    user.run(EFICA, HIGH, "-n", "1", subprocess=True).assert_outcomes(passed=1)


def test_a_long_scenario_shows_progress(user, monkeypatch):
    assert " fits in " not in user.run(EFICA, HIGH).text
    monkeypatch.setattr("pytest_icafair.plugin.progress.QUIET_SECONDS", 0)
    assert "noise-high: 8 fits in " in user.run(EFICA, HIGH).text


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.slow
def test_a_problem_beyond_the_memory_is_one_line(user):
    user.write(
        "conftest.py", "import resource\nresource.setrlimit(resource.RLIMIT_AS, [3 << 29] * 2)"
    )
    user.write("big.toml", '[[scenario]]\nname = "big"\nn_samples = 60_000_000')
    result = user.run(EFICA, "--icafair-scenarios=big.toml", subprocess=True)
    result.assert_outcomes(failed=1)
    assert "does not fit in memory" in result.text
    assert len(result.text) < 3000
