"""A run cannot exit 0, and a report cannot say "passed", for a check that was not made."""

import json

import pytest

HEAD = """
import os, time, unittest
import pytest
from pytest_icafair import *
from tests import panel
def crash(X): raise RuntimeError("no")
"""
HIGH = "--icafair-scenarios=noise-high"
JADE = "--icafair=pytest_icafair.reference:jade"


@pytest.fixture
def write(user):
    return lambda code: user.write("test_it.py", f"{HEAD}\n{code}\n")


@pytest.mark.parametrize("maker", ["conformance", "fuzz"])
@pytest.mark.parametrize(
    "code",
    [
        "def test_ica(): MAKE(crash)",
        "def test_ica(): assert MAKE(crash)",
        "@pytest.mark.parametrize('f', [crash])\ndef test_ica(f): MAKE(f)",
        "@pytest.fixture\ndef suite(): return MAKE(crash)\ndef test_ica(suite): pass",
        "suite = MAKE(crash)",
        "MAKE(crash)",
        "test_all = [MAKE(f) for f in (crash, crash)]",
        "test_ica = MAKE(crash)\ndef test_ica(): pass",
        "class Checks:\n    test_ica = MAKE(crash)",
        "class TestIt(unittest.TestCase):\n    test_ica = MAKE(crash)",
    ],
)
def test_a_suite_that_would_not_run_fails_with_the_right_spelling(user, write, code, maker):
    write(f"{code.replace('MAKE', maker)}\ndef test_other(): pass")
    result = user.run()
    assert result.ret != pytest.ExitCode.OK
    assert f"Write `test_ica = {maker}(my_ica)`" in result.text


def test_suites_in_classes_and_from_other_modules_are_collected(user, write):
    user.write("shared.py", f"{HEAD}\nsound = conformance(reference.jade)\nspare = fuzz(crash)")
    write(
        """
from shared import sound as test_shared
def make(): return conformance(reference.efica)
test_made = pytest.mark.filterwarnings("error")(make())
class Base:
    test_ica = make()
class TestIt(Base):
    class TestInner:
        test_ica = make()
"""
    )
    user.run(HIGH).assert_outcomes(passed=4)


def test_runxfail_fails_a_known_failure(user, write):
    write("test_ica = conformance(crash, xfail={'noise-*': 'x'})")
    result, (only,) = user.results(HIGH, "--runxfail")
    result.assert_outcomes(failed=1)
    assert only["outcome"] == "failed"


@pytest.mark.parametrize(
    ("code", "outcome", "reason"),
    [
        ("lambda X: __import__('absent'), xfail={'*': 'x'}", "xfailed", "No module named"),
        ("lambda X: pytest.xfail('some day')", "xfailed", "some day"),
        ("lambda X: pytest.skip('no GPU')", "skipped", "no GPU"),
    ],
)
def test_a_separator_that_never_answers_was_not_judged(user, write, code, outcome, reason):
    write(f"test_ica = conformance({code})")
    result, (only,) = user.results(HIGH, "--icafair-report=report.md")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert only["outcome"] == outcome
    assert reason in only["message"]
    for text in (result.text, *(path.read_text() for path in user.path.glob("report.*"))):
        assert "Nothing was judged" in text


def test_two_targets_that_look_alike_both_run(user):
    user.write(
        "m.py",
        "from tests.separators.test_set_up import KeepsOptions\n"
        "bad, good = KeepsOptions(broken=True), KeepsOptions()",
    )
    user.run("--icafair=m:bad", "--icafair=m:good", HIGH).assert_outcomes(passed=1, failed=1)


def test_repeated_options_add_up(user):
    user.run(JADE, HIGH, "--icafair-scenarios=noise-low").assert_outcomes(passed=2)
    kinds = "--icafair-sources=super-gaussian", "--icafair-sources=sub-gaussian"
    user.run(JADE, *kinds, "--icafair-scenarios=noise-mixed").assert_outcomes(passed=1)


def test_a_run_that_fuzzed_nothing_says_so(user, write):
    user.write("mine.toml", '[[scenario]]\nname = "mine"')
    result = user.run(JADE, "--icafair-fuzz=50", "--icafair-scenarios=mine.toml")
    assert "Nothing was fuzzed: --icafair-scenarios names a file" in result.text
    write("def test_other(): pass")
    assert user.run("--icafair-fuzz=50").ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.parametrize("through", [["--icafair=test_it:dies"], []], ids=["option", "file"])
@pytest.mark.slow
def test_a_case_that_kills_its_worker_is_in_the_report(user, write, through):
    write("def dies(X): os._exit(0)\ntest_ica = conformance(dies)")
    _, (only,) = user.results(*through, HIGH, "-n", "1", subprocess=True)
    assert (only["scenario"], only["outcome"]) == ("noise-high", "failed")


def test_a_case_whose_set_up_fails_is_in_the_report(user, write):
    write("@pytest.fixture(autouse=True)\ndef broken(): 1 / 0\ntest_ica = conformance(crash)")
    assert [each["outcome"] for each in user.results(HIGH)[1]] == ["failed"]


@pytest.mark.slow
def test_a_timeout_counts_its_fits(user, write):
    write("test_ica = conformance(lambda X: time.sleep(60))")
    _, (only,) = user.results(HIGH, "--timeout=2", subprocess=True)
    assert (only["outcome"], only["trials"]) == ("failed", 1)


@pytest.mark.skipif(not hasattr(pytest, "Subtests"), reason="needs pytest 9")
def test_every_subtest_is_in_the_report(user, write):
    write(
        """
def test_it(subtests):
    mixture = noisy_mixture(rng=0)
    for method in (reference.jade, panel.pca, panel.zca):
        with subtests.test():
            assert_sinr(method(mixture.X), mixture, fraction=0.5)
"""
    )
    assert [each["outcome"] for each in user.results()[1]] == ["passed", "failed", "failed"]


def test_an_expected_shortfall_is_a_pass(user, write):
    write(
        """
def test_it():
    mixture = noisy_mixture(rng=0)
    with pytest.raises(Shortfall):
        assert_sinr(panel.pca(mixture.X), mixture, fraction=0.5)
"""
    )
    assert [each["outcome"] for each in user.results()[1]] == ["passed"]


def test_a_run_of_no_tests_leaves_an_earlier_report_alone(user):
    user.results(JADE, HIGH)
    user.run(JADE, HIGH, "--icafair-report=report.json", "--setup-plan")
    assert len(json.loads((user.path / "report.json").read_text())["results"]) == 1


def test_a_bug_of_ours_keeps_its_traceback(user, monkeypatch):
    monkeypatch.setattr(
        "pytest_icafair.gates.plan._why_the_problem_does_not_suit", lambda *_: int("a bug")
    )
    assert "gates/plan.py:" in user.run(JADE, HIGH).text


def test_one_value_of_an_option_may_be_known_to_crash_throughout(user):
    head = "from pytest_icafair import *\ndef ica(X, by=1): return reference.jade(X) * (1 / by)\n"
    call = "test_it = conformance(ica, scenarios='quick', options={'by': %s}, xfail={'*:0': 'no'})"
    user.write("test_it.py", head + call % "[1, 0]")
    assert user.run().ret == pytest.ExitCode.OK
    user.write("test_it.py", head + call % "[0]")
    assert "Nothing was judged" in user.run().text
