"""Independent sources, each standardised on its own sample."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Literal, TypeAlias, get_args

import numpy as np

from .._validation import BadInput, number, one_of
from ..metrics.arrays import Array, as_array
from ..metrics.attainable import Shape
from . import synthesis

# A name, or the shape of a generalised Gaussian.
SourceName: TypeAlias = str | float
SourceChoice: TypeAlias = SourceName | Sequence[SourceName] | Array

# What a separator can declare that it separates.
_CommonKind: TypeAlias = Literal["super-gaussian", "sub-gaussian", "non-stationary", "coloured"]
SourceKind: TypeAlias = _CommonKind | Literal["dependent-gaussian", "non-circular"]
KINDS: tuple[str, ...] = get_args(_CommonKind)
# Gaussian sources that are correlated across data sets. Only a multiset separator can declare it.
DEPENDENT_GAUSSIAN = "dependent-gaussian"
# A complex source whose phase is not uniform. It is also of one of the KINDS.
NON_CIRCULAR = "non-circular"
# Complex symbols, by the number of levels in each of their two parts.
CONSTELLATIONS = {"qpsk": 2, "16-qam": 4}
AUDIO = {"speech": synthesis.speech, "music": synthesis.music}
SAMPLE_RATE = 22050
_SHAPES: dict[str, Shape] = {
    "super-gaussian": 1.0,
    "sub-gaussian": 8.0,
    "laplace": 1.0,
    "uniform": 1e4,
    "gaussian": 2.0,
    "bpsk": "bpsk",
}
# Independent samples that are no generalised Gaussian. Both have heavy tails.
_OTHER_LAWS = ("skewed", "student")
NAMES = (*_SHAPES, *_OTHER_LAWS, "mixed", "non-stationary", "coloured", *AUDIO)


def source_names(
    choice: object, n_sources: int, valid: Sequence[str] = NAMES
) -> tuple[SourceName, ...]:
    """One name or shape for each source."""
    if isinstance(choice, str) and choice == "mixed":
        return tuple(KINDS[index % 2] for index in range(n_sources))
    each = list(choice) if isinstance(choice, list | tuple | np.ndarray) else [choice] * n_sources
    if len(each) != n_sources:
        raise BadInput(f"sources lists {len(each)} sources, but n_sources is {n_sources}.")
    if any(isinstance(name, str) and name == "mixed" for name in each):
        raise BadInput("'mixed' stands for all of the sources, so it cannot be one of a list.")
    if only_complex := [
        n for n in each if isinstance(n, str) and n in CONSTELLATIONS.keys() - valid
    ]:
        raise BadInput(f"{only_complex[0]} sources are complex, so they need complex=True.")
    return tuple(
        number("A shape in sources", name, 0.05, 1e6)
        if isinstance(name, Real)
        else one_of("sources", name, valid)
        for name in each
    )


def shape_of(name: SourceName) -> Shape | None:
    """The distribution of an i.i.d. source, or None for any other."""
    return _SHAPES.get(name) if isinstance(name, str) else name


def kinds_of(name: SourceName) -> tuple[str, ...]:
    """The kinds of method that can separate this source, any one being enough."""
    shape = shape_of(name)
    if name in _OTHER_LAWS:
        return ("super-gaussian",)
    if name in CONSTELLATIONS:
        return ("sub-gaussian",)
    if shape is None:
        return ("super-gaussian", "non-stationary") if name in AUDIO else (str(name),)
    if shape == 2:
        return KINDS
    return ("sub-gaussian",) if shape == "bpsk" or shape > 2 else ("super-gaussian",)


def own_sources(choice: object) -> Array | None:
    """A standardised copy of the user's own signals, or None if ``choice`` names sources."""
    if not isinstance(choice, list | tuple | np.ndarray) or not any(map(np.ndim, choice)):
        return None
    signals = as_array("sources", choice, "sources, samples")
    if len(signals) >= signals.shape[1]:
        raise BadInput(f"sources must be of shape (sources, samples), not {signals.shape}.")
    return standardise(signals.copy())


def draw_sources(
    names: Sequence[SourceName],
    n_samples: int,
    rng: np.random.Generator,
    sample_rate: int = SAMPLE_RATE,
) -> Array:
    """(sources, samples), drawn a row at a time so that no temporary is larger than a row."""
    signals = np.empty((len(names), n_samples))
    # Methods that use time structure need the sources to differ in it, so each gets its own band.
    bands = (rng.permutation(len(names)) + 0.5) / len(names)
    others: dict[SourceName, Callable[[float], Array]] = {
        "skewed": lambda _: rng.standard_exponential(n_samples),
        # Three degrees of freedom: the variance is finite, and the kurtosis is not.
        "student": lambda _: rng.standard_t(3, n_samples),
        "non-stationary": lambda _: _non_stationary(n_samples, rng),
        "coloured": lambda band: _coloured(n_samples, band, rng),
    }
    for row, name, band in zip(signals, names, bands, strict=True):
        shape = shape_of(name)
        if shape is not None:
            _fill_iid(row, shape, rng)
        elif name in others:
            row[:] = others[name](band)
        else:
            row[:] = AUDIO[str(name)](n_samples, sample_rate, rng)
    return standardise(signals)


def standardise(signals: Array) -> Array:
    """Give each row zero mean and unit variance, in place: the bound assumes both."""
    for index, row in enumerate(signals):
        row -= row.mean()
        if row[0] == row[-1] and not np.ptp(row):
            raise BadInput(f"Source {index} is constant, so there is nothing to separate.")
        row *= (len(row) / (row @ row.conj()).real) ** 0.5
    return signals


def _fill_iid(row: Array, shape: Shape, rng: np.random.Generator) -> None:
    if shape == 2:
        rng.standard_normal(out=row)
        return
    rng.random(out=row)
    row -= 0.5
    if shape == "bpsk":
        np.copysign(1.0, row, out=row)
    elif shape == 1:
        np.copysign(rng.standard_exponential(len(row)), row, out=row)
    else:
        # Gamma(1/shape) ** (1/shape) has the same law, but is slower and underflows.
        magnitude = rng.standard_gamma(1 + 1 / shape, len(row))
        row *= np.power(magnitude, 1 / shape, out=magnitude)


def _non_stationary(n_samples: int, rng: np.random.Generator) -> Array:
    """White Gaussian noise whose level wanders over 26 dB, through 40 random levels."""
    levels = rng.permutation(np.linspace(-1.5, 1.5, 40))
    envelope = np.interp(np.linspace(0, len(levels) - 1, n_samples), range(len(levels)), levels)
    return np.asarray(np.exp(envelope) * rng.standard_normal(n_samples))


def _coloured(n_samples: int, band: float, rng: np.random.Generator) -> Array:
    """Stationary Gaussian noise that resonates at ``band`` times the Nyquist frequency."""
    spectrum = np.fft.rfft(rng.standard_normal(n_samples))
    response = synthesis.resonator(n_samples, band / 2, 0.03)
    return np.fft.irfft(spectrum * response, n_samples)
