"""Separators that work on an STFT and return one matrix for each bin."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .._validation import BadInput, whole_number
from ..metrics.arrays import Array, as_array
from .function import open_parameters
from .separation import BadAnswer, Separation

_AXES = ("bins", "channels", "frames")


def time_frequency(
    separator: Callable[..., Any], *, window: int = 1024, axes: str = "bins, channels, frames"
) -> Callable[..., Separation]:
    """Make a separator of (channels, samples) from one that takes an STFT.

    Parameters
    ----------
    separator : function
        Takes a one-sided STFT with a Hann window and half overlap. Returns unmixing matrices
        (bins, outputs, channels), or a ``Separation`` of matrices by bin.
    window : int
        The window's length in samples.
    axes : str
        The order in which ``separator`` takes "bins", "channels" and "frames".

    Returns
    -------
    function
        A separator for ``conformance``, ``check`` and the assertions.
    """
    order = axes.replace(",", " ").split()
    if sorted(order) != list(_AXES):
        raise BadInput(f"axes must be {', '.join(_AXES)}, in any order, not {axes!r}.")
    window = _checked_window(window)

    def separate(X: Array, *arguments: Any, **keywords: Any) -> Separation:
        spectra = stft(X, window).transpose([_AXES.index(axis) for axis in order])
        answer = separator(np.ascontiguousarray(spectra), *arguments, **keywords)
        if not isinstance(answer, Separation):
            answer = Separation(unmixing=answer)
        matrices = answer.mixing if answer.unmixing is None else answer.unmixing
        shape = getattr(matrices, "shape", None)
        if shape is None or len(shape) != 3 or shape[0] != window // 2 + 1:
            raise BadAnswer(
                "A time-frequency separator must return one matrix for each bin, of shape "
                f"({window // 2 + 1}, outputs, channels), not {shape or type(matrices).__name__}."
            )
        return answer

    first = inspect.Parameter("signals", inspect.Parameter.POSITIONAL_ONLY)
    signature = inspect.Signature([first, *open_parameters(separator).values()])
    vars(separate).update(__signature__=signature, icafair_by_bin=True)
    return separate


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
    """
    from scipy.signal import ShortTimeFFT  # slow to import, and only this domain needs it

    channels, window = as_array("signals", signals, "channels, samples"), _checked_window(window)
    if channels.shape[1] < window:
        raise BadInput(f"A window of {window} is longer than {channels.shape[1]} samples.")
    transform = ShortTimeFFT.from_window("hann", 1, window, window // 2)
    return np.asarray(transform.stft(channels)).swapaxes(0, 1)


def _checked_window(window: int) -> int:
    """As a Python int, the only kind that older scipy takes."""
    size = whole_number("window", window, 4)
    if size % 2:
        raise BadInput(f"window must be even, not {window}.")
    return size
