"""Strategies for matrices, scenarios and mixtures.

Every example makes the same draws in the same order, and a choice that does not suit the rest is
dropped, not filtered. That lets Hypothesis shrink each choice alone, to its first, plainest value.
"""

import math
from collections.abc import Collection
from typing import Any

from hypothesis import strategies as st

from .._validation import one_of
from ..metrics.arrays import Array
from ..mixtures.conditions import CONDITIONS, EXTRA_CHANNEL, GROUPS, TAIL_CHANGING
from ..mixtures.matrices import DEFAULT_CONDITION, MAX_CONDITION, fair_mixing_matrix
from ..mixtures.mixture import Mixture
from ..mixtures.noisy import usual_level_db
from ..mixtures.sources import KINDS
from ..scenario import drawing
from ..scenario.demand import INTERFERENCE, SLACK, least_useful_sinr
from ..scenario.model import Scenario
from ..separators.adapter import DEFAULT_KINDS, check_kinds
from ._bounds import Bounds, clamp, limits
from ._lengths import draw_length

MORE_CHANNELS = "more-channels"
NEEDS_N_SOURCES = (MORE_CHANNELS, *EXTRA_CHANNEL)

_SEEDS = st.integers(0, 2**32 - 1)
_SUPER: tuple[Any, ...] = ("super-gaussian", 0.75, 0.5)
_SUB: tuple[Any, ...] = ("sub-gaussian", "uniform", "bpsk", 5)
_SIGMAS = (0.01, 0, 0.001, 0.03, 0.1, 0.2)
_CONDITION_NUMBERS = (DEFAULT_CONDITION, DEFAULT_CONDITION, 2, 3, 10, 30, 100, 300)
_NOISES = (None, None, None, "correlated", "source")
_SPARE_CHANNELS = (0, 0, 0, 0, 0, 1, 2, 5)
# Long records of many sources would take most of the time and show nothing new.
_USUAL_VALUES = 400_000
_LEAST_SAMPLES = 200
_CODED_SAMPLES, _CODED_MER_DB = 2**15, 22


def mixing_matrices(
    *, n_sources: Bounds = (2, 16), extra_channels: Bounds = (0, 4), condition: Bounds = (1, 100)
) -> st.SearchStrategy[Array]:
    """Fair matrices of (channels, sources). Each bound is one value or (lowest, highest)."""

    def build(sources: int, extra: int, condition: float, seed: int) -> Array:
        return fair_mixing_matrix(
            sources, n_channels=sources + extra, condition=condition, rng=seed
        )

    return st.builds(
        build,
        st.integers(*map(int, limits("n_sources", n_sources, 1, 512))),
        st.integers(*map(int, limits("extra_channels", extra_channels, 0, 512))),
        st.floats(*limits("condition", condition, 1, MAX_CONDITION)),
        _SEEDS,
    )


def mixtures(**bounds: Any) -> st.SearchStrategy[Mixture]:
    """One draw of each of ``scenarios(**bounds)``."""
    return st.builds(drawing.draw, scenarios(**bounds), _SEEDS, st.just(0), st.none())


