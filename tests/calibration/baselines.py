"""The power and the false alarms of a baseline, on real FastICA scores from many starts."""

import itertools
import warnings

import numpy as np
from picard import Picard
from pytest_icafair.gates.baseline import draws_to_compare, find_loss, pooled_losses
from pytest_icafair.gates.baseline_file import TRIALS
from pytest_icafair.gates.eligibility import reason_to_skip
from sklearn.decomposition import FastICA

from pytest_icafair import Verdict
from pytest_icafair.metrics import mer_db, sinr
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.separators import adapt

METHODS = {
    "parallel": (FastICA, {}),
    "deflation": (FastICA, {"algorithm": "deflation"}),
    "picard": (Picard, {}),
}
STARTS = 4
# Each takes a generator and the scores on other starts, and gives those after a regression.
LOSSES = {
    "every draw loses 0.3 dB": lambda rng, new: new - 0.3,
    "every draw loses 3 to 6 dB": lambda rng, new: new - rng.uniform(3, 6, TRIALS),
    "11 draws lose 20 dB": lambda rng, new: new - 20 * (rng.permutation(TRIALS) < 11),
    "1 draw in 8 loses 20 dB": lambda rng, new: new - 20 * (rng.random(TRIALS) < 1 / 8),
}


def fit_from_many_starts(scenario):
    """For each method, the worst source's dB and the iterations: (draws, starts, 2)."""
    scenario = scenario.declaring(["super-gaussian"])
    if reason_to_skip(adapt(FastICA()), scenario) or "flat-first" in scenario.awkward:
        return None
    figures = {name: np.zeros((TRIALS, STARTS, 2)) for name in METHODS}
    for number in range(TRIALS):
        mixture = draw(scenario, 0, number)
        for (name, (method, options)), start in itertools.product(METHODS.items(), range(STARTS)):
            model = method(len(mixture.sources), random_state=STARTS * number + start, **options)
            with warnings.catch_warnings(action="ignore"):
                model.fit(mixture.X.T)
            figures[name][number, start] = _worst_db(model, mixture), getattr(model, "n_iter_", 1)
    return figures


def _worst_db(model, mixture):
    if mixture.noise is None:
        return mer_db(model.mixing_, mixture.mixing).min()
    return 10 * np.log10(sinr(model.components_, mixture.mixing, mixture.noise).min())


def run_fails(rng, scenarios, other_starts, loss=None, affected=None):
    """One stored baseline and one later run. ``loss`` strikes the first ``affected`` scenarios."""
    results = []
    for index, figures in enumerate(scenarios):
        # Two different starts for each draw, so that every simulated run is another one.
        starts = rng.permuted(np.tile(np.arange(STARTS), (TRIALS, 1)), axis=1)
        old, new = (figures[np.arange(TRIALS), starts[:, k]] for k in (0, int(other_starts)))
        scores = loss(rng, new[:, 0]) if loss and index < affected else new[:, 0]
        entry = {"scores_db": old[:, 0], "iterations": old[:, 1]}
        verdict = Verdict(str(index), separator="f", metric="SINR")
        verdict.scores_db, verdict.iterations = scores[:10], new[:10, 1]
        count = max(draws_to_compare(verdict, entry), 10)
        verdict.scores_db, verdict.iterations = scores[:count], new[:count, 1]
        if find_loss(verdict, entry, len(scenarios)):
            return True
        results.append(vars(verdict))
    return any(pooled_losses(results))


def simulate(name, by_scenario, runs):
    rng, scenarios = np.random.default_rng(0), [figures[name] for figures in by_scenario]

    def share(count, size, *how):
        chosen = (
            [scenarios[k] for k in rng.permutation(len(scenarios))[:size]] for _ in range(count)
        )
        return f"{sum(run_fails(rng, some, *how) for some in chosen)} of {count}"

    size = len(scenarios)
    rows = [f"{name}, no loss, other starts: {share(runs, size, True)} runs of {size} scenarios"]
    rows[0] += f" and {share(10 * runs, 1, True)} runs of one fail"
    for (label, loss), other_starts in itertools.product(LOSSES.items(), (False, True)):
        rows.append(
            f"{name}, {label}, {'other' if other_starts else 'same'} starts: "
            f"{share(100, size, other_starts, loss, size)} fail if in every scenario, "
            f"{share(100, size, other_starts, loss, 1)} if in one"
        )
    return rows
