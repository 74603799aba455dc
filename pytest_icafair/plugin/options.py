"""Command-line options and ini keys."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ..mixtures.recordings import Recordings

COMMAND = "--icafair-command"
# Without -v, the summary has a row for each test only in a run of at most this many tests.
_MAX_TABLE_ROWS = 30


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("icafair", "ICA conformance")

    def add(suffix: str, metavar: str, text: str, action: str = "store") -> None:
        group.addoption(f"--icafair{suffix}", metavar=metavar, help=text, action=action)

    def add_target(option: str, metavar: str, text: str) -> None:
        # To one list, so that they stay in the order typed.
        how: dict[str, Any] = {"dest": "icafair", "type": lambda value: (option, value)}
        group.addoption(option, metavar=metavar, help=text, action="append", **how)

    add_target("--icafair", "MODULE:NAME", "run the suite on this separator; repeat it to compare")
    add_target(
        COMMAND, "TEMPLATE", "run the suite on a program, as in 'Rscript ica.R {input} {output}'"
    )
    add("-write", "FILE", "try the --icafair separator, and write its tests to this new FILE")
    add("-keep", "DIR", "keep the files of each fit of a program in DIR, to try it by hand")
    add(
        "-sources",
        "KINDS",
        "the kinds of source that the separator handles, as in super-gaussian,coloured",
        "append",
    )
    sets = "quick, standard, full, eeg"
    add(
        "-scenarios",
        "SET",
        f"the scenarios to run: {sets}, a glob, FILE.toml or FILE.toml::GLOB",
        "append",
    )
    add("-like", "MODULE:NAME", "require the same answers as this other separator gives")
    add("-seed", "SEED", "the seed of every draw (default: 0)")
    add("-audio", "DIR", "recordings to use instead of generated audio")
    formats = ".json, .md, .html, .csv, .pdf, .svg or .png"
    add("-report", "FILE", f"write a {formats} report; may be repeated", "append")
    add("-baseline", "FILE", "fail the scenarios that score worse than in FILE")
    add("-fuzz", "EXAMPLES", "fuzz with this many examples, in place of the suite")
    add("-draws", "COUNT", "draw at least this many problems of each scenario that judges a score")
    group.addoption("--icafair-update", action="store_true", help="store scores in the baseline")
    group.addoption(
        "--icafair-exact", action="store_true", help="fail if any answer differs from the baseline"
    )
    group.addoption(
        "--icafair-fast",
        action="store_true",
        help="pass a scenario if its first fit is good enough",
    )
    for key in ("scenarios", "seed", "audio", "report", "baseline"):
        kind: Any = "linelist" if key == "report" else "string"
        parser.addini(f"icafair_{key}", f"default for --icafair-{key}", type=kind)


class Options:
    """What this run was asked for. An option overrides its ini key."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        option = config.option
        # An option's paths are relative to where pytest was started, and an ini key's to its file.
        self.folder = config.invocation_params.dir
        self.ini_folder = config.inipath.parent if config.inipath else self.folder
        # Pairs of an option, such as --icafair, and the separator that it names.
        self.targets: list[tuple[str, str]] = list(dict.fromkeys(option.icafair or []))
        self.sources = " ".join(option.icafair_sources or []).replace(",", " ").split() or None
        self.scenarios: list[str] = option.icafair_scenarios or []
        self.default_scenarios: str = config.getini("icafair_scenarios") or "standard"
        self.seed = _whole("seed", option.icafair_seed or self._ini_seed() or "0", least=0)
        self.fuzz = option.icafair_fuzz and _whole("fuzz", option.icafair_fuzz, least=1)
        self.draws = _whole("draws", option.icafair_draws or "0", least=0)
        self.like: str | None = option.icafair_like
        self.fast: bool = option.icafair_fast
        self.update: bool = option.icafair_update
        self.exact: bool = option.icafair_exact
        self.reports = self._paths("report")
        self.audio = next(iter(self._paths("audio")), None)
        self.baseline = next(iter(self._paths("baseline")), None)
        self.keep = _made(self.folder, option.icafair_keep) if option.icafair_keep else None
        # The baseline's entries, once the session has read them.
        self.stored: dict[str, dict[str, Any]] = {}
        if self.update and not self.baseline:
            raise pytest.UsageError("--icafair-update needs --icafair-baseline=FILE to write to.")
        if self.exact and (self.update or not self.baseline):
            raise pytest.UsageError(
                "--icafair-exact needs --icafair-baseline=FILE to compare with, and cannot go with "
                "--icafair-update."
            )
        for key in ("sources", "like"):
            if getattr(self, key) and not self.targets:
                raise pytest.UsageError(
                    f"--icafair-{key} needs --icafair or {COMMAND}. In a test, use {key}=."
                )
        if self.like and self.fuzz:
            raise pytest.UsageError("--icafair-like cannot go with --icafair-fuzz. Run each alone.")

    @cached_property
    def recordings(self) -> "Recordings | None":
        if self.audio is None:
            return None
        from ..mixtures.recordings import Recordings

        return Recordings(self.audio)

    def shows_table(self, n_tests: int) -> bool:
        """Whether the summary gives each test's figures."""
        return bool(self.config.option.verbose > 0 or n_tests <= _MAX_TABLE_ROWS)

    @property
    def ini_seed(self) -> int:
        """The seed of a run that does not give --icafair-seed."""
        return _whole("seed", self._ini_seed() or "0", least=0)

    def _ini_seed(self) -> str:
        try:
            return str(self.config.getini("icafair_seed"))
        except TypeError as error:  # pytest's own table in TOML keeps a number as a number
            raise pytest.UsageError(f"{error}. Put the seed in quotes.") from None

    def _paths(self, key: str) -> list[Path]:
        given, folder = self.config.getoption(f"icafair_{key}"), self.folder
        if not given:
            given, folder = self.config.getini(f"icafair_{key}") or [], self.ini_folder
        return [
            folder / Path(name).expanduser()
            for name in ([given] if isinstance(given, str) else given)
        ]


OPTIONS = pytest.StashKey[Options]()


def _made(parent: Path, name: str) -> Path:
    folder = parent / Path(name).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise pytest.UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    return folder


def _whole(name: str, text: str, least: int) -> int:
    if not text.isdecimal() or int(text) < least:
        raise pytest.UsageError(
            f"--icafair-{name} must be a whole number from {least}, not {text!r}."
        )
    return int(text)
