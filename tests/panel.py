"""Separators that must pass, and non-separators that must not."""

import importlib.util
from functools import partial

import numpy as np
import scipy.linalg
from picard import Picard
from sklearn.decomposition import FastICA

from pytest_icafair import reference, time_frequency


def fastica_from_identity(X, n_sources):
    return FastICA(n_sources, w_init=np.eye(n_sources)).fit(X.T).components_


def pca(X, n_sources=None):
    X = np.asarray(X, dtype=float)
    left, singular, _ = np.linalg.svd(X - X.mean(axis=1, keepdims=True), full_matrices=False)
    n_sources = n_sources or np.sum(singular > 1e-6 * singular[0])
    return (left[:, :n_sources] / singular[:n_sources]).T * X.shape[1] ** 0.5


def whitened(X, n_sources=None):
    """White signals and their whitening matrix, independently of the package."""
    whitener = pca(X, n_sources)
    X = np.asarray(X, dtype=float)
    return whitener @ (X - X.mean(axis=1, keepdims=True)), whitener


def plain_deflation(X, n_sources=None, seed=0):
    """FastICA as a textbook gives it: one unit at a time, with tanh."""
    white, whitener = whitened(X, n_sources)
    rows = np.zeros((len(white), len(white)))
    for index, row in enumerate(np.random.default_rng(seed).standard_normal(rows.shape)):
        row = row / np.linalg.norm(row)
        for _ in range(200):
            g = np.tanh(row @ white)
            previous, row = row, white @ g / len(g) - (1 - g @ g / len(g)) * row
            row -= rows.T @ (rows @ row)
            row /= np.linalg.norm(row)
            if 1 - abs(row @ previous) < 1e-6:
                break
        rows[index] = row
    return rows @ whitener


def joint_rotation(matrices, sweeps=50):
    """Jacobi's method on a stack of symmetric matrices."""
    size = matrices.shape[1]
    rotation = np.eye(size)
    for _ in range(sweeps):
        largest = 0
        for p, q in zip(*np.triu_indices(size, 1), strict=True):
            a, b = matrices[:, p, p] - matrices[:, q, q], 2 * matrices[:, p, q]
            angle = np.arctan2(2 * a @ b, a @ a - b @ b) / 4
            turn = np.eye(size)
            turn[[p, p, q, q], [p, q, p, q]] = (
                np.cos(angle),
                np.sin(angle),
                -np.sin(angle),
                np.cos(angle),
            )
            matrices, rotation = turn @ matrices @ turn.T, turn @ rotation
            largest = max(largest, abs(angle))
        if largest < 1e-4:
            break
    return rotation


def sobi(X, n_sources=None, lags=12):
    white, whitener = whitened(X, n_sources)
    lagged = np.array([white[:, lag:] @ white[:, :-lag].T for lag in range(1, lags + 1)])
    return joint_rotation(lagged + lagged.transpose(0, 2, 1)) @ whitener


def amuse(X, n_sources=None):
    return sobi(X, n_sources, lags=1)


def block_rotation(X, n_sources=None):
    """Whitening, then the rotation that best diagonalises ten block covariances."""
    white, whitener = whitened(X, n_sources)
    blocks = np.array([np.cov(block) for block in np.array_split(white, 10, axis=1)])
    return joint_rotation(blocks) @ whitener


def auxiva(Z):
    import pyroomacoustics

    return pyroomacoustics.bss.auxiva(Z, return_filters=True)[1]


def ssspy_iva(Z):
    from ssspy.bss.iva import AuxLaplaceIVA

    iva = AuxLaplaceIVA(record_loss=False)
    iva(Z, n_iter=20)
    return iva.demix_filter


BY_DISTRIBUTION = {
    "fastica-parallel": FastICA(),
    "fastica-deflation": FastICA(algorithm="deflation"),
    "fastica-cube": FastICA(fun="cube"),
    "fastica-identity": fastica_from_identity,
    "picard-orthogonal": Picard(),
    "picard-extended": Picard(ortho=False, extended=True),
    "efica": reference.efica,
    "jade": reference.jade,
}
# The sound panel for each kind of source that a separator can declare.
SOUND = {
    "super-gaussian": BY_DISTRIBUTION,
    "sub-gaussian": BY_DISTRIBUTION,
    "non-stationary": {"pham-cardoso": reference.pham_cardoso, "block-rotation": block_rotation},
    "coloured": {"sobi": sobi, "sobi-100": partial(sobi, lags=100), "amuse": amuse},
}
SOUND_BY_BIN = {
    f"{name}-{window}": time_frequency(method, window=window, axes=axes)
    for name, method, axes, module in (
        ("auxiva", auxiva, "frames, bins, channels", "pyroomacoustics"),
        ("ssspy", ssspy_iva, "channels, bins, frames", "ssspy"),
    )
    for window in (256, 2048)
    if importlib.util.find_spec(module)
}


def _room_methods():
    import pyroomacoustics as pra
    from ssspy.bss import fdica, ilrma, iva

    for name in ("auxiva", "ilrma", "fastmnmf"):
        method = getattr(pra.bss, name)
        yield name, time_frequency(lambda Z, f=method: f(Z), axes="frames, bins, channels")
    for name, make in {
        "ssspy-iva": lambda rng: iva.AuxLaplaceIVA(record_loss=False),
        "ssspy-ilrma": lambda rng: ilrma.GaussILRMA(2, record_loss=False, rng=rng),
        "ssspy-fdica": lambda rng: fdica.AuxLaplaceFDICA(record_loss=False),
    }.items():
        yield (
            name,
            time_frequency(
                lambda Z, rng, f=make: f(rng)(Z, n_iter=30), axes="channels, bins, frames"
            ),
        )


def sound_in_rooms():
    """Made on request, because these libraries are slow to import."""
    windows = {f"auxiva-{n}": time_frequency(reference.auxiva, window=n) for n in (512, 2048)}
    unaligned = {"pham-cardoso": time_frequency(reference.pham_cardoso, window=512)}
    return dict(_room_methods()) | windows | unaligned


def identity(X, n_sources):
    return np.eye(len(X))


def random_matrix(X, n_sources, seed):
    return np.random.default_rng(seed).standard_normal((n_sources, len(X)))


def zca(X, n_sources=None):
    whitener = pca(X, n_sources)
    return (whitener / np.linalg.norm(whitener, axis=1, keepdims=True)).T @ whitener


def turned_pca(X, n_sources):
    """PCA, then a turn of 45° for each pair: exact for two equal sources under a fair matrix."""
    turns = [np.array([[1, 1], [1, -1]])] * (n_sources // 2) + [1] * (n_sources % 2)
    return scipy.linalg.block_diag(*turns) @ pca(X, n_sources)


def _zca_by_bin(Z):
    variances, directions = np.linalg.eigh(Z @ Z.conj().transpose(0, 2, 1))
    scaled = directions / np.sqrt(np.maximum(variances, 1e-30))[:, None, :]
    return scaled @ directions.conj().transpose(0, 2, 1)


def _pca_by_bin(Z):
    return np.linalg.eigh(Z @ Z.conj().transpose(0, 2, 1))[1].conj().transpose(0, 2, 1)


NON_SEPARATORS = {
    "identity": identity,
    "random": random_matrix,
    "pca": pca,
    "zca": zca,
    "turned-pca": turned_pca,
}
NON_SEPARATORS_BY_BIN = {
    "identity": time_frequency(lambda Z: np.tile(np.eye(Z.shape[1]), (len(Z), 1, 1))),
    "zca": time_frequency(_zca_by_bin),
    "pca": time_frequency(_pca_by_bin),
}
