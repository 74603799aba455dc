"""A separator that is a program, in any language."""

import itertools
import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from .._validation import BadInput, number
from ..metrics.arrays import Array
from .base import Instance, Separator, Settings
from .fit_folders import fit_folder, kept
from .hangs import Hangs, Job
from .matrix_text import read_output, write_input
from .program import PersistentProgram, Program
from .separation import Separation
from .template import fill, placeholders, split

# The placeholders that we fill: with files, and with settings.
_FILES, _TOLD = ("input", "output"), ("n_sources", "seed")
_UNTESTABLE = {
    "complex": "needs complex numbers, which a command's text cannot carry",
    **dict.fromkeys(("float32", "int16"), "needs a dtype, which a command's text cannot carry"),
    **dict.fromkeys(("fortran", "strided"), "needs a layout, which a command's text cannot carry"),
    **dict.fromkeys(
        ("no-warnings", "no-overflow"),
        "needs warnings, which cannot be told from the rest that a command prints",
    ),
    **dict.fromkeys(("input-unchanged", "error-state"), "needs a separator that runs in Python"),
}


@dataclass(frozen=True, eq=False, repr=False)
class CommandLine:
    """What ``command`` returns. Its variants share the program and the count of hangs."""

    name: str
    program: Program
    # The end of the command line, starting at the first word that has a placeholder.
    job: Sequence[str]
    options: Mapping[str, Any] = field(default_factory=dict)
    hangs: defaultdict[str, Hangs] = field(default_factory=lambda: defaultdict(Hangs))

    def __repr__(self) -> str:
        return f"command({self.name!r})"


def command(template: str, *, timeout: float = 60, persistent: bool = False) -> CommandLine:
    """Make a separator of a program, in any language.

    Parameters
    ----------
    template : str
        The command line, which no shell reads. The program gets ``{input}``, a CSV file of
        (samples, channels) with no header. It writes ``{output}``: the unmixing (outputs,
        channels) or the sources (samples, outputs). ``{n_sources}``, ``{seed}`` and the names in
        ``options=`` are filled too. Write ``{{name}}`` for the text ``{name}``.
    timeout : float
        The seconds after which a fit is killed.
    persistent : bool
        Start the program once, with the words before the first placeholder. For each fit it reads
        a line: the other words and then a file to create when it is done, with tabs between them.

    Returns
    -------
    separator
        For ``conformance``, ``fuzz``, ``check`` and ``like=``.

    Examples
    --------
    In a test file::

        test_r = conformance(command("Rscript ica.R {input} {output} {n_sources} {seed}"))
    """
    words = split(template)
    if (seconds := number("timeout", timeout)) <= 0:
        raise BadInput(f"timeout must be above 0 seconds, not {timeout}.")
    start = list(itertools.takewhile(lambda word: not placeholders([word]), words))
    program = (PersistentProgram if persistent else Program)(fill(start, {}), seconds)
    return CommandLine(" ".join(template.split()), program, words[len(start) :])


class Command(Separator):
    target: CommandLine

    def __init__(self, target: CommandLine, sources: Collection[str] | None) -> None:
        super().__init__(target, sources)
        self.own_name, self.untestable = target.name, _UNTESTABLE
        self._last_folder: Path | None = None
        for name in set(_TOLD) & self.options().keys():
            if name in target.options:
                self._note_fixed(name, target.options[name])
            else:
                self._note_filled([name])

    @staticmethod
    def accepts(target: Any) -> bool:
        return isinstance(target, CommandLine)

    def options(self) -> dict[str, Any]:
        names = (name for name in placeholders(self.target.job) if name not in _FILES)
        return {name: self.target.options.get(name, ...) for name in names}

    def _no_such_option(self, name: str) -> str:
        return f"The command has no place for the option {name!r}. Add {{{name}}}."

    def _configured(self, options: Mapping[str, Any]) -> CommandLine:
        return replace(self.target, options={**self.target.options, **options})

    def check_options(self) -> None:
        for name, value in self.options().items():
            if value is ... and name not in _TOLD:
                ours = ", ".join(f"{{{each}}}" for each in (*_FILES, *_TOLD))
                raise BadInput(
                    f"Nothing fills {{{name}}} in the command. Use one of {ours}, give its values "
                    f"in options=, or write {{{{{name}}}}} for the text itself."
                )
        self.target.program.check(fill(self.target.job, self._values(Path(), None)))

    def prepare(self, folder: Path) -> None:
        self.target.program.folder = folder
        self.target.program.find()

    def close(self) -> None:
        self.target.program.close()

    def check_ready(self) -> None:
        # Outside a suite, nothing has checked these yet.
        if not self.target.program.is_found:
            self.check_options()
            self.target.program.find()

    def build(self, settings: Settings) -> Instance:
        return Instance(partial(self._separate, settings))

    def _separate(self, settings: Settings, X: Array) -> Separation:
        hangs, job = self.target.hangs[repr(self.target.options)], Job(X, settings)
        self._last_folder = None
        self.check_options()  # a failure is explained by leaving options out, one at a time
        hangs.refuse_if_it_always_hangs(self._run_program, job)
        with fit_folder() as folder:
            self._last_folder = folder
            hangs.run(self._run_program, folder, job)
            return read_output(self._values(folder, settings)["output"], *X.shape)

    def _run_program(self, folder: Path, job: Job) -> None:
        program, values = self.target.program, self._values(folder, job.settings)
        words, output = fill(self.target.job, values), values["output"]
        write_input(values["input"], job.X)
        if kept():
            line = f"cd {shlex.quote(str(program.folder))} && {program.by_hand(words, output)}\n"
            (folder / "command.sh").write_text(line, "utf-8", "surrogateescape")
        program.run(words, output)

    def hint(self, problem: str, X: Array) -> str:
        if self._last_folder is None:
            return ""
        if kept():
            return f"\nThis fit's input.csv and command.sh are in {self._last_folder}"
        return f"\n{self.footnote()}"

    def footnote(self) -> str:
        if fits := kept():
            return f"Each fit's files are in {fits.folder}, numbered in order from 0."
        return "To get the input and try it by hand, rerun with --icafair-keep=DIR."

    def _values(self, folder: Path, settings: Settings | None) -> dict[str, Any]:
        files = {name: folder / f"{name}.csv" for name in _FILES}
        told = {name: getattr(settings, name, None) for name in _TOLD}
        return {**files, **told, **self.target.options}
