"""One way to call a target and to read its answer, and the adapter's source code for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..separators.estimator import SETTING_OF
from ..separators.function import SETTING_NAMES
from ..separators.instance import ATTRIBUTES
from .feeds import Feed
from .layout import INDENT, assignment, bracketed, literal
from .target import Target

# The variables that an adapter can be given, in the order of its signature.
SETTINGS = ("n_sources", "seed", "max_iter", "w_init")
# What to call the items of a tuple, by the part that each is used for.
_ITEM_NAMES = {"unmixing": ("W", "whitening"), "mixing": ("A",), "sources": ("S",)}


@dataclass(frozen=True)
class Argument:
    """A keyword that the target is given."""

    name: str
    expression: str
    # The adapter's variable that the expression uses, and its default as source code.
    setting: str | None = None
    default: str | None = None
    # Whether it goes to the method, and not to the function or the constructor.
    of_method: bool = False

    @property
    def is_invented(self) -> bool:
        """Whether it is a number that we chose, because the target has no default that works."""
        return self.expression[0].isdigit()


@dataclass(frozen=True)
class OtherUnmixing:
    """The expression that gives the unmixing when one option has one value."""

    option: str
    value: Any
    expression: str
    is_transposed: bool = False

    @property
    def condition(self) -> str:
        operator = "is" if self.value is None or isinstance(self.value, bool) else "=="
        # None is also what get() gives for an option that was not passed.
        absent = ", True" if self.value is None else ""
        return f"options.get({literal(self.option)}{absent}) {operator} {literal(self.value)}"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    target: Target
    feed: Feed
    # A template that turns an array into a tensor.
    convert: str | None = None
    # Whether ``estimator(...)`` runs it. Otherwise the adapter is a function.
    as_estimator: bool = False
    # For a class that a function runs: the method to call, and whether it gets the data.
    method: str | None = None
    data_in_constructor: bool = False
    # The methods that are called first, and whether the method is called once for each iteration.
    preparations: tuple[str, ...] = ()
    is_repeated: bool = False
    arguments: tuple[Argument, ...] = ()
    # For each field of a Separation, the expression that gives it. None switches a part off.
    parts: dict[str, str | None] = field(default_factory=dict)
    other_unmixing: OtherUnmixing | None = None
    # The length of the result, if it is a tuple.
    n_items: int = 0
    is_aligned: bool = True
    takes_options: bool = False
    # What looks like a fault.
    findings: tuple[str, ...] = ()

    def __str__(self) -> str:
        call = self.target.name + (f"(...).{self.method}" if self.method else "")
        tensor = {None: "", TENSOR: " as a tensor", SINGLE_TENSOR: " as a float32 tensor"}
        return f"{call} on {self.feed.description}{tensor[self.convert]}"

    def uses(self, setting: str) -> bool:
        return any(argument.setting == setting for argument in self.arguments)


TENSOR, SINGLE_TENSOR = "torch.from_numpy({})", "torch.from_numpy({}).float()"


@dataclass(frozen=True)
class Adapter:
    # Functions, which come first, and then any statement that wraps them.
    functions: list[str]
    statements: list[str]
    # The expression that names the separator.
    name: str


def adapter_of(recipe: Recipe) -> Adapter:
    if recipe.target.kind == "ready":
        return Adapter([], [], recipe.target.name)
    if recipe.as_estimator:
        return _estimator_adapter(recipe)
    functions, name = [], recipe.target.name
    if not _needs_no_function(recipe):
        functions, name = _function(recipe, is_probe=False), "adapted"
    if not recipe.feed.wrapper:
        return Adapter(functions, [], name)
    arguments = [name, f"axes={literal(recipe.feed.axes)}"]
    if not recipe.is_aligned:
        arguments.append("aligned=False")
    return Adapter(
        functions, bracketed(f"separator = {recipe.feed.wrapper}(", arguments), "separator"
    )


def probe_of(recipe: Recipe) -> Adapter:
    """Like the adapter, but a function returns all its variables, to be searched for the answer."""
    if recipe.as_estimator:
        return _estimator_adapter(recipe)
    return Adapter(_function(recipe, is_probe=True), [], "adapted")


def _estimator_adapter(recipe: Recipe) -> Adapter:
    functions, name = [], recipe.target.name
    has_usual_names = all(map(_is_usual_for_an_estimator, recipe.arguments))
    if recipe.target.kind == "class" and not has_usual_names:
        functions = bracketed("def make(", _signature(recipe), "):")
        functions += bracketed(f"return {name}(", _keywords(recipe), indent=INDENT)
        name = "make"
    arguments = [name]
    if recipe.feed.axes != "samples, channels":
        arguments.append(f"axes={literal(recipe.feed.axes)}")
    if recipe.convert:
        function = "torch.from_numpy" if recipe.convert == TENSOR else f"lambda X: {recipe.convert}"
        arguments.append(f"convert={function.format('X')}")
    for part, expression in recipe.parts.items():
        if expression is None:
            arguments.append(f"{part}=lambda model: None")
        elif expression == f"model.{ATTRIBUTES.get(part)}":
            continue
        elif re.fullmatch(r"model(\.\w+)+", expression):
            arguments.append(f"{part}={literal(expression.removeprefix('model.'))}")
        else:
            arguments.append(f"{part}=lambda model: {expression}")
    if arguments == [recipe.target.name]:
        return Adapter([], [], name)
    return Adapter(functions, bracketed("separator = estimator(", arguments), "separator")


def _is_usual_for_an_estimator(argument: Argument) -> bool:
    is_unchanged = argument.expression == argument.setting
    return is_unchanged and SETTING_OF.get(argument.name, argument.name) == argument.setting


def _needs_no_function(recipe: Recipe) -> bool:
    """Whether the target can be given to the suite as it is."""
    if recipe.target.kind != "function" or recipe.feed.data != "X":
        return False
    if recipe.convert or recipe.other_unmixing:
        return False
    is_one_array = list(recipe.parts.values()) == ["result"] and "mixing" not in recipe.parts
    every_name = {name for names in SETTING_NAMES.values() for name in names}
    # The suite fills each parameter that has one of these names, so all must mean what they say.
    filled = every_name & {each.name for each in recipe.target.parameters if each.is_in_signature}
    given = {each.name for each in recipe.arguments if each.setting}
    is_all_given = filled == given and len(given) == len(recipe.arguments)
    return is_all_given and (is_one_array or recipe.parts == {"separation": "result"})


def _function(recipe: Recipe, *, is_probe: bool) -> list[str]:
    parts, result = dict(recipe.parts), "result"
    if other := recipe.other_unmixing:
        parts["unmixing"] = f"{other.expression} if {other.condition} else {parts['unmixing']}"
    if recipe.n_items and not is_probe:
        result, parts = _unpacked(parts, recipe.n_items)
    elif not (is_probe or any("result" in str(each) for each in parts.values())):
        result = ""
    lines = bracketed("def adapted(", ["X", *_signature(recipe)], "):")
    lines += [INDENT + line for line in recipe.feed.lines]
    lines += _calls(recipe, f"{result} = " if result else "")
    if is_probe:
        return [*lines, f"{INDENT}return locals()"]
    if other:
        lines += assignment("unmixing", str(parts["unmixing"]), INDENT)
        parts["unmixing"] = "unmixing"
    return lines + _return_statement(parts)


def _calls(recipe: Recipe, stored_as: str) -> Iterator[str]:
    data, name = (recipe.convert or "{}").format(recipe.feed.data), recipe.target.name
    if recipe.target.kind == "function":
        yield from bracketed(f"{stored_as}{name}(", [data, *_keywords(recipe)], indent=INDENT)
        return
    first, second = ([data], []) if recipe.data_in_constructor else ([], [data])
    yield from bracketed(f"model = {name}(", [*first, *_keywords(recipe)], indent=INDENT)
    yield from (f"{INDENT}model.{each}()" for each in recipe.preparations)
    if recipe.is_repeated:
        yield f"{INDENT}for _ in range({recipe.feed.n_iterations}):"
        yield f"{2 * INDENT}{stored_as}model.{recipe.method}()"
    elif recipe.method:
        method = "model" if recipe.method == "__call__" else f"model.{recipe.method}"
        keywords = _keywords(recipe, of_method=True)
        yield from bracketed(f"{stored_as}{method}(", [*second, *keywords], indent=INDENT)


def _return_statement(parts: dict[str, str | None]) -> list[str]:
    if "separation" in parts:
        return [f"{INDENT}return {parts['separation']}"]
    keywords = [f"{part}={expression}" for part, expression in parts.items() if expression]
    return bracketed("return Separation(", keywords, indent=INDENT)


def _unpacked(parts: dict[str, str | None], n_items: int) -> tuple[str, dict[str, str | None]]:
    """The names that a tuple is unpacked into, and the parts in those names."""
    names = ["_"] * n_items
    item = re.compile(r"result\[(\d+)\]")
    for part, expression in parts.items():
        indices = dict.fromkeys(map(int, item.findall(expression or "")))
        for index, name in zip(indices, _ITEM_NAMES.get(part, (part,)), strict=False):
            names[index] = name if names[index] == "_" else names[index]
    renamed = {
        part: expression and item.sub(lambda match: names[int(match[1])], expression)
        for part, expression in parts.items()
    }
    return ", ".join(names), renamed


def _signature(recipe: Recipe) -> list[str]:
    defaults = {each.setting: each.default for each in recipe.arguments if each.setting}
    if recipe.feed.is_whitened:
        defaults["n_sources"] = None
    required = [name for name in SETTINGS if name in defaults and defaults[name] is None]
    optional = [f"{name}={defaults[name]}" for name in SETTINGS if defaults.get(name)]
    return [*required, *optional, *(["**options"] if recipe.takes_options else [])]


def _keywords(recipe: Recipe, of_method: bool = False) -> list[str]:
    chosen = [each for each in recipe.arguments if each.of_method == of_method]
    keywords = [f"{each.name}={each.expression}" for each in chosen]
    return [*keywords, "**options"] if recipe.takes_options and not of_method else keywords
