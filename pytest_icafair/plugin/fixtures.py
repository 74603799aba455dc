"""The fixtures. Their imports are inside them, so that a run that uses none pays nothing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pytest

from .options import OPTIONS


def _drawn(name: str, description: str) -> Any:
    """A fixture that the icafair marker gives its parameters."""

    def fixture(request: pytest.FixtureRequest, icafair_parameters: dict[str, Any]) -> Any:
        from .marker import build

        return build(name, icafair_parameters, request.config.stash[OPTIONS])

    fixture.__doc__ = description
    return pytest.fixture(fixture, name=name)


ica_mixing_matrix = _drawn("ica_mixing_matrix", "A fair matrix, for 3, 4 and 8 sources.")
ica_noise_level = _drawn("ica_noise_level", "σ, for sources of unit variance: 0.1, 0.2 and 0.3.")
ica_noisy_mixture = _drawn("ica_noisy_mixture", "Four Laplace sources, mixed, at each noise level.")
ica_mp3_mixture = _drawn("ica_mp3_mixture", "Two voices, mixed, as MP3 at 32, 64 and 128 kbps.")
ica_room_mixture = _drawn("ica_room_mixture", "Two sources in a room of RT60 0.05 and 0.1 s.")
ica_eeg_mixture = _drawn("ica_eeg_mixture", "EEG with four artefacts, in 19, 32 and 64 channels.")


@pytest.fixture
def icafair_parameters(request: pytest.FixtureRequest) -> dict[str, Any]:
    """The parameters that the icafair marker gives this test's ica_* fixtures."""
    return dict(getattr(request, "param", {}))


@pytest.fixture
def ica_benchmark(request: pytest.FixtureRequest, benchmark: Any) -> Callable[..., Any]:
    """ica_benchmark(separator, mixture=None, *, fraction=None, min_db=None, rounds=5)

    Time a separator, and fail it if its answer falls short.
    """
    from .timing import time_and_judge

    return partial(time_and_judge, benchmark, request.config.stash[OPTIONS].seed)
