"""A separator's answer, and how to read one."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from ..metrics.arrays import Array
from ..metrics.moments import centred, correlation

_WHAT_TO_RETURN = (
    "Return one thing: the unmixing matrix, the separated signals, or "
    "Separation(unmixing=..., mixing=..., sources=...)."
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Separation:
    """Whichever parts a separator has. Each one given is scored.

    Parameters
    ----------
    unmixing : array of shape (outputs, channels), optional
        It applies to the channels as they were given, so it includes any whitening.
    mixing : array of shape (channels, outputs), optional
        Its columns are in the order of the outputs.
    sources : array of shape (outputs, samples), optional
        The separated signals.
    mean : array of shape (channels,), optional
        What was taken from the channels, so that ``mixing @ sources + mean`` gives them back.
    n_iter : int, optional
        The iterations that were run.
    converged : bool, optional
        Whether the stopping test was met before the limit on iterations.

    Notes
    -----
    A time-frequency separator's matrices have a first axis of STFT bins.
    """

    unmixing: ArrayLike | None = None
    mixing: ArrayLike | None = None
    sources: ArrayLike | None = None
    mean: ArrayLike | None = None
    n_iter: int | None = None
    converged: bool | None = None


class BadAnswer(BadInput):
    """An answer that cannot be scored."""


class Parts(NamedTuple):
    """A ``Separation`` whose parts are arrays of the right shapes."""

    unmixing: Array | None = None
    mixing: Array | None = None
    sources: Array | None = None

    @property
    def by_bin(self) -> bool:
        return any(part is not None and part.ndim == 3 for part in self)

    @property
    def window(self) -> int:
        """The length of the STFT's window, for matrices by bin."""
        return next(2 * (len(part) - 1) for part in self if part is not None and part.ndim == 3)

    @property
    def n_outputs(self) -> int:
        if self.mixing is not None:
            return int(self.mixing.shape[-1])
        return next(int(part.shape[-2]) for part in self if part is not None)


def without_output_for(outputs: Array, signal: Array) -> Array:
    """A copy of ``outputs`` with zeros for the one that is most like ``signal``."""
    rows = centred(np.asarray(outputs, dtype=np.float64))
    kept = np.array(outputs)
    kept[np.abs(correlation(rows, centred(signal[None]))).argmax()] = 0
    return kept


def read_answer(answer: Any, n_channels: int, n_samples: int) -> Parts:
    """Sort an answer into parts by its shape. Orientation is never guessed."""
    if not isinstance(answer, Separation):
        array = _as_numbers("The answer", answer)
        is_signals = array.ndim == 2 and max(array.shape) >= min(n_samples, 2 * n_channels + 1)
        answer = Separation(sources=array) if is_signals else Separation(unmixing=array)
    layouts = {
        "unmixing": ("outputs", n_channels),
        "mixing": (n_channels, "outputs"),
        "sources": ("outputs", n_samples),
    }
    parts: dict[str, Array] = {}
    outputs: dict[str, int] = {}
    for name, layout in layouts.items():
        if (given := getattr(answer, name)) is not None:
            parts[name] = _read_part(name, given, layout, n_channels)
            outputs[name] = parts[name].shape[layout.index("outputs") - 2]
    if not parts:
        raise BadAnswer("The Separation is empty. Give it an unmixing, a mixing or sources.")
    if len(set(outputs.values())) > 1 or len({part.shape[:-2] for part in parts.values()}) > 1:
        shapes = ", ".join(f"{name} {part.shape}" for name, part in parts.items())
        raise BadAnswer(f"The shapes of the parts do not fit each other: {shapes}.")
    return Parts(**parts)


def require_finite(name: str, part: Array) -> None:
    # min and max pass on NaN, and need no temporary as large as the signals.
    finite = (
        np.isfinite(part).all() if part.ndim == 3 else np.isfinite([part.min(), part.max()]).all()
    )
    if not finite:
        raise BadAnswer(f"There is NaN or infinity in the {name}.")


def _read_part(name: str, given: Any, layout: tuple[Any, Any], n_channels: int) -> Array:
    part = _as_numbers(f"The {name}", given)

    def fits(shape: tuple[int, ...]) -> bool:
        return len(shape) == 2 and all(
            0 < size <= n_channels if wanted == "outputs" else size == wanted
            for size, wanted in zip(shape, layout, strict=True)
        )

    if part.ndim == 3 and len(part) > 2 and name != "sources" and fits(part.shape[1:]):
        # Bins that are not judged may hold anything, so scoring checks what is finite.
        return part.astype(np.complex128)
    if not fits(part.shape):
        advice = " It is transposed: return its .T." if fits(part.shape[::-1]) else ""
        raise BadAnswer(
            f"The {name} must have the shape ({layout[0]}, {layout[1]}), with at most "
            f"{n_channels} outputs, not {part.shape}.{advice or ' ' + _WHAT_TO_RETURN}"
        )
    if np.iscomplexobj(part) and np.abs(part.imag).max() > 1e-9 * np.abs(part.real).max():
        raise BadAnswer(f"There are complex values in the {name}, but the mixture is real.")
    part = part.real.astype(np.float64, copy=False)
    require_finite(name, part)
    return part


def _as_numbers(what: str, given: Any) -> Array:
    if given is None or isinstance(given, tuple):
        found = "None" if given is None else f"a tuple of {len(given)}"
        raise BadAnswer(f"{what} is {found}. {_WHAT_TO_RETURN}")
    try:
        array = np.asarray(given)
    except Exception as error:  # a ragged list, or another library's array that refuses
        raise BadAnswer(f"{what} is not one array ({error}). {_WHAT_TO_RETURN}") from None
    if array.dtype.kind not in "biufc":
        raise BadAnswer(f"{what} is a {type(given).__name__}, not numbers. {_WHAT_TO_RETURN}")
    return array
