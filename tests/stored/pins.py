"""What identifies a scenario's draws. `python -m tests.stored.pins` pins the new scenarios."""

import json

import numpy as np

from pytest_icafair.mixtures.sources import KINDS
from pytest_icafair.scenario.drawing import draw, separator_seed
from pytest_icafair.scenario.library import shipped
from tests.conftest import ROOT

FILE = ROOT / "tests" / "data" / "draws.json"
# (seed, trial). A negative trial is the problem that is fitted between two repeats.
DRAWS = ((0, 0), (0, 1), (7, -1))


def variants():
    """Every scenario of the library, as each kind of separator is given it."""
    found = {}
    for scenario in shipped():
        for kind in KINDS:
            variant = scenario.declaring([kind])
            found[scenario.name if variant == scenario else f"{scenario.name} on {kind}"] = variant
    return found


def pin(scenario):
    mixtures = [draw(scenario, seed, trial) for seed, trial in DRAWS]
    return {
        "problem": scenario.parameters,
        "form": f"{mixtures[0].X.dtype} {mixtures[0].X.shape}",
        "seeds": [separator_seed(scenario, seed, trial) for seed, trial in DRAWS],
        # An encoder magnifies rounding, so for coded audio only what went into it is pinned.
        "sums": [
            _weighted_sum(array)
            for each in mixtures
            for array in (each.sources, each.mixing, *([] if each.encoder else [each.X]))
        ],
    }


def _weighted_sum(array):
    """Moves with every value, but not with rounding as a hash would."""
    values = (np.vstack([array.real, array.imag]) if np.iscomplexobj(array) else array).astype(
        float
    )
    if array.shape[1] > array.shape[0]:
        values -= values.mean(axis=1, keepdims=True)
    weights = np.sin(1.0 + np.arange(values.size) * 3 % 997)
    return round(float(values.ravel() @ weights / np.linalg.norm(values)), 5)


if __name__ == "__main__":
    pins = json.loads(FILE.read_text()) if FILE.exists() else {}
    pins |= {name: pin(scenario) for name, scenario in variants().items() if name not in pins}
    lines = [f"{json.dumps(name)}: {json.dumps(each)}" for name, each in pins.items()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
