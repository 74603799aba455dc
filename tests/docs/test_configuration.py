"""The manual lists every option, ini key, marker, fixture and extra."""

import re
import tomllib

from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "configuration.md").read_text("utf-8")


def test_every_option_and_ini_key_is_listed(user):
    text = user.run("--help").text
    options = set(re.findall(r"^  (--icafair[\w-]*)", text, re.MULTILINE))
    keys = set(re.findall(r"^  (icafair_\w+)", text, re.MULTILINE))
    assert set(re.findall(r"^\| `(--icafair[\w-]*)", PAGE, re.MULTILINE)) == options
    assert set(re.findall(r"\| `(icafair_\w+)` \|", PAGE)) == keys
    assert "--icafair-seed" in options
    assert "icafair_seed" in keys


def test_every_marker_is_listed(user):
    marker = r"@pytest\.mark\.ica\w*\(.*?\)"
    assert re.findall(marker, user.run("--markers").text) == re.findall(marker, PAGE) != []


def test_every_fixture_is_listed(user):
    page = (ROOT / "docs" / "fixtures.md").read_text("utf-8")
    fixtures = set(re.findall(r"^(ica_\w+) ", user.run("--fixtures").text, re.MULTILINE))
    assert set(re.findall(r"^\| `(ica_\w+)` \|", page, re.MULTILINE)) == fixtures
    assert "ica_benchmark" in fixtures


def test_every_extra_is_listed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = set(re.findall(r"`(\w+)`", PAGE.partition("## Extras")[2]))
    assert listed == set(project["optional-dependencies"])
