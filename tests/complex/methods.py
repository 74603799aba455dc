"""Two sound methods for complex signals, and the usual slips in writing one."""

import itertools
import warnings

import numpy as np


def whiten(X, n_sources=None, transpose=lambda Z: Z.conj().T):
    centred = X - X.mean(axis=1, keepdims=True, dtype=complex)
    variances, directions = np.linalg.eigh(centred @ transpose(centred) / X.shape[1])
    K = (directions / np.sqrt(np.abs(variances))).conj().T[::-1][:n_sources]
    return K, K @ centred


def nearest_unitary(V):
    left, _, right = np.linalg.svd(V)
    return left @ right


def fastica_rotation(Z, seed, max_iter=200):
    """Bingham and Hyvärinen's symmetric fixed point, with G(u) = log(0.1 + u), and its steps."""
    real, imaginary = np.random.default_rng(seed).standard_normal((2, len(Z), len(Z)))
    V, conjugated = nearest_unitary(real + 1j * imaginary), Z.conj().T / Z.shape[1]
    steps, change = 0, 1
    while steps < max_iter and change > 1e-7:
        Y = V @ Z
        g = 1 / (0.1 + Y.real**2 + Y.imag**2)
        # g plus u times its derivative is 0.1 g².
        new = nearest_unitary((Y * g) @ conjugated - 0.1 * (g * g).mean(axis=1)[:, None] * V)
        V, change = new, 1 - np.abs((new * V.conj()).sum(axis=1)).min()
        steps += 1
    return V, steps


def fastica(X, n_sources=None, seed=0):
    K, Z = whiten(X, n_sources)
    return fastica_rotation(Z, seed)[0] @ K


def jade(X, n_sources=None):
    """Cardoso and Souloumiac's. Its cumulants do not assume that the sources are circular."""
    K, Z = whiten(X, n_sources)
    n, n_samples = Z.shape
    products = (Z[:, None] * Z.conj()).reshape(n * n, -1)
    identity, pseudo = np.eye(n), Z @ Z.T / n_samples
    cumulants = (products @ products.T / n_samples).reshape(n, n, n, n)
    cumulants -= np.einsum("ij,kl->ijkl", identity, identity)
    cumulants -= np.einsum("il,kj->ijkl", identity, identity)
    cumulants -= np.einsum("ik,jl->ijkl", pseudo, pseudo.conj())
    return joint_diagonaliser(cumulants.reshape(n, n, -1)) @ K


def joint_diagonaliser(M):
    """The unitary V that makes each V @ M[:, :, k] @ Vᴴ most nearly diagonal."""
    V = np.eye(len(M), dtype=complex)
    for _ in range(100):
        largest = 0
        for p, q in itertools.combinations(range(len(M)), 2):
            h = np.array([M[p, p] - M[q, q], M[p, q] + M[q, p], 1j * (M[q, p] - M[p, q])])
            top = np.linalg.eigh((h @ h.conj().T).real)[1][:, -1]
            x, y, z = top * np.copysign(1, top[0])
            cosine = np.sqrt((1 + x) / 2)
            sine = (y - 1j * z) / (2 * cosine)
            turn, pair = np.array([[cosine, sine.conjugate()], [-sine, cosine]]), [p, q]
            V[pair] = turn @ V[pair]
            M[pair] = np.einsum("ab,bjk->ajk", turn, M[pair])
            M[:, pair] = np.einsum("ab,ibk->iak", turn.conj(), M[:, pair])
            largest = max(largest, abs(sine))
        if largest < 1e-6:
            break
    return V


class Estimator:
    def __init__(self, n_components=None, random_state=None, max_iter=200):
        self.n_components, self.random_state, self.max_iter = n_components, random_state, max_iter

    def fit(self, X):
        self.mean_ = X.mean(axis=0)
        K, Z = whiten(X.T, self.n_components)
        V, self.n_iter_ = fastica_rotation(Z, self.random_state, self.max_iter)
        if self.n_iter_ == self.max_iter:
            warnings.warn("It did not converge.", stacklevel=1)
        self.components_ = (V @ K).astype(X.dtype)
        self.mixing_ = np.linalg.pinv(self.components_)
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, Y):
        return Y @ self.mixing_.T + self.mean_


def conjugated_filters(X, n_sources=None):
    return jade(X, n_sources).conj()


def covariance_without_conjugate(X, n_sources=None, seed=0):
    K, Z = whiten(X, n_sources, transpose=np.transpose)
    return fastica_rotation(Z, seed)[0] @ K


def real_part_alone(X, n_sources=None):
    return jade(X.real, n_sources)


def only_whitening(X, n_sources=None):
    return whiten(X, n_sources)[0]
