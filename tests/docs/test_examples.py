import importlib.metadata
import importlib.util
import re
import shlex
import shutil
import subprocess

import pytest

from tests.conftest import ROOT

from .examples import PAGES, blocks, is_recipe, recipe_modules

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
WITH_EXAMPLES = [
    page for page in PAGES if blocks(page, "python") or "--icafair=" in "".join(blocks(page, "sh"))
]
# Its examples need other programs, so tests/command/ runs them.
WITH_EXAMPLES.remove(ROOT / "docs" / "commands.md")
# Its steps build on each other, so test_tutorial.py runs them.
WITH_EXAMPLES.remove(ROOT / "docs" / "tutorial.md")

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
@pytest.mark.slow
def test_the_examples_run(page, user):
    user.write(
        "my_package.py",
        "from pytest_icafair.reference import efica as my_ica\n"
        "from tests.complex.methods import jade as my_complex_ica",
    )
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
            assert result.ret == ("# fails" in line), line


@pytest.mark.parametrize(
    ("library", "code", "module"),
    [
        pytest.param(library, *rest, id=f"{library}-{name}")
        for library, name, *rest in recipe_modules()
    ],
)
@pytest.mark.slow
def test_each_recipe_is_short_and_separates(library, code, module, user):
    assert len(list(filter(None, code.splitlines()))) <= 5
    if not importlib.util.find_spec(library):
        pytest.skip("needs the libraries extra")
    user.write("test_recipe.py", module)
    user.write("small.toml", SMALL)
    result = user.run("--icafair-scenarios=small.toml", subprocess=True)
    assert result.ret == pytest.ExitCode.OK


@pytest.mark.parametrize(("page", "library"), [("online", "oobss"), ("recordings", "tedana")])
@pytest.mark.slow
def test_an_example_that_needs_a_heavy_library_passes(page, library, user):
    if not importlib.util.find_spec(library):
        pytest.skip(f"needs {library}")
    (code,) = blocks(ROOT / "docs" / f"{page}.md", "py")
    user.write("test_example.py", code)
    user.run(subprocess=True).assert_outcomes(passed=1)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_is_valid():
    (workflow,) = blocks(ROOT / "docs" / "ci.md", "yaml")
    subprocess.run(["actionlint", "-"], input=workflow, text=True, check=True)


def test_the_workflows_actions_run_on_node_24():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}
    (workflow,) = blocks(ROOT / "docs" / "ci.md", "yaml")
    versions = dict(re.findall(r"uses: actions/([\w-]+)@v(\d+)", workflow))
    assert versions.keys() == first_on_node_24.keys()
    for action, version in versions.items():
        assert int(version) >= first_on_node_24[action], action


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


@pytest.mark.slow
def test_the_readme_shows_the_file_that_its_command_writes(user):
    readme = ROOT / "README.md"
    (version,) = re.findall(r"in scikit-learn ([\d.]+\d)", readme.read_text("utf-8"))
    if importlib.metadata.version("scikit-learn") != version:
        pytest.skip(f"the README shows the failures of scikit-learn {version}")
    (command,), (shown,) = blocks(readme, "text"), blocks(readme, "py")
    arguments = command.replace("my_package:MyICA", "sklearn.decomposition:FastICA").split()[1:]
    assert user.run(*arguments, subprocess=True).ret == pytest.ExitCode.OK
    assert (user.path / "tests" / "test_ica.py").read_text("utf-8") == shown


@pytest.mark.slow
def test_the_first_assertions_shown_hold_for_fastica_on_99_of_100_seeds(user):
    user.write(
        "my_package.py",
        "from sklearn.decomposition import FastICA\n"
        "def my_ica(X): return FastICA(random_state=0).fit(X.T).components_",
    )
    user.write("test_it.py", blocks(ROOT / "docs" / "fixtures.md", "python")[0])
    runs = [user.run("-k", "mp3", f"--icafair-seed={seed}").ret for seed in range(100)]
    assert runs.count(pytest.ExitCode.OK) >= 99
