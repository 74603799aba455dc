"""What the probe counts as the same answer."""

import numpy as np
import pytest

from .probe import is_same
from .probe_tables import TABLES
from .subjects import SUBJECTS

W = np.array([[1e-12, 0], [np.nan, 2e-12]])


def test_rounding_is_no_change():
    assert is_same([W + 1e-21, None, 3], [W, None, 3])


@pytest.mark.parametrize(
    "now",
    [[W * (1 + 1e-6), 3], [W, 4], [W, None], [W[:1], 3], [W], (W, 3), "ValueError"],
)
def test_anything_else_is_a_change(now):
    assert not is_same(now, [W, 3])


def test_every_entry_point_has_a_table():
    assert {target for subject in SUBJECTS for target in subject.entry_points} == set(TABLES)
