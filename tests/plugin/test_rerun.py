"""A failure's command runs that case again, however the first run was set up."""

import os

import pytest

from pytest_icafair.plugin.rerun import quoted

ZCA = "--icafair=tests.panel:zca"
MINE = '[[scenario]]\nname = "mine"\nsweep.sigma = [0.1, 0.11]'
SUITE = "from pytest_icafair import *\nfrom tests import panel\ntest_it = conformance(panel.zca)"


@pytest.mark.parametrize("target", [[ZCA], []], ids=["option", "file"])
@pytest.mark.slow
def test_from_a_subfolder_with_the_ini_keys_file(user, monkeypatch, target):
    user.write("pytest.ini", "[pytest]\nicafair_scenarios = mine.toml")
    user.write("mine.toml", MINE)
    # The ini key's file is the one beside the ini file.
    user.write("sub/mine.toml", '[[scenario]]\nname = "other"')
    user.write("sub/test_it.py", SUITE)
    monkeypatch.chdir("sub")
    result = user.run(*target)
    result.assert_outcomes(failed=2)
    user.rerun(result).assert_outcomes(failed=1)


@pytest.mark.parametrize("options", [["-c", "other.ini"], ["-o", "icafair_scenarios=mine.toml"]])
@pytest.mark.slow
def test_with_another_configuration(user, options):
    user.write("other.ini", "[pytest]\nicafair_scenarios = mine.toml")
    user.write("mine.toml", MINE)
    user.write("test_it.py", SUITE)
    user.rerun(user.run(*options)).assert_outcomes(failed=1)


def test_a_test_on_another_drive(user, monkeypatch):
    relpath = os.path.relpath

    def across_drives(path, start=None):
        if os.fspath(path).endswith("test_it.py") and start == user.path:
            raise ValueError("path is on mount 'D:', start on mount 'C:'")
        return relpath(path, start)

    monkeypatch.setattr(os.path, "relpath", across_drives)
    user.write("test_it.py", SUITE.replace("panel.zca", "reference.jade"))
    user.run("--icafair-scenarios=noise-high").assert_outcomes(passed=1)


def test_cmd_exe_gets_double_quotes():
    words = ["pytest", r"a\b.py::test[x y]", "a&b", "--icafair-seed=0"]
    assert quoted(words, windows=True) == r'pytest "a\b.py::test[x y]" "a&b" --icafair-seed=0'
