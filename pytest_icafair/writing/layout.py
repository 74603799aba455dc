"""Python source that is laid out as ruff would format it."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

WIDTH = 88
INDENT = "    "


def literal(value: Any) -> str:
    """A value as source code on one line. Text stays text, whatever it holds."""
    if isinstance(value, str):
        return repr(value) if '"' in value or not value.isascii() else json.dumps(value)
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(entries(value))}}}"
    return repr(value)


def entries(mapping: dict[Any, Any]) -> list[str]:
    return [f"{literal(key)}: {literal(value)}" for key, value in mapping.items()]


def bracketed(start: str, items: Sequence[str], end: str = ")", indent: str = "") -> list[str]:
    """The lines of a call, a signature or a collection. ``start`` ends in its opening bracket."""
    joined, inner = ", ".join(items), indent + INDENT
    if len(line := f"{indent}{start}{joined}{end}") <= WIDTH:
        return [line]
    if start.endswith("(") and len(inner + joined) <= WIDTH:
        return [indent + start, inner + joined, indent + end]
    return [indent + start, *(f"{inner}{item}," for item in items), indent + end]


def assignment(name: str, expression: str, indent: str = "") -> list[str]:
    if len(line := f"{indent}{name} = {expression}") <= WIDTH:
        return [line]
    return [f"{indent}{name} = (", f"{indent}{INDENT}{expression}", f"{indent})"]


def growing_list(name: str, items: Sequence[str]) -> list[str]:
    """A list that is built on few lines, where ruff would give each item a line of its own."""
    lines = [f"{name} = [{items[0]}]"]
    for item in items[1:]:
        if len(longer := f"{lines[-1].removesuffix(']')}, {item}]") <= WIDTH:
            lines[-1] = longer
        else:
            lines.append(f"{name} += [{item}]")
    return lines


def comment(text: str, indent: str = "") -> list[str]:
    prefix = f"{indent}# "
    return textwrap.wrap(
        plain(text), WIDTH, initial_indent=prefix, subsequent_indent=prefix, break_on_hyphens=False
    )


def plain(text: str) -> str:
    """On one line, in printable ASCII, and with no double quotes or backslashes to escape."""
    for sign, words in {"σ": "sigma", "×": "x", "−": "-", "…": "...", '"': "'", "\\": "/"}.items():
        text = text.replace(sign, words)
    return "".join(each if " " <= each <= "~" else "?" for each in " ".join(text.split()))
