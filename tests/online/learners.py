"""Online methods, sound and faulty."""

import numpy as np

from pytest_icafair import reference


def step(unmixing, block, rate):
    """One step of Cardoso and Laheld's EASI, for super-Gaussian sources."""
    y = unmixing @ block
    skew = np.tanh(2 * y) @ y.T
    gradient = (y @ y.T + 2 * (skew - skew.T)) / block.shape[1] - np.eye(len(y))
    return unmixing - rate * gradient @ unmixing / (1 + rate * np.linalg.norm(gradient))


def track(X, rate=0.05):
    """Each block's outputs, from the unmixing that the earlier blocks gave, and the last one."""
    unmixing, outputs = np.eye(len(X)) / X[:, :100].std(), []
    for block in np.array_split(X, X.shape[1] // 100, axis=1):
        outputs.append(unmixing @ block)
        unmixing = step(unmixing, block, rate)
    return np.hstack(outputs), unmixing


def tracker(X, rate=0.05):
    return track(X, rate)[0]


class Learner:
    def __init__(self, rate=0.02):
        self.rate = rate

    def fit(self, X):
        self.components_ = reference.jade(X.T)
        return self

    def partial_fit(self, X):
        unmixing = getattr(self, "components_", np.eye(X.shape[1]) / X.std())
        self.components_ = step(unmixing, X.T, self.rate)
        return self

    def transform(self, X):
        return X @ self.components_.T


class Forgetful(Learner):
    def partial_fit(self, X):
        return self.fit(X)


class FixedBlocks(Learner):
    def partial_fit(self, X):
        self.buffer_ = getattr(self, "buffer_", np.empty_like(X))
        self.buffer_[:] = X
        return super().partial_fit(self.buffer_)
