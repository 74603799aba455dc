"""The ``icafair`` marker: which parameters each fixture takes, and how they are swept."""

import inspect
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pytest

from .._validation import BadInput, suggest
from ..mixtures.matrices import fair_mixing_matrix
from ..mixtures.noise import noise_level
from ..mixtures.sources import AUDIO
from ..problems.coded import mp3_mixture
from ..problems.eeg import eeg_mixture
from ..problems.noisy_mixture import noisy_mixture
from ..problems.room import room_mixture
from ..scenario.files import label
from .cases import messages_only
from .options import Options

__tracebackhide__ = True


class _Fixture(NamedTuple):
    make: Callable[..., Any]
    # The parameter that is swept, and its values, unless the marker sets it.
    swept: str
    values: tuple[float, ...]

    @property
    def keys(self) -> set[str]:
        return set(inspect.signature(self.make).parameters)


# Below 0.1, the sample count keeps every blind method far from the bound.
_SIGMAS = (0.1, 0.2, 0.3)
_FIXTURES = {
    "ica_mixing_matrix": _Fixture(fair_mixing_matrix, "n_sources", (3, 4, 8)),
    "ica_noise_level": _Fixture(noise_level, "sigma", _SIGMAS),
    "ica_noisy_mixture": _Fixture(noisy_mixture, "sigma", _SIGMAS),
    "ica_mp3_mixture": _Fixture(mp3_mixture, "kbps", (32, 64, 128)),
    "ica_room_mixture": _Fixture(room_mixture, "rt60", (0.05, 0.1)),
    "ica_eeg_mixture": _Fixture(eeg_mixture, "n_channels", (19, 32, 64)),
}
# One value of these keys is itself a list with this many axes. A sweep has one axis more.
_AXES_OF_ONE_VALUE = {"targets": 1, "artefacts": 1, "lead_field": 2, "responses": 3}


def parametrise_fixtures(metafunc: pytest.Metafunc) -> None:
    """One test for each combination. Fixtures that share a parameter get the same value."""
    used = {name: each for name, each in _FIXTURES.items() if name in metafunc.fixturenames}
    with messages_only():
        marked = _marked(metafunc, used)
    axes: dict[str, Any] = {each.swept: list(each.values) for each in used.values()}
    own_covariance = "noise" in marked and np.asarray(marked["noise"], object).ndim > 1
    if "snr_db" in marked or own_covariance:
        axes.pop("sigma", None)
    if "responses" in marked:
        axes.pop("rt60", None)
    if "lead_field" in marked:
        axes.pop("n_channels", None)
    axes |= marked
    if not used:
        return
    sweeps = {key: value if _is_sweep(key, value) else [value] for key, value in axes.items()}
    combinations = [
        dict(zip(sweeps, values, strict=True)) for values in itertools.product(*sweeps.values())
    ]
    ids = ["-".join(itertools.starmap(_id, each.items())) for each in combinations]
    metafunc.parametrize("icafair_parameters", combinations, ids=ids, indirect=True)


def build(name: str, parameters: dict[str, Any], options: Options) -> Any:
    fixture = _FIXTURES[name]
    given = {"rng": options.seed} | parameters
    sources = given.get("sources", "speech" if name == "ica_mp3_mixture" else None)
    with messages_only():
        if isinstance(sources, str) and sources in AUDIO:
            given.setdefault("audio", options.recordings)
        return fixture.make(**{key: given[key] for key in fixture.keys & given.keys()})


def _marked(metafunc: pytest.Metafunc, used: dict[str, _Fixture]) -> dict[str, Any]:
    test = metafunc.definition
    taken = set().union(*(fixture.keys for fixture in used.values()))
    valid = sorted(set().union(*(fixture.keys for fixture in _FIXTURES.values())))
    marked: dict[str, Any] = {}
    for node, marker in test.iter_markers_with_node("icafair"):
        where = f"The icafair marker on {test.name}"
        if marker.args:
            raise BadInput(f"{where} takes keywords only, as in icafair(sigma=[0.1, 0.3]).")
        for key, value in marker.kwargs.items():
            if key not in valid:
                raise BadInput(f"{where} has the unknown key {key!r}. {suggest(key, valid)}")
            if isinstance(value, list) and not value:
                raise BadInput(f"{where} sweeps {key} over nothing, so nothing would be tested.")
            if key in taken:
                marked.setdefault(key, value)  # the nearest marker wins
            # A marker on a class or a module may be meant for its other tests.
            elif node is test:
                owners = " or ".join(name for name, each in _FIXTURES.items() if key in each.keys)
                raise BadInput(f"{where} sets {key}, but the test does not use {owners}.")
    return marked


def _is_sweep(key: str, value: Any) -> bool:
    if key in _AXES_OF_ONE_VALUE:
        return isinstance(value, list) and np.ndim(value[0]) == _AXES_OF_ONE_VALUE[key]
    if isinstance(value, list):
        if key in ("mixing", "noise") and isinstance(value[0], list):
            return np.ndim(value[0]) > 1  # a list of rows is one matrix
        return True
    if key in ("sources", "mixing", "noise", "audio"):
        return False  # for these keys, a tuple or an array is one value
    return isinstance(value, tuple | range | np.ndarray)


def _id(key: str, value: Any) -> str:
    """Arrays, generators and paths would give ids that are long, or differ between runs."""
    short = value is None or isinstance(value, str | int | float | np.number)
    if isinstance(value, tuple) and all(isinstance(item, str | int | float) for item in value):
        short = len(value) <= 8
    return label(key, value) if short and key != "audio" else key
