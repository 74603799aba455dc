"""What an EEG holds besides the brain: each artefact's course in time, its dipole and its size."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..metrics.arrays import Array, unit_rows
from .head import CORTEX
from .sources import SourceKind

_MAINS_HZ = 50
# The P, Q, R, S and T waves of a heartbeat: delay (s), width (s) and height.
_HEARTBEAT = (
    (-0.16, 0.025, 0.1),
    (-0.03, 0.01, -0.15),
    (0.0, 0.012, 1.0),
    (0.03, 0.01, -0.25),
    (0.25, 0.045, 0.25),
)
# How far each coordinate of a dipole's direction and moment varies between heads.
_SPREAD = 0.1


class Artefact(NamedTuple):
    # From the time of each sample, in seconds.
    course: Callable[[Array, np.random.Generator], Array]
    # The kind of source that a separator must declare to be tested on this artefact.
    kind: SourceKind
    # Its RMS over the channels, where the background's is 1.
    level: float
    # From the centre of the head. The model holds only inside the brain, so eyes and muscles are
    # put at its edge.
    direction: tuple[float, float, float]
    distance: float
    moment: tuple[float, float, float]


def _blinks(time: Array, rng: np.random.Generator) -> Array:
    """One every 1 to 4 s. The lid closes faster than it opens."""
    since, event = _since_nearest(time, 1, 4, rng)
    width = rng.uniform(0.04, 0.06, event[-1] + 1)[event] * np.where(since < 0, 1, 2)
    return np.asarray(rng.uniform(0.7, 1.3, event[-1] + 1)[event] * _bump(since, width))


def _heartbeat(time: Array, rng: np.random.Generator) -> Array:
    period = rng.uniform(0.75, 1)
    since, _ = _since_nearest(time, 0.95 * period, 1.05 * period, rng)
    waves = (height * _bump(since - delay, width) for delay, width, height in _HEARTBEAT)
    return np.asarray(sum(waves))


def _line(time: Array, rng: np.random.Generator) -> Array:
    hertz = _MAINS_HZ + rng.uniform(-0.05, 0.05)
    return np.asarray(np.sin(2 * np.pi * (hertz * time + rng.random())))


def _muscle(time: Array, rng: np.random.Generator) -> Array:
    """Bursts of fast noise, about half a second long, over a low tone."""
    since, _ = _since_nearest(time, 1, 4, rng)
    return (0.1 + _bump(since, 0.2)) * np.diff(rng.standard_normal(len(time) + 1))


def _drift(time: Array, rng: np.random.Generator) -> Array:
    """Three waves with periods of 10 to 100 s."""
    hertz, phase = rng.uniform(0.01, 0.1, (3, 1)), rng.random((3, 1))
    return np.asarray(np.sin(2 * np.pi * (hertz * time + phase)).sum(axis=0))


ARTEFACTS = {
    "blink": Artefact(_blinks, "super-gaussian", 2.0, (0, 1, -0.2), CORTEX, (0, 0.7, 0.7)),
    "heartbeat": Artefact(_heartbeat, "super-gaussian", 0.7, (0, 0, -1), 0.6, (-0.7, 0, -0.7)),
    # A dipole near the centre gives an even slope across the head, as a distant field does.
    "line": Artefact(_line, "sub-gaussian", 1.5, (0, 0, 1), 0.1, (0, -0.7, 0.7)),
    "muscle": Artefact(_muscle, "super-gaussian", 0.7, (1, 0.2, 0), CORTEX, (1, 0, 0.3)),
    "drift": Artefact(_drift, "coloured", 5.0, (-0.5, 0.6, 0.6), CORTEX, (-0.5, 0.6, 0.6)),
}


def artefact_dipoles(names: Sequence[str], rng: np.random.Generator) -> tuple[Array, Array]:
    """Positions and moments, each (artefacts, 3)."""
    chosen = [ARTEFACTS[name] for name in names]
    usual = np.array([[each.direction for each in chosen], [each.moment for each in chosen]])
    directions, moments = unit_rows(usual + _SPREAD * rng.standard_normal(usual.shape))
    return directions * [[each.distance] for each in chosen], moments


def _since_nearest(
    time: Array, shortest: float, longest: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """For events at random intervals: each sample's time since the nearest, and which that is."""
    intervals = rng.uniform(shortest, longest, int(time[-1] / shortest) + 2)
    events = np.cumsum(intervals) - rng.random() * intervals[0]
    nearest = np.searchsorted((events[:-1] + events[1:]) / 2, time)
    return time - events[nearest], nearest


def _bump(time: Array, width: Array | float) -> Array:
    # Cut off far out, where the exponential would underflow.
    return np.asarray(np.exp(-0.5 * np.minimum((time / width) ** 2, 100)))
