import doctest
import inspect
import re

import pytest

from pytest_icafair import metrics, mp3_roundtrip, reference

PUBLIC = [getattr(module, name) for module in (metrics, reference) for name in module.__all__]
PUBLIC.append(mp3_roundtrip)


@pytest.mark.parametrize("function", PUBLIC)
def test_a_docstring_names_every_parameter_and_the_result(function):
    text = inspect.getdoc(function)
    assert re.findall(r"^(\w+) : ", text, re.M) == list(inspect.signature(function).parameters)
    assert "\nReturns\n-------\n" in text


@pytest.mark.parametrize("function", [each for each in PUBLIC if ">>>" in each.__doc__])
def test_an_example_gives_what_it_shows(function):
    name = function.__name__
    example = doctest.DocTestParser().get_doctest(function.__doc__, {name: function}, name, None, 0)
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0
