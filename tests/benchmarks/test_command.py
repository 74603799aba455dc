"""What it costs to reach a program."""

from contextlib import closing

import numpy as np
import pytest

from pytest_icafair import command, noisy_mixture
from pytest_icafair.separators import adapt
from pytest_icafair.separators.matrix_text import read_output, write_input
from tests.calling import call
from tests.command.recipes import JOB, install


def test_one_process_against_one_for_each_fit(race, tmp_path, monkeypatch):
    install("fastICA", tmp_path)
    monkeypatch.chdir(tmp_path)
    X = noisy_mixture(n_sources=4, n_samples=5000, rng=0).X
    each_fit = adapt(command(f"Rscript ica.R {JOB}"))
    with closing(adapt(command(f"Rscript loop.R {JOB}", persistent=True))) as persistent:
        race(
            "fastICA in R, 4 × 5,000, persistent / a process for each fit",
            lambda: call(persistent, X),
            lambda: call(each_fit, X),
        )


@pytest.mark.parametrize("shape", [(4, 5000), (32, 20_000)], ids=str)
def test_writing_against_numpys_own(race, tmp_path, shape):
    X, path = np.random.default_rng(0).standard_normal(shape), tmp_path / "signals.csv"
    race(
        f"writing {shape[0]} × {shape[1]:,} / np.savetxt",
        lambda: write_input(path, X),
        lambda: np.savetxt(path, X.T, "%.17g", ","),
        rounds=5,
    )


@pytest.mark.parametrize("shape", [(4, 5000), (32, 20_000)], ids=str)
def test_reading_against_numpys_own(race, tmp_path, shape):
    write_input(path := tmp_path / "signals.csv", np.random.default_rng(0).standard_normal(shape))
    race(
        f"reading and checking {shape[0]} × {shape[1]:,} / np.loadtxt",
        lambda: read_output(path, *shape),
        lambda: np.loadtxt(path, delimiter=","),
        rounds=5,
    )
