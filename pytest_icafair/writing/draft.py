"""The test file as data, and as text."""

import os
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..separators.base import DEFAULT_KINDS
from .layout import INDENT, WIDTH, bracketed, comment, entries, growing_list, literal, plain
from .options import Grid
from .recipe import Recipe, adapter_of
from .source import library_imports

MAIN, DEFAULTS, FUZZ = "test_ica", "test_defaults", "test_fuzz"
BRIEF, WHITENED = "test_other_options", "test_whitened"
# The tests of the values that the main test does not have, with their scenarios.
SIDE_TESTS = {BRIEF: "quick", WHITENED: "whitened"}

# The fewest characters that a reason is cut to.
_LEAST_REASON = 24


@dataclass(frozen=True, kw_only=True)
class Draft:
    recipe: Recipe
    kinds: tuple[str, ...] | None
    # The main suite.
    scenarios: tuple[str, ...]
    fast: bool
    options: tuple[Grid, ...] = ()
    promises: tuple[str, ...] = ()
    # What holds only with the default options.
    default_promises: tuple[str, ...] = ()
    like: str | None = None
    # The values of options that each of the side tests has.
    side_options: dict[str, Grid] = field(default_factory=dict)
    # The arguments of the fuzz test, or None if there is to be no such test.
    fuzz: dict[str, Any] | None = None
    xfail: dict[str, str] = field(default_factory=dict)
    # Options that are not tested, and tests that cannot be run, each with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    # Where the file will be, and the folder that the target can only be imported from.
    file: Path
    import_folder: Path | None = None
    is_first_party: bool = False


def as_text(draft: Draft, *, brief: bool = False) -> str:
    """``brief`` cuts reasons short, so that the file has fewer lines."""
    adapter = adapter_of(draft.recipe)
    assumed = [line for text in _assumptions(draft) for line in comment(text)]
    blocks = [[*assumed, *adapter.functions]] if adapter.functions else []
    settings = adapter.statements if adapter.functions else [*assumed, *adapter.statements]
    settings = [*settings, *_settings(draft, brief)]
    blocks.append([*settings, *([""] if settings else []), *_tests(draft, adapter.name)])
    body = "\n\n\n".join("\n".join(block) for block in blocks)
    gap = "\n\n\n" if adapter.functions else "\n\n"
    docstring = (
        '"""Tests that the ICA separates. Written by pytest --icafair-write; yours to edit."""'
    )
    return f"{docstring}\n\n{_imports(draft, body)}{gap}{body}\n"


def _imports(draft: Draft, body: str) -> str:
    lines, target = library_imports(body), draft.recipe.target.import_line
    if draft.import_folder:
        way_up = Path(os.path.relpath(draft.import_folder, draft.file.parent)).as_posix()
        path = f"sys.path.insert(0, str(Path(__file__).parent / {literal(way_up)}))"
        return "\n".join(["import sys", "from pathlib import Path", "", *lines, "", path, target])
    if draft.is_first_party:
        return "\n".join([*lines, "", target])
    return "\n".join(sorted([*lines, target], key=lambda line: (line[0] == "f", line.lower())))


def _assumptions(draft: Draft) -> Iterator[str]:
    """What may be a convention or a fault. Only the maintainer can tell."""
    recipe, assumed = draft.recipe, []
    usual_axes = "samples, channels" if recipe.as_estimator else "channels, samples"
    if not recipe.feed.is_plain or recipe.feed.axes != usual_axes:
        assumed.append(f"it takes {recipe.feed.description}")
    unmixing = recipe.parts.get("unmixing") or ""
    for part in ("unmixing", "mixing"):
        if re.search(r"\.T\b|swapaxes", recipe.parts.get(part) or ""):
            assumed.append(f"its {part} matrix is meant to be transposed")
    if (other := recipe.other_unmixing) and other.is_transposed:
        assumed.append(f"{other.option}={other.value!r} is meant to transpose its matrix")
    if "conj" in unmixing:
        assumed.append("its filters are meant to be conjugated")
    if "@" in unmixing.removesuffix(" @ K"):
        assumed.append("its unmixing is a rotation times a whitening")
    if (
        recipe.parts.keys() & {"unmixing", "mixing", "sources"} == {"mixing"}
        and not recipe.as_estimator
    ):
        assumed.append("its matrix is meant to be the mixing, not the unmixing")
    if invented := [each for each in recipe.arguments if each.is_invented]:
        values = ", ".join(f"{each.name}={each.expression}" for each in invented)
        assumed.append(f"it is fair to set {values}")
    if not recipe.is_aligned:
        assumed.append("a later step aligns its bins")
    missing = [each for each in DEFAULT_KINDS if each not in (draft.kinds or DEFAULT_KINDS)]
    # If we make the matrices, it is they that decide what can be separated.
    if missing and not recipe.feed.kind:
        assumed.append(f"it is not meant for {' or '.join(missing)} sources, which it fails")
    if assumed:
        yield f"Assumed, for you to check: {'; '.join(assumed)}."
    yield from (f"Check: {finding}" for finding in recipe.findings)


