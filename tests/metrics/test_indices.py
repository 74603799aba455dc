import itertools

import numpy as np
import pytest

from pytest_icafair import metrics
from pytest_icafair._validation import BadInput

both = pytest.mark.parametrize("index", [metrics.amari_index, metrics.md_index])
fields = pytest.mark.parametrize("unit", [0, 1j], ids=["real", "complex"])


def matrices(seed, size, unit):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, 2, size, size + 1))
    W, transposed = real + unit * imaginary
    return W, transposed.T


@pytest.mark.parametrize(
    ("G", "amari", "md"),
    [
        ([[0, -2], [5, 0]], 0, 0),
        (np.ones((3, 3)), 1, 1),
        # Unit rows (0.8, 0.6) and (0, 1): rows give 0.75 + 0, and columns 0 + 0.6.
        ([[4, 3], [0, 7]], 1.35 / 4, 0.6),
        ([[4j, -3], [0, 7j]], 1.35 / 4, 0.6),
        # A dead row and the source it loses each count as 2, of 12.
        (np.diag([1, 1, 0]), 4 / 12, 0.5**0.5),
        # One source twice: its column counts as 1, and the lost one's as 2.
        (np.eye(3)[[0, 1, 1]], 3 / 12, 0.5**0.5),
        (np.zeros((3, 3)), 1, 1),
        ([[-3]], 0, 0),
        ([[0]], 1, 1),
        ([[1, 1e-20], [0, 1]], 0.5e-20, 1e-20),
    ],
)
def test_worked_cases(G, amari, md):
    for index, expected in ((metrics.amari_index, amari), (metrics.md_index, md)):
        value = index(G, np.eye(len(G)))
        assert type(value) is float
        assert value == pytest.approx(expected, rel=1e-12, abs=0)


@fields
@pytest.mark.parametrize("size", [2, 3, 5])
def test_amari_is_the_published_sum(size, unit):
    W, A = matrices(size, size, unit)
    P = np.array([abs(row) / np.linalg.norm(row) for row in W @ A])
    total = sum(sum(line) / max(line) - 1 for line in [*P, *P.T])
    assert metrics.amari_index(W, A) == pytest.approx(total / (2 * size * (size - 1)))


@fields
@pytest.mark.parametrize("size", [2, 3, 5])
def test_md_is_the_least_distance_over_every_order_and_scale(size, unit):
    W, A = matrices(size, size, unit)
    identity, distances = np.eye(size), []
    for rows in itertools.permutations(W @ A):
        scaled = [
            row * np.linalg.lstsq(row[:, None], target, rcond=None)[0]
            for row, target in zip(rows, identity, strict=True)
        ]
        distances.append(np.linalg.norm(scaled - identity))
    assert metrics.md_index(W, A) == pytest.approx(min(distances) / (size - 1) ** 0.5)


@both
@fields
def test_order_sign_and_scale_of_rows_do_not_matter(index, unit):
    W, A = matrices(0, 4, unit)
    gains = np.array([[1e-200], [-3], [1e200], [1 + unit]])
    assert index((gains * W)[[2, 0, 3, 1]], 1e-150 * A) == pytest.approx(index(W, A))


@both
@pytest.mark.parametrize(
    ("W", "message"),
    [(np.eye(2, 3), "2 outputs and A has 3 sources"), (np.eye(3, 2), "a column for each")],
)
def test_shapes_that_do_not_fit_are_refused(index, W, message):
    with pytest.raises(BadInput, match=message):
        index(W, np.eye(3))
