"""Every file, folder and module of this repository that the docs cite exists."""

import re

import pytest

from tests.conftest import ROOT

from .examples import PAGES, blocks


def cited_paths(page):
    text = page.read_text("utf-8")
    commands = "".join(blocks(page, "sh"))
    in_prose = re.findall(r"`(\.?\w[\w.-]*/[\w./-]*)(?:::\w+)?`", text)
    in_commands = re.findall(r"(?<!\S)(?:\.ci|docs|tests|scenarios)/[\w./-]*", commands)
    modules = re.findall(r"python -m (tests[\w.]*\w)", text)
    return [*in_prose, *in_commands, *(module.replace(".", "/") for module in modules)]


def exists(path):
    # The docs leave the package's own folder out of the paths of its modules.
    folders = ROOT, ROOT / "pytest_icafair"
    return any((folder / name).exists() for folder in folders for name in (path, f"{path}.py"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_cited_paths_exist(page):
    assert [path for path in cited_paths(page) if not exists(path)] == []


def test_paths_are_found_in_prose_in_commands_and_as_modules(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("`gates/a.py`, `.ci/b`\n```sh\npytest tests/c\npython -m tests.d.e\n```\n")
    assert cited_paths(page) == ["gates/a.py", ".ci/b", "tests/c", "tests/d/e"]
