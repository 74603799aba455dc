"""What must hold in every combination of separator, problem, threshold and argument.

A separator that does nothing is never green, a sound one fails only with an excuse from
excuses.py, and no error of ours escapes. To add a domain, add rows to separators.py and
problems.py.

The default search is short and always the same. For a longer one, or another one:

    CROSSING_EFFORT=20 CROSSING_SEED=1 pytest tests/crossing --hypothesis-show-statistics
"""

import os
import re

import pytest
from hypothesis import HealthCheck, Phase, event, given, seed, settings
from hypothesis import strategies as st

from pytest_icafair._validation import BadInput
from tests.crossing.combination import BASELINES
from tests.crossing.excuses import excuses
from tests.crossing.strategies import OF_CHECK, OF_PYTEST, combinations

EFFORT, SEED = int(os.getenv("CROSSING_EFFORT", "1")), int(os.getenv("CROSSING_SEED", "0"))
ESCAPED = r"INTERNALERROR|pytest_icafair[/\\]\S+\.py(:\d+|\", line)"
TEST_FILE = """
from tests.crossing.combination import Combination

test_it = {!r}.conformance()
"""

sound_and_idle = pytest.mark.parametrize(
    "methods", [["sound"], ["identity", "whitening"]], ids=["sound", "idle"]
)


def search(n_examples):
    how = settings(
        max_examples=n_examples * EFFORT,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(SEED)(how(given(data=st.data())(test)))


def judge(chosen, is_green, complaints):
    allowed = excuses(chosen)
    event("excused" if allowed else "legitimate")
    if chosen.method != "sound":
        is_only_measured = chosen.threshold == "measurement" and not (chosen.like or chosen.promise)
        assert is_only_measured or not is_green, "A separator that does nothing is green."
    elif not is_green:
        for text in complaints:
            assert any(re.search(each, text) for each in allowed), f"It has no excuse for:\n{text}"


def through_check(chosen):
    try:
        verdict = chosen.check()
    except BadInput as refusal:
        return judge(chosen, False, [str(refusal)])
    assert not re.search(ESCAPED, verdict.message), verdict.message
    judge(chosen, bool(verdict), [verdict.message])


def through_pytest(chosen, user):
    (user.path / "baseline.json").unlink(missing_ok=True)
    user.write("test_it.py", TEST_FILE.format(chosen))
    for arguments in BASELINES[chosen.baseline]:
        result = user.run("-rs", "--assert=plain", *arguments)
        assert not re.search(ESCAPED, result.text), result.text
        failures = [report.longreprtext for report in result.reprec.getfailures()]
        judge(chosen, result.ret == 0, failures or [result.text])
        if not (user.path / "baseline.json").exists():
            break


@sound_and_idle
@search(12)
def test_check(methods, data):
    through_check(data.draw(combinations(methods, OF_CHECK)))


@sound_and_idle
@search(6)
@pytest.mark.slow
def test_pytest(methods, user, monkeypatch, data):
    # The test file is rewritten faster than a cached copy would show.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    through_pytest(data.draw(combinations(methods, OF_PYTEST)), user)
