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
    """Mixing matrices that give all sources the same SINR bound.

    Parameters
    ----------
    n_sources : int or (lowest, highest), default (2, 16)
        The number of sources, which is the number of columns.
    extra_channels : int or (lowest, highest), default (0, 4)
        How many more rows than columns the matrix has.
    condition : float or (lowest, highest), default (1, 100)
        The condition number of the matrix.

    Returns
    -------
    SearchStrategy
        It generates arrays of shape (channels, sources).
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
    """Mixtures that a sound method can separate.

    Parameters
    ----------
    **bounds
        Limits on the mixtures. ``n_sources``, ``n_samples``, ``condition`` (the condition number
        of the mixing matrix) and ``sigma`` (the standard deviation of the noise) each take one
        number or ``(lowest, highest)``. ``sources`` lists the kinds of source that the method can
        separate, and ``without`` lists awkward conditions to leave out. ``mp3=True`` adds mixtures
        that are coded as MP3, and ``rooms=True`` draws rooms in place of instantaneous mixtures.

    Returns
    -------
    SearchStrategy
        It generates ``Mixture`` objects.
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
        The kinds of source that the method can separate: any of "super-gaussian", "sub-gaussian",
        "non-stationary" and "coloured". The default is the first two.
    n_sources : int or (lowest, highest), default (2, 16)
        The number of sources.
    n_samples : int or (lowest, highest), default (200, 70000)
        The number of samples.
    condition : float or (lowest, highest), default (2, 300)
        The condition number of the mixing matrix.
    sigma : float or (lowest, highest), default (0, 0.2)
        The standard deviation of the noise. The sources have variance 1.
    without : list of str
        What to leave out. Give names of awkward conditions, such as "int16" or "offset", or
        "more-channels" for mixtures that have more channels than sources.
    mp3 : bool
        Add coded mixtures of two speech sources.
    rooms : bool
        Draw rooms, of 2 or 3 sources, in place of instantaneous mixtures. ``fuzz`` does so for a
        time-frequency separator.

    Returns
    -------
    SearchStrategy
        It generates ``Scenario`` objects.
    """
    return from_choices(Space(**locals()).scenario)
