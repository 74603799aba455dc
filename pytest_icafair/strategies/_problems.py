"""Strategies for matrices, scenarios and mixtures."""

from collections.abc import Collection
from typing import Any

from hypothesis import strategies as st

from ..metrics.arrays import Array
from ..mixtures.matrices import MAX_CONDITION, fair_mixing_matrix
from ..mixtures.mixture import Mixture
from ..scenario import drawing
from ..scenario.model import Scenario
from ..separators.base import DEFAULT_KINDS
from ._choices import Bounds, from_choices, limits
from ._space import Space

_SEEDS = st.integers(0, 2**32 - 1)


def mixing_matrices(
    *, n_sources: Bounds = (2, 16), extra_channels: Bounds = (0, 4), condition: Bounds = (1, 100)
) -> st.SearchStrategy[Array]:
    """Fair mixing matrices.

    Parameters
    ----------
    n_sources, extra_channels, condition : number or (lowest, highest)
        The columns, the rows beyond that number, and the condition number.

    Returns
    -------
    SearchStrategy
        Of arrays of shape (channels, sources).
    """

    def build(sources: int, extra: int, condition: float, seed: int) -> Array:
        return fair_mixing_matrix(
            sources, n_channels=sources + extra, condition=condition, rng=seed
        )

    return st.builds(
        build,
        st.integers(*map(int, limits("n_sources", n_sources, 1, 512))),
        st.integers(*map(int, limits("extra_channels", extra_channels, 0, 512))),
        st.floats(*limits("condition", condition, 1, MAX_CONDITION)),
        _SEEDS,
    )


def mixtures(**bounds: Any) -> st.SearchStrategy[Mixture]:
    """One draw of each scenario that ``scenarios`` gives.

    Parameters
    ----------
    **bounds
        As for ``scenarios``.

    Returns
    -------
    SearchStrategy
        Of ``Mixture``.
    """
    return st.builds(drawing.draw, scenarios(**bounds), _SEEDS, st.just(0), st.none())


def scenarios(
    *,
    sources: Collection[str] = DEFAULT_KINDS,
    n_sources: Bounds = (2, 16),
    n_samples: Bounds = (200, 70_000),
    condition: Bounds = (2, 300),
    sigma: Bounds = (0, 0.2),
    without: Collection[str] = (),
    mp3: bool = False,
    rooms: bool = False,
) -> st.SearchStrategy[Scenario]:
    """Scenarios that a sound method for ``sources`` passes and a non-separator does not.

    Parameters
    ----------
    sources : list of str
        What the method can separate, as for ``conformance``.
    n_sources, n_samples, condition, sigma : number or (lowest, highest)
        The bounds of the search.
    without : list of str
        Awkward conditions, or "more-channels", to leave out.
    mp3 : bool
        Add coded mixtures of two speech sources.
    rooms : bool
        Draw rooms, of 2 or 3 sources, in place of instantaneous mixtures. ``fuzz`` does so for a
        time-frequency separator.

    Returns
    -------
    SearchStrategy
        Of ``Scenario``.
    """
    return from_choices(Space(**locals()).scenario)
