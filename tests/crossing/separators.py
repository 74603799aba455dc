"""The kinds of separator. Each can be built around a sound method, or one that does nothing."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pytest_icafair import command, multiset, reference, time_frequency
from tests.contracts.models import Sound, then, twin
from tests.crossing.program import METHODS
from tests.multiset.methods import cca, whitening


def function(method):
    def separate(X, n_sources=None, sign=1):
        return sign * METHODS[method](X, n_sources=n_sources).astype(np.result_type(X, "f4"))

    return separate


def estimator(method):
    def forget(model, X):
        model.components_ = METHODS[method](X.T, n_sources=len(model.components_))
        model.mixing_ = np.linalg.pinv(model.components_)

    return twin(learn=Sound.learn if method == "sound" else then(forget))()


def plain_class(method):
    class Plain:
        def __init__(self, n_components=None, sign=1):
            self.n_components, self.sign = n_components, sign

        def fit(self, X):
            self.mean_ = X.mean(axis=0)
            self.components_ = function(method)(X.T, self.n_components, self.sign)
            return self

        def transform(self, X):
            return (X - self.mean_) @ self.components_.T

    return Plain


def by_bin(method):
    def separate(Z, n_sources=None, n_iter=20):
        if method == "sound":
            filters = reference.auxiva(Z, n_sources=n_sources, n_iter=n_iter)
        elif method == "identity":
            filters = np.tile(np.eye(Z.shape[1]), (len(Z), 1, 1))
        else:
            filters = np.linalg.svd(Z, full_matrices=False)[0].conj().swapaxes(1, 2)
        return filters[:, :n_sources].astype(Z.dtype)

    return time_frequency(separate, window=512)


def several_datasets(method):
    def separate(X, n_sources=None, sign=1):
        if method == "identity":
            W = np.tile(np.eye(X.shape[1])[:n_sources], (len(X), 1, 1))
        else:
            W = (cca if method == "sound" else whitening)(X, n_sources)
        return sign * W.astype(np.result_type(X, "f4"))

    return multiset(separate)


def program(method):
    start = f'"{sys.executable}" -m tests.crossing.program {method}'
    return command(start + " {input} {output} {n_sources} {seed}", persistent=True)


class Kind(NamedTuple):
    build: Callable
    # What it is given. The problems say which forms can solve them.
    form: str
    # What contracts may need of it.
    has: set[str]
    # Values under which it is as sound, or as idle, as before.
    options: dict
    # The promises that it does not keep, even when it is sound.
    breaks: set[str] = frozenset({"projected-back"})
    # Builds its like=, if building it twice would give the very same separator.
    port: Callable | None = None


IN_PYTHON = {"in Python", "rank", "dtype", "warnings"}
SIGNS = {"sign": [1, -1]}

KINDS = {
    "function": Kind(function, "signals", IN_PYTHON, SIGNS),
    "time-frequency": Kind(by_bin, "spectra", IN_PYTHON, {"n_iter": [20, 21]}, breaks=set()),
    "estimator": Kind(
        estimator,
        "signals",
        IN_PYTHON | {"fit", "get_params", "inverse", "iterations"},
        {"max_iter": [200, 300]},
        breaks={"projected-back", "keeps-dtype"},
    ),
    "plain class": Kind(plain_class, "signals", IN_PYTHON | {"fit"}, SIGNS),
    "multiset": Kind(several_datasets, "datasets", IN_PYTHON, SIGNS, breaks=set()),
    "command": Kind(program, "signals", set(), {"seed": [1, 2]}, port=function),
}
