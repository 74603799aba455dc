"""What the tests and the calibration take from MNE."""

import mne
import numpy as np

from pytest_icafair.mixtures import head
from pytest_icafair.mixtures.artefacts import artefact_dipoles
from tests.conftest import ROOT
from tests.docs.examples import blocks

METHODS = ("fastica", "picard", "infomax")
HEAD_METRES = 0.09
(RECIPE,) = blocks(ROOT / "docs" / "eeg.md", "py")


def mne_ica(method):
    """The class of the docs' recipe, without the test that follows it."""
    names = {}
    exec(RECIPE.partition("\nmethods =")[0], names)
    return names["MneICA"](method)


def sphere_potentials(sensors, positions, moments, **shells):
    """As ``head.potentials``, by MNE: with its own four shells, unless others are given."""
    names = [f"E{index}" for index in range(len(sensors))]
    places = dict(zip(names, HEAD_METRES * sensors, strict=True))
    with mne.use_log_level("error"):
        info = mne.create_info(names, 128, "eeg")
        info.set_montage(mne.channels.make_dig_montage(places, coord_frame="head"))
        sphere = mne.make_sphere_model((0, 0, 0), HEAD_METRES, **shells)
        space = mne.setup_volume_source_space(pos={"rr": HEAD_METRES * positions, "nn": moments})
        forward = mne.make_forward_solution(info, None, space, sphere, meg=False)
    by_axis = forward["sol"]["data"].reshape(len(sensors), -1, 3)
    return HEAD_METRES**2 * (by_axis * moments).sum(axis=-1)


def sphere_lead_field(artefacts, n_channels, rng):
    """MNE's own head, with electrodes and dipoles placed as ours are."""
    dipoles = np.hstack([artefact_dipoles(artefacts, rng), head.brain_dipoles(200, rng)])
    return sphere_potentials(head.electrodes(n_channels), *dipoles)
