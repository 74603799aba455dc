"""Mixing matrices."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from .._validation import BadInput, number, one_of, whole_number
from ..metrics.arrays import Array, as_array, unit_rows
from .mixture import Rng

Construction: TypeAlias = Literal["fair", "recipe", "symmetric"]

MAX_CHANNELS = 1024
MAX_CONDITION = 1e6
DEFAULT_CONDITION = 5.0
_RECIPE_CONDITION = 100.0
# At 128 sources the recipe accepts 3 draws in 1,000, and far fewer beyond.
_RECIPE_ATTEMPTS = 5000
_RECIPE_SOURCES = 128


def fair_mixing_matrix(
    n_sources: int,
    *,
    n_channels: int | None = None,
    condition: float = DEFAULT_CONDITION,
    complex: bool = False,
    rng: Rng = None,
) -> Array:
    """Draw a matrix that gives all sources the same SINR bound at every noise level.

    Parameters
    ----------
    n_sources : int
        The number of sources, which is the number of columns. The limit is 1,024.
    n_channels : int, optional
        The number of rows. It must be at least ``n_sources``, which is the default.
    condition : float, default 5
        The exact condition number of the matrix.
    complex : bool, default False
        Draw a complex matrix, which is just as fair.
    rng : int or numpy.random.Generator, optional
        A seed or a random generator. By default, each call gives a different result.

    Returns
    -------
    ndarray of shape (channels, sources)
        Its pseudo-inverse has rows of norm 1.

    Examples
    --------
    >>> from pytest_icafair import metrics
    >>> metrics.sinr_bound(fair_mixing_matrix(3, rng=0), 0.1).round().tolist()
    [102.0, 102.0, 102.0]
    """
    n_channels, n_sources = check_counts(n_sources, n_channels)
    condition = number("condition", condition, 1, MAX_CONDITION)
    generator = np.random.default_rng(rng)
    # Every function of a symmetric circulant matrix has a constant diagonal: hence the fairness.
    exponents = generator.random(n_sources // 2 + 1)
    if n_sources > 1:
        exponents = (exponents - exponents.min()) / np.ptp(exponents)
    index = np.arange(n_sources)
    eigenvalues = condition ** (2 * exponents[np.minimum(index, n_sources - index)])
    first_row = np.fft.ifft((eigenvalues / eigenvalues.mean()) ** -0.5).real
    circulant = first_row[index[:, None] - generator.permutation(n_sources)]
    signs = generator.choice([-1.0, 1.0], n_sources)
    matrix = np.asarray(haar(n_channels, n_sources, generator) @ (circulant * signs))
    return made_complex(matrix, generator) if complex else matrix


def made_complex(mixing: Array, rng: np.random.Generator) -> Array:
    """Under a uniform unitary matrix and random phases, which move no bound in white noise."""
    basis, triangle = np.linalg.qr(circular_normal((len(mixing), len(mixing)), rng))
    unitary = basis * np.sign(np.diag(triangle).real)
    return np.asarray(unitary @ mixing * random_phases(mixing.shape[1], rng))


def circular_normal(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Complex Gaussian values of unit variance, half of it in each part."""
    return np.asarray(rng.standard_normal((*shape, 2)).view(np.complex128)[..., 0] * 0.5**0.5)


def random_phases(count: int, rng: np.random.Generator) -> Array:
    # Dividing by the modulus is quicker than a sine and a cosine.
    values = circular_normal((count,), rng)
    return np.asarray(values * (1 / np.abs(values)))


def haar(n_rows: int, n_columns: int, rng: np.random.Generator) -> Array:
    """Orthonormal columns, drawn uniformly."""
    basis, triangle = np.linalg.qr(rng.standard_normal((n_rows, n_columns)))
    return np.asarray(basis * np.sign(np.diag(triangle)))


def check_counts(n_sources: object, n_channels: object, *, wide: bool = False) -> tuple[int, int]:
    """(channels, sources): as many of each by default. ``wide`` allows fewer channels."""
    sources = whole_number("n_sources", n_sources, 1, MAX_CHANNELS)
    if n_channels is None:
        return sources, sources
    channels = whole_number("n_channels", n_channels, 1, MAX_CHANNELS)
    if channels < sources and not wide:
        raise BadInput(
            f"n_channels must be at least {sources}, one for each source, not {channels}. A "
            "mixture may have fewer if targets= says which sources are judged."
        )
    return channels, sources


def own_matrix(mixing: str | ArrayLike) -> Array | None:
    """A copy of the user's own matrix, or None if ``mixing`` names a construction."""
    if isinstance(mixing, str):
        one_of("mixing", mixing, get_args(Construction))
        return None
    return as_array("mixing", mixing, "channels, sources").copy()


def draw_mixing(
    mixing: str | ArrayLike,
    n_sources: int,
    n_channels: int,
    condition: float | None,
    alpha: float | None,
    rng: np.random.Generator,
) -> Array:
    """The matrix that ``mixing`` names, or the user's own."""
    if (matrix := own_matrix(mixing)) is not None:
        return matrix
    if mixing == "symmetric":
        matrix = np.full(
            (n_sources, n_sources), number("alpha", 0.5 if alpha is None else alpha, 0, 0.999)
        )
        np.fill_diagonal(matrix, 1)
        return matrix
    if n_channels < n_sources:  # no matrix is fair here, so some channels of a square one are kept
        return draw_mixing(mixing, n_sources, n_sources, condition, alpha, rng)[:n_channels]
    if mixing == "recipe":
        limit = _RECIPE_CONDITION if condition is None else number("condition", condition, 1)
        return np.asarray(haar(n_channels, n_sources, rng) @ _recipe(n_sources, limit, rng))
    exact = DEFAULT_CONDITION if condition is None else condition
    return fair_mixing_matrix(n_sources, n_channels=n_channels, condition=exact, rng=rng)


def source_levels(n_sources: int, level_db: float) -> Array:
    """Amplitudes that fall evenly, the last source being ``level_db`` below the first."""
    return np.asarray(
        10 ** (-np.linspace(0, number("level_db", level_db, -120, 120), n_sources) / 20)
    )


def _recipe(n_sources: int, limit: float, rng: np.random.Generator) -> Array:
    """Koldovský and Tichavský's: draw an inverse with unit rows until it is well conditioned."""
    for _ in range(_RECIPE_ATTEMPTS if n_sources <= _RECIPE_SOURCES else 0):
        inverse = unit_rows(rng.standard_normal((n_sources, n_sources)))
        if np.linalg.cond(inverse) < limit:
            return np.linalg.inv(inverse)
    raise BadInput(
        f"mixing='recipe' cannot draw {n_sources} sources with a condition number under "
        f"{limit:g}. Use mixing='fair', which builds its matrix directly."
    )
