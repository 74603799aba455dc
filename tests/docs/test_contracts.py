"""docs/contracts.md explains every contract, and its xfail= entries name the right tests."""

import re
from fnmatch import fnmatchcase

import pytest

from pytest_icafair.contracts import CONTRACTS
from pytest_icafair.scenario.library import shipped
from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "contracts.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^### `([\w-]+)`\n(.*?)(?=^#)", PAGE, re.MULTILINE | re.DOTALL))
# A scenario that names no contract gets one of these.
DEFAULTS = {"separates", "fits-cleanly"}


def test_every_contract_and_promise_has_a_section():
    assert set(SECTIONS) == set(CONTRACTS) - DEFAULTS


@pytest.mark.parametrize("name", SECTIONS)
def test_the_section_has_its_four_parts(name):
    parts = re.findall(r"^- \*\*(.*?):\*\*", SECTIONS[name], re.MULTILINE)
    assert parts == ["Checks", "Catches", "To mend it", "To accept it"]


@pytest.mark.parametrize("name", SECTIONS)
def test_the_xfail_entry_matches_only_tests_of_that_contract(name):
    (pattern,) = re.findall(r'xfail=\{"(.*?)"', SECTIONS[name])
    matched = [scenario for scenario in shipped() if fnmatchcase(scenario.name, pattern)]
    assert {"repeatable" if each.repeat else each.contract for each in matched} == {name}
