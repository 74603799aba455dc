"""Sound ICAs that are called, or that answer, in the ways that real libraries do."""

import os
import time
from typing import Literal

import numpy as np

from pytest_icafair import reference
from tests import faults, panel
from tests.contracts.models import Sound


def conforming(X, n_sources=None):
    return reference.jade(X, n_sources=n_sources)


def samples_first(data, num_components, return_n_iter=False):
    white, K = panel.whitened(data.T, num_components)
    W = faults.ica(white, num_components, 0)
    return (K, W, (W @ white).T, 7) if return_n_iter else (K, W, (W @ white).T)


def in_a_dict(signals):
    print("Separating...")
    return {"demixing": reference.jade(signals).T, "mu": signals.mean(axis=1)}


def on_white_data(Z, seed=None):
    """Rotate.

    Parameters
    ----------
    Z : array
        The whitened data.
    """
    return faults.ica(Z, len(Z), seed, whiten=lambda X, _: (X, np.eye(len(X))))


def diagonalises(matrices):
    return panel.joint_rotation(matrices), matrices


def of_an_stft(Z):
    """Z is (frames, bins, channels)."""
    return reference.auxiva(Z.transpose(1, 2, 0), n_iter=10).conj()


class OwnNames:
    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.centre, self.W = X.mean(axis=1), reference.jade(X, n_sources=self.k)

    def transform(self, X):
        return self.W @ (X - self.centre[:, None])


class Runs:
    def __init__(self, data):
        self.data = data

    def run(self):
        self.S = reference.jade(self.data.T) @ self.data.T


class WithOptions(Sound):
    """An estimator.

    Parameters
    ----------
    start_at : {'random', 'identity'}
        Where to start.
    """

    def __init__(
        self,
        n_components=None,
        random_state=None,
        contrast: Literal["tanh", "broken"] = "tanh",
        start_at="random",
        centre=True,
        verbose=False,
    ):
        super().__init__(n_components, random_state=random_state)
        self.contrast, self.start_at, self.centre, self.verbose = (
            contrast,
            start_at,
            centre,
            verbose,
        )

    def learn(self, X):
        if X.dtype.kind == "i":
            raise TypeError('floats only, "please"\nand\\ nothing else')
        super().learn(X)
        if self.contrast == "broken":
            self.components_ = self.mixing_ = np.eye(len(self.mixing_))
        if not self.centre:
            self.components_ = panel.pca(X.T) if abs(X.mean()) > 9 else self.components_
        return self

    def start(self, count):
        return np.eye(count) if self.start_at == "identity" else super().start(count)


def one_matrix_for_each_frame(Z):
    """Z is (bins, channels, frames)."""
    return np.tile(np.eye(Z.shape[1]), (Z.shape[2], 1, 1))


def needs_a_lag(X, lag=None):
    white, K = panel.whitened(X, len(X))
    lagged = white[:, lag:] @ white[:, :-lag].T
    return np.linalg.eigh(lagged + lagged.T)[1].T @ K


def idle_by_default(Z, n_iter=0):
    """Z is (bins, channels, frames)."""
    return reference.auxiva(Z, n_iter=n_iter)


class InStages:
    def __init__(self, X):
        self.X = X

    def whiten(self):
        self.white, self.K = panel.whitened(self.X, len(self.X))

    def optimise(self):
        return reference.jade(self.white)


class StepByStep:
    def __init__(self, X):
        self.X, self.W, self.n_steps = X, np.eye(len(X)), 0

    def step(self):
        self.n_steps += 1
        if self.n_steps == 20:
            self.W = reference.jade(self.X)


def with_keywords(X, **keywords):
    """Separate.

    Parameters
    ----------
    seed : int, optional
        Seeds the start.
    """
    return faults.ica(X, len(X), keywords["seed"])


def needs_unlike_sources(X):
    white, K = panel.whitened(X, len(X))
    return np.linalg.eigh(white * (white**2).sum(axis=0) @ white.T)[1].T @ K


def quotes_its_data(X):
    raise TypeError(f"Cannot use {X}")


def in_two_conventions(X, method: Literal["rows", "columns"] = "rows"):
    return reference.jade(X) if method == "rows" else reference.jade(X).T, X


class HoldsAnStft:
    """Separate. Transpose an STFT of (n_channels, n_bins, n_frames) first.

    observations : array of (n_frames, n_bins, n_src)
    """

    def __init__(self, observations):
        self.observations = observations

    def calc_a(self): ...
    def calc_b(self): ...
    def calc_c(self): ...
    def calc_d(self): ...

    def run(self, n_iter):
        return reference.auxiva(self.observations.transpose(1, 2, 0), n_iter=n_iter)


class TakesItTwice:
    def __init__(self, n_src=None):
        self.n_src = n_src

    def forward(self, X, n_src=None):
        return reference.jade(X, n_sources=n_src or self.n_src)


def may_skip_whitening(X, whiten=True):
    return reference.jade(X) if whiten else np.eye(len(X))


def takes_any_array(data):
    """Diagonalise matrices that are made from the data."""
    return panel.joint_rotation(data) if data.ndim == 3 else reference.jade(data)


def with_a_history(X, return_history=False):
    return (reference.jade(X), [0.5, 0.1]) if return_history else reference.jade(X)


def breaks_on_light_tails(X):
    if np.mean(X**4, axis=1).max() < 3 * np.mean(X**2, axis=1).max() ** 2:
        raise ValueError("no peak")
    return reference.jade(X)


def exits_on_integers(X):
    if X.dtype.kind == "i":
        os._exit(0)
    return reference.jade(X)


def hangs_the_wrong_way_round(X):
    if len(X) < X.shape[1]:
        time.sleep(600)
    return reference.jade(X.T)


def does_nothing(X):
    return np.eye(len(X))


def exits(X):
    os._exit(3)


def returns_no_whitening_if_it_does_none(X, whiten="pca"):
    """Separate.

    whiten : str or bool
        If False, X must be white.
    """
    white, K = panel.whitened(X, len(X)) if whiten else (X, None)
    return K, faults.ica(white, len(X), 0, whiten=lambda Z, count: (Z, np.eye(count)))


def loses_its_whitening(X, solver: Literal["svd", "eigh"] = "svd"):
    K, W = returns_no_whitening_if_it_does_none(X, whiten=solver == "svd")
    return W if K is None else W @ K


def is_narrow_unless_extended(X, seed=0, orthogonal=True, extended=False):
    if orthogonal or extended:
        return faults.ica(X, len(X), seed + extended)
    return faults.infomax_without_the_extension(X, len(X), seed)


def has_steps_to_switch(X, warm_up=None, patience=20, n_filters=None):
    """Separate.

    warm_up : int or None
        The number of first steps.
    patience : int | None
        None never gives up.
    n_filters : int or None
        It must be the number of channels.
    """
    assert n_filters in (None, len(X))
    return reference.jade(X)


def names_its_starts(X, w_init: Literal["jade", "random"] = "jade"):
    is_jade = isinstance(w_init, str) and w_init == "jade"
    return reference.jade(X) if is_jade else faults.ica(X, len(X), 0)
