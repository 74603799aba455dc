"""What users have stored rests on these. A failure here is mended in the code, not in the data."""

import json
import sys

import pytest

from tests.conftest import ROOT

from . import pins

PINNED = json.loads(pins.FILE.read_text())
VARIANTS = pins.variants()


@pytest.mark.parametrize("name", PINNED)
def test_a_scenario_keeps_its_draws_and_its_separators_seeds(name):
    now, pinned = pins.pin(VARIANTS[name]), PINNED[name]
    assert now == pinned | {"sums": pytest.approx(pinned["sums"], abs=1e-3)}


def test_every_scenario_is_pinned():
    assert VARIANTS.keys() == PINNED.keys(), "Run `python -m tests.stored.pins`."


@pytest.mark.skipif(sys.platform != "linux", reason="stored on Linux")
@pytest.mark.slow
def test_a_format_1_baseline_of_standard_is_compared_whole(user):
    baseline = ROOT / "tests" / "data" / "baseline-format-1-standard.json"
    separator = "pytest_icafair.reference:efica"
    result, results = user.results(f"--icafair={separator}", f"--icafair-baseline={baseline}")
    assert result.ret == pytest.ExitCode.OK
    changes = {each["scenario"]: each["baseline_change_db"] for each in results}
    stored = json.loads(baseline.read_text())["entries"][separator]
    assert len(stored) == 40
    # EFICA's answer depends on its seed, so this also shows that it is given the same ones.
    assert {name: changes[name] for name in stored} == pytest.approx(
        dict.fromkeys(stored, 0), abs=0.002
    )


@pytest.mark.skipif(sys.platform != "linux", reason="stored on Linux")
@pytest.mark.slow
def test_a_baseline_of_version_0_2_0_is_compared_whole(user):
    """It has variants, parity, rooms, EEG and iterations."""
    baseline = ROOT / "tests" / "data" / "baseline-format-1-0.2.0.json"
    user.write("test_stored.py", (ROOT / "tests" / "data" / "suite_0_2_0.py").read_text())
    result, results = user.results(f"--icafair-baseline={baseline}")
    assert result.ret == pytest.ExitCode.OK
    changes = {(r["separator"], r["scenario"]): r["baseline_change_db"] for r in results}
    entries = json.loads(baseline.read_text())["entries"]
    stored = [(separator, scenario) for separator in entries for scenario in entries[separator]]
    assert len(stored) == 29
    assert [changes[key] for key in stored] == pytest.approx([0] * len(stored), abs=0.002)


@pytest.mark.skipif(sys.platform != "linux", reason="stored on Linux")
def test_a_format_2_baseline_is_compared_whole(user):
    baseline = ROOT / "tests" / "data" / "baseline-format-2.json"
    separator = "tests.contracts.models:Sound"
    arguments = f"--icafair={separator}", f"--icafair-baseline={baseline}", "--icafair-fast"
    result, results = user.results(*arguments)
    assert result.ret == pytest.ExitCode.OK
    changes = {each["scenario"]: each["baseline_change_db"] for each in results}
    stored = json.loads(baseline.read_text())["entries"][separator]
    assert len(stored) == 56
    assert [changes[name] for name in stored] == pytest.approx([0] * len(stored), abs=0.002)
