"""A separator's answer, and how to read one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput
from ..metrics.arrays import Array
from ..metrics.moments import centred, correlation
from ..metrics.spectra import count_frames

PARTS = ("unmixing", "mixing", "sources")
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
    A time-frequency separator's matrices have a first axis of STFT bins, and its sources are
    spectrograms.
    """

    unmixing: ArrayLike | None = None
    mixing: ArrayLike | None = None
    sources: ArrayLike | None = None
    mean: ArrayLike | None = None
    n_iter: int | None = None
    converged: bool | None = None


class BadAnswer(BadInput):
    """An answer that cannot be scored."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ByBin(Separation):
    """What ``time_frequency`` returns: the answer, with what only that wrapper knows."""

    aligned: bool
    changed_input: bool


@dataclass(frozen=True)
class Parts:
    """A ``Separation`` whose parts are arrays of the right shapes."""

    unmixing: Array | None = None
    mixing: Array | None = None
    sources: Array | None = None
    aligned: bool = True

    @classmethod
    def only(cls, name: str, part: Any) -> "Parts":
        return cls(**{name: part})

    def __iter__(self) -> Iterator[Array | None]:
        return iter((self.unmixing, self.mixing, self.sources))

    @property
    def arrays(self) -> dict[str, Array]:
        """The parts that were given."""
        return {name: part for name in PARTS if (part := getattr(self, name)) is not None}

    @property
    def by_bin(self) -> bool:
        return any(part.ndim == 3 for part in self.arrays.values())

    @property
    def window(self) -> int:
        """The length of the STFT's window, for parts by bin."""
        return 2 * (len(next(iter(self.arrays.values()))) - 1)

    @property
    def n_outputs(self) -> int:
        name, part = next(iter(self.arrays.items()))
        return int(part.shape[-1 if name == "mixing" else -2])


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
        is_signals = max(array.shape[-2:], default=0) >= min(n_samples, 2 * n_channels + 1)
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
    return Parts(**parts, aligned=not isinstance(answer, ByBin) or answer.aligned)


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

    if part.ndim == 3 and len(part) > 2:
        if name == "sources":
            layout = ("outputs", count_frames(layout[1], 2 * (len(part) - 1)))
        if not fits(part.shape[1:]):
            raise BadAnswer(
                f"The {name} by bin must have the shape (bins, {layout[0]}, {layout[1]}), with at "
                f"most {n_channels} outputs, not {part.shape}."
            )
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
