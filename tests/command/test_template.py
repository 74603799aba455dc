import re

import pytest

from pytest_icafair import check, command, conformance
from pytest_icafair._validation import BadInput
from pytest_icafair.separators import adapt
from pytest_icafair.separators.template import fill, split

from .programs import TOY_LINE

FILES = {"input": "my input", "output": "{input}"}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r'C:\R\Rscript.exe "D:\my code\" \\a\b', [r"C:\R\Rscript.exe", "D:\\my code\\", r"\\a\b"]),
        ("R -e 'if (a) {if (b) { c }} # d'", ["R", "-e", "if (a) {if (b) { c }} # d"]),
        ("""octave "f(a{1}, b{{i}}, '{input}')" """, ["octave", "f(a{1}, b{i}, 'my input')"]),
        ("""ica --sep ';' "|" '>'> --x='a && b'""", ["ica", "--sep", ";", "|", ">>", "--x=a && b"]),
        (
            "ica --in={input} '' {} #1 $HOME *",
            ["ica", "--in=my input", "", "{}", "#1", "$HOME", "*"],
        ),
    ],
)
def test_words_are_split_and_then_filled(typed, words):
    assert fill(split(f"{typed} {{input}} {{output}}"), FILES) == [*words, "my input", "{input}"]


@pytest.mark.parametrize(
    ("template", "how", "message"),
    [
        ("", {}, "has no {input}"),
        ("ica {input} {{output}}", {}, "has no {output}"),
        ("ica {input} > {output}", {}, "No shell runs the command, so >"),
        ("ica ';' {input} ; ica '{output}'", {}, "No shell runs the command, so ;"),
        ("ica '{input} {output}", {}, "A quote is not closed"),
        ("{input} {output}", {}, "must begin with a program"),
        (["ica", "{input}", "{output}"], {}, "is one string"),
        ("ica {input} {output}", {"timeout": 0}, "timeout must be above 0"),
        ("ica {input} {output}", {"timeout": "60"}, "timeout must be a number"),
    ],
)
def test_a_mistake_is_named(template, how, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        command(template, **how)


@pytest.mark.parametrize(
    ("rest", "options", "message"),
    [
        ("{n_source}", None, "Nothing fills {n_source} in the command. Use one of {input}"),
        ("{a} {b}", [{"a": [1], "b": [1]}, {"a": [2]}], "or write {{b}} for the text"),
        ("", {"fun": ["exp"]}, "Add {fun}."),
        ("", {"input": ["mine.csv"]}, "no place for the option 'input'"),
        ("{fun}", {"fun": ["a\tb"]}, r"cannot hold 'a\tb'"),
    ],
)
def test_options_and_placeholders_must_match(rest, options, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        conformance(command(f"{TOY_LINE} {rest}", persistent=True), options=options)


@pytest.mark.parametrize(
    ("template", "message"),
    [("no-such-ica {input} {output}", "Cannot find"), (TOY_LINE + " {fun}", "Nothing fills")],
)
def test_check_raises_for_a_mistake_and_gives_no_verdict(template, message):
    with pytest.raises(BadInput, match=message):
        check(command(template), "noise-high")


def test_placeholders_declare_what_it_can_be_told():
    assert adapt(command(TOY_LINE)).abilities == set()
    told = adapt(command(TOY_LINE + " -n{n_sources} {seed}"))
    assert told.abilities == {"n_sources", "seed", "any seed"}
    fixed = told.with_options({"n_sources": 3})
    assert (fixed.abilities, fixed.fixed_count) == ({"seed", "any seed"}, 3)
