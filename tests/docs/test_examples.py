import importlib.util
import re
import shlex
import shutil
import subprocess

import pytest

import pytest_icafair
from tests.conftest import ROOT

from .examples import PAGES, blocks, is_recipe, recipe_modules

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
WITH_EXAMPLES = [
    page for page in PAGES if blocks(page, "python") or "--icafair=" in "".join(blocks(page, "sh"))
]

# One that any time-domain method can be given, and one for the time-frequency methods.
SMALL = """
[[scenario]]
name = "plain"
sources = "declared"
n_sources = 3
sigma = 0.03
trials = 3

[[scenario]]
name = "coded"
mixing = [[1, 1], [0.3, -0.3]]
kbps = 64
min_mer_db = 22
min_bin_mer_db = 12
trials = 3
"""


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, user):
    user.write("my_package.py", "from pytest_icafair.reference import efica as my_ica")
    user.write("pytest.ini", "[pytest]\nicafair_scenarios = quick")
    user.write("test_anything.py", "def test(): assert __name__")
    for text in blocks(page, "toml"):
        user.write(text.split()[1], text)
    for index, code in enumerate(code for code in blocks(page, "python") if not is_recipe(code)):
        user.write(f"test_example_{index}.py", code)
    assert user.run().ret == pytest.ExitCode.OK
    for line in "".join(blocks(page, "sh")).splitlines():
        if command := re.search(r"pytest (--icafair=.*)", line):
            # In its own process, because --hypothesis-seed outlives a run.
            result = user.run(*shlex.split(command[1], comments=True), subprocess="fuzz" in line)
            # A library may mend the fault that a page shows.
            assert result.ret in ((0, 1) if "# fails" in line else (0,)), line


@pytest.mark.parametrize(
    ("library", "code", "module"),
    [
        pytest.param(library, *rest, id=f"{library}-{name}")
        for library, name, *rest in recipe_modules()
    ],
)
def test_each_recipe_is_short_and_separates(library, code, module, user):
    assert len(list(filter(None, code.splitlines()))) <= 5
    if not importlib.util.find_spec(library):
        pytest.skip("needs the libraries extra")
    user.write("test_recipe.py", module)
    user.write("small.toml", SMALL)
    result = user.run("--icafair-scenarios=small.toml", subprocess=True)
    assert result.ret == pytest.ExitCode.OK


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_is_valid():
    (workflow,) = blocks(ROOT / "docs" / "ci.md", "yaml")
    subprocess.run(["actionlint", "-"], input=workflow, text=True, check=True)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_api_page_lists_every_public_name():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    modules = [pytest_icafair.metrics, pytest_icafair.reference, pytest_icafair.strategies]
    for module in (pytest_icafair, *modules):
        for name in module.__all__:
            assert getattr(module, name)
            assert re.search(rf"[`.]{name}\b", text), name
