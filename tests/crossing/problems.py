"""The problems, and what a scenario can ask of a separator on them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from pytest_icafair import mp3_mixture, multiset_mixture, noisy_mixture, room_mixture

THRESHOLDS = {
    "fraction": {"fraction": 0.27},
    "formula": {},
    "MER": {"min_mer_db": 11},
    "MER by bin": {"min_bin_mer_db": 11},
    "MER out of reach": {"min_mer_db": 60},
    "measurement": {"kind": "measurement"},
}


class Problem(NamedTuple):
    keys: dict
    # For each form that can solve it, the thresholds that a sound separator meets.
    meets: dict[str, set[str]]
    # What contracts may need of it.
    has: set[str] = frozenset({"one matrix"})
    # A slow one always gets a fixed number of trials.
    is_slow: bool = True
    # Its own value for a threshold, where the usual one does not suit it.
    levels: Mapping = MappingProxyType({})


# No whitening undoes this matrix, over the whole band or in a bin.
ASYMMETRIC = [[1, 1], [0.3, -0.3]]
IN_A_ROOM = {"fraction": {"fraction": 0.1}}

PROBLEMS = {
    "instantaneous": Problem(
        {"sigma": 0.1, "n_sources": 3},
        {"signals": {"fraction", "formula", "MER"}},
        {"one matrix", "many sources", "three sources"},
        is_slow=False,
    ),
    "own instantaneous": Problem(
        {"draw": lambda rng: noisy_mixture(4, n_channels=5, sigma=0.1, rng=rng)},
        {"signals": {"fraction", "MER"}},
        {"one matrix", "many sources"},
        is_slow=False,
    ),
    "complex": Problem(
        {"complex": True, "sigma": 0.1, "n_sources": 3},
        {"signals": {"fraction", "formula", "MER"}},
        {"one matrix", "complex"},
        is_slow=False,
    ),
    "coded": Problem(
        {"kbps": 64, "mixing": ASYMMETRIC},
        {"signals": {"MER"}, "spectra": {"MER by bin"}},
    ),
    "own coded": Problem(
        {"draw": lambda rng: mp3_mixture(mixing=ASYMMETRIC, rng=rng)},
        {"signals": {"MER"}, "spectra": {"MER", "MER by bin"}},
    ),
    "room": Problem(
        {"rt60": 0.1}, {"spectra": {"fraction", "formula"}}, {"room"}, levels=IN_A_ROOM
    ),
    "own room": Problem(
        {"draw": lambda rng: room_mixture(rt60=0.1, rng=rng)},
        {"spectra": {"fraction"}},
        {"room"},
        levels=IN_A_ROOM,
    ),
    "multiset": Problem(
        {"n_datasets": 3, "n_sources": 3, "sigma": 0.2}, {"datasets": {"fraction"}}, set(), False
    ),
    "own multiset": Problem(
        {"draw": lambda rng: multiset_mixture(2, 3, n_channels=4, sigma=0.2, rng=rng)},
        {"datasets": {"fraction"}},
        set(),
        is_slow=False,
    ),
    "stream": Problem(
        {"learning": 0.5, "n_samples": 10_000, "sigma": 0.1, "n_sources": 3},
        {"signals": {"fraction", "MER"}},
        {"stream"},
        is_slow=False,
    ),
    "stream in a room": Problem(
        {"learning": 0.5, "n_samples": 64_000, "rt60": 0.1},
        {"spectra": {"fraction"}},
        {"stream", "room"},
        levels=IN_A_ROOM,
    ),
    "EEG": Problem(
        {"artefacts": ["blink", "heartbeat"], "n_channels": 19},
        {"signals": {"fraction"}},
        # The library's fraction is for its whole gate. Three draws need more room.
        levels={"fraction": {"fraction": 0.2}},
    ),
}

# What each contract needs: of the separator, of its form, of the problem, or of the arguments.
PROMISES = {
    "unit-variance": {"signals"},
    "uncorrelated": {"signals"},
    "keeps-dtype": {"dtype"},
    "no-warnings": {"warnings"},
    "projected-back": {"one data set"},
}
CONTRACTS = PROMISES | {
    "rank": {"rank", "signals"},
    "fits-cleanly": set(),
    "repeatable": set(),
    "count": set(),
    "input-unchanged": {"in Python"},
    "error-state": {"in Python"},
    "fit": {"fit"},
    "fit-returns-self": {"fit", "get_params"},
    "transform": {"fit"},
    "exclusion": {"inverse", "one matrix"},
    "unreached-limit": {"iterations"},
    "guess-unchanged": {"iterations", "one matrix"},
    "guess-used": {"iterations", "three sources", "no fraction"},
    "held-out": {"fit"},
    "batch": {"fit"},
    "refit": {"fit"},
    "parameters": {"fit"},
    "reconstruction": {"inverse", "one matrix"},
    "removal": {"inverse", "one matrix"},
    # One iteration may well separate two sources, which leaves nothing to own up to.
    "owns-up": {"iterations", "many sources"},
    "stops": {"iterations"},
    "iterations": {"iterations"},
    "initial-guess": {"iterations", "one matrix"},
    "guess-rotation": {"iterations", "one matrix"},
    "cut-short": {"iterations", "one matrix"},
    "aligned": {"room"},
    "parity": {"like"},
    # The promise is tested where it can be. A scenario may be scored in each bin's own order.
    "projected-back": {"one order"},
}
