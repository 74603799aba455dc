"""A command line with placeholders, split into words before any is filled."""

import re
import shlex
from collections.abc import Iterable, Mapping

from .._validation import BadInput

# {name} is a placeholder, and {{name}} is the text {name}. Any other brace is ordinary text.
_PLACEHOLDER = re.compile(r"\{(\{[A-Za-z_]\w*\})\}|\{([A-Za-z_]\w*)\}")
_SHELL_WORDS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_EXAMPLE = "Rscript ica.R {input} {output}"


def split(template: str) -> list[str]:
    """Quotes group words. A backslash is no escape, so that Windows paths keep theirs."""
    if not isinstance(template, str):
        raise BadInput(f"A command is one string, such as {_EXAMPLE!r}, not {template!r:.80}.")
    lexer = shlex.shlex(template, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        words = list(lexer)
    except ValueError:
        raise BadInput(f"A quote is not closed in the command: {template}") from None
    # In quotes, as in --sep ';', an operator is an ordinary argument to a shell too.
    unquoted_words = _QUOTED.sub("quoted", template).split()
    if operator := next((word for word in unquoted_words if word in _SHELL_WORDS), None):
        raise BadInput(
            f"No shell runs the command, so {operator} would be an argument in: {template}\n"
            "Put the line in a script, and run that."
        )
    for name in ("input", "output"):
        if name not in placeholders(words):
            raise BadInput(f"The command has no {{{name}}}: {template}\nWrite it as {_EXAMPLE}")
    if placeholders(words[:1]):
        raise BadInput(f"The command must begin with a program, not with {words[0]}.")
    return words


def placeholders(words: Iterable[str]) -> list[str]:
    names = (match[2] for word in words for match in _PLACEHOLDER.finditer(word))
    return list(dict.fromkeys(filter(None, names)))


def fill(words: Iterable[str], values: Mapping[str, object]) -> list[str]:
    """Fill the placeholders in one pass, so that a value is never filled again or split."""
    return [_PLACEHOLDER.sub(lambda m: m[1] or str(values[m[2]]), word) for word in words]
