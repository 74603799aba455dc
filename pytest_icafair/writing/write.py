"""The whole of ``--icafair-write``, from the target's name to its file."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from .._text import some
from .._validation import BadInput, load_target
from ..baselines.size import FAST_DRAWS
from .calls import CallSearch
from .draft import BRIEF, WHITENED, Draft
from .known import Result
from .rehearsal import Rehearsal
from .revision import Revision
from .survey import Survey, Surveyor
from .target import Target, describe
from .worker import Lost, Worker

_MOST_RUNS = 12
_SECONDS_TO_DESCRIBE = 60
# The fuzz test's bounds. A slow method gets a few small problems.
_SMALL = {"n_sources": (2, 4), "n_samples": (200, 8000)}
_FUZZING: dict[str, dict[str, Any]] = {
    "plain": {"examples": 30},
    "fast": {"examples": 5, **_SMALL},
    "quick": {"examples": 2, **_SMALL},
}


@dataclass(frozen=True, kw_only=True)
class Request:
    # module:name
    target: str
    file: Path
    # Where pytest was started.
    folder: Path
    # Seeds the probes. The draft is run with the seed that the file will have.
    seed: int
    suite_seed: int
    sources: Sequence[str] | None


def write_test_file(request: Request, say: Callable[[str], None]) -> bool:
    """Say whether the file that was written passes."""
    if os.path.lexists(request.file):
        raise BadInput(f"{request.file} exists, and is never overwritten. Name a new file.")
    is_on_path = str(request.folder) in _path_without_the_current_folder()
    if str(request.folder) not in sys.path:
        sys.path.insert(0, str(request.folder))
    with tempfile.TemporaryDirectory(prefix="icafair-") as name:
        survey = _examine(request, Path(name), say)
        revision = Revision(_first_draft(survey, request, is_on_path))
        limit = 30 + 300 * survey.seconds_per_fit
        options = [f"--icafair-seed={request.suite_seed}"]
        if survey.effort == "plain":
            # As many as a baseline takes of each variant, so that storing one finds nothing new.
            options.append(f"--icafair-draws={FAST_DRAWS}")
        rehearsal = Rehearsal(request.folder, Path(name), options, limit, say)
        passes = _rehearse(revision, rehearsal, say)
    try:
        request.file.parent.mkdir(parents=True, exist_ok=True)
        with request.file.open("x", encoding="utf-8", newline="\n") as file:
            file.write(revision.text)
    except OSError as error:
        raise BadInput(f"Cannot write {request.file}: {error.strerror}.") from None
    _report(survey, revision, say)
    return passes


def _examine(request: Request, scratch: Path, say: Callable[[str], None]) -> Survey:
    worker = Worker(request.folder, scratch, partial(_import, request.target))
    try:
        say(f"Importing {request.target}")
        target = worker.run(_SECONDS_TO_DESCRIBE, describe, request.target)
        say("Finding out how to call it")
        recipe = CallSearch(worker, target, request.seed, say).find()
        say("Finding out what it can do")
        return Surveyor(worker, recipe, request.seed, say).survey(request.sources)
    except Lost as error:
        raise BadInput(f"{request.target} cannot be imported: it {error}.") from None
    finally:
        worker.close()


def _import(target: str) -> None:
    load_target(target)


def _first_draft(survey: Survey, request: Request, is_on_path: bool) -> Draft:
    options = survey.options
    # The first grid is kept even if it is empty, since it then stands for the defaults.
    grids = [options.combined, *options.apart]
    left_out = dict(options.left_out)
    if survey.why_not_fuzzed:
        left_out["fuzzing"] = survey.why_not_fuzzed
    fuzzing = {"seed": 0, **_FUZZING[survey.effort]}
    if survey.kinds is None:
        fuzzing = {"seed": 0, "examples": min(fuzzing["examples"], 5)}
    is_local = _is_in(survey.recipe.target, request.folder)
    needs_path = is_local and not is_on_path and request.file.parent != request.folder
    return Draft(
        recipe=survey.recipe,
        kinds=survey.kinds,
        scenarios=("quick" if survey.effort == "quick" and survey.kinds else "standard",),
        fast=survey.effort != "plain",
        options=tuple(grids) if any(grids) else (),
        promises=survey.promises,
        like=survey.like,
        side_options={BRIEF: options.brief, WHITENED: options.whitened},
        fuzz=None if survey.why_not_fuzzed else fuzzing,
        left_out=left_out,
        file=request.file,
        import_folder=request.folder if needs_path else None,
        is_first_party=is_local or _is_in(survey.recipe.target, request.folder / "src"),
    )


def _is_in(target: Target, folder: Path) -> bool:
    return target.location is not None and target.location.parent == folder.resolve()


def _path_without_the_current_folder() -> list[str]:
    """``python -m pytest`` puts the current folder first, and bare ``pytest`` does not."""
    return sys.path[1:]


def _rehearse(revision: Revision, rehearsal: Rehearsal, say: Callable[[str], None]) -> bool:
    done: list[Result] = []
    for number in range(_MOST_RUNS):
        say("Running the tests" if number == 0 else "Running them again, as they now stand")
        results = rehearsal.run(revision.text, done)
        options = revision.draft.options
        if not revision.revise(results):
            return True
        # A test that has passed, or failed as listed, will do so again with the same options.
        done = []
        if revision.draft.options == options:
            done = list(filter(revision.is_settled, results))
    return False


def _report(survey: Survey, revision: Revision, say: Callable[[str], None]) -> None:
    by_cause: dict[str, list[Result]] = {}
    for result in revision.findings.values():
        by_cause.setdefault(result.cause, []).append(result)
    for results in by_cause.values():
        scenarios = list(dict.fromkeys(result.scenario for result in results))
        options = f" (shown with {results[0].variant})" if results[0].variant else ""
        say(f"\nFinding in {some(scenarios)}{options}:")
        # Its rerun line would name the draft, which is gone.
        message = results[0].message.partition("\n\nSeed ")[0] or f"It {results[0].reason}."
        for line in message.splitlines():
            say(f"  {line}".rstrip())
    for finding in survey.recipe.findings:
        say(f"\nFinding: {finding}")
    for name, values in revision.draft.side_options[WHITENED].items():
        settings = some([f"{name}={value!r}" for value in values])
        say(f"\nAssumed: {settings} is meant for data that are already centred or whitened.")
    if revision.draft.left_out:
        say("\nLeft out:")
    for name, reason in revision.draft.left_out.items():
        say(f"  {name}: {reason}")
    if 2 * len(revision.findings) > revision.n_judged:
        say(
            "\nMost tests are known failures, so this file checks little. If the defaults stop too "
            "early, give the plugin a function that calls your code with better settings."
        )
