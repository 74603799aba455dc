"""Follow docs/tutorial.md from top to bottom, and compare each run with the output shown."""

import re
import shlex

import pytest

from tests.conftest import ROOT

PAGE = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def without_figures(text):
    """Figures vary with the machine, and the page wraps long lines."""
    return " ".join(re.sub(r"-?\d+(\.\d+)?", "0", text).split())


def shows(shown, printed):
    """Whether ``shown`` is an excerpt of ``printed``, with "..." for what it leaves out."""
    pieces = [re.escape(without_figures(piece)) for piece in shown.split("...")]
    return re.search(".*".join(filter(None, pieces)), without_figures(printed)) is not None


def test_an_excerpt_must_have_the_same_words_in_the_same_order():
    assert shows("...\n1 passed\n...\nStored 2.5", "x 3 passed y Stored -4")
    assert not shows("1 failed", "1 passed")
    assert not shows("Stored ... passed", "passed Stored")


@pytest.mark.slow
def test_the_tutorial_goes_as_it_says(user):
    statuses = []
    for language, text in BLOCKS:
        if language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            source = (user.path / "tiny_ica.py").read_text("utf-8")
            assert source.count(old) == 1
            user.write("tiny_ica.py", source.replace(old, new))
        elif language == "console":
            session = re.fullmatch(r"\$ pytest(.*?)\n(.*)\$ echo \$\?\n(\d)\n", text, re.DOTALL)
            arguments, shown, status = session.groups()
            result = user.run(*shlex.split(arguments), subprocess=True)
            assert result.ret == int(status)
            assert shows(shown, result.text)
            statuses.append(result.ret)
        else:
            user.write(text.split()[1], text)
    assert statuses == [1, 0, 0, 0, 1]
