"""The draws of a scenario. Each depends on the seed, the problem and the trial's index alone."""

import functools
import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from ..mixtures.conditions import make_awkward
from ..mixtures.mixture import Mixture
from ..mixtures.recordings import Recordings
from .model import Scenario

# Some draws take as long as several fits, so they are cached for all separators: at most 128 MB.
_SHARED_MIXTURES = 64
_SHARED_VALUES = 2**17
_MOST_THREADS = 4


def draw(scenario: Scenario, seed: int, trial: int, audio: Recordings | None = None) -> Mixture:
    recordings = audio if scenario.problem.uses_audio else None
    return (_draw_shared if _is_shared(scenario) else _draw)(scenario, seed, trial, recordings)


def draw_ahead(scenario: Scenario, seed: int, count: int) -> None:
    """Make the first draws in parallel, if they are slow. An encoder lets other threads run."""
    if _is_shared(scenario) and count > 1:
        numbers = range(min(count, _SHARED_MIXTURES // 2))
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            list(pool.map(functools.partial(draw, scenario, seed), numbers))


def _is_shared(scenario: Scenario) -> bool:
    _, n_channels, n_samples = scenario.problem.size
    return scenario.problem.is_slow_to_draw and n_channels * n_samples <= _SHARED_VALUES


def separator_seed(scenario: Scenario, seed: int, trial: int) -> int:
    """Below 2³¹, which even a C int can take."""
    return int(_stream(scenario, seed, trial, purpose=1).integers(2**31))


def _stream(scenario: Scenario, seed: int, trial: int, purpose: int) -> np.random.Generator:
    problem = json.dumps(scenario.parameters, sort_keys=True)
    digest = hashlib.sha256(f"{problem} {seed} {trial} {purpose}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def _draw(scenario: Scenario, seed: int, trial: int, audio: Recordings | None) -> Mixture:
    rng = _stream(scenario, seed, trial, purpose=0)
    recorded: dict[str, Any] = {"audio": audio}
    mixture = (replace(scenario.problem, **recorded) if audio else scenario.problem).generate(rng)
    mixture = mixture.of(scenario.targets, scenario.n_outputs)
    if not scenario.awkward:
        return mixture
    return mixture.joined([make_awkward(each, scenario.awkward, rng) for each in mixture.datasets])


_draw_shared = functools.lru_cache(_SHARED_MIXTURES)(_draw)
