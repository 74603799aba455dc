"""Awkward conditions: the forms in which real data reach a separator.

None makes the problem harder in principle. Most are a one-to-one linear map of the channels,
so an answer is scored on the underlying problem.
"""

import dataclasses
from collections.abc import Collection

import numpy as np

from .._validation import BadInput, one_of
from ..metrics.arrays import Array, in_double_precision
from .matrices import haar, random_phases
from .mixture import Awkward, Mixture, strided_copy

UNITS = {"tiny-units": 1e-13, "small-units": 1e-6, "large-units": 1e6}
EXTRA_CHANNEL = (
    "flat-first",
    "flat-last",
    "duplicate-first",
    "duplicate-last",
    "average-reference",
    "interpolated",
)
# A problem has at most one condition from each group.
GROUPS = (
    ("outlier",),
    ("silence", "late-source"),
    EXTRA_CHANNEL,
    ("gains",),
    ("offset",),
    tuple(UNITS),
    ("float32", "int16"),
    ("fortran", "strided"),
)
CONDITIONS = tuple(name for group in GROUPS for name in group)

# These change the sources themselves, and give them heavier tails.
TAIL_CHANGING = {"outlier", "silence", "late-source"}

# These are put into the channels through one mixing matrix, which a room does not have.
NOT_IN_A_ROOM = {"outlier", "late-source"}

NO_COMPLEX_INTEGERS = "int16 cannot go with complex signals. For complex64, use float32."

GAIN_RANGE = 1e3
# In standard deviations, times the root of the sample count: a third of its source's energy.
_OUTLIER_SIZE = 0.7
# In standard deviations of the channel. Sixteen bits cannot hold the larger one.
OFFSET_SIZE, INT16_OFFSET_SIZE = 1e3, 5.0


def check_conditions(names: Collection[str]) -> tuple[str, ...]:
    """The conditions in the order in which they are applied."""
    chosen = {one_of("awkward", name, CONDITIONS) for name in names}
    for group in (*GROUPS, (*UNITS, "int16")):
        if len(clash := [name for name in group if name in chosen]) > 1:
            raise BadInput(f"awkward cannot hold both {clash[0]!r} and {clash[1]!r}.")
    return tuple(name for name in CONDITIONS if name in chosen)


def make_awkward(mixture: Mixture, names: Collection[str], rng: np.random.Generator) -> Mixture:
    """The same draw, under the conditions named."""
    X, sources = in_double_precision(mixture.X), mixture.sources.copy()
    n_channels, n_samples = X.shape
    is_complex = np.iscomplexobj(X)
    if is_complex and "int16" in names:
        raise BadInput(NO_COMPLEX_INTEGERS)
    images = None if mixture.images is None else mixture.images.copy()
    if "outlier" in names:
        # A spike in one source, so that the model still holds for methods that are not robust.
        source, sample = rng.integers(len(sources)), rng.integers(n_samples)
        spike = _OUTLIER_SIZE * n_samples**0.5 * sources[source].std()
        sources[source, sample] += spike
        X[:, sample] += spike * mixture.mixing[:, source]
    if "silence" in names:
        for start in (0, rng.integers(n_samples // 4, 3 * n_samples // 4)):
            for signals in (X, sources, images):
                if signals is not None:
                    signals[:, start : start + n_samples // 16] = 0
    if "late-source" in names:
        if len(sources) < 2:
            raise BadInput("late-source needs two sources to judge: one starts as another stops.")
        # One source starts as another stops, so neither end of the record will do alone.
        change = 11 * n_samples // 20
        for gapped, gap in ((0, slice(change)), (-1, slice(change, None))):
            X[:, gap] -= np.outer(mixture.mixing[:, gapped], sources[gapped, gap])
            sources[gapped, gap] = 0

    transform = np.eye(n_channels)
    for name in set(names) & set(EXTRA_CHANNEL):
        transform = _with_extra_channel(name, n_channels, rng)
    if "gains" in names:
        transform *= rng.permutation(np.geomspace(1, GAIN_RANGE, len(transform)))[:, None]
    X = transform @ X
    if "offset" in names:
        size = INT16_OFFSET_SIZE if "int16" in names else OFFSET_SIZE
        level = np.where(X.any(axis=1), X.std(axis=1), X.std(axis=1).max())
        offset = size * level * rng.uniform(0.3, 1, len(X)) * rng.choice([-1, 1], len(X))
        X += (offset * random_phases(len(X), rng) if is_complex else offset)[:, None]

    scale = 32000 / np.abs(X).max() if "int16" in names else 1.0
    scale = next((UNITS[name] for name in names if name in UNITS), scale)
    X *= scale
    transform *= scale
    if "int16" in names:
        X = X.round().astype(np.int16)
    if "float32" in names:
        X = X.astype(np.complex64 if is_complex else np.float32)
    if "fortran" in names:
        X = np.asfortranarray(X)
    if "strided" in names:
        X = strided_copy(X)
    return dataclasses.replace(
        mixture,
        observed=X,
        sources=sources,
        images=images,
        mixing=transform @ mixture.mixing,
        noise=None if mixture.noise is None else transform @ mixture.noise_covariance @ transform.T,
        description=f"{mixture.description}, then {' + '.join(names)}",
        awkward=Awkward(mixture, transform),
    )


def _with_extra_channel(name: str, n_channels: int, rng: np.random.Generator) -> Array:
    """A map to one more channel, which adds nothing new."""
    identity = np.eye(n_channels)
    if name == "average-reference":
        # Channels that sum to zero, as after referencing, but with no source lost to it.
        centring = np.eye(n_channels + 1) - 1 / (n_channels + 1)
        return np.asarray(np.linalg.qr(centring[:, :-1])[0] @ haar(n_channels, n_channels, rng))
    if name == "interpolated":
        # A bad channel, rebuilt as a weighted mean of up to four of its neighbours.
        middle = n_channels // 2
        neighbours = identity[max(middle - 2, 0) : middle + 2]
        weights = rng.uniform(0.5, 1, len(neighbours))
        return np.insert(identity, middle, weights @ neighbours / weights.sum(), axis=0)
    first = name.endswith("first")
    extra = np.zeros(n_channels)
    if name.startswith("duplicate"):
        extra[0 if first else -1] = 1
    return np.vstack([extra, identity] if first else [identity, extra])
