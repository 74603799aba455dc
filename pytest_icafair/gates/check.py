"""One verdict, with no pytest."""

from collections.abc import Collection
from typing import Any

from .. import _recorder
from .._validation import BadInput, whole_number
from ..mixtures.recordings import Audio, as_recordings
from ..mixtures.sources import SourceKind
from ..scenario.library import Choice, select
from ..separators import adapt
from .gate import Gate
from .verdict import Verdict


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
        As for ``conformance``.
    scenario : Scenario, str or path
        A ``Scenario``, a name from the library, or a TOML file that holds one.
    sources : list of str, optional
        What the method can separate, as for ``conformance``.
    seed : int
        Seeds every draw.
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
    recordings = None if audio is None else as_recordings(audio)
    gate = Gate(adapt(separator, sources), chosen, whole_number("seed", seed, 0), recordings)
    gate.like = None if like is None else adapt(like, sources)
    verdict, test = gate.run(), _recorder.current()
    verdict.end_with(test.rerun() if test else f"check(separator, {gate.scenario!r}, seed={seed})")
    return verdict
