"""A head of concentric spheres. Its radius is 1; x points right, y to the nose and z up."""

import numpy as np
from numpy.polynomial import legendre

from ..metrics.arrays import Array, unit_rows

# The outer radius and the conductivity (S/m) of the brain, the skull and the scalp.
RADII, CONDUCTIVITIES = (0.87, 0.92, 1.0), (0.33, 0.0042, 0.33)
# No dipole is further out, so this many terms leave an error below a thousandth.
CORTEX, _TERMS = 0.8, 40
# A cap reaches a little below the ears.
_LOWEST = -0.2


def electrodes(count: int) -> Array:
    """(count, 3), spread evenly over the cap along a spiral from the top down."""
    height = 1 - (1 - _LOWEST) * (np.arange(count) + 0.5) / count
    turn = np.arange(count) * np.pi * (3 - 5**0.5)
    ring = np.sqrt(1 - height**2)
    return np.column_stack([ring * np.sin(turn), ring * np.cos(turn), height])


def brain_dipoles(count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Positions in the outer part of the brain under the cap, and moments in any direction."""
    directions, moments = unit_rows(rng.standard_normal((2, count, 3)))
    directions[directions[:, 2] < _LOWEST] *= -1
    return directions * rng.uniform(0.5, CORTEX, (count, 1)), moments


def potentials(sensors: Array, positions: Array, moments: Array) -> Array:
    """The lead field, (sensors, dipoles), from three arrays with a row of x, y and z for each."""
    distance, outward = np.linalg.norm(positions, axis=1), unit_rows(positions)
    cosine, radial = sensors @ outward.T, (moments * outward).sum(axis=1)
    # A point source gives Σ gₙ rⁿ Pₙ(cosine). A dipole gives the gradient of that along its moment.
    degree = np.arange(1, _TERMS + 1)[:, None]
    series = np.zeros((_TERMS + 1, len(positions)))
    series[1:] = _transmission(degree) * distance ** (degree - 1)
    along = legendre.legval(cosine, series * np.arange(_TERMS + 1)[:, None], tensor=False)
    across = legendre.legval(cosine, legendre.legder(series), tensor=False)
    return np.asarray(along * radial + across * (sensors @ moments.T - cosine * radial))


def _transmission(n: Array) -> Array:
    """gₙ: the gain from a point source to the scalp, for each degree n of the series."""
    # In each shell the potential is a rⁿ + b r⁻ⁿ⁻¹. Work inwards from the scalp, where no current
    # leaves, keeping the potential and the current continuous. The brain's b is the source's own.
    potential, current = np.ones(n.shape), np.zeros(n.shape)
    for shell in reversed(range(len(RADII))):
        radius, conductivity = RADII[shell], CONDUCTIVITIES[shell]
        a = ((n + 1) * potential + current / conductivity) / (2 * n + 1) / radius**n
        b = (n * potential - current / conductivity) / (2 * n + 1) * radius ** (n + 1)
        if shell:
            rising, falling = a * RADII[shell - 1] ** n, b / RADII[shell - 1] ** (n + 1)
            potential, current = rising + falling, conductivity * (n * rising - (n + 1) * falling)
    return np.asarray(1 / (4 * np.pi * CONDUCTIVITIES[0] * b))
