"""X = AS + N with complex sources, a complex matrix and circular noise."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from .._validation import BadInput, one_of
from ..metrics.arrays import Array
from ..mixtures.conditions import NO_COMPLEX_INTEGERS
from ..mixtures.matrices import circular_normal, made_complex, random_phases
from ..mixtures.sources import (
    CONSTELLATIONS,
    KINDS,
    NON_CIRCULAR,
    SourceName,
    draw_sources,
    standardise,
)
from .noisy import Noisy


@dataclass(frozen=True, kw_only=True, eq=False)
class Complex(Noisy):
    usual_model = "complex"
    valid_names = (*KINDS, *CONSTELLATIONS, "bpsk", "gaussian", "mixed")

    # The key of a scenario that asks for this problem.
    complex: bool = True

    def __post_init__(self) -> None:
        if self.audio is not None:
            raise BadInput("audio cannot go with complex, because recordings are real.")
        super().__post_init__()
        for name in self.source_names:
            one_of("With complex, sources", name, self.valid_names)

    def check_values(self, key: str, values: object) -> None:
        """Real and complex arrays will both do."""

    def refuse_if_unsuited(self, names: Collection[str]) -> None:
        if "int16" in names:
            raise BadInput(NO_COMPLEX_INTEGERS)

    @property
    def also_needs(self) -> tuple[str, ...]:
        return (NON_CIRCULAR,) if "bpsk" in self.source_names else ()

    @property
    def uses_audio(self) -> bool:
        return False

    @property
    def calibrated_as(self) -> tuple[SourceName, ...]:
        # The formula was calibrated on real sources, so take its loosest row.
        return tuple(name if name == "gaussian" else "super-gaussian" for name in self.source_names)

    def draw_mixing(self, rng: np.random.Generator) -> Array:
        matrix = super().draw_mixing(rng)
        is_random = isinstance(self.mixing, str) and self.mixing != "symmetric"
        return made_complex(matrix, rng) if is_random else matrix.astype(np.complex128)

    def draw_sources(self, sample_rate: int, rng: np.random.Generator) -> Array:
        if not self.source_names:
            return super().draw_sources(sample_rate, rng).astype(np.complex128)
        names, n_samples = self.source_names, self.size.n_samples
        signals = np.empty((len(names), n_samples), np.complex128)
        # Drawn together, so that each has a band of its own.
        coloured = iter(
            draw_sources([name for name in names if name == "coloured"], n_samples, rng)
        )
        for row, name in zip(signals, names, strict=True):
            if name == "coloured":
                row[:] = _positive_frequencies(next(coloured))
            else:
                row[:] = _white_source(str(name), n_samples, rng)
        return standardise(signals)

    def __str__(self) -> str:
        count, _, rest = super().__str__().partition(" ")
        return f"{count} complex {rest}"


def _white_source(name: str, n_samples: int, rng: np.random.Generator) -> Array:
    if name in CONSTELLATIONS:
        real, imaginary = rng.integers(CONSTELLATIONS[name], size=(2, n_samples))
        return np.asarray(real + 1j * imaginary)
    if name == "gaussian":
        return circular_normal((n_samples,), rng)
    if name == "super-gaussian":  # the squared modulus of a Gaussian is exponential
        values = circular_normal((n_samples,), rng)
        return np.asarray(values * np.abs(values))
    if name == "sub-gaussian":  # uniform on a disc
        return np.asarray(np.sqrt(rng.random(n_samples)) * random_phases(n_samples, rng))
    (signal,) = draw_sources([name], n_samples, rng)
    return np.asarray(signal if name == "bpsk" else signal * random_phases(n_samples, rng))


def _positive_frequencies(signal: Array) -> Array:
    """A circular signal with the same band. Random phases would make it white."""
    return np.fft.ifft(np.fft.rfft(signal), len(signal))
