import re

import pytest
from hypothesis import find, settings

from pytest_icafair import strategies
from pytest_icafair.scenario.files import read_scenarios
from tests.strategies.narrow_faults import NARROW

SEED = "--hypothesis-seed=0"


@pytest.fixture(autouse=True)
def keep_hypothesis_as_it_was(monkeypatch):
    """A run inside this process would leave its seed and profile behind."""
    monkeypatch.setattr("hypothesis.core.global_force_seed", None)
    settings.register_profile("user", derandomize=False, database=None)
    settings.load_profile("user")
    yield
    settings.load_profile("seeded")


def fuzz_test(user, separator, arguments=""):
    user.write(
        "test_it.py",
        "from pytest_icafair import fuzz, reference\nfrom tests import faults, panel\n"
        "from tests.strategies.narrow_faults import NARROW\n"
        f"test_fuzz = fuzz({separator}, {arguments})",
    )


def save_failure(user, result):
    user.write("failure.toml", re.search(r"\[\[scenario\]\]\n(\w+ = .*\n)+", result.text).group())
    return read_scenarios(user.path / "failure.toml")[0]


def beyond_the_plainest(scenario):
    plainest = find(strategies.scenarios(), lambda _: True).settings()
    changed = {key for key, value in scenario.settings().items() if value != plainest.get(key)}
    return changed - {"awkward"} | set(scenario.awkward)


@pytest.mark.parametrize("name", NARROW)
@pytest.mark.slow
def test_a_narrow_fault_is_found_shrunk_and_rerun(user, name):
    fuzz_test(user, f"NARROW[{name!r}]", "examples=200")
    result, results = user.results(SEED)
    assert [each["outcome"] for each in results] == ["failed"]
    assert beyond_the_plainest(save_failure(user, result)) <= NARROW[name].shows
    user.rerun(result).assert_outcomes(failed=1)


@pytest.mark.parametrize(
    "separator", ["reference.efica", "reference.jade", "panel.plain_deflation"]
)
@pytest.mark.slow
def test_a_sound_separator_survives_at_about_one_fit_an_example(user, separator):
    fuzz_test(user, separator, "examples=100")
    result, (only,) = user.results(SEED, "-W", "error")
    result.assert_outcomes(passed=1)
    assert 60 <= only["trials"] <= 160


def test_the_option_fuzzes_in_place_of_the_suite_and_the_contracts_apply(user):
    result = user.run("--icafair=tests.faults:centres_in_place", "--icafair-fuzz=20", SEED)
    result.assert_outcomes(failed=1)
    assert "changed its input" in result.text
    assert not beyond_the_plainest(save_failure(user, result))
    user.rerun(result).assert_outcomes(failed=1)


@pytest.mark.slow
def test_a_condition_can_be_left_out(user):
    fuzz_test(user, "NARROW['fortran-int16']", "examples=200, without=['int16'], n_sources=(2, 4)")
    user.run(SEED).assert_outcomes(passed=1)


@pytest.mark.slow
def test_the_users_profile_and_database_are_used_and_left_alone(user):
    user.write(
        "conftest.py",
        """
import os
from pathlib import Path
from hypothesis import settings
from hypothesis.database import DirectoryBasedExampleDatabase

settings.register_profile("mine", database=DirectoryBasedExampleDatabase("examples"), deadline=1,
                          derandomize=False, max_examples=int(Path("count").read_text()))
settings.load_profile("mine")

def pytest_sessionfinish():
    assert settings().deadline is not None
""",
    )
    fuzz_test(user, "NARROW['odd-length']")
    user.write("count", "1")
    result, (only,) = user.results()
    assert (result.ret, only["trials"] < 20) == (0, True)
    user.write("count", "100")
    user.run().assert_outcomes(failed=1)
    user.write("count", "1")
    user.run().assert_outcomes(failed=1)


@pytest.mark.slow
def test_under_ci_the_seed_chooses_the_search(user, monkeypatch):
    monkeypatch.setenv("CI", "true")
    user.write(
        "test_it.py",
        """
from pytest_icafair import fuzz, reference
def spy(X):
    print("shape", X.shape)
    return reference.jade(X)
test_fuzz = fuzz(spy, examples=5, n_sources=(2, 5))
""",
    )
    one, two, none = (
        user.run("-s", "-W", "error", *seed, subprocess=True)
        for seed in (["--hypothesis-seed=1"], ["--hypothesis-seed=2"], [])
    )
    assert (one.ret, two.ret, none.ret) == (0, 0, 0)
    assert re.findall("shape .*", one.text) != re.findall("shape .*", two.text)
    assert "every run makes this same search" in none.text


@pytest.mark.slow
def test_two_searches_on_one_separator_keep_their_own_failures(user):
    user.write(
        "conftest.py",
        """
from pathlib import Path
from hypothesis import settings
from hypothesis.database import DirectoryBasedExampleDatabase as Database
settings.register_profile("mine", database=Database("examples"), derandomize=False,
                          max_examples=int(Path("count").read_text()))
settings.load_profile("mine")
""",
    )
    user.write(
        "test_it.py",
        """
from pytest_icafair import fuzz, reference
def odd(X): return X if X.shape[1] % 1024 == 1 and X.dtype == "float32" else reference.jade(X)
test_any = fuzz(odd, n_sources=3)
test_even = fuzz(odd, n_sources=3, n_samples=3000, examples=300)
""",
    )
    for count in ("300", "1", "1"):
        user.write("count", count)
        user.run().assert_outcomes(passed=1, failed=1)


KNOWN_ONCE = """
from pytest_icafair import conformance, fuzz, reference
def floats_only(X):
    return reference.jade(X) if X.dtype.kind == "f" else 1 / 0
KNOWN = {"robust-int16": "floats only"}
CHOSEN = ["robust-int16", "robust-gains", "!*gains"]
test_suite = conformance(floats_only, scenarios=CHOSEN, xfail=KNOWN)
test_search = fuzz(floats_only, xfail=KNOWN, seed=1, examples=30, n_sources=(2, 3))
test_unwarned = fuzz(floats_only, seed=1, examples=30, n_sources=(2, 3))
"""


def test_a_known_failure_is_written_once_and_a_seed_fixes_the_search(user):
    user.write("test_it.py", KNOWN_ONCE)
    first, second = (user.results()[1] for _ in range(2))
    outcomes = {each["test"].partition("::")[2]: each["outcome"] for each in first}
    assert outcomes == {
        "test_suite[robust-int16]": "xfailed",
        "test_search[fuzz]": "passed",
        "test_unwarned[fuzz]": "failed",
    }
    assert [each["trials"] for each in first] == [each["trials"] for each in second]
