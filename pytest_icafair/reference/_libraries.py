"""Thin calls into scikit-learn and python-picard, on our own whitening."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import import_extra
from ..metrics.arrays import Array
from ._whitening import whiten


def fastica(X: ArrayLike, *, n_sources: int | None = None, seed: int = 0) -> Array:
    """Symmetric FastICA with tanh. Returns the unmixing, (sources, channels)."""
    decomposition = import_extra("sklearn.decomposition", "reference", "reference.fastica")
    white, whitener = whiten(X, n_sources)
    model = decomposition.FastICA(whiten=False, random_state=seed).fit(white.T)
    return np.asarray(model.components_ @ whitener)


def extended_infomax(X: ArrayLike, *, n_sources: int | None = None, seed: int = 0) -> Array:
    """Extended Infomax, solved by Picard. Returns the unmixing, (sources, channels)."""
    picard = import_extra("picard", "reference", "reference.extended_infomax")
    white, whitener = whiten(X, n_sources)
    _, unmixing, _ = picard.picard(
        white, ortho=False, extended=True, whiten=False, random_state=seed
    )
    return np.asarray(unmixing @ whitener)
