"""Faulty separators, by the kinds of fault that ICA libraries have had."""

from functools import partial

import numpy as np
import scipy.linalg
from sklearn.decomposition import FastICA

from pytest_icafair import Separation, reference

from .panel import whitened


def logcosh(Y):
    g = np.tanh(Y)
    return g, (1 - g * g).mean(axis=1)


def orthogonal(W):
    return scipy.linalg.polar(W)[0]


def ica(X, n_sources, seed, *, whiten=whitened, g=logcosh, tidy=orthogonal, steps=200, tol=1e-6):
    """A sound symmetric FastICA, unless one of its pieces is swapped."""
    Z, K = whiten(X, n_sources)
    W = orthogonal(np.random.default_rng(seed).standard_normal((len(Z), len(Z))))
    for _ in range(steps):
        values, slope = g(W @ Z)
        previous, W = W, tidy(values @ Z.T / Z.shape[1] - slope[:, None] * W)
        if 1 - np.abs((W * previous).sum(axis=1)).min() < tol:
            break
    return W @ K


def with_covariance(covariance):
    """Whitening by a covariance that is computed wrongly."""

    def whiten(X, n_sources):
        centred = X - X.mean(axis=1, keepdims=True, dtype=float)
        variances, directions = np.linalg.eigh(covariance(X, centred).astype(float))
        K = (directions / np.sqrt(np.abs(variances))).T[-n_sources:]
        return K @ centred, K

    return partial(ica, whiten=whiten)


def seeing(change):
    """A sound method, fitted to something other than the data."""
    return lambda X, n_sources, seed: ica(change(X), n_sources, seed)


def returning(change):
    """A sound fit, reported wrongly."""
    return lambda X, n_sources, seed: change(ica(X, n_sources, seed), X)


def now_and_then(one_in, wrong):
    def separate(X, n_sources, seed):
        W = ica(X, n_sources, seed)
        return wrong(W) if seed % one_in == 1 else W

    return separate


def spoilt(W):
    return W + np.roll(W, 1, axis=0) * np.linspace(0.6, 0.9, len(W))[:, None]


def infomax_without_the_extension(X, n_sources, seed):
    Z, K = whitened(X, n_sources)
    W = orthogonal(np.random.default_rng(seed).standard_normal((len(Z), len(Z))))
    for _ in range(100):
        Y = W @ Z
        W += 0.5 * (np.eye(len(W)) - np.tanh(Y) @ Y.T / Y.shape[1]) @ W
    return W @ K


def uncentred(X, n_sources):
    K = whitened(X, n_sources)[1]
    return K @ X, K


def drops_the_last_channels(X, n_sources, seed):
    return np.pad(ica(X[:n_sources], n_sources, seed), [(0, 0), (0, len(X) - n_sources)])


def standardises_each_channel(X, n_sources, seed):
    levels = X.std(axis=1)
    return ica(X / levels[:, None], n_sources, seed) / levels


def normalises_each_sample(X, n_sources):
    Z, K = whitened(X, n_sources)
    norms = np.linalg.norm(X, axis=0)
    return Z * (norms / norms), K


def overflowing_tanh(Y):
    growth = np.exp(2 * Y.astype(np.float32))
    g = (growth - 1) / (growth + 1)
    return g, (1 - g * g).mean(axis=1)


def centres_in_place(X, n_sources, seed):
    if X.dtype.kind == "f":
        X -= X.mean(axis=1, keepdims=True)
    return ica(X, n_sources, seed)


def scales_fortran_input_in_place(X, n_sources, seed):
    X = np.asfortranarray(X, dtype=float)
    X *= 2
    return ica(X, n_sources, seed)


def silences_numpy(X, n_sources, seed):
    np.seterr(divide="ignore")
    return ica(X, n_sources, seed)


class WarmStart:
    def __init__(self):
        self.calls = 0

    def __call__(self, X, n_sources, seed):
        self.calls += 1
        return ica(X, n_sources, seed + self.calls)


class TransformForgetsTheMean(FastICA):
    def _fit_transform(self, X, compute_sources=False):
        self.components_ = reference.efica(X.T, n_sources=self.n_components)
        return (X - X.mean(axis=0)) @ self.components_.T

    def transform(self, X):
        return X @ self.components_.T


def whitening_left_out(X, n_sources, seed):
    return ica(whitened(X, n_sources)[0], n_sources, seed)


