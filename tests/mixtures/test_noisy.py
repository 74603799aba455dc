import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from pytest_icafair import Mixture, fair_mixing_matrix, metrics, mp3_mixture, noisy_mixture
from pytest_icafair.mixtures.conditions import CONDITIONS, make_awkward


def noise_of(mixture):
    return mixture.X - mixture.mixing @ mixture.sources


@pytest.mark.parametrize("shape", [0.3, 1, 1.5, 2, 8, 1000])
def test_sources_follow_the_generalised_gaussian(shape):
    (source,) = noisy_mixture(1, 20_000, sources=shape, rng=0).sources
    # By quantiles of the magnitude, which standardising on the sample leaves in proportion.
    levels = np.array([0.25, 0.5, 0.75, 0.95])
    drawn = np.quantile(np.abs(source - np.median(source)), levels)
    exact = stats.gennorm.ppf(0.5 + levels / 2, shape) if shape < 100 else levels
    assert_allclose(drawn / drawn[1], exact / exact[1], rtol=0.08)


def test_every_kind_of_source_is_standardised_on_its_sample():
    kinds = [0.1, "bpsk", "non-stationary", "coloured", "speech", "music", "uniform", "gaussian"]
    sources = noisy_mixture(sources=kinds, n_samples=20_000, rng=0).sources
    assert_allclose(sources.mean(axis=1), 0, atol=1e-12)
    assert_allclose(sources.std(axis=1), 1)
    assert len(np.unique(sources[1])) == 2
    levels = sources[2].reshape(40, -1).std(axis=1)
    assert levels.max() > 5 * levels.min()
    assert max(abs(np.mean(sources[3, lag:] * sources[3, :-lag])) for lag in (1, 2)) > 0.5
    assert abs(stats.kurtosis(sources[3])) < 0.4


@pytest.mark.parametrize(
    "noise",
    [
        {"sigma": 0.3},
        {"snr_db": 6},
        {"noise": "correlated"},
        {"noise": "source"},
        {"noise": np.eye(4) + 1},
    ],
)
def test_the_noise_has_the_covariance_that_the_mixture_states(noise):
    mixture = noisy_mixture(3, 100_000, n_channels=4, rng=0, **noise)
    stated = mixture.noise_covariance
    assert_allclose(np.cov(noise_of(mixture)), stated, atol=0.02 * stated.max())


def test_noise_levels():
    assert noisy_mixture(snr_db=40).sigma == pytest.approx(0.01)
    assert not noise_of(noisy_mixture(sigma=0)).any()
    mixture = noisy_mixture(noise="source", sigma=0.2)
    assert_allclose(metrics.sinr_bound(mixture.mixing, mixture.noise), 25)


def test_the_papers_matrices():
    recipe = noisy_mixture(13, mixing="recipe", rng=0).mixing
    assert_allclose(np.linalg.norm(np.linalg.inv(recipe), axis=1), 1)
    assert np.linalg.cond(recipe) < 100
    symmetric = noisy_mixture(2, mixing="symmetric", alpha=0.9, level_db=0).mixing
    assert_array_equal(symmetric, [[1, 0.9], [0.9, 1]])


def test_two_sources_are_6_db_apart():
    levels = np.linalg.norm(noisy_mixture(2).mixing, axis=0)
    assert 20 * np.log10(levels[0] / levels[1]) == pytest.approx(6)


def test_own_arrays_bring_their_sizes_and_are_left_alone():
    S, A = np.arange(60.0).reshape(2, 30) ** 2, np.array([[1.0, 2], [3, 4], [5, 7]])
    mixture = noisy_mixture(sources=S, mixing=A, sigma=0)
    assert_allclose(mixture.X, A @ stats.zscore(S, axis=1))
    assert S[0, 2] == 4
    assert S.flags.writeable
    assert A.flags.writeable


def test_the_seed_redraws_the_mixture_and_writing_cannot_spoil_it():
    mixture = noisy_mixture()
    mixture.X[:] = 0
    assert_array_equal(mixture.X, noisy_mixture(rng=mixture.seed).X)
    assert not np.array_equal(mixture.X, noisy_mixture(rng=mixture.seed + 1).X)
    with pytest.raises(ValueError, match="read-only"):
        mixture.sources[:] = 0


