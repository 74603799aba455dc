"""``--icafair-write`` from the command line, as a user runs it."""

import importlib.util
import shlex
import shutil
import subprocess

import pytest

FILE = "checks/test_ica.py"


def write(user, target, *arguments):
    target = target if ":" in target else f"tests.writing.strangers:{target}"
    result = user.run(f"--icafair={target}", f"--icafair-write={FILE}", *arguments)
    file = user.path / FILE
    return result, file.read_text() if file.exists() else None


def assert_is_a_good_file(user, text):
    assert len(text.splitlines()) <= 50
    if shutil.which("ruff"):
        subprocess.run(["ruff", "check", "--isolated", "--extend-select=E,W,I", FILE], check=True)
        subprocess.run(["ruff", "format", "--isolated", "--diff", FILE], check=True)
    # As bare pytest, which does not put the current folder on the path.
    assert user.pytester.run("pytest", "-p", "no:randomly", FILE).ret == pytest.ExitCode.OK


@pytest.mark.slow
def test_options_findings_and_the_next_command(user):
    user.write("mine.py", "from tests.writing.strangers import WithOptions as MyICA")
    result, text = write(user, "mine:MyICA")
    assert result.ret == pytest.ExitCode.OK
    assert_is_a_good_file(user, text)
    assert '[{"start_at": ["random", "identity"]}, {"contrast": ["broken"]}]' in text
    assert "Finding in robust-int16 (shown with " in result.text
    assert text.count("int16") == 1
    assert "Raises TypeError: floats only, 'please'" in text
    assert 'scenarios="whitened", options={"centre": [False]}' in text
    assert "Assumed: centre=False is meant for data that are already centred" in result.text
    assert "verbose: only changes what is shown" in result.text
    assert '"unit-variance"' in text
    assert "like=reference.fastica" in text
    user.run(*shlex.split(result.outlines[-1])[1:])
    assert (user.path / "checks" / "ica-baseline.json").exists()


@pytest.mark.slow
def test_what_was_assumed_is_said_and_one_seed_writes_one_file(user):
    text = write(user, "in_a_dict", "--icafair-seed=3")[1]
    assert "Assumed, for you to check: its unmixing matrix is meant to be transposed" in text
    (user.path / FILE).unlink()
    assert write(user, "in_a_dict", "--icafair-seed=3")[1] == text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected", "fault"),
    [
        ("in_two_conventions", "method='columns' is meant to transpose", 'method == "columns"'),
        ("returns_no_whitening_if_it_does_none", "test_whitened", "whiten is False"),
        ("has_steps_to_switch", "options=OTHERS", "warm_up"),
    ],
)
def test_the_file_fails_on_a_fault_that_only_one_value_of_an_option_has(
    user, name, expected, fault
):
    text = write(user, name)[1]
    assert_is_a_good_file(user, text)
    assert expected in " ".join(text.replace("#", "").split())
    user.write(
        "checks/conftest.py",
        "import functools\n"
        "from tests.writing import strangers\n"
        f"sound = strangers.{name}\n"
        "@functools.wraps(sound)\n"
        "def faulty(X, **options):\n"
        "    method, whiten, warm_up = map(options.get, ['method', 'whiten', 'warm_up'])\n"
        f"    return sound(X[::-1] if {fault} else X, **options)\n"
        f"strangers.{name} = faulty\n",
    )
    result = user.run(FILE, "-x", subprocess=True)
    assert result.parseoutcomes()["failed"] == 1


@pytest.mark.slow
def test_a_kind_of_source_that_is_left_out_is_said(user):
    text = write(user, "tests.faults:infomax_without_the_extension")[1]
    assert 'sources=["super-gaussian"]' in text
    assert "not meant for sub-gaussian sources" in text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["exits_on_integers", "hangs_the_wrong_way_round"])
def test_a_target_that_hangs_or_exits_cannot_stop_it(user, name):
    result, text = write(user, name)
    assert result.ret == pytest.ExitCode.OK
    assert_is_a_good_file(user, text)
    assert ('"!robust-int16"' in text) == (name == "exits_on_integers")


@pytest.mark.slow
def test_a_target_that_separates_nothing_gets_an_account_and_no_file(user):
    result, text = write(user, "does_nothing")
    assert (result.ret, text) == (pytest.ExitCode.TESTS_FAILED, None)
    assert "does_nothing on (channels, samples)" in result.text
    assert "nothing that it returned or stored separates" in result.text


def test_a_file_is_never_overwritten(user):
    user.write(FILE, "mine")
    result, text = write(user, "conforming")
    assert (result.ret, text) == (pytest.ExitCode.TESTS_FAILED, "mine")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--icafair-write=t.py"], "needs exactly one --icafair="),
        (["--icafair=a:b", "--icafair-write=tests"], "needs a Python file"),
        (["--icafair=absent:ica", "--icafair-write=t.py"], "No module named 'absent'"),
    ],
)
def test_bad_arguments_name_the_cause(user, arguments, message):
    result = user.run(*arguments)
    assert result.ret != pytest.ExitCode.OK
    assert message in result.text


@pytest.mark.slow
def test_a_file_for_a_torch_estimator_fails_when_its_transform_does_not_centre(user):
    if not importlib.util.find_spec("fastica_torch"):
        pytest.skip("needs fastica-torch")
    assert_is_a_good_file(user, write(user, "fastica_torch:FastICA")[1])
    user.write(
        "checks/conftest.py",
        "from fastica_torch import FastICA\nFastICA.transform = lambda m, X: X @ m.components_.T",
    )
    result = user.run(FILE, "-x", subprocess=True)
    assert "transform(X) does not repeat fit_transform(X)" in result.text


@pytest.mark.slow
def test_a_side_effect_is_one_known_failure_and_hides_no_other_test(user):
    result, text = write(user, "tests.faults:centres_in_place")
    assert result.ret == pytest.ExitCode.OK
    assert '"contract-input-unchanged": ' in text
    assert '"noise' not in text
    assert '"uses-seed"' in text


@pytest.mark.slow
def test_it_says_when_most_tests_are_known_failures(user):
    user.write(
        "mine.py",
        "from pytest_icafair import reference\n"
        "def ica(X):\n"
        "    W = reference.jade(X)\n"
        "    return W + 0.23 * W[[*range(1, len(W)), 0]]  # a leak of -13 dB\n",
    )
    assert "this file checks little" in write(user, "mine:ica")[0].text
