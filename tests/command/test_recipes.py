"""The recipes of the docs, against the real programs."""

import re

import pytest

from pytest_icafair import check, command
from tests.docs.examples import blocks

from .recipes import FILES, JOB, PAGE, install

FAST = "--icafair-scenarios=robust-more-channels", "--icafair-fast"


@pytest.mark.parametrize("name", ["loop.R", "loop.m"])
def test_a_loop_is_at_most_six_lines(name):
    assert len(FILES[name].splitlines()[1:]) <= 6


@pytest.mark.slow
def test_the_examples_run(here):
    install("fastICA", here.path)
    for index, code in enumerate(blocks(PAGE, "python")):
        here.write(f"test_example_{index}.py", code)
    (template,) = re.findall(r'pytest --icafair-command="(.*)"', "".join(blocks(PAGE, "sh")))
    here.run(".", f"--icafair-command={template}", *FAST).assert_outcomes(passed=3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "program"),
    [
        ("fastICA", "Rscript loop.R"),
        ("ica", "Rscript loop.R"),
        ("Octave", "octave-cli ica.m"),
        ("Octave", "octave-cli loop.m"),
        ("IT++", "./ica"),
    ],
)
def test_each_recipe_separates_and_uses_its_seed(here, library, program):
    install(library, here.path)
    made = f"command({f'{program} {JOB}'!r}, persistent={'loop' in program})"
    here.write("test_it.py", f"from pytest_icafair import *\ntest_it = conformance({made})")
    here.run(*FAST, "--icafair-scenarios=contract-repeatable").assert_outcomes(passed=2)


@pytest.mark.parametrize(
    ("library", "code", "cause"),
    [
        ("fastICA", "Rscript -e \"write.csv(diag(4), '{output}') # {input}\"", "has a header"),
        ("Octave", "octave-cli --eval \"W = nan(4); save('{output}', 'W') % {input}\"", "is NaN"),
    ],
)
@pytest.mark.slow
def test_what_a_real_program_writes_by_default_is_explained(here, library, code, cause):
    install(library, here.path)
    assert cause in check(command(code), "robust-outlier").message
