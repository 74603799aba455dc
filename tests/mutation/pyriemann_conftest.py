"""What pyRiemann's tests of `ajd` need from a conftest.py that its sdist leaves out."""

from functools import partial

import numpy as np
import pytest
from pyriemann.datasets import make_matrices

approx = pytest.approx
assert_array_equal = np.testing.assert_array_equal


@pytest.fixture
def get_mats():
    return partial(make_matrices, rs=0)


@pytest.fixture
def get_mats_params():
    return partial(make_matrices, rs=0, return_params=True, eigvecs_same=True)


@pytest.fixture
def get_weights():
    return partial(np.random.default_rng(0).uniform, 1, 2)
