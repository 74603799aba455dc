"""The user's own problem: any function of a generator that returns a ``Mixture``."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._validation import BadInput
from ..mixtures.mixture import Mixture
from ..reference._rank import rank_of
from ..scoring.thresholds import Fraction, Threshold
from .base import Problem, Size

Draw = Callable[[np.random.Generator], Mixture]
# A function that picks among a few recordings may well pick the same one several times.
_OTHER_SEEDS = range(1, 30)


@dataclass(frozen=True, kw_only=True, eq=False)
class Own(Problem):
    draw: Draw | str

    def __post_init__(self) -> None:
        # It is first called when its test runs, so that collecting stays quick.
        if not (callable(self.draw) or (isinstance(self.draw, str) and ":" in self.draw)):
            raise BadInput(f'draw must be a function or "module:name", not {self.draw!r:.80}.')

    @cached_property
    def size(self) -> Size:
        n_channels, n_samples = self._first.observed.shape[-2:]
        return Size(min(self._first.n_asked, n_channels), n_channels, n_samples)

    @property
    def model(self) -> str:
        return self._first.model

    @property
    def needs_count(self) -> bool:
        return rank_of(self._first.datasets[0].covariance) < self.size.n_channels

    @cached_property
    def _first(self) -> Mixture:
        """The first draw. This also checks that the function uses the generator it is given."""
        first = self.generate(np.random.default_rng(0))

        def repeats(seed: int) -> bool:
            other = self.generate(np.random.default_rng(seed))
            return np.array_equal(first.observed, other.observed)

        if not repeats(0):
            raise BadInput(
                "draw gave two different mixtures from one seed, so no failure could be rerun. "
                "Take every random number from the generator that it is given, as in rng=rng."
            )
        if all(map(repeats, _OTHER_SEEDS)):
            raise BadInput(
                "draw ignores its generator, so every trial would be the same one. Take every "
                "random number from the generator that it is given, as in rng=rng."
            )
        return first

    def generate(self, rng: np.random.Generator) -> Mixture:
        mixture = self._function(rng)
        if not isinstance(mixture, Mixture):
            raise BadInput(
                f"draw must return a Mixture, not a {type(mixture).__name__}. Make one with "
                "noisy_mixture(...), or as Mixture(X, sources, mixing, noise)."
            )
        if not np.isfinite(mixture.observed).all():
            raise BadInput("draw gave a mixture whose X holds NaN or infinity.")
        return mixture

    def threshold(self, fraction: float | None) -> Threshold:
        if fraction is None:
            raise BadInput("draw needs a threshold: give fraction or min_mer_db.")
        return Fraction(fraction)

    @cached_property
    def _function(self) -> Draw:
        if not isinstance(self.draw, str):
            return self.draw
        try:
            function: Draw = pkgutil.resolve_name(self.draw)
        except (ImportError, AttributeError, ValueError) as error:
            raise BadInput(f"draw = {self.draw!r} cannot be imported: {error}.") from None
        if not callable(function):
            raise BadInput(f"draw = {self.draw!r} is not a function.")
        return function
