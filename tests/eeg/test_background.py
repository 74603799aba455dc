"""Known artefacts in the user's own recording."""

import numpy as np
import pytest
from sklearn.decomposition import PCA, FastICA

from pytest_icafair import Scenario, check, eeg_mixture

RECORDING = eeg_mixture(["blink", "heartbeat"], n_channels=12, n_samples=20_000, rng=0).X


def changed(index, value):
    recording = RECORDING.copy()
    recording[index] = value
    return recording


def referenced(recording):
    return recording - recording.mean(axis=0)


FORMS = {
    "volts": RECORDING,
    "tesla": 1e-8 * RECORDING,
    "large offset": RECORDING + np.arange(12)[:, None],
    "int16": (3e7 * RECORDING).astype(np.int16),
    "one flat channel": changed(3, 0.1),
    "average reference": referenced(RECORDING),
    "average reference in float32": referenced(RECORDING.astype(np.float32)),
    "average reference in int16": (3e7 * referenced(RECORDING)).round().astype(np.int16),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_it_tells_fastica_from_pca(form):
    def draw(rng):
        return eeg_mixture(background=FORMS[form], rng=rng)

    mine = Scenario(name="mine", draw=draw, targets="blink", fraction=0.3)
    assert check(FastICA(), mine)
    assert check(PCA(), mine).outcome == "failed"


@pytest.mark.parametrize("form", FORMS)
def test_it_is_a_stretch_plus_a_blink_whose_bound_is_20_db(form):
    recording = FORMS[form].astype(float)
    mixture = eeg_mixture("blink", background=FORMS[form], rng=0)
    start = int(mixture.description.split("samples ")[1].split()[0].replace(",", ""))
    stretch, pattern = recording[:, start : start + 5120], mixture.mixing[:, 0]
    added = mixture.X - stretch
    np.testing.assert_allclose(added, np.outer(pattern, mixture.sources), atol=1e-6 * added.std())
    bound = pattern @ np.linalg.pinv(np.cov(stretch), 1e-10) @ pattern
    assert bound == pytest.approx(100, rel=1e-3)


def test_each_seed_takes_another_stretch_and_a_short_recording_is_used_whole():
    assert len({eeg_mixture(background=RECORDING, rng=seed).description for seed in range(3)}) == 3
    assert eeg_mixture(background=RECORDING[:, :1000], rng=0).X.shape == (12, 1000)


def test_a_flat_channel_and_an_average_reference_are_kept():
    flat = eeg_mixture(background=FORMS["one flat channel"], rng=0)
    summed = eeg_mixture(background=FORMS["average reference"], rng=0)
    assert np.ptp(flat.X[3]) == 0
    assert np.abs(summed.X.sum(axis=0)).max() < 1e-9 * summed.X.std()
    assert flat.n_outputs == summed.n_outputs == 11


@pytest.mark.parametrize(
    ("background", "keys", "message"),
    [
        (RECORDING[:, :600], {}, "too short: it has 600 samples, and 640"),
        (RECORDING, {"n_samples": 30_000}, "too short"),
        (RECORDING.T, {}, "transposed"),
        (RECORDING[0], {}, r"shape \(channels, samples\)"),
        (RECORDING * 1j, {}, "real numbers"),
        ("recording.edf", {}, "real numbers"),
        ([[1, 2], [1]], {}, "same length"),
        (changed((2, 77), np.nan), {}, "channel 2 at sample 77"),
        (changed((0, 5), np.inf), {}, "NaN or infinity"),
        (np.full((8, 6000), 0.1), {}, "Every channel is flat"),
        (RECORDING[[0] * 8], {}, "rank of only 1"),
        (RECORDING, {"n_channels": 19}, "background has 12"),
        (RECORDING, {"lead_field": np.ones((12, 9))}, "not both"),
    ],
)
def test_a_recording_that_cannot_be_used_is_refused(background, keys, message):
    with pytest.raises(ValueError, match=message):
        eeg_mixture(background=background, rng=0, **keys)
