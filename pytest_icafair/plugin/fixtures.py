"""The fixtures. Their imports are inside them, so that a run that uses none pays nothing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pytest

from .options import OPTIONS


def _make_fixture(name: str, description: str) -> Any:
    """Make a fixture that takes its parameters from the icafair marker."""

    def fixture(request: pytest.FixtureRequest, icafair_parameters: dict[str, Any]) -> Any:
        from .marker import build

        return build(name, icafair_parameters, request.config.stash[OPTIONS])

    fixture.__doc__ = description
    return pytest.fixture(fixture, name=name)


ica_mixing_matrix = _make_fixture(
    "ica_mixing_matrix", "A fair mixing matrix. The test runs with 3, 4 and 8 sources."
)
ica_noise_level = _make_fixture(
    "ica_noise_level",
    "The noise's standard deviation, for sources of variance 1. The test runs at 0.1, 0.2 and 0.3.",
)
ica_noisy_mixture = _make_fixture(
    "ica_noisy_mixture",
    "A mixture of four Laplace sources. The test runs with noise of σ = 0.1, 0.2 and 0.3.",
)
ica_mp3_mixture = _make_fixture(
    "ica_mp3_mixture", "A mixture of two voices, as MP3. The test runs at 32, 64 and 128 kbps."
)
ica_room_mixture = _make_fixture(
    "ica_room_mixture", "Two sources in a room. The test runs with an RT60 of 0.05 and 0.1 s."
)
ica_eeg_mixture = _make_fixture(
    "ica_eeg_mixture", "EEG with four artefacts. The test runs with 19, 32 and 64 channels."
)


@pytest.fixture
def icafair_parameters(request: pytest.FixtureRequest) -> dict[str, Any]:
    """The parameters that the icafair marker gives this test's ica_* fixtures."""
    return dict(getattr(request, "param", {}))


@pytest.fixture
def ica_benchmark(request: pytest.FixtureRequest, benchmark: Any) -> Callable[..., Any]:
    """A function that times a separator, and fails the test if its answer falls short.

    Call it as ``ica_benchmark(separator, mixture=None, *, fraction=None, min_db=None, rounds=5)``.
    It returns the separator's last answer.

    - ``separator`` is the function or estimator to time.
    - ``mixture`` is the ``Mixture`` to separate. The default is four sources with σ = 0.1.
    - ``fraction`` is the share of its SINR bound that every source must reach.
    - ``min_db`` is the lowest mixing error ratio that passes, in place of ``fraction``. If you give
      neither, a calibrated formula sets the threshold.
    - ``rounds`` is the number of timed fits.
    """
    from .timing import time_and_judge

    return partial(time_and_judge, benchmark, request.config.stash[OPTIONS].seed)
