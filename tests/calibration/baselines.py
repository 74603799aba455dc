"""The power and the false alarms of a baseline, on real scores from many starts.

Each method is fitted once for each draw and start. Runs are then simulated by choosing among those
starts, and are judged by the plugin's own comparison.
"""

import itertools
import warnings
from typing import NamedTuple

import numpy as np
from picard import Picard
from sklearn.decomposition import FastICA

from pytest_icafair import Separation, reference
from pytest_icafair.baselines.compare import Baseline, losses_of_the_run, needs_every_draw
from pytest_icafair.baselines.size import draws_to_store
from pytest_icafair.gates.attempt import draw_of
from pytest_icafair.gates.plan import Effort, Plan, judges_the_score, plan
from pytest_icafair.gates.stopping import draws_to_pass
from pytest_icafair.separators import adapt

STARTS, DRAWS = 4, draws_to_store(100, fast=False)
STALL_RATE, STALL_DB = 0.05, 25
POWER_RUNS = 100


def fitted(model, X):
    model.fit(X.T)
    return Separation(unmixing=model.components_, n_iter=getattr(model, "n_iter_", 1))


def on_a_share(share):
    def method(X, n, seed):
        return fitted(FastICA(n, random_state=seed), X[:, : round(share * X.shape[1])])

    return method


METHODS = {
    "FastICA": on_a_share(1),
    "deflation": lambda X, n, seed: fitted(FastICA(n, algorithm="deflation", random_state=seed), X),
    "Picard": lambda X, n, seed: fitted(Picard(n, random_state=seed), X),
    # The simulation adds its stalls.
    "stalling JADE": lambda X, n, _: Separation(unmixing=reference.jade(X, n_sources=n), n_iter=1),
}
FEWER_SAMPLES = {"90% of the samples": on_a_share(0.9), "70% of the samples": on_a_share(0.7)}


class Way(NamedTuple):
    fast: bool
    # How many variants are stored. Only the last one gets worse.
    n_variants: int = 1


WAYS = {"plain": Way(False), "fast": Way(True), "the last of 6 variants": Way(True, 6)}


def fit_from_many_starts(scenario, seeds):
    """The scenario's plan, and for each method its score and count: (seeds, draws, starts, 2)."""
    plans = [plan(adapt(reference.fastica), scenario, Effort(seed=seed)) for seed in range(seeds)]
    # scikit-learn fails robust-flat-first, so no baseline of it would hold that scenario.
    is_stored = isinstance(plans[0], Plan) and "flat-first" not in scenario.awkward
    if not (is_stored and judges_the_score(scenario)):
        return None
    figures = {name: np.zeros((seeds, DRAWS, STARTS, 2)) for name in METHODS | FEWER_SAMPLES}
    for (seed, planned), number in itertools.product(enumerate(plans), range(DRAWS)):
        mixture = draw_of(planned, number)
        for name, method in (METHODS | FEWER_SAMPLES).items():
            for start in range(STARTS):
                with warnings.catch_warnings(action="ignore"):
                    returned = method(mixture.X, mixture.n_asked, STARTS * number + start)
                answer = planned.domain.read(returned, mixture)
                score = planned.domain.score(answer, mixture, planned.threshold)[0]
                figures[name][seed, number, start] = score.achieved_db.min(), answer.n_iter
    return min(draws_to_pass(plans[0].rule), DRAWS), figures


def figures_of(scores, name):
    entry = {"seed": 0, "parameters": {"name": name}, "metric": "SINR", "encoder": None}
    entry |= {"scores_db": scores[:, 0], "iterations": scores[:, 1]}
    return entry | {"parts_db": {}, "fingerprints": [0.0] * len(scores)}


def run_fails(rng, scenarios, way, old, new, other_starts, loss=None):
    """One stored baseline and one later run. ``loss`` takes a scenario's index and its scores."""
    n_stored, n_entries = (
        draws_to_store(len(scenarios), fast=way.fast),
        len(scenarios) * way.n_variants,
    )
    results, draws = [], np.arange(n_stored)
    for variant, (index, (n_gate, figures)) in itertools.product(
        range(way.n_variants), enumerate(scenarios)
    ):
        is_last = variant == way.n_variants - 1
        seed, starts = rng.integers(len(figures[old])), rng.integers(STARTS, size=n_stored)
        later = (starts + rng.integers(1, STARTS, n_stored)) % STARTS if other_starts else starts
        before = figures[old][seed, draws, starts]
        after = figures[new if is_last else old][seed, draws, later]
        if old == "stalling JADE":
            before[:, 0] -= STALL_DB * (rng.random(n_stored) < STALL_RATE)
            after[:, 0] -= STALL_DB * (rng.random(n_stored) < STALL_RATE)
        if loss and is_last:
            after[:, 0] -= loss(rng, index, n_stored)
        entry = figures_of(before, index)
        now = figures_of(after[: n_stored if way.fast else n_gate], index)
        if needs_every_draw(now, entry):
            now = figures_of(after, index)
        names = {"separator": str(variant), "scenario": str(index)}
        baseline = Baseline(**names, entry=entry, knows_separator=True, n_entries=n_entries)
        comparison = baseline.compare(now, {})
        if comparison.complaint:
            return True
        results.append(now | names | comparison.fields | {"outcome": "passed"})
    return any(losses_of_the_run(results, n_entries))


# Each is FastICA's replacement, and the decibels that each draw of a scenario loses beyond that.
CHANGES = {
    "90% of the samples": ("90% of the samples", None),
    "70% of the samples": ("70% of the samples", None),
    "1 dB in one scenario": ("FastICA", lambda rng, index, n: 1.0 * (index == 0)),
    "0.3 dB in every scenario": ("FastICA", lambda rng, index, n: 0.3),
    "20 dB on one draw in eight": ("FastICA", lambda rng, index, n: 20 * (rng.random(n) < 1 / 8)),
}


def simulate(way_name, scenarios, runs):
    rng, way = np.random.default_rng(0), WAYS[way_name]
    runs //= way.n_variants

    def count(n_runs, *how):
        shuffled = ([scenarios[k] for k in rng.permutation(len(scenarios))] for _ in range(n_runs))
        return sum(run_fails(rng, each, way, *how) for each in shuffled)

    rows = [f"{way_name}: {len(scenarios)} scenarios"]
    for name in METHODS:
        rows.append(f"  {name}, other starts: {count(runs, name, name, True)} of {runs} runs fail")
    for label, (new, loss) in CHANGES.items():
        same, other = (count(POWER_RUNS, "FastICA", new, each, loss) for each in (False, True))
        rows.append(f"  {label}: {same} of {POWER_RUNS} runs fail, and {other} with other starts")
    return rows
