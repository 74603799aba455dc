"""The docstrings, from which the reference is generated, are true of the code."""

import doctest
import inspect
import re
import sys

import pytest

import pytest_icafair
from pytest_icafair import Verdict
from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
MODULES = [
    pytest_icafair.strategies,
    pytest_icafair,
    pytest_icafair.metrics,
    pytest_icafair.reference,
]
PUBLIC = {
    name: getattr(module, name)
    for module in MODULES
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}
each_name = pytest.mark.parametrize("name", PUBLIC)


def parameters(name):
    return {} if name == "Shortfall" else inspect.signature(PUBLIC[name]).parameters


@each_name
def test_the_docstring_names_every_parameter(name):
    heading = "Attributes" if PUBLIC[name] is Verdict else "Parameters"
    section = inspect.getdoc(PUBLIC[name]).partition(f"{heading}\n-----")[2].partition("\n\n")[0]
    entries = [line.partition(" :")[0] for line in section.splitlines() if line[:1] not in " -"]
    assert set(re.findall(r"\w+", " ".join(entries))) == set(parameters(name))


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in PUBLIC[name].__doc__])
def test_the_docstrings_example_runs(name):
    names = dict(vars(sys.modules[PUBLIC[name].__module__]))
    test = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 < attempted


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_the_reference_has_every_public_module(module):
    assert f".. automodule:: {module.__name__}\n   :members:" in PAGE
