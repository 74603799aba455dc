"""The scenarios that ship with the plugin, and how a selection is resolved."""

import functools
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeAlias

from .._validation import BadInput, suggest
from ..mixtures.mixture import Mixture
from ..separators.base import Separator
from .files import read_scenarios
from .model import Scenario

Choice: TypeAlias = str | os.PathLike[str] | Scenario

# Each scenario, with the file that it came from if that was not the library.
Selection: TypeAlias = dict[Scenario, Path | None]

_PACKAGE = Path(__file__).parents[1]
# A wheel has the folder inside the package, and a checkout has it beside the package.
_FOLDER = (_PACKAGE if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent) / "scenarios"
# Kinds of source that have a file of their own, because most separators would skip all of it.
_BY_KIND = ("non-stationary", "coloured")
# The file for estimators that have partial_fit, which all others would skip.
_PARTIAL_FIT = "partial-fit"
# Files that only a separator which asks for them should get.
_ON_REQUEST = ("online", "online-rooms", "whitened")
# The files that make up each set.
SETS = {
    "quick": ("quick",),
    "standard": ("quick", "standard"),
    "full": ("quick", "standard", "full", *_BY_KIND, "eeg"),
    "eeg": ("eeg",),
    "complex": ("complex",),
    "online": ("online",),
    "whitened": ("whitened",),
}


@functools.cache
def _read(name: str) -> tuple[Scenario, ...]:
    return tuple(read_scenarios(_FOLDER / f"{name}.toml"))


def library(name: str = "full") -> tuple[Scenario, ...]:
    return tuple(_in_files(SETS[name]))


@functools.cache
def shipped() -> Selection:
    """Every scenario that comes with the plugin, including those that belong to no set."""
    others = sorted({file.stem for file in _FOLDER.glob("*.toml")} - set(SETS["full"]))
    return _in_files([*SETS["full"], *others])


def _files_for(separator: Separator) -> list[str]:
    """The files that the standard set has only for separators like this one."""
    if separator.form.scenario_file:
        return [separator.form.scenario_file]
    files = [kind for kind in _BY_KIND if kind in separator.kinds]
    return [*files, _PARTIAL_FIT] if "partial_fit" in separator.abilities else files


def names_a_file(choice: Choice) -> bool:
    return isinstance(choice, os.PathLike) or (
        isinstance(choice, str) and choice.partition("::")[0].lower().endswith(".toml")
    )


def select(
    choices: Choice | Iterable[Choice],
    folders: Sequence[Path] = (Path(),),
    own: Selection | None = None,
    separator: Separator | None = None,
) -> Selection:
    """Resolve sets, globs of names, ``FILE.toml`` and ``FILE.toml::GLOB``.

    A file is looked for in ``folders``, and a glob is matched against ``own`` and the library.
    ``!GLOB`` takes scenarios out of those that were chosen before it. With a ``separator``, each
    set and glob gives the scenarios that suit it.
    """
    chosen: Selection = {}
    several = isinstance(choices, Iterable) and not isinstance(choices, str)
    for choice in choices if several else [choices]:  # type: ignore[union-attr]
        if isinstance(choice, str) and choice.startswith("!"):
            left_out = matching(choice[1:], [*shipped(), *chosen])
            chosen = {each: file for each, file in chosen.items() if each not in left_out}
            continue
        found = _resolve(choice, folders, own or {})
        if separator is not None and isinstance(choice, str):
            found = _suited_to(separator, choice, found)
        chosen |= found
    for name, count in Counter(scenario.name for scenario in chosen).items():
        if count > 1:
            raise BadInput(f"Two scenarios have the name {name!r}. Rename one.")
    if not chosen:
        raise BadInput("scenarios is empty, so nothing would be judged.")
    return chosen


def _suited_to(separator: Separator, choice: str, found: Selection) -> Selection:
    if choice in separator.form.own_sets:
        return _in_files(separator.form.own_sets[choice])
    files = _files_for(separator)
    if choice in ("standard", "full"):
        return found | _in_files(files)
    # A glob such as *-offset should not bring in tests that were made for other separators.
    optional = (*_BY_KIND, _PARTIAL_FIT, *_ON_REQUEST)
    undeclared = _in_files(name for name in optional if name not in files)
    suited = {
        each: file
        for each, file in found.items()
        if each not in shipped()
        or (each not in undeclared and each.model in separator.form.usual_models)
    }
    return suited or found


def _in_files(names: Iterable[str]) -> Selection:
    return dict.fromkeys(scenario for name in names for scenario in _read(name))


def matching(glob: str, scenarios: Iterable[Scenario]) -> list[Scenario]:
    """The scenarios that a glob, or an exact name, matches. To match none is an error."""
    by_name = {scenario.name: scenario for scenario in scenarios}
    found = [each for name, each in by_name.items() if name == glob or fnmatchcase(name, glob)]
    if not found:
        raise BadInput(f"No scenario matches {glob!r}. {suggest(glob, [*SETS, *by_name])}")
    return found


def _resolve(choice: object, folders: Sequence[Path], own: Selection) -> Selection:
    if isinstance(choice, Scenario):
        return {choice: None}
    if isinstance(choice, str | os.PathLike) and names_a_file(choice):
        name, _, glob = os.fspath(choice).partition("::")
        places = [folder / Path(name).expanduser() for folder in folders]
        file = next(filter(Path.exists, places), places[0])
        return dict.fromkeys(matching(glob or "*", read_scenarios(file)), file)
    if not isinstance(choice, str):
        hint = ""
        if isinstance(choice, Mixture):
            hint = " To judge one mixture, use assert_sinr or assert_mer."
        raise BadInput(f"{choice!r:.80} is not a Scenario, a set, a glob or a TOML file.{hint}")
    found = library(choice) if choice in SETS else matching(choice, [*shipped(), *own])
    return {scenario: own.get(scenario) for scenario in found}
