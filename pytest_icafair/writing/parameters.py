"""What a target's signature and docstring say of each of its parameters."""

import ast
import inspect
import re
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..separators.signatures import named_parameters, takes_any_keyword
from ..separators.variants import is_literal

_SOME_COUNT = 10
_QUOTED_WORD = re.compile(r"""['"]([\w-]{1,30})['"]""")
# As in "maxsteps : int, default=512" and "seed : int, optional".
_OPTIONAL_ENTRY = re.compile(
    r"^[ \t]*(?P<name>[A-Za-z]\w*) : .*?(optional|default[=: ]+(?P<default>[^\s,]+))", re.MULTILINE
)


@dataclass(frozen=True)
class Parameter:
    name: str
    is_required: bool
    # Only a default that can be written as a literal is kept. Any other is ``...``.
    default: Any
    doc: str
    # The values that its annotation, its constraints or its type in the docstring allow.
    declared_values: tuple[Any, ...]
    # Other words that its description quotes. They may be no values at all.
    mentioned_values: tuple[str, ...]
    # A number, or None, that may switch a step on or off. It may be a poor choice.
    guessed_values: tuple[int | None, ...] = ()
    # False if it goes through ``**kwargs``, and only the docstring names it.
    is_in_signature: bool = True


def parameters_of(function: Callable[..., Any], doc: str) -> tuple[Parameter, ...]:
    found = []
    in_signature = named_parameters(function)
    named = in_signature | _documented_keywords(function, doc)
    for name, parameter in named.items():
        if name in ("self", "cls"):
            continue
        default, text = parameter.default, _description(name, doc, list(named))
        kind, _, prose = text.partition("\n")
        declared = [*_from_annotation(parameter.annotation), *_from_constraints(function, name)]
        # The docstring's "str or bool" counts only if nothing more exact lists the values.
        is_said_to_be_a_flag = re.search(r"\bbool", kind) and (default is None or not declared)
        if isinstance(default, bool) or is_said_to_be_a_flag:
            declared += [True, False]
        declared += _from_braces(text, default)
        mentioned = []
        if isinstance(default, str) and all(isinstance(each, bool) for each in declared):
            mentioned = _QUOTED_WORD.findall(f"{kind} {prose}")
        found.append(
            Parameter(
                name=name,
                is_required=default is inspect.Parameter.empty,
                default=default if _can_be_written(default) else ...,
                doc=text,
                declared_values=tuple(dict.fromkeys(declared)),
                mentioned_values=tuple(dict.fromkeys(mentioned)),
                guessed_values=() if declared else _switches(default, kind),
                is_in_signature=name in in_signature,
            )
        )
    return tuple(found)


def _switches(default: Any, kind: str) -> tuple[int | None, ...]:
    """``kind`` is the type that the docstring gives, as in "int or None"."""
    if default is None and re.search(r"\bint(eger)?\b", kind):
        return (_SOME_COUNT,)
    if type(default) in (int, float) and re.search(r"\bNone\b", kind):
        return (None,)
    return ()


def _documented_keywords(function: Callable[..., Any], doc: str) -> dict[str, inspect.Parameter]:
    """The parameters that a function takes through ``**kwargs``, if its docstring lists them."""
    if inspect.isclass(function) or not takes_any_keyword(function):
        return {}
    found = {}
    before_results = re.split(r"^\s*Returns?\s*$", doc, flags=re.MULTILINE)[0]
    for entry in _OPTIONAL_ENTRY.finditer(before_results):
        name = entry["name"]
        with suppress(ValueError, SyntaxError):  # a default in words, or a reserved name
            default = ast.literal_eval(entry["default"] or "None")
            found[name] = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
    return {name: each for name, each in found.items() if name not in named_parameters(function)}


def _can_be_written(value: Any) -> bool:
    return is_literal(value) and not re.search(r"\b(inf|nan)\b", repr(value))


def _description(name: str, doc: str, names: list[str]) -> str:
    """A parameter's entry in a numpy, Google or Sphinx docstring."""

    def heading(each: str) -> str:
        return rf"^[ \t]*(?:[-*] +)?(?::param +(?:\w+ +)?)?`*{each}`*[ \t]*(?=[:(]|-+ )"

    start = re.search(heading(re.escape(name)), doc, re.MULTILINE)
    if not start:
        return ""
    rest = doc[start.end() :]
    others = "|".join(map(re.escape, names))
    ends = rf"{heading(f'(?:{others})')}|^\s*(Returns?|Attributes|Notes|Examples?|:returns?)\b"
    end = re.compile(ends, re.MULTILINE).search(rest, 1)
    return rest[: end.start() if end else 600].strip()


def _from_annotation(annotation: Any) -> Iterator[Any]:
    if typing.get_origin(annotation) is typing.Literal:
        yield from filter(is_literal, typing.get_args(annotation))
    elif isinstance(annotation, str):  # under `from __future__ import annotations`
        for values in re.findall(r"Literal\[(.*?)\]", annotation):
            with suppress(ValueError, SyntaxError):
                yield from ast.literal_eval(f"[{values}]")
    else:
        for argument in typing.get_args(annotation):
            yield from _from_annotation(argument)


def _from_braces(description: str, default: Any) -> list[Any]:
    """The values in a type such as ``{4, 'tanh'}``, which may go on over several lines."""
    if not (braces := re.match(r"[^\n{]*\{([^{}]*)\}", description)):
        return []
    with suppress(ValueError, SyntaxError):  # some entries are in words, such as "callable"
        values = list(filter(is_literal, ast.literal_eval(f"[{braces[1]}]")))
        if repr(default) in map(repr, values):
            return values
    return _QUOTED_WORD.findall(braces[1]) if isinstance(default, str) else []


def _from_constraints(function: Any, name: str) -> Iterator[Any]:
    """scikit-learn's estimators list the values that each parameter may have."""
    constraints = getattr(function, "_parameter_constraints", {})
    for constraint in constraints.get(name, ()):
        allowed: set[Any] = getattr(constraint, "options", set())
        values = allowed - getattr(constraint, "deprecated", set())
        yield from sorted(filter(is_literal, values), key=repr)
