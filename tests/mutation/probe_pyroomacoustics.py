"""Fails if AuxIVA or ILRMA answers a small problem otherwise than on this file's first run."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from pyroomacoustics.bss import auxiva, ilrma

FRAMES, BINS, CHANNELS = 40, 5, 3
# `outputs` fills in those that are given as `...`.
SHARED = {"proj_back": False, "return_filters": True, "W0": ..., "callback": ..., "silent": True}
OPTIONS = {
    auxiva: SHARED | {"n_src": 2, "model": "gauss", "init_eig": True},
    ilrma: SHARED | {"n_src": CHANNELS, "n_components": 3},
}


def combinations(options):
    """Every subset of the options, the rest being left at their defaults."""
    for size in range(len(options) + 1):
        yield from map(dict, itertools.combinations(options.items(), size))


def outputs(method, options):
    rng = np.random.default_rng(0)

    def normal(*shape):
        return rng.normal(size=shape) + 1j * rng.normal(size=shape)

    sources = normal(FRAMES, BINS, CHANNELS) * rng.exponential(size=(FRAMES, 1, CHANNELS))
    X = np.einsum("fcs,tfs->tfc", normal(BINS, CHANNELS, CHANNELS), sources)
    options, seen = dict(options), []
    if options.pop("silent", False):
        X[:3] = 0
    if "W0" in options:
        options["W0"] = normal(BINS, options.get("n_src", CHANNELS), CHANNELS)
    if "callback" in options:
        options["callback"] = lambda Y: seen.append(Y.copy())
    np.random.seed(0)  # noqa: NPY002
    try:
        answer = method(X, **options)
    except ValueError:  # the unchanged library raises on some combinations
        return []
    parts = answer if isinstance(answer, tuple) else [answer]
    return [*parts, *seen]


@pytest.mark.parametrize("method", OPTIONS)
def test_same_output(method):
    arrays = [a for options in combinations(OPTIONS[method]) for a in outputs(method, options)]
    # Each run has a folder of its own, inside one that lasts as long as the benchmark.
    path = Path(f"../{method.__name__}.npz")
    if not path.exists():
        np.savez(path, *arrays)
    with np.load(path) as stored:
        for now, before in zip(arrays, stored.values(), strict=True):
            np.testing.assert_allclose(now, before, rtol=1e-9, strict=True)
