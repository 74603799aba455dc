"""The solvable problems within a user's bounds.

Every problem makes the same choices in the same order. A choice that does not suit the others is
ignored, and the example is kept. So when Hypothesis shrinks one choice, the others do not change.
"""

import math
from collections.abc import Collection
from typing import Any

from .._validation import BadInput, one_of
from ..mixtures.conditions import (
    CONDITIONS,
    EXTRA_CHANNEL,
    GROUPS,
    NOT_IN_A_ROOM,
    TAIL_CHANGING,
    UNITS,
)
from ..mixtures.matrices import DEFAULT_CONDITION
from ..problems.noisy import TWO_SOURCE_LEVEL_DB
from ..problems.room import USUAL_FRACTIONS
from ..scenario.model import Scenario
from ..scoring.thresholds import INTERFERENCE
from ..separators.base import check_kinds
from ._choices import Bounds, Choices, clamp, limits, pick_length

MORE_CHANNELS = "more-channels"
NEEDS_N_SOURCES = (MORE_CHANNELS, *EXTRA_CHANNEL)

_SUPER: tuple[Any, ...] = ("super-gaussian", 0.75, 0.5)
_SUB: tuple[Any, ...] = ("sub-gaussian", "uniform", "bpsk", 5)
_SIGMAS = (0.01, 0, 0.001, 0.03, 0.1, 0.2)
_CONDITION_NUMBERS = (DEFAULT_CONDITION, DEFAULT_CONDITION, 2, 3, 10, 30, 100, 300)
_NOISES = (None, None, None, "correlated", "source")
_SPARE_CHANNELS = (0, 0, 0, 0, 0, 0, 1, 2, 5)
# Long records of many sources would take most of the time and show nothing new.
_USUAL_VALUES = 400_000
_ROOM_SAMPLES, _SPARE_ROOM_FRACTION = 32_000, 0.005
_CODED_SAMPLES, _CODED_MER_DB = 2**15, 22


