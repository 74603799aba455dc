"""Thin calls into scikit-learn and python-picard, on our own whitening."""

import numpy as np
from numpy.typing import ArrayLike

from .._validation import import_extra
from ..metrics.arrays import Array
from ._whitening import whiten


def fastica(X: ArrayLike, *, n_sources: int | None = None, seed: int = 0) -> Array:
    """Symmetric FastICA with tanh.

    It needs the ``reference`` extra.

    Parameters
    ----------
    X : array_like of shape (channels, samples)
        The mixture, real, in any units and with any offset.
    n_sources : int, optional
        The most outputs to return. There are never more than the channels' rank, which is the
        default. A dimension that holds only floating-point rounding does not count.
    seed : int, default 0
        Seeds the random start.

    Returns
    -------
    ndarray of shape (outputs, channels)
        The unmixing, to be applied to the centred ``X``.

    Examples
    --------
    >>> from pytest_icafair import metrics, noisy_mixture
    >>> mixture = noisy_mixture(3, rng=0)
    >>> W = fastica(mixture.X)
    >>> metrics.md_index(W, mixture.mixing) < 0.1
    True
    """
    decomposition = import_extra("sklearn.decomposition", "reference", "reference.fastica")
    white, whitener = whiten(X, n_sources)
    model = decomposition.FastICA(whiten=False, random_state=seed).fit(white.T)
    return np.asarray(model.components_ @ whitener)


def extended_infomax(X: ArrayLike, *, n_sources: int | None = None, seed: int = 0) -> Array:
    """Extended Infomax, solved by Picard.

    It needs the ``reference`` extra.

    Parameters
    ----------
    X : array_like of shape (channels, samples)
        The mixture, real, in any units and with any offset.
    n_sources : int, optional
        The most outputs to return. There are never more than the channels' rank, which is the
        default. A dimension that holds only floating-point rounding does not count.
    seed : int, default 0
        Seeds the random start.

    Returns
    -------
    ndarray of shape (outputs, channels)
        The unmixing, to be applied to the centred ``X``.

    Examples
    --------
    >>> from pytest_icafair import metrics, noisy_mixture
    >>> mixture = noisy_mixture(3, rng=0)
    >>> W = extended_infomax(mixture.X)
    >>> metrics.md_index(W, mixture.mixing) < 0.1
    True
    """
    picard = import_extra("picard", "reference", "reference.extended_infomax")
    white, whitener = whiten(X, n_sources)
    _, unmixing, _ = picard.picard(
        white, ortho=False, extended=True, whiten=False, random_state=seed
    )
    return np.asarray(unmixing @ whitener)