@pytest.mark.parametrize("name", CONDITIONS)
def test_an_awkward_mixture_is_still_its_sources_mixed(name):
    mixture = make_awkward(noisy_mixture(sigma=0, rng=0), [name], np.random.default_rng(0))
    residual = noise_of(mixture)
    assert residual.std(axis=1).max() < 1e-3 * mixture.X.std(axis=1).max()
    X, plain = mixture.X, mixture.underlying.X
    assert (X.dtype, X.strides) != (plain.dtype, plain.strides) or not np.array_equal(X, plain)


def test_awkward_conditions_are_what_they_say():
    def under(name):
        return make_awkward(noisy_mixture(rng=0), [name], np.random.default_rng(0)).X

    assert not under("flat-first")[0].any()
    assert_array_equal(*under("duplicate-last")[-2:])
    assert_allclose(under("average-reference").sum(axis=0), 0, atol=1e-12)
    assert np.abs(under("int16")).max() == 32000
    assert under("fortran").flags.f_contiguous
    assert not under("strided").flags.forc


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sigma": -1}, "sigma must be at least 0"),
        ({"sigma": float("nan")}, "sigma must be finite"),
        ({"sigma": 0.1, "snr_db": 3}, "not both"),
        ({"sigma": 0.1, "noise": np.eye(4)}, "Leave out sigma"),
        ({"n_sources": 4, "sources": [1, 8]}, "n_sources is 4, but sources has 2"),
        ({"n_samples": 5000, "sources": np.eye(2, 50)}, "n_samples is 5000, but sources has 50"),
        ({"sources": ["mixed", "laplace"]}, "cannot be one of a list"),
        ({"noise": np.eye(4) + 0j}, "noise must be real"),
        ({"sources": "laplacian"}, "Did you mean 'laplace'"),
        ({"sources": [1, 2], "n_sources": 3}, "n_sources is 3, but sources has 2"),
        ({"sources": np.ones((2, 50))}, "Source 0 is constant"),
        ({"sources": np.eye(50, 2)}, r"shape \(sources, samples\)"),
        ({"n_channels": 2}, "n_channels must be at least 4"),
        ({"n_samples": 10**12}, "over the limit"),
        ({"n_sources": 10**6}, "at most 1,024"),
        ({"n_sources": 2.5}, "whole number"),
        ({"n_sources": 200, "mixing": "recipe"}, "Use mixing='fair'"),
        ({"noise": np.eye(3)}, "noise must be 4 × 4"),
    ],
)
def test_bad_input_names_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        noisy_mixture(**arguments)


def test_a_condition_number_below_one_is_refused():
    with pytest.raises(ValueError, match="condition must be at least 1"):
        fair_mixing_matrix(3, condition=0.5)


@pytest.mark.parametrize(
    ("make", "key", "others"),
    [
        (noisy_mixture, {"alpha": 0.5}, {}),
        (noisy_mixture, {"condition": 5}, {"mixing": "symmetric"}),
        (mp3_mixture, {"alpha": 0.9}, {"mixing": [[1, 1], [1, -1]], "kbps": None}),
        (mp3_mixture, {"mode": "dual"}, {"coded": "sources", "n_samples": 2000}),
    ],
)
def test_a_key_with_no_effect_is_not_dropped_in_silence(make, key, others):
    with pytest.warns(UserWarning, match=f"{next(iter(key))} has no effect"):
        make(**key, **others)


def test_a_mixture_of_ones_own_leaves_the_arrays_alone_and_has_the_right_bound():
    drawn = noisy_mixture(rng=0)
    X, S, A = drawn.X, drawn.sources * [[5], [1], [0.1], [2]], drawn.mixing / [5, 1, 0.1, 2]
    own = Mixture(X, S, A, 0.1)
    assert all(array.flags.writeable for array in (X, S, A))
    assert_allclose(own.mixing, drawn.mixing)
    assert_allclose(own.sources, drawn.sources)
    assert Mixture(X, S, A, 1).sigma == 1
    with pytest.raises(ValueError, match=r"needs X \(channels, samples\)"):
        Mixture(X.T, S, A, 0.1)
