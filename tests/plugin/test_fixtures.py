import json

import pytest

from tests import panel

README_TESTS = """
import pytest
from pytest_icafair import assert_mer, assert_sinr
from pytest_icafair.separators import adapt
from tests import panel
from tests.calling import call

def separate(mixture):
    return call(adapt({separator}), mixture.X, len(mixture.sources), seed=0).result

def test_noise(ica_noisy_mixture):
    assert_sinr(separate(ica_noisy_mixture), ica_noisy_mixture, fraction=0.5)

@pytest.mark.icafair(n_sources=3, mixing="fair", condition=3, mode="dual", kbps=192)
def test_mp3(ica_mp3_mixture):
    assert_mer(separate(ica_mp3_mixture), ica_mp3_mixture, min_db=15)
"""


@pytest.mark.parametrize("name", panel.BY_DISTRIBUTION)
def test_the_readme_thresholds_hold_for_sound_separators(user, name):
    user.write("test_it.py", README_TESTS.format(separator=f"panel.BY_DISTRIBUTION[{name!r}]"))
    user.run().assert_outcomes(passed=4)


@pytest.mark.parametrize("name", ["pca", "zca"])
def test_whitening_fails_them_with_a_command_that_reruns_the_case(user, name):
    user.write("sub/test_it.py", README_TESTS.format(separator=f"panel.{name}"))
    result = user.run("--icafair-seed=7")
    result.assert_outcomes(failed=4)
    assert (
        "Seed 7. Rerun: pytest 'sub/test_it.py::test_noise[sigma0.1]' --icafair-seed=7"
        in result.text
    )
    assert "assertions.py" not in result.text
    again = user.rerun(result)
    again.assert_outcomes(failed=1)
    assert next(line for line in again.outlines if "reached" in line) in result.outlines


def test_ids_and_markers(user):
    user.write(
        "test_it.py",
        """
import numpy as np, pytest
pytestmark = pytest.mark.icafair(n_samples=3000)

def test_matrix(ica_mixing_matrix): assert ica_mixing_matrix.shape[1] in (3, 4, 8)

def test_shared(ica_noise_level, ica_noisy_mixture):
    assert ica_noisy_mixture.sigma == ica_noise_level
    assert ica_noisy_mixture.X.shape == (4, 3000)

@pytest.mark.icafair(snr_db=20)
def test_level(ica_noise_level): assert ica_noise_level == pytest.approx(0.1)

@pytest.mark.icafair(kbps=[32, 64], mode="dual", n_samples=2000)
def test_coded(ica_mp3_mixture): assert ica_mp3_mixture.X.shape == (2, 2000)

@pytest.mark.icafair(sigma=0, sources=(1, "bpsk"), mixing=[[1, 2], [3, 4], [5, 6]])
def test_own(ica_noisy_mixture): assert ica_noisy_mixture.X.shape == (3, 3000)

def test_unrelated(): pass
""",
    )
    result = user.run("-v", "--strict-markers", "-W", "error")
    result.assert_outcomes(passed=11)
    for name in ("matrix[n_sources8]", "shared[sigma0.2-n_samples3000]", "coded[kbps32-dual-"):
        assert f"test_{name}" in result.text


@pytest.mark.parametrize(
    ("marker", "message"),
    [
        ("sigmaa=0.1", "unknown key 'sigmaa'. Did you mean 'sigma'?"),
        ("kbps=64", "does not use ica_mp3_mixture"),
        ("0.1", "takes keywords only"),
        ("sigma=[]", "nothing would be tested"),
        ("sigma=-1", "sigma must be at least 0"),
    ],
)
def test_a_bad_marker_gets_one_message(user, marker, message):
    user.write(
        "test_it.py",
        f"import pytest\n@pytest.mark.icafair({marker})\ndef test(ica_noisy_mixture): ...",
    )
    result = user.run()
    result.assert_outcomes(errors=1)
    assert message in result.text
    assert "marker.py" not in result.text


def test_a_mixture_depends_only_on_the_seed_and_its_parameters(user):
    user.write(
        "test_it.py",
        """
from numpy.testing import assert_array_equal
from pytest_icafair import noisy_mixture

def test_vandal(ica_noisy_mixture):
    ica_noisy_mixture.X[:] = 0

def test_same(ica_noisy_mixture):
    assert_array_equal(ica_noisy_mixture.X, noisy_mixture(sigma=ica_noisy_mixture.sigma, rng=5).X)
""",
    )
    user.write("pytest.ini", "[pytest]\nicafair_seed = 5")
    user.run().assert_outcomes(passed=6)
    user.run("-k", "same and sigma0.2").assert_outcomes(passed=1)
    user.run("--icafair-seed=0").assert_outcomes(passed=3, failed=3)


def test_the_audio_option_reaches_the_fixture(user, recordings):
    user.write(
        "test_it.py", "def test(ica_mp3_mixture): assert 'recordings' in repr(ica_mp3_mixture)"
    )
    user.run(f"--icafair-audio={recordings}").assert_outcomes(passed=3)


BENCHMARKS = """
import numpy as np
from pytest_icafair import reference

def test_sound(ica_benchmark):
    def destructive(X):
        unmixing = reference.jade(X)
        X[:] = 0
        return unmixing
    ica_benchmark(destructive, fraction=0.5)

def test_fast_and_wrong(ica_benchmark):
    ica_benchmark(lambda X: np.eye(4))
"""


@pytest.mark.parametrize("options", [["--benchmark-disable"], ["-n", "2"]])
@pytest.mark.slow
def test_a_fast_wrong_answer_fails_with_timing_off(user, options):
    user.write("test_it.py", BENCHMARKS)
    user.run(*options).assert_outcomes(passed=1, failed=1)


def test_a_benchmark_stores_its_scores(user):
    user.write("test_it.py", BENCHMARKS)
    user.run("--benchmark-json=times.json").assert_outcomes(passed=1, failed=1)
    sound, wrong = json.loads((user.path / "times.json").read_text())["benchmarks"]
    assert sound["stats"]["rounds"] == 5
    assert min(sound["extra_info"]["scores_db"]) > 17 > min(wrong["extra_info"]["scores_db"])
