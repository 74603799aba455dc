"""Several data sets, with each of the plugin's features, as a user runs them."""

import pytest

HEAD = """
import numpy as np
from pytest_icafair import conformance, fuzz, multiset, reference
from tests.multiset.methods import cca, each_alone
"""
BASELINE = "--icafair-baseline=baseline.json"


@pytest.fixture
def suite(user, monkeypatch):
    # The test file is rewritten faster than a cached copy would show.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return lambda code: user.write("test_it.py", f"{HEAD}\n{code}")


def outcomes(results):
    return {each["scenario"]: each["outcome"] for each in results}


def test_standard_holds_only_the_multiset_scenarios(user, suite):
    suite("test_it = conformance(multiset(cca))")
    result, results = user.results()
    assert result.ret == pytest.ExitCode.OK
    assert all(name.startswith("multiset-") for name in outcomes(results))
    assert list(outcomes(results).values()).count("passed") == 18


def test_quick_is_three_of_them(user, suite):
    suite("test_it = conformance(multiset(cca), scenarios='quick')")
    user.run("--icafair-fast").assert_outcomes(passed=3)


def test_an_ordinary_separator_sees_none(user, suite):
    suite("test_it = conformance(reference.jade, scenarios='full', like=reference.efica)")
    result = user.run("--collect-only", "-q")
    assert "noise-low" in result.text
    assert "multiset" not in result.text


def test_a_failure_is_explained_in_the_reports_and_can_be_rerun(user, suite):
    suite("test_it = conformance(multiset(each_alone), scenarios='multiset-3-datasets')")
    result = user.run(*(f"--icafair-report=report.{kind}" for kind in ("html", "md", "csv")))
    for kind in ("html", "md"):
        assert "they are not aligned" in (user.path / f"report.{kind}").read_text("utf-8")
    assert "multiset-3-datasets" in (user.path / "report.csv").read_text("utf-8")
    user.rerun(result).assert_outcomes(failed=1)


@pytest.mark.parametrize(
    ("changed", "arguments"), [("cca(X[..., :700])", []), ("2 * cca(X)", ["--icafair-exact"])]
)
@pytest.mark.slow
def test_a_baseline_finds_a_change(user, suite, changed, arguments):
    line = "test_it = conformance(multiset(lambda X: {}), scenarios='quick')"
    suite(line.format("cca(X)"))
    assert user.run(BASELINE, "--icafair-update").ret == pytest.ExitCode.OK
    assert user.run(BASELINE, *arguments).ret == pytest.ExitCode.OK
    suite(line.format(changed))
    assert user.run().ret == pytest.ExitCode.OK
    assert user.run(BASELINE, *arguments).ret == pytest.ExitCode.TESTS_FAILED


def test_a_failure_is_traced_to_an_option(user, suite):
    suite(
        "separator = multiset(lambda X, align=True: cca(X) if align else each_alone(X))\n"
        "options = {'align': [True, False]}\n"
        "test_it = conformance(separator, scenarios='multiset-3-datasets', options=options)"
    )
    result = user.run()
    result.assert_outcomes(passed=1, failed=1)
    assert "follows align=False" in result.text


@pytest.mark.parametrize(
    ("port", "outcome"), [("-cca(X)[:, ::-1]", "passed"), ("cca(X[..., :999])", "failed")]
)
def test_like(user, suite, port, outcome):
    suite(
        f"test_it = conformance(multiset(lambda X: {port}), scenarios='quick', like=multiset(cca))"
    )
    assert outcomes(user.results()[1])["parity-multiset"] == outcome


def test_promises_are_checked_or_refused(user, suite):
    promises = ["no-warnings", "refuses-nan", "keeps-dtype", "unit-variance"]
    suite(f"test_it = conformance(multiset(cca), scenarios='quick', promises={promises})")
    result, results = user.results()
    failed = {name for name, outcome in outcomes(results).items() if outcome != "passed"}
    assert failed == {"promise-keeps-dtype-multiset", "promise-unit-variance"}
    result.assert_outcomes(passed=5, failed=2)
    assert "cannot be given to a separator of several data sets" in result.text


def test_fuzz_is_refused_with_the_reason(user, suite):
    suite("test_it = fuzz(multiset(cca))")
    result = user.run()
    assert result.ret != pytest.ExitCode.OK
    assert "fuzz cannot search problems of several data sets" in result.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("def iva(X): return list(cca(X))", 'axes="datasets, channels, samples"'),
        (
            "def iva(X): return np.moveaxis(cca(X.transpose(2, 0, 1)), 0, 2), 0.5",
            'axes="channels, samples, datasets"',
        ),
        ("iva = multiset(cca)", "conformance("),
    ],
)
def test_its_test_file_is_written(user, code, written):
    user.write("mine.py", f"{HEAD}\n{code}")
    result = user.run("--icafair=mine:iva", "--icafair-write=test_ica.py")
    assert result.ret == pytest.ExitCode.OK, result.text
    assert written in (user.path / "test_ica.py").read_text()
    assert user.run("test_ica.py").ret == pytest.ExitCode.OK
