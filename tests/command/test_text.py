import re

import numpy as np
import pytest

from pytest_icafair.separators.matrix_text import read_output, write_input
from pytest_icafair.separators.separation import BadAnswer


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "output.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_output(path, n_channels=3, n_samples=5)

    return read


def test_the_input_is_exact_with_one_sample_a_row(tmp_path):
    # Longer than one block.
    X = np.random.default_rng(0).standard_normal((3, 30_000)) * [[1e-13], [1], [1e300]]
    write_input(tmp_path / "input.csv", X)
    assert np.array_equal(np.loadtxt(tmp_path / "input.csv", delimiter=","), X.T)


@pytest.mark.parametrize(
    "text",
    [
        "1e-05 -2 0.5\n1e+05 0 3\n",
        "1.0e-5\t-2.0\t0.5\n100000.0\t0.0\t3.0\n",
        " 1.00000000e-05 -2.0e+00 5.0e-01\n 1.0e+05  0.0e+00 3.0e+00\n",
        "# Created by Octave 7.3.0, Mon\n# name: W\n 1e-05 -2 0.5\n 100000 0 3\n\n\n",
        "1e-05, -2, .5,\n100000, 0, +3,\n",
        "  0.1D-04 -2.0D+00  5.d-1\n  1.0D5  0.0D+00  3.0E+00\n",
        "\ufeff1E-005,-2,0.5\r\n100000,-0,3",
    ],
    ids=["R", "Julia", "save-ascii", "save", "C++", "Fortran", "Windows"],
)
def test_numbers_are_read_as_each_language_writes_them(read, text):
    assert read(text).unmixing.tolist() == [[1e-5, -2, 0.5], [1e5, 0, 3]]


def test_sources_have_one_sample_a_row(read):
    assert read("1,7\n4,2\n3,3\n9,0\n5,5").sources.tolist() == [[1, 4, 3, 9, 5], [7, 2, 3, 0, 5]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('"V1" "V2" "V3"\n"1" 4 5 7\n', """a header on line 1: '"V1" "V2" "V3"'"""),
        ('"","V1","V2","V3"\n"1",4,5,7\n', "a header on line 1"),
        (",0,1,2\n0,4,5,7\n", "a header on line 1"),
        ("0,1,2\n4,5,7\n8,1,3\n", "a header: 0, 1, 2"),
        ('"1" 4 5 7\n"2" 8 1 3\n', "row names on line 1"),
        ("1,7,1\n2,2,4\n3,3,8\n4,0,2\n5,5,6", "row names: 1, 2, 3"),
        ("4 5 7\n\n8 NA 3\n", "a missing value on line 3"),
        ("4.0D+00 NA 7.0D+00\n", "a missing value on line 1: '4.0D+00 NA"),
        (",5,7\n8,1,3\n", "'', which is not a number, on line 1"),
        ("#N/A,5,7\n8,1,3\n", "'#N/A', which is not a number, on line 1"),
        ("4 5 -1.#IND\n", "'-1.#IND', which is not a number"),
        ("4,5;5,1;7,2\n", "semicolons"),
        ("4,5 5,1 7,2\n", "both commas and spaces"),
        ("4+0i,5-1e-3i,7+0i\n", "complex numbers"),
        ("[[4 5 7]\n [8 1 3]]\n", "brackets"),
        ('"4.5","5.1","7.2"\n', "quoted numbers"),
        ("4 5 7\nconverged\n", "'converged', which is not a number, on line 2"),
        ("4 5 7\n8 1\n", "rows of 3 numbers, and then one of 2 on line 2"),
        ("4 5\n8 1\n3 3\n", "is 3 × 2. It must be the unmixing (outputs × 3)"),
        ("4 5 7 1 1\n8 1 3 1 1\n", "If it is the sources, transpose it."),
        ("\n", "is empty"),
        (b"\x93NUMPY", "is not UTF-8 text"),
        pytest.param("4 " * 2**20, "is over the limit", id="huge"),
    ],
)
def test_anything_else_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(BadAnswer, match=re.escape(cause)):
        read(content)
