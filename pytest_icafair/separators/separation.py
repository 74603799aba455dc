"""What a separator returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from ..metrics.arrays import Array

PARTS = ("unmixing", "mixing", "sources")
WHAT_TO_RETURN = (
    "Return one thing: the unmixing matrix, the separated signals, or "
    "Separation(unmixing=..., mixing=..., sources=...)."
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Separation:
    """A separator's answer. Give the parts that you have, and each of them is scored.

    Parameters
    ----------
    unmixing : array of shape (outputs, channels), optional
        The unmixing matrix. It applies to the channels as given, so it includes any whitening.
    mixing : array of shape (channels, outputs), optional
        The estimated mixing matrix. Its columns are in the order of the outputs, and there may be
        more of them than channels.
    sources : array of shape (outputs, samples), optional
        The separated signals.
    mean : array of shape (channels,), optional
        The mean that was subtracted, so that ``mixing @ sources + mean`` gives the channels back.
    n_iter : int, optional
        The iterations that were run.
    converged : bool, optional
        Whether the stopping test was met before the limit on iterations.

    Notes
    -----
    A time-frequency separator's matrices have a first axis of STFT bins, and its sources are
    spectrograms.
    """

    unmixing: ArrayLike | None = None
    mixing: ArrayLike | None = None
    sources: ArrayLike | None = None
    mean: ArrayLike | None = None
    n_iter: int | None = None
    converged: bool | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class StftSeparation(Separation):
    """What a ``time_frequency`` separator returns, with two facts that only its wrapper knows."""

    aligned: bool
    changed_input: bool


class BadAnswer(BadInput):
    """The separator crashed, gave an answer that cannot be scored, or broke a contract.

    Failures with the same ``cause`` are reported together. A message whose figures differ from
    one scenario to the next needs a cause without them. The default is the message's first line.
    """

    def __init__(self, message: str, cause: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause or message.partition("\n")[0]


def as_numbers(what: str, given: Any) -> Array:
    """An array, a tensor or a nested list as a numpy array of the same dtype."""
    if given is None or isinstance(given, tuple):
        found = "None" if given is None else f"a tuple of {len(given)}"
        raise BadAnswer(f"{what} is {found}. {WHAT_TO_RETURN}")
    try:
        array = to_numpy(given)
    except Exception as error:  # a ragged list, or another library's array that refuses
        raise BadAnswer(f"{what} is not one array ({error}). {WHAT_TO_RETURN}") from None
    if array.dtype.kind not in "biufc":
        raise BadAnswer(f"{what} is a {type(given).__name__}, not numbers. {WHAT_TO_RETURN}")
    return array


def to_numpy(given: Any) -> Array:
    if hasattr(given, "detach"):
        # A torch tensor may require gradients, be on a GPU, or be lazily conjugated.
        return np.asarray(given.numpy(force=True))
    return np.asarray(given)
