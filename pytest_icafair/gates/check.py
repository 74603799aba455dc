"""``check``: run one scenario and return its verdict. It works without pytest."""

from collections.abc import Collection
from typing import Any

from .. import _recorder
from .._validation import BadInput, whole_number
from ..contracts.model import Usage
from ..mixtures.recordings import Audio, as_recordings
from ..mixtures.sources import SourceKind
from ..scenario.library import Choice, select
from ..separators import adapt
from .decide import decide, heading_of
from .plan import Effort, plan
from .run import run
from .verdict import Verdict, with_rerun


def check(
    separator: Any,
    scenario: Choice,
    *,
    sources: Collection[SourceKind] | None = None,
    seed: int = 0,
    audio: Audio = None,
    like: Any = None,
) -> Verdict:
    """Draw trials of one scenario until the sequential test decides.

    Parameters
    ----------
    separator : function or estimator
        A function that takes ``X`` of shape (channels, samples) and returns the unmixing, the
        sources or a ``Separation``; or a scikit-learn style estimator, or its class.
    scenario : Scenario, str or path
        A ``Scenario``, a name from the library, or a TOML file that holds one.
    sources : list of str, optional
        The kinds of source that the method can separate: any of "super-gaussian", "sub-gaussian",
        "non-stationary" and "coloured". The default is the first two.
    seed : int
        The seed from which every problem is drawn.
    audio : path or list of paths, optional
        Recordings to use in place of generated audio.
    like : function or estimator, optional
        The separator to agree with, for a ``parity-*`` scenario.

    Returns
    -------
    Verdict
        True only if it passed. Nothing is raised for a failure, so assert it.

    Examples
    --------
    >>> from pytest_icafair import reference
    >>> check(reference.efica, "noise-high")
    <noise-high passed after 8 trials>
    """
    chosen, *others = select(scenario)
    if others:
        raise BadInput(f"check takes one scenario, and {scenario!r} is {len(others) + 1}.")
    if like is not None and chosen.contract != "parity":
        raise BadInput(
            f"like= is compared only in a parity scenario, and {chosen.name} is none. Check a "
            'scenario such as "parity-one-kind", or leave like= out.'
        )
    adapted, usage = adapt(separator, sources), Usage()
    recordings = None if audio is None else as_recordings(audio)
    effort = Effort(seed=whole_number("seed", seed, 0), audio=recordings)
    evidence = run(
        plan(adapted, chosen, effort, None if like is None else adapt(like, sources)), usage
    )
    declared = chosen.declaring(adapted.kinds)
    verdict = decide(evidence, heading_of(declared, effort.seed), usage)
    test = _recorder.current()
    return with_rerun(verdict, test.rerun() if test else f"check(separator, {declared!r}, {seed=})")
