"""The fixtures. Their imports are inside them, so that a run that uses none pays nothing."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pytest

from .options import OPTIONS

if TYPE_CHECKING:
    from ..metrics.arrays import Array
    from ..mixtures.mixture import Mixture


@pytest.fixture
def icafair_parameters(request: pytest.FixtureRequest) -> dict[str, Any]:
    """The parameters that the icafair marker gives this test's ica_* fixtures."""
    return dict(getattr(request, "param", {}))


@pytest.fixture
def ica_mixing_matrix(
    request: pytest.FixtureRequest, icafair_parameters: dict[str, Any]
) -> "Array":
    """A fair mixing matrix, (channels, sources), for 3, 4 and 8 sources."""
    return _build(request, icafair_parameters)  # type: ignore[no-any-return]


@pytest.fixture
def ica_noise_level(request: pytest.FixtureRequest, icafair_parameters: dict[str, Any]) -> float:
    """The noise's standard deviation, for sources of unit variance: 0.1, 0.2 and 0.3."""
    return _build(request, icafair_parameters)  # type: ignore[no-any-return]


@pytest.fixture
def ica_noisy_mixture(
    request: pytest.FixtureRequest, icafair_parameters: dict[str, Any]
) -> "Mixture":
    """Four Laplace sources under a fair matrix, at each noise level."""
    return _build(request, icafair_parameters)  # type: ignore[no-any-return]


@pytest.fixture
def ica_mp3_mixture(
    request: pytest.FixtureRequest, icafair_parameters: dict[str, Any]
) -> "Mixture":
    """Two speech sources 6 dB apart, mixed and coded as MP3 at 32, 64 and 128 kbps."""
    return _build(request, icafair_parameters)  # type: ignore[no-any-return]


@pytest.fixture
def ica_benchmark(request: pytest.FixtureRequest, benchmark: Any) -> Callable[..., Any]:
    """ica_benchmark(separator, mixture=None, *, fraction=None, min_db=None, rounds=5)

    Time a separator, and fail it if its answer falls short.
    """
    from functools import partial

    from .timing import time_and_judge

    return partial(time_and_judge, benchmark, request.config.stash[OPTIONS].seed)


def _build(request: pytest.FixtureRequest, parameters: dict[str, Any]) -> Any:
    from .marker import build

    return build(request.fixturename or "", parameters, request.config.stash[OPTIONS])
