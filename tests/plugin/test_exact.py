"""``--icafair-exact``, and what a baseline costs."""

import json

import pytest

from tests.conftest import ROOT

SEPARATOR = """
import os
import numpy as np
from sklearn.decomposition import FastICA

def ica(X, n_sources, seed):
    change = os.environ.get("CHANGE")
    if change == "99.5% of the samples":
        X = X[:, : round(0.995 * X.shape[1])]
    if change == "rounding" and X.dtype.kind == "f":
        X = X * 3 / 3
    if change == "unseeded":
        seed = np.random.default_rng().integers(2**31)
    W = FastICA(n_sources, random_state=seed).fit(X.T).components_
    return 1.001 * W if change == "scale" else W
"""
SOME = ["quick", "robust-float32", "robust-duplicate-last", "robust-int16"]
ARGUMENTS = ["--icafair=mine:ica", "--icafair-baseline=b.json"]
ARGUMENTS += [f"--icafair-scenarios={name}" for name in SOME]
EXACT, UPDATE = "--icafair-exact", "--icafair-update"


@pytest.fixture
def stored(user):
    user.write("mine.py", SEPARATOR)
    user.run(*ARGUMENTS, UPDATE, "--icafair-fast").assert_outcomes(passed=8)


def test_unchanged_code_takes_one_fit_a_scenario(user, stored):
    result, results = user.results(*ARGUMENTS, EXACT)
    assert result.ret == pytest.ExitCode.OK
    assert [each["trials"] for each in results] == [1] * 8


def test_rounding_is_no_change(user, stored, monkeypatch):
    monkeypatch.setenv("CHANGE", "rounding")
    user.run(*ARGUMENTS, EXACT).assert_outcomes(passed=8)


@pytest.mark.slow
def test_other_blas_threads_are_no_change(user, stored, monkeypatch):
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.setenv(variable, "2")
    user.run(*ARGUMENTS, EXACT, subprocess=True).assert_outcomes(passed=8)


@pytest.mark.parametrize("change", ["99.5% of the samples", "scale", "unseeded"])
@pytest.mark.slow
def test_a_change_that_loses_nothing_fails_only_an_exact_run(user, stored, monkeypatch, change):
    monkeypatch.setenv("CHANGE", change)
    result = user.run(*ARGUMENTS, EXACT)
    assert result.parseoutcomes()["failed"] >= 7
    assert "Changed: the unmixing by" in result.text
    user.rerun(result).assert_outcomes(failed=1)
    if change == "scale":
        result = user.run(*ARGUMENTS)
        assert result.ret == pytest.ExitCode.OK
        assert "8 answers changed without getting worse" in result.text


def test_a_baseline_without_answers_cannot_pass_an_exact_run(user):
    old = ROOT / "tests" / "data" / "baseline-format-1.json"
    target = "--icafair=pytest_icafair.reference:jade", "--icafair-scenarios=noise-low"
    assert (
        "holds scores but no answers" in user.run(*target, f"--icafair-baseline={old}", EXACT).text
    )
    assert user.run(*target, EXACT).ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize(("how", "most"), [([], 550), (["--icafair-fast"], 160)], ids=str)
@pytest.mark.slow
def test_storing_standard_keeps_to_its_budget(user, how, most):
    user.write("mine.py", "from tests.contracts.models import *\nica = as_function(Sound)")
    results = user.results(*ARGUMENTS[:2], UPDATE, *how)[1]
    assert sum(each["trials"] for each in results) <= most
    assert len((user.path / "b.json").read_text().splitlines()) < 100


def test_an_update_converts_format_1_and_keeps_what_it_did_not_run(user):
    old = (ROOT / "tests" / "data" / "baseline-format-1-standard.json").read_text()
    user.write("b.json", old)
    name = "pytest_icafair.reference:efica"
    user.run(f"--icafair={name}", ARGUMENTS[1], "--icafair-scenarios=noise-low", UPDATE)
    text = (user.path / "b.json").read_text()
    before, after = (json.loads(each)["entries"][name] for each in (old, text))
    assert (json.loads(text)["format"], len(text.splitlines())) == (2, len(before) + 4)
    assert "answer" in after.pop("noise-low")
    for scenario, entry in after.items():
        assert entry == before[scenario] | {"median_db": entry["median_db"]}


def test_a_known_failure_costs_no_diagnosis(user):
    code = "conformance(lambda X, a=0: reference.jade(X[:, :99]), options={'a': [0, 1]}, "
    code += "scenarios='robust-gains', xfail={'*': 'short'})"
    user.write("test_it.py", f"from pytest_icafair import *\ntest_it = {code}")
    assert [each["trials"] for each in user.results()[1]] == [1, 1]


def test_signs_that_rounding_flips_do_not_hide_a_change_of_scale(user):
    code = (
        "import zlib\nimport numpy as np\nfrom pytest_icafair import reference\n"
        "def ica(X):\n"
        "    signs = np.random.default_rng(zlib.crc32(X.tobytes())).choice([-1, 1], (len(X), 1))\n"
        "    return signs * reference.jade(X) * %s\n"
    )
    arguments = *ARGUMENTS[:2], "--icafair-scenarios=noise-super-gaussian"
    user.write("mine.py", code % "1")
    user.run(*arguments, UPDATE).assert_outcomes(passed=1)
    user.write("mine.py", code % "1.25")
    user.run(*arguments, EXACT).assert_outcomes(failed=1)


def test_another_route_to_the_same_answer_fails_an_exact_run(user, monkeypatch):
    user.write(
        "mine.py",
        "import os\n"
        "from tests.contracts.models import Sound\n"
        "class ICA(Sound):\n"
        "    def start(self, count):\n"
        "        return super().start(count) + float(os.environ.get('NUDGE', 0))\n"
        "    def stops(self, change):\n"
        "        return False\n",
    )
    arguments = ["--icafair=mine:ICA", "--icafair-baseline=b.json"]
    arguments += [f"--icafair-scenarios=contract-{name}" for name in ("count", "cut-short")]
    user.run(*arguments, UPDATE).assert_outcomes(passed=2)
    monkeypatch.setenv("NUDGE", "1e-4")
    result, results = user.results(*arguments, EXACT)
    outcomes = {each["scenario"]: each["outcome"] for each in results}
    assert outcomes == {"contract-count": "passed", "contract-cut-short": "failed"}
    assert "The answer differs" in result.text
