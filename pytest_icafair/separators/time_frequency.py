"""Separators that work on an STFT."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array, as_array
from ..metrics.spectra import short_time
from .base import unwrap_partial
from .forms import STFT
from .function import pass_on_parameters
from .separation import PARTS, BadAnswer, Separation, StftSeparation, as_numbers

_AXES = ("bins", "channels", "frames")


def time_frequency(
    separator: Callable[..., Any],
    *,
    window: int = 1024,
    axes: str = "bins, channels, frames",
    aligned: bool = True,
) -> Callable[..., Separation]:
    """Make a separator of (channels, samples) from one that takes an STFT.

    Parameters
    ----------
    separator : function
        Takes a one-sided STFT with a Hann window and half overlap. Returns filters
        (bins, outputs, channels), separated spectrograms in the order of ``axes``, or both, as a
        pair or a ``Separation``. Filters apply as ``W @ Z`` in each bin, with no conjugate.
    window : int
        The window's length in samples.
    axes : str
        The order in which ``separator`` takes "bins", "channels" and "frames".
    aligned : bool
        Whether an output holds the same source in every bin. If that is left to a later step,
        say False, and each bin is scored in its own best order.

    Returns
    -------
    function
        A separator for ``conformance``, ``check`` and the assertions.

    Examples
    --------
    >>> from pytest_icafair import check, reference
    >>> check(time_frequency(reference.auxiva), "room-2-sources")
    <room-2-sources passed after 8 trials>
    """
    order = axes.replace(",", " ").split()
    if sorted(order) != list(_AXES):
        raise BadInput(f"axes must be {', '.join(_AXES)}, in any order, not {axes!r}.")
    window = _checked_window(window)

    aligned = aligned and getattr(unwrap_partial(separator), "icafair_aligned", True)
    to_theirs = [_AXES.index(axis) for axis in order]

    def separate(X: Array, *arguments: Any, **keywords: Any) -> Separation:
        # NaN is passed on, because it is for the separator to refuse.
        spectra = _stft(as_array("X", X, "channels, samples", finite=False), window).transpose(
            to_theirs
        )
        spectra = spectra.astype(np.complex64) if np.asarray(X).dtype == np.float32 else spectra
        given = spectra.copy()
        answer = separator(given, *arguments, **keywords)
        parts = _parts_of(answer, spectra.shape, order.index("channels"), window)
        if parts.get("sources") is not None:
            sources = as_numbers("The sources", parts["sources"])
            parts["sources"] = sources.transpose(np.argsort(to_theirs))
        changed_input = not np.array_equal(given, spectra, equal_nan=True)
        return StftSeparation(**parts, aligned=aligned, changed_input=changed_input)

    return pass_on_parameters(separate, separator, STFT)


def _parts_of(answer: Any, shape: tuple[int, ...], channels: int, window: int) -> dict[str, Any]:
    """The fields of a ``Separation``. ``shape`` is the STFT's, and ``channels`` that axis of it."""
    n_bins = window // 2 + 1

    def part_of(array: Any) -> str:
        found: tuple[int, ...] = getattr(array, "shape", ())
        if len(found) == 3 and all(found[axis] == shape[axis] for axis in {0, 1, 2} - {channels}):
            return "sources"
        if len(found) == 3 and found[0] == n_bins and max(found[1:]) <= shape[channels]:
            return "unmixing"
        outputs = ", ".join("outputs" if k == channels else str(n) for k, n in enumerate(shape))
        raise BadAnswer(
            "A time-frequency separator must return one matrix for each bin, of shape "
            f"({n_bins}, outputs, channels), or spectrograms of shape ({outputs}), or both, not "
            f"{found or type(array).__name__}."
        )

    if isinstance(answer, Separation):
        for name in PARTS:
            if (part := getattr(answer, name)) is not None:
                part_of(part)
        return {each.name: getattr(answer, each.name) for each in dataclasses.fields(Separation)}
    arrays = answer if isinstance(answer, tuple) else (answer,)
    if len(parts := {part_of(array): array for array in arrays}) < len(arrays):
        raise BadAnswer("A pair must be one set of filters and one of spectrograms.")
    return parts


def stft(signals: Array, window: int = 1024) -> Array:
    """The one-sided STFT that ``time_frequency`` uses, with a Hann window and half overlap.

    Parameters
    ----------
    signals : array of shape (channels, samples)
        Real signals.
    window : int
        The window's length in samples.

    Returns
    -------
    ndarray of shape (bins, channels, frames)
        The complex spectra. There are ``window // 2 + 1`` bins.
    """
    return _stft(as_array("signals", signals, "channels, samples"), _checked_window(window))


def _stft(channels: Array, window: int) -> Array:
    if np.iscomplexobj(channels):
        raise BadInput("signals must be real.")
    if channels.shape[1] < window:
        raise BadInput(f"A window of {window} is longer than {channels.shape[1]} samples.")
    return short_time(channels, window)


def _checked_window(window: int) -> int:
    size = whole_number("window", window, 4)
    if size % 2:
        raise BadInput(f"window must be even, not {window}.")
    return size