def _settings(draft: Draft, brief: bool) -> Iterator[str]:
    if draft.left_out:
        reasons: dict[str, list[str]] = {}
        for name, reason in draft.left_out.items():
            reasons.setdefault(_shortened(reason, 50), []).append(name)
        text = "; ".join(f"{', '.join(names)} ({reason})" for reason, names in reasons.items())
        if brief:
            text = ", ".join(draft.left_out)
        yield from comment(_shortened(f"Left out: {text}.", WIDTH - 2 if brief else 3 * WIDTH))
    if len(draft.options) == 1:
        yield from bracketed("OPTIONS = {", entries(draft.options[0]), "}")
    elif draft.options:
        yield from _list_of_grids(draft.options)
    if len(others := _grids_of(draft.side_options.get(BRIEF, {}))) > 1:
        yield from growing_list("OTHERS", list(map(literal, others)))
    if draft.promises:
        yield from growing_list("PROMISES", list(map(literal, draft.promises)))
    if draft.xfail:
        yield "KNOWN = {"
        for pattern, reason in draft.xfail.items():
            yield from _entry(pattern, reason, brief)
        yield "}"


def _list_of_grids(grids: tuple[Grid, ...]) -> Iterator[str]:
    if len(line := f"OPTIONS = {literal(list(grids))}") <= WIDTH:
        yield line
        return
    yield "OPTIONS = ["
    for grid in grids:
        yield from bracketed("{", entries(grid), "},", INDENT)
    yield "]"


def _entry(pattern: str, reason: str, brief: bool) -> list[str]:
    start, reason = f"{INDENT}{literal(pattern)}: ", re.split(r"(?<=\w\.) ", reason)[0]
    room = WIDTH - len(start) - len('"",')
    if (brief and room >= _LEAST_REASON) or len(plain(reason)) <= room:
        return [f"{start}{literal(_shortened(reason, room))},"]
    inner = 2 * INDENT
    return [f"{start}(", inner + literal(_shortened(reason, WIDTH - len(inner) - 2)), f"{INDENT}),"]


def _shortened(text: str, width: int) -> str:
    return textwrap.shorten(plain(text), width, placeholder="...")


def _tests(draft: Draft, separator: str) -> Iterator[str]:
    is_usual = draft.kinds in (None, DEFAULT_KINDS)
    sources = [] if is_usual else [f"sources={literal(list(draft.kinds or ()))}"]
    fast = ["fast=True"] if draft.fast else []
    known = ["xfail=KNOWN"] if draft.xfail else []

    scenarios = draft.scenarios[0] if len(draft.scenarios) == 1 else list(draft.scenarios)
    main = [separator, f"scenarios={literal(scenarios)}", *sources]
    if draft.options:
        main.append("options=OPTIONS")
    if draft.promises:
        main.append("promises=PROMISES")
    like = [f"like=reference.{draft.like}"] if draft.like else []
    yield from _call(MAIN, "conformance", [*main, *([] if draft.options else like), *known, *fast])

    # A reference has none of the options, so it is compared with the defaults only.
    if draft.default_promises or (like and draft.options):
        like = like if draft.options else []
        suffix = "" if draft.kinds else "-room"
        names = [f"promise-{name}{suffix}" for name in draft.default_promises]
        names = names or ["parity-one-kind" if draft.kinds else "parity-room"]
        defaults = [separator, f"scenarios={literal(names)}", *sources, *like, *fast]
        yield from _call(DEFAULTS, "conformance", defaults)
    for name, grid in draft.side_options.items():
        if grid:
            yield from _side_test(draft, separator, name)
    if draft.fuzz is not None:
        keywords = [f"{name}={literal(value)}" for name, value in draft.fuzz.items()]
        yield from _call(FUZZ, "fuzz", [separator, *sources, *known, *keywords])


def _side_test(draft: Draft, separator: str, name: str) -> Iterator[str]:
    grids = _grids_of(draft.side_options[name])
    arguments = [separator, f"scenarios={literal(SIDE_TESTS[name])}"]
    # The whitened scenarios draw the first kind of source, and the quick ones draw every kind.
    if draft.kinds and (name == BRIEF or draft.kinds[0] != DEFAULT_KINDS[0]):
        arguments.append(f"sources={literal([draft.kinds[0]])}")
    if len(grids) == 1:
        arguments.append(f"options={literal(grids[0])}")
    else:
        arguments.append("options=OTHERS" if name == BRIEF else f"options={literal(grids)}")
    yield from _call(name, "conformance", [*arguments, *(["fast=True"] if draft.fast else [])])


def _grids_of(values_by_option: Grid) -> list[Grid]:
    """A grid for each option, since its values were not tried together with the others."""
    return [{option: values} for option, values in values_by_option.items()]


def _call(name: str, function: str, arguments: list[str]) -> Iterator[str]:
    for line in bracketed(f"{name} = {function}(", arguments):
        keyword = re.fullmatch(rf"{INDENT}(\w+=\[)(.*)\],", line)
        if len(line) > WIDTH and keyword:
            items = re.split(r"(?<=\}), " if "{" in line else ", ", keyword[2])
            yield from bracketed(keyword[1], items, "],", INDENT)
        else:
            yield line
