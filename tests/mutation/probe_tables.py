"""The documented options with which the probe calls each entry point."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from .probe_problems import BINS, CHANNELS, MATRICES


@dataclass(frozen=True)
class Table:
    input: str  # a key of PROBLEMS
    modes: dict  # tried in every combination
    options: dict  # tried one at a time, in each mode
    always: dict = field(default_factory=dict)
    transposed: bool = False

    def calls(self, with_options):
        singles = [{name: value} for name, values in self.options.items() for value in values]
        yield self.always
        for values in itertools.product(*self.modes.values()):
            mode = dict(zip(self.modes, values, strict=True))
            for single in [{}, *singles] if with_options else [{}]:
                yield self.always | mode | single


SEED = {"random_state": 0}
START = np.linalg.qr(np.random.default_rng(0).normal(size=(CHANNELS, CHANNELS)))[0]
COMMON = {"n_components": [2], "max_iter": [2], "tol": [1e-2], "w_init": [START]}
RETURNS = {"return_X_mean": [True], "return_n_iter": [True]}

FASTICA_MODES = {
    "algorithm": ["parallel", "deflation"],
    "whiten": ["unit-variance", "arbitrary-variance", False],
}
FASTICA = COMMON | {"fun": ["exp", "cube"], "fun_args": [{"alpha": 1.5}], "whiten_solver": ["eigh"]}

PICARD_MODES = {"ortho": [True, False], "extended": [True, False]}
PICARD = COMMON | {
    "fun": ["exp", "cube"],
    "extended": [None],
    "whiten": [False],
    "m": [2],
    "ls_tries": [1],
    "lambda_min": [0.5],
}
PICARD_FUNCTION = {"centering": [False], "check_fun": [False], "fastica_it": [3]}

INFOMAX = {
    "weights": [START],
    "l_rate": [0.1, 5.0],  # the second blows up, and so restarts
    "block": [50],
    "w_change": [1e-3],
    "anneal_deg": [30.0],
    "anneal_step": [0.5],
    "n_subgauss": [2],
    "kurt_size": [100],
    "ext_blocks": [2, -1],
    "max_iter": [2],
    "blowup": [0.01],
    "blowup_fac": [0.8],
    "n_small_angle": [None, 2],
    "use_bias": [False],
    "return_n_iter": [True],
}

OTICA = COMMON | {
    "whiten": [False],
    "history_size": [1],
    "max_line_search_steps": [1],
    "armijo_min_increase": [0.5],
}

AJD = {
    "init": [START],
    "eps": [1e-2],
    "n_iter_max": [2],
    "sample_weight": [np.arange(1.0, MATRICES + 1)],
}

BSS_MODES = {"proj_back": [True, False], "return_filters": [True, False]}
BSS = {
    "n_src": [2, CHANNELS],
    "n_iter": [3],
    "W0": [np.tile(START + 0.3j * START.T, (BINS, 1, 1))],
    "callback": ["filled in by the probe"],
}
AUXIVA_MODES = BSS_MODES | {"model": ["laplace", "gauss"], "init_eig": [True, False]}

TABLES = {
    "sklearn.decomposition:FastICA": Table("signals", FASTICA_MODES, FASTICA, SEED),
    "sklearn.decomposition:fastica": Table(
        "signals", FASTICA_MODES, FASTICA | RETURNS | {"compute_sources": [False]}, SEED
    ),
    "picard:Picard": Table(
        "signals",
        PICARD_MODES,
        PICARD | {"whiten": [False, "unit-variance", "arbitrary-variance"]},
        SEED,
    ),
    "picard:picard": Table(
        "signals", PICARD_MODES, PICARD | RETURNS | PICARD_FUNCTION, SEED, transposed=True
    ),
    "pyroomacoustics.bss:auxiva": Table("stft", AUXIVA_MODES, BSS),
    "pyroomacoustics.bss:ilrma": Table("stft", BSS_MODES, BSS | {"n_components": [3]}),
    "mne.preprocessing:infomax": Table(
        "white signals", {"extended": [True, False]}, INFOMAX, {"rng": 0}
    ),
    "otica:OTICA": Table("signals", {"w_init": ["fastica", "random"]}, OTICA, SEED),
    "pyriemann.geometry.ajd:ajd": Table(
        "covariances", {"method": ["ajd_pham", "rjd", "uwedge"]}, AJD
    ),
}
