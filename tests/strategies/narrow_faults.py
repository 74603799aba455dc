"""Separators that are wrong only in a narrow region, and what a minimal failure may show."""

from typing import NamedTuple

import numpy as np

from pytest_icafair import reference
from tests.faults import spoilt


class Narrow(NamedTuple):
    trigger: object
    # The keys, and conditions, that the shrunk scenario may have beyond the plainest one's.
    shows: set

    def __call__(self, X, n_sources, seed):
        unmixing = reference.efica(X, n_sources=n_sources, seed=seed)
        return spoilt(unmixing) if self.trigger(X, n_sources, seed) else unmixing


def has_offset(X):
    return (np.abs(X.mean(axis=1)) > X.std(axis=1)).any()


NARROW = {
    "odd-length": Narrow(lambda X, d, _: X.shape[1] % 2, {"n_samples"}),
    "past-a-power-of-two": Narrow(lambda X, d, _: X.shape[1] % 1024 == 1, {"n_samples"}),
    "long-record": Narrow(lambda X, d, _: X.shape[1] > 2**15, {"n_samples"}),
    "seven-sources": Narrow(lambda X, d, _: d == 7, {"n_sources", "n_samples"}),
    "over-twelve-sources": Narrow(lambda X, d, _: d > 12, {"n_sources", "n_samples"}),
    "float32-with-offset": Narrow(
        lambda X, d, _: X.dtype == np.float32 and has_offset(X), {"float32", "offset"}
    ),
    "fortran-int16": Narrow(
        lambda X, d, _: X.dtype == np.int16 and X.flags.f_contiguous, {"int16", "fortran"}
    ),
    "tiny-and-strided": Narrow(
        lambda X, d, _: not X.flags.forc and X.std() < 1e-9, {"tiny-units", "strided"}
    ),
    "duplicate-last": Narrow(lambda X, d, _: np.array_equal(X[-1], X[-2]), {"duplicate-last"}),
    "three-spare-channels": Narrow(lambda X, d, _: len(X) > d + 3, {"n_channels"}),
    "flat-first-half-the-time": Narrow(
        lambda X, d, seed: not X[0].any() and seed % 2, {"flat-first"}
    ),
}
