"""The scenarios that ship with the plugin, and how a selection is resolved."""

import functools
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
# A glob brings in these files only if it matches nothing else.
_ONLY_IF_NAMED = ("complex", "requested-complex")
# The files that make up each set.
SETS = {
    "quick": ("quick",),
    "standard": ("quick", "standard"),
    "full": ("quick", "standard", "full", *_BY_KIND, "eeg"),
    "eeg": ("eeg",),
    "complex": ("complex",),
    "online": ("online",),
}


@functools.cache
def _read(name: str) -> tuple[Scenario, ...]:
    return tuple(read_scenarios(_FOLDER / f"{name}.toml"))


def library(name: str = "full") -> tuple[Scenario, ...]:
    return tuple(scenario for file in SETS[name] for scenario in _read(file))


@functools.cache
def shipped() -> Selection:
    """Every scenario that comes with the plugin, including those that belong to no set."""
    others = sorted({file.stem for file in _FOLDER.glob("*.toml")} - set(SETS["full"]))
    return dict.fromkeys([*library(), *(each for name in others for each in _read(name))])


def files_for(separator: Separator) -> list[str]:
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
    files: Sequence[str] | None = None,
    own_sets: Mapping[str, Sequence[str]] | None = None,
) -> Selection:
    """Resolve sets, globs of names, ``FILE.toml`` and ``FILE.toml::GLOB``.

    A file is looked for in ``folders``, and a glob is matched against ``own`` and the library.
    ``!GLOB`` takes scenarios out of those that were chosen before it. ``files`` are those that
    ``files_for`` gives for the separator, and are added to the sets "standard" and "full".
    ``own_sets`` gives the files that take the place of a set, as ``Form.own_sets`` does.
    """
    chosen: Selection = {}
    several = isinstance(choices, Iterable) and not isinstance(choices, str)
    for choice in choices if several else [choices]:  # type: ignore[union-attr]
        if isinstance(choice, str) and choice.startswith("!"):
            left_out = matching(choice[1:], [*shipped(), *chosen])
            chosen = {each: file for each, file in chosen.items() if each not in left_out}
            continue
        if own_sets and isinstance(choice, str) and choice in own_sets:
            chosen |= dict.fromkeys(each for name in own_sets[choice] for each in _read(name))
            continue
        found = _resolve(choice, folders, own or {})
        if files is not None and isinstance(choice, str):
            found = _suited_to_the_separator(found, choice, files)
        chosen |= found
    for name, count in Counter(scenario.name for scenario in chosen).items():
        if count > 1:
            raise BadInput(f"Two scenarios have the name {name!r}. Rename one.")
    if not chosen:
        raise BadInput("scenarios is empty, so nothing would be judged.")
    return chosen


def _suited_to_the_separator(found: Selection, choice: str, files: Sequence[str]) -> Selection:
    if choice in ("standard", "full"):
        return found | dict.fromkeys(scenario for name in files for scenario in _read(name))
    if choice == "online" and "rooms" in files:
        return dict.fromkeys(_read("online-rooms"))
    # A glob such as noise-* should not bring in a skipped test for every undeclared kind.
    unsuited = [name for name in (*_BY_KIND, _PARTIAL_FIT) if name not in files]
    undeclared = {each for name in (*unsuited, *_ONLY_IF_NAMED) for each in _read(name)}
    suited = {each: file for each, file in found.items() if file or each not in undeclared}
    return suited or found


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
