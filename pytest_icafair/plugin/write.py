"""``--icafair-write=FILE``: write a test file, and run no session."""

import sys
from functools import partial
from pathlib import Path

import pytest

from .._validation import BadInput
from ..separators.base import check_kinds
from ..writing.write import Request, write_test_file
from .options import COMMAND, Options
from .rerun import quoted, relative


def write(config: pytest.Config) -> pytest.ExitCode:
    options, say = Options(config), partial(print, flush=True)
    if len(options.targets) != 1 or options.targets[0][0] == COMMAND:
        raise pytest.UsageError("--icafair-write needs exactly one --icafair=MODULE:NAME.")
    file = options.folder / Path(config.option.icafair_write).expanduser()
    if file.suffix != ".py":
        raise pytest.UsageError(f"--icafair-write needs a Python file, and {file.name} is not one.")
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")  # a finding may hold σ, whatever the console
    try:
        request = Request(
            target=options.targets[0][1],
            file=file,
            folder=options.folder,
            seed=options.seed,
            suite_seed=options.ini_seed,
            sources=options.sources and check_kinds(options.sources),
        )
        passes = write_test_file(request, say)
    except BadInput as error:
        say(f"\n{error}")
        return pytest.ExitCode.TESTS_FAILED
    name = relative(file, options.folder)
    if not passes:
        say(f"\nWrote {name}, but some of its tests still fail. Run it to see which.")
        return pytest.ExitCode.TESTS_FAILED
    baseline = Path(name).with_name("ica-baseline.json")
    say(f"\nWrote {name}, which passes. Check its comments, then store a baseline:")
    say(f"  {quoted(['pytest', name, f'--icafair-baseline={baseline}', '--icafair-update'])}")
    return pytest.ExitCode.OK
