"""Turn whatever a separator returns into arrays whose shapes have been checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..metrics.arrays import Array
from ..separators.separation import (
    PARTS,
    BadAnswer,
    Separation,
    StftSeparation,
    as_numbers,
    to_numpy,
)

# The size of each axis of a part. "outputs" stands for the number of outputs.
Layout = tuple[Any, ...]


@dataclass(frozen=True)
class Answer:
    unmixing: Array | None = None
    mixing: Array | None = None
    sources: Array | None = None
    mean: Array | None = None
    # The largest count, if the separator gives one for each component.
    n_iter: int | None = None
    converged: bool | None = None
    # Whether an output holds the same source in every STFT bin.
    aligned: bool = True

    @classmethod
    def of_one_part(cls, name: str, part: Any) -> "Answer":
        return cls(**{name: part})

    @property
    def parts(self) -> dict[str, Array]:
        """The unmixing, the mixing and the sources, by name, without any that was not given."""
        return {name: part for name in PARTS if (part := getattr(self, name)) is not None}

    @property
    def n_outputs(self) -> int:
        name, part = next(iter(self.parts.items()))
        return _count_outputs(name, part)


def as_separation(
    returned: Any, n_channels: int, n_samples: int, most_outputs: int = 0
) -> Separation:
    """A bare array is the sources or the unmixing, by its size. Orientation is never guessed."""
    if isinstance(returned, Separation):
        return returned
    array = as_numbers("The answer", returned)
    is_tall = fits_layout(array.shape, layout_of("unmixing", n_channels, n_samples), most_outputs)
    if not is_tall and max(array.shape[-2:], default=0) >= min(n_samples, 2 * n_channels + 1):
        return Separation(sources=array)
    return Separation(unmixing=array)


def read_parts(
    separation: Separation, read_part: Callable[[str, Array], Array], mean: Array | None = None
) -> Answer:
    """``read_part`` takes a part's name and its array, and checks the array's shape."""
    parts = {
        name: read_part(name, as_numbers(f"The {name}", given))
        for name in PARTS
        if (given := getattr(separation, name)) is not None
    }
    if not parts:
        raise BadAnswer("The Separation is empty. Give it an unmixing, a mixing or sources.")
    sizes = {(part.shape[:-2], _count_outputs(name, part)) for name, part in parts.items()}
    if len(sizes) > 1:
        shapes = ", ".join(f"{name} {part.shape}" for name, part in parts.items())
        problem = "The shapes of the parts do not fit each other"
        raise BadAnswer(f"{problem}: {shapes}.", cause=f"{problem}.")
    converged = separation.converged
    return Answer(
        **parts,
        mean=mean,
        n_iter=_read_iterations(separation.n_iter),
        converged=None if converged is None else bool(to_numpy(converged).all()),
        aligned=separation.aligned if isinstance(separation, StftSeparation) else True,
    )


def layout_of(name: str, n_channels: int, n_samples: int | str) -> Layout:
    return {
        "unmixing": ("outputs", n_channels),
        "mixing": (n_channels, "outputs"),
        "sources": ("outputs", n_samples),
    }[name]


def fits_layout(shape: tuple[int, ...], layout: Layout, most_outputs: int) -> bool:
    if len(shape) != len(layout):
        return False
    return all(
        0 < size <= most_outputs if wanted == "outputs" else size == wanted
        for size, wanted in zip(shape, layout, strict=True)
    )


def wrong_shape(name: str, shape: tuple[int, ...], wanted: str, advice: str) -> BadAnswer:
    return BadAnswer(
        f"The {name} must have the shape {wanted}, not {shape}. {advice}".strip(),
        cause=f"The {name} has the wrong shape.",
    )


def require_finite(name: str, part: Array) -> None:
    if np.iscomplexobj(part):
        finite = np.isfinite(part).all()
    else:
        # min and max pass on NaN, and need no temporary array as large as the signals.
        finite = np.isfinite([part.min(), part.max()]).all()
    if not finite:
        raise BadAnswer(f"There is NaN or infinity in the {name}.")


def _count_outputs(name: str, part: Array) -> int:
    return int(part.shape[-1 if name == "mixing" else -2])


def _read_iterations(n_iter: Any) -> int | None:
    if n_iter is None:
        return None
    counts = as_numbers("n_iter", list(n_iter) if isinstance(n_iter, tuple) else n_iter)
    if not counts.size:
        return None
    if np.iscomplexobj(counts) or not np.isfinite(counts).all():
        raise BadAnswer(f"n_iter must be a number of iterations, not {n_iter!r:.60}.")
    return int(counts.max())
