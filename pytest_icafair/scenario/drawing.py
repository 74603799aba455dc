"""The draws of a scenario. Each depends on the seed, the problem and the trial's index alone."""

import functools
import hashlib
import json

import numpy as np

from ..mixtures.coded import mp3_mixture
from ..mixtures.conditions import make_awkward
from ..mixtures.mixture import Mixture
from ..mixtures.noisy import noisy_mixture
from ..mixtures.recordings import Recordings
from ..mixtures.sources import AUDIO
from .model import Scenario

# Coding costs several fits, so separators in one run share these: 128 MB at the very most.
_SHARED_MIXTURES = 64
_SHARED_VALUES = 2**17


def draw(scenario: Scenario, seed: int, trial: int, audio: Recordings | None = None) -> Mixture:
    shared = scenario.kbps and scenario.plan.n_channels * scenario.plan.n_samples <= _SHARED_VALUES
    recordings = audio if uses_audio(scenario) else None
    return (_draw_shared if shared else _draw)(_problem_text(scenario), seed, trial, recordings)


def separator_seed(scenario: Scenario, seed: int, trial: int) -> int:
    """Below 2³¹, which even a C int can take."""
    return int(_stream(_problem_text(scenario), seed, trial, purpose=1).integers(2**31))


def uses_audio(scenario: Scenario) -> bool:
    """Whether the user's recordings, if there are any, stand in for the scenario's sources."""
    return all(name in AUDIO for name in scenario.plan.names)


def _problem_text(scenario: Scenario) -> str:
    return json.dumps(scenario.problem, sort_keys=True)


def _stream(problem: str, seed: int, trial: int, purpose: int) -> np.random.Generator:
    digest = hashlib.sha256(f"{problem} {seed} {trial} {purpose}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def _draw(problem: str, seed: int, trial: int, audio: Recordings | None) -> Mixture:
    settings, rng = json.loads(problem), _stream(problem, seed, trial, purpose=0)
    awkward = settings.pop("awkward", ())
    if "kbps" in settings:
        mixture = mp3_mixture(**settings, audio=audio, rng=rng)
    else:
        mixture = noisy_mixture(**settings, audio=audio, rng=rng)
    return make_awkward(mixture, awkward, rng) if awkward else mixture


_draw_shared = functools.lru_cache(_SHARED_MIXTURES)(_draw)