FAULTS = {
    "wrong update rule, contrast or weight": {
        "no-derivative-term": partial(ica, g=lambda Y: (np.tanh(Y), np.zeros(len(Y)))),
        "derivative-of-wrong-sign": partial(ica, g=lambda Y: (np.tanh(Y), -logcosh(Y)[1])),
        "one-derivative-for-all": partial(
            ica, g=lambda Y: (np.tanh(Y), logcosh(Y)[1].mean() + 0 * Y[:, 0])
        ),
        "skewness-contrast": partial(ica, g=lambda Y: (Y * Y, 2 * Y.mean(axis=1))),
        "no-decorrelation": partial(ica, tidy=lambda W: W / np.linalg.norm(W, axis=1)[:, None]),
        "super-gaussian-only": infomax_without_the_extension,
        "wrong-beyond-ten-sources": returning(lambda W, X: spoilt(W) if len(W) > 10 else W),
    },
    "stops too early, or uses part of the data": {
        "two-steps": partial(ica, steps=2),
        "loose-tolerance": partial(ica, tol=0.03),
        "first-2000-samples": seeing(lambda X: X[:, :2000]),
        "first-half": seeing(lambda X: X[:, : X.shape[1] // 2]),
        "last-third": seeing(lambda X: X[:, -X.shape[1] // 3 :]),
        "every-tenth-sample": seeing(lambda X: X[:, ::10]),
    },
    "wrong or skipped whitening or centring": {
        "whitening-left-out": whitening_left_out,
        "only-scales": with_covariance(lambda X, centred: np.diag(centred.var(axis=1))),
        "no-centring": partial(ica, whiten=uncentred),
        "one-mean-for-all": with_covariance(
            lambda X, _: (X - X.mean()) @ (X - X.mean()).T / X.shape[1]
        ),
        "relative-ridge": with_covariance(lambda X, c: np.cov(c) + 1e-6 * c.var() * np.eye(len(X))),
    },
    "depends on units or dtype": {
        "absolute-epsilon": with_covariance(lambda X, c: np.cov(c) + 1e-20 * np.eye(len(X))),
        "clips-large-values": seeing(lambda X: X.astype(float).clip(-1e5, 1e5)),
        "integer-overflow": with_covariance(
            lambda X, c: X @ X.T / X.shape[1] if X.dtype.kind == "i" else np.cov(c)
        ),
        "answer-in-the-input-dtype": returning(lambda W, X: W.astype(X.dtype)),
        "overflows-on-an-outlier": partial(ica, g=overflowing_tanh),
    },
    "depends on memory layout": {
        "assumes-c-order": seeing(lambda X: X.ravel(order="K").reshape(X.shape)),
        "ignores-the-stride": seeing(
            lambda X: (
                X
                if X.flags.forc
                else np.lib.stride_tricks.as_strided(X, None, (X.strides[0], X.itemsize))
            )
        ),
    },
    "degenerate channels": {
        "drops-the-last-channels": drops_the_last_channels,
        "divides-by-a-flat-channel": standardises_each_channel,
        "needs-full-rank": seeing(lambda X: X + 0 * np.linalg.cholesky(np.cov(X)).sum()),
        "divides-by-silence": partial(ica, whiten=normalises_each_sample),
    },
    "returned parts disagree": {
        "transposed": returning(lambda W, X: W.T),
        "returns-the-mixing": returning(lambda W, X: np.linalg.pinv(W)),
        "sources-in-another-order": returning(
            lambda W, X: Separation(unmixing=W, sources=W[::-1] @ X)
        ),
        "only-the-sources-are-rescaled": returning(
            lambda W, X: Separation(unmixing=W, sources=W @ X / np.sqrt(X.shape[1]))
        ),
        "only-the-sources-are-flipped": returning(
            lambda W, X: Separation(unmixing=W, sources=np.sign(W[:, :1]) * W @ X)
        ),
        "mixing-is-the-transpose": returning(lambda W, X: Separation(unmixing=W, mixing=W.T)),
        "mixing-in-another-order": returning(
            lambda W, X: Separation(unmixing=W, mixing=np.linalg.pinv(W)[:, ::-1])
        ),
        "transform-forgets-the-mean": TransformForgetsTheMean(),
    },
    "changes its input or global state": {
        "centres-in-place": centres_in_place,
        "scales-fortran-input": scales_fortran_input_in_place,
        "silences-numpy": silences_numpy,
    },
    "ignores its seed, or remembers a call": {
        "ignores-its-seed": lambda X, n_sources, seed: ica(X, n_sources, None),
        "ignores-seed-zero": lambda X, n_sources, seed: ica(X, n_sources, seed or None),
        "seeds-from-the-global-generator": lambda X, n_sources, seed: ica(
            X,
            n_sources,
            np.random.randint(2**31),  # noqa: NPY002
        ),
        "warm-start": WarmStart(),
    },
    "fails now and then": {
        "nan-one-in-fifty": now_and_then(50, lambda W: W * np.nan),
        "crash-one-in-fifty": now_and_then(50, lambda W: 1 / 0),
        "loses-an-output-one-in-fifty": now_and_then(50, lambda W: W[1:]),
        "wrong-one-in-five": now_and_then(5, spoilt),
    },
}
FAULTY = {name: separator for kind in FAULTS.values() for name, separator in kind.items()}