def scenarios(
    *,
    sources: Collection[str] = DEFAULT_KINDS,
    n_sources: Bounds = (2, 16),
    n_samples: Bounds = (_LEAST_SAMPLES, 70_000),
    condition: Bounds = (2, 300),
    sigma: Bounds = (0, 0.2),
    without: Collection[str] = (),
    mp3: bool = False,
) -> st.SearchStrategy[Scenario]:
    """Scenarios that a sound method for ``sources`` passes and a non-separator does not.

    Each bound is one value or (lowest, highest). ``without`` names awkward conditions, or
    "more-channels", to leave out. ``mp3`` adds coded mixtures of two speech sources.
    """
    kinds = check_kinds(sources)
    left_out = {
        one_of("without", name, (*CONDITIONS, MORE_CHANNELS))
        for name in ([without] if isinstance(without, str) else without)
    }
    fewest, most = map(int, limits("n_sources", n_sources, 2, 32))
    shortest, longest = map(int, limits("n_samples", n_samples, 1, 2**22))
    conditioning = limits("condition", condition, 2, 300)
    quietest, loudest = limits("sigma", sigma, 0, 1)
    solvable = {
        family: counts
        for family in _families(kinds)
        if (
            counts := [
                count
                for count in range(fewest, most + 1)
                if _least_samples(family, count, quietest) <= longest
            ]
        )
    }
    if not solvable:
        raise ValueError(
            "No problem within these bounds can tell a separator from a non-separator. Allow "
            "more samples, fewer sources or a lower sigma."
        )
    # Few sources come twice as often: they are the usual case, and are quick.
    source_counts = [n for n in range(fewest, most + 1) for _ in range(2 if n <= 8 else 1)]

    @st.composite
    def noisy(draw: st.DrawFn) -> Scenario:
        count = draw(st.sampled_from(source_counts))
        family, names = _draw_sources(draw, list(solvable), solvable, count)
        count = clamp(count, solvable[family][0], solvable[family][-1])
        level = clamp(draw(st.sampled_from(_SIGMAS)), quietest, loudest)
        # Keep half of the error budget for the sample count.
        while level > quietest and _least_samples(family, count, level * 2**0.5) > longest:
            level = max(quietest, round(level / 2, 3) if level > 0.002 else 0)
        least = max(shortest, _least_samples(family, count, level))
        length = draw_length(
            draw, least, clamp(_USUAL_VALUES // count, min(3 * least, longest), longest)
        )
        spare = draw(st.sampled_from(_SPARE_CHANNELS)) * (MORE_CHANNELS not in left_out)
        number = clamp(draw(st.sampled_from(_CONDITION_NUMBERS)), *conditioning)
        awkward = _draw_awkward(draw, left_out, family, spare, conditioning[0])
        if {"float32", "int16"} & awkward:
            number = clamp(number, conditioning[0], 5 if "gains" in awkward else 10)
        return _robustness(
            sources=names,
            n_sources=count,
            n_channels=count + spare if spare else None,
            n_samples=length,
            condition=None if number == DEFAULT_CONDITION else number,
            sigma=level,
            noise=draw(st.sampled_from(_NOISES)),
            awkward=tuple(awkward),
            repeat=draw(st.integers(0, 15)) == 7,
        )

    @st.composite
    def coded(draw: st.DrawFn) -> Scenario:
        return _robustness(
            kbps=draw(st.sampled_from((64, 96, 128, 160))),
            mode=draw(st.sampled_from((None, "dual"))),
            coded=draw(st.sampled_from((None, "sources"))),
            n_samples=draw_length(draw, max(shortest, _CODED_SAMPLES), longest),
            awkward=tuple(_draw_awkward(draw, left_out, "speech", 0, 3)),
            min_mer_db=_CODED_MER_DB,
        )

    if not mp3:
        return noisy()
    if fewest > 2 or longest < _CODED_SAMPLES or not {KINDS[0], KINDS[2]} & set(kinds):
        raise ValueError(
            f"mp3=True needs 2 sources, {_CODED_SAMPLES:,} samples, and super-gaussian or "
            "non-stationary in sources."
        )
    return noisy() | coded()


def _robustness(**problem: Any) -> Scenario:
    # Held to the contracts, at the more forgiving pass rate: thousands of these are tried.
    return Scenario(name="fuzz", kind="robustness", pass_rate=0.9, **problem)


def _families(kinds: Collection[str]) -> list[str]:
    families = [*kinds]
    if "super-gaussian" in kinds:
        families += ["mixed"] * ("sub-gaussian" in kinds) + ["one-gaussian"]
    return families


def _least_samples(family: str, n_sources: int, sigma: float) -> int:
    """How many samples lift the demand above what luck could reach."""
    noise = sigma**2 * 10 ** (usual_level_db(n_sources, "fair") / 10)
    room = SLACK / least_useful_sinr(n_sources) - noise
    needed = INTERFERENCE[family] * (n_sources - 1) / room if room > 0 else 2**62
    return max(math.floor(needed) + 1, _LEAST_SAMPLES)


def _draw_sources(
    draw: st.DrawFn, families: list[str], solvable: dict[str, list[int]], count: int
) -> tuple[str, Any]:
    # The first family comes twice as often, since most awkward conditions go with it.
    family = draw(st.sampled_from([families[0], *families]))
    heavy, light = draw(st.sampled_from(_SUPER)), draw(st.sampled_from(_SUB))
    count = clamp(count, solvable[family][0], solvable[family][-1])
    names = {
        "super-gaussian": None if heavy == _SUPER[0] else heavy,
        "sub-gaussian": light,
        "mixed": [(heavy, light)[index % 2] for index in range(count)],
        "one-gaussian": [*[heavy] * (count - 1), "gaussian"],
    }
    return family, names.get(family, family)


def _draw_awkward(
    draw: st.DrawFn, left_out: set[str], family: str, spare_channels: int, least_condition: float
) -> set[str]:
    """Conditions that leave the problem solvable together."""
    drawn = {draw(st.sampled_from((*[None] * max(len(group), 2), *group))) for group in GROUPS}
    chosen = {name for name in drawn if name and name not in left_out}
    if family in ("sub-gaussian", "mixed", "one-gaussian"):
        # These would make a light-tailed source look Gaussian, or a Gaussian one heavy-tailed.
        chosen -= TAIL_CHANGING
    if least_condition > 5:
        chosen -= {"int16"} if least_condition > 10 else set()
        chosen -= {"float32"} if least_condition > 10 or "gains" in chosen else set()
    if "int16" in chosen:
        chosen = {name for name in chosen if not name.endswith("-units")} - {"gains"}
    # Where channels are dropped, the loudest noise or rounding would outweigh a quiet source.
    rounded = {"float32", "offset"} <= chosen and chosen & set(EXTRA_CHANNEL)
    if spare_channels or rounded:
        chosen -= {"gains"}
    return chosen
