"""Separators of (datasets, channels, samples): a sound one, faulty ones, and public libraries."""

import sys
import types
from unittest import mock

import numpy as np
import pytest

from pytest_icafair import multiset, reference


def whitening(X, n_sources=None):
    centred = X - X.mean(axis=-1, keepdims=True, dtype=float)
    directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    return directions.swapaxes(1, 2)[:, :n_sources] / sizes[:, :n_sources, None]


def cca(X, n_sources=None):
    """Multiset canonical correlation: the leading directions of all the whitened data sets."""
    V = whitening(X, n_sources)
    white = np.concatenate(V @ (X - X.mean(axis=-1, keepdims=True, dtype=float)))
    n_datasets, count, _ = V.shape
    leading = np.linalg.eigh(white @ white.T)[1][:, -count:]
    W = leading.reshape(n_datasets, count, count).swapaxes(1, 2) @ V
    # Rounding decides the sign of these eigenvectors.
    return W * np.where(W.sum(axis=(0, 2)) < 0, -1, 1)[:, None]


def each_alone(X, n_sources=None):
    return [reference.jade(dataset, n_sources=n_sources) for dataset in X]


def one_for_all(X, n_sources=None):
    return [reference.jade(X[0], n_sources=n_sources)] * len(X)


def library(name):
    if name.startswith("iva"):
        iva = getattr(pytest.importorskip("independent_vector_analysis"), name)
        return multiset(lambda X: iva(X)[0], axes="channels, samples, datasets")
    pytest.importorskip("picard")
    # multiviewica imports fastsrm for one way to reduce the channels, which is not used here.
    unused = types.SimpleNamespace(IdentifiableFastSRM=None)
    with mock.patch.dict(sys.modules, {"fastsrm": unused, "fastsrm.identifiable_srm": unused}):
        method = getattr(pytest.importorskip("multiviewica"), name)

    def separate(X, n_components=None, random_state=None):
        reduction, W, _ = method(X, n_components=n_components, random_state=random_state)
        return W if reduction is None else W @ reduction

    return multiset(separate)