class Space:
    def __init__(
        self,
        sources: Collection[str],
        n_sources: Bounds,
        n_samples: Bounds,
        condition: Bounds,
        sigma: Bounds,
        without: Collection[str],
        mp3: bool,
        rooms: bool,
    ) -> None:
        kinds = check_kinds(sources)
        self._left_out = {
            one_of("without", name, (*CONDITIONS, MORE_CHANNELS))
            for name in ([without] if isinstance(without, str) else without)
        }
        fewest, most = map(int, limits("n_sources", n_sources, 2, 32))
        self._shortest, self._longest = map(int, limits("n_samples", n_samples, 1, 2**22))
        self._conditioning = limits("condition", condition, 2, 300)
        self._quietest, self._loudest = limits("sigma", sigma, 0, 1)
        self._mp3, self._rooms = mp3, rooms
        self._room_counts = [count for count in (2, 2, 3) if fewest <= count <= most]
        has_room_size = self._room_counts and self._longest >= _ROOM_SAMPLES
        if rooms and (mp3 or not has_room_size):
            raise BadInput(f"Rooms need 2 or 3 sources and {_ROOM_SAMPLES:,} samples, and no mp3.")
        # For each number of sources, the families that the longest record can solve.
        self._families = {
            count: [
                family
                for family in _families(kinds)
                if _least_samples(family, count, self._quietest) <= self._longest
            ]
            for count in range(fewest, most + 1)
        }
        self._counts: list[int] = []
        for count, families in self._families.items():
            if families:
                # Small counts are listed twice, because they are the usual case and are quick.
                self._counts += [count, count] if count <= 8 else [count]
        if not self._counts:
            raise BadInput(
                "No problem within these bounds can tell a separator from a non-separator. Allow "
                "more samples, fewer sources or a lower sigma."
            )
        separates_speech = {"super-gaussian", "non-stationary"} & set(kinds)
        has_coded_size = fewest <= 2 and self._longest >= _CODED_SAMPLES
        if mp3 and not (has_coded_size and separates_speech):
            raise BadInput(
                f"mp3=True needs 2 sources, {_CODED_SAMPLES:,} samples, and super-gaussian or "
                "non-stationary in sources."
            )

    def scenario(self, choices: Choices) -> Scenario:
        drawn = {choices.pick((*[None] * max(len(group), 2), *group)) for group in GROUPS}
        awkward = {name for name in drawn if name and name not in self._left_out}
        if "int16" in awkward:
            awkward -= {*UNITS, "gains"}
        coded = choices.pick((False, False, self._mp3))
        if self._rooms:
            problem = self._room(choices, awkward)
        elif coded:
            problem = self._coded(choices, awkward)
        else:
            problem = self._noisy(choices, awkward)
        # "robustness" adds the contracts. The pass rate is low because thousands may be tried.
        return Scenario(name="fuzz", kind="robustness", pass_rate=0.9, **problem)

    def _noisy(self, choices: Choices, awkward: set[str]) -> dict[str, Any]:
        count = choices.pick(self._counts)
        family = choices.pick(self._families[count])
        sources = _pick_sources(choices, family, count)
        sigma = clamp(choices.pick(_SIGMAS), self._quietest, self._loudest)
        # Lower the noise until it uses at most half of the error that the threshold allows.
        while (
            sigma > self._quietest and _least_samples(family, count, sigma * 2**0.5) > self._longest
        ):
            sigma = max(self._quietest, round(sigma / 2, 3) if sigma > 0.002 else 0)
        least = max(self._shortest, _least_samples(family, count, sigma))
        most = min(max(_USUAL_VALUES // count, 3 * least), self._longest)
        spare = self._pick_spare_channels(choices, _SPARE_CHANNELS)

        if family in ("sub-gaussian", "mixed", "one-gaussian"):
            # These would make a light-tailed source look Gaussian, or a Gaussian one heavy-tailed.
            awkward -= TAIL_CHANGING
        # Where channels are dropped, a loud one's noise or rounding would outweigh a quiet source.
        has_coarse_rounding = {"float32", "offset"} <= awkward
        if spare or (has_coarse_rounding and awkward & set(EXTRA_CHANNEL)):
            awkward -= {"gains"}
        condition = clamp(choices.pick(_CONDITION_NUMBERS), *self._conditioning)
        # A narrow dtype has too few digits for a large condition number.
        widest = 5 if "gains" in awkward else 10
        if self._conditioning[0] > widest:
            awkward -= {"float32", "int16"}
        elif awkward & {"float32", "int16"}:
            condition = min(condition, widest)
        return {
            "sources": sources,
            "n_sources": count,
            "n_channels": count + spare if spare else None,
            "n_samples": pick_length(choices, least, most),
            "condition": None if condition == DEFAULT_CONDITION else condition,
            "sigma": sigma,
            "noise": choices.pick(_NOISES),
            "awkward": tuple(awkward),
            "repeat": choices.pick(range(16)) == 15,
        }

    def _pick_spare_channels(self, choices: Choices, counts: tuple[int, ...]) -> int:
        spare = choices.pick(counts)  # pick even if it is not used, so that later choices stay put
        return 0 if MORE_CHANNELS in self._left_out else spare

    def _room(self, choices: Choices, awkward: set[str]) -> dict[str, Any]:
        count = choices.pick(self._room_counts)
        spare = self._pick_spare_channels(choices, (0, 0, 0, 1))
        return {
            "rt60": choices.pick((0.1, 0.08)),
            "n_sources": count,
            "n_channels": count + spare if spare else None,
            "n_samples": pick_length(choices, max(self._shortest, _ROOM_SAMPLES), self._longest),
            # Methods for rooms do not claim to cope with dependent microphones, or with an offset.
            "awkward": tuple(awkward - NOT_IN_A_ROOM - {*EXTRA_CHANNEL, "offset", "gains"}),
            # A little under the calibrated ones, since thousands of these may be tried.
            "fraction": _SPARE_ROOM_FRACTION
            if spare
            else round(USUAL_FRACTIONS[count > 2] / 1.5, 3),
        }

    def _coded(self, choices: Choices, awkward: set[str]) -> dict[str, Any]:
        return {
            "kbps": choices.pick((64, 96, 128, 160)),
            **choices.pick(({}, {"mode": "dual"}, {"coded": "sources"})),
            "n_samples": pick_length(choices, max(self._shortest, _CODED_SAMPLES), self._longest),
            # The threshold holds for speech as it was coded, and whichever dtype it comes in.
            "awkward": tuple(awkward - TAIL_CHANGING - {"gains"}),
            "min_mer_db": _CODED_MER_DB,
        }


def _families(kinds: Collection[str]) -> list[str]:
    if "super-gaussian" not in kinds:
        return [*kinds]
    # "super-gaussian" is listed twice, because only this family goes with every awkward condition.
    families = ["super-gaussian", *kinds]
    if "sub-gaussian" in kinds:
        families.append("mixed")
    return [*families, "one-gaussian"]


def _least_samples(family: str, n_sources: int, sigma: float) -> int:
    """The fewest samples at which the threshold is too high to be reached by luck."""
    level_db = TWO_SOURCE_LEVEL_DB if n_sources == 2 else 0
    noise = sigma**2 * 10 ** (level_db / 10)
    needed = INTERFERENCE[family].least_samples(n_sources, noise)
    return max(math.floor(needed) + 1, 100 * n_sources)


def _pick_sources(choices: Choices, family: str, count: int) -> Any:
    heavy, light = choices.pick(_SUPER), choices.pick(_SUB)
    return {
        "super-gaussian": None if heavy == _SUPER[0] else heavy,
        "sub-gaussian": light,
        "mixed": [(heavy, light)[index % 2] for index in range(count)],
        "one-gaussian": [*[heavy] * (count - 1), "gaussian"],
    }.get(family, family)
