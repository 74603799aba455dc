"""One way to use the plugin: a row of each table, and the arguments that go with them."""

from dataclasses import dataclass

from pytest_icafair import Scenario, check, conformance
from tests.crossing.problems import PROBLEMS, THRESHOLDS
from tests.crossing.separators import KINDS

OUT_OF_REACH = Scenario(name="hard", sigma=0.1, min_mer_db=200, min_bin_mer_db=200)

# The arguments of each run of pytest.
STORE = ["--icafair-baseline=baseline.json", "--icafair-update"]
BASELINES = {None: [[]], "update": [STORE], "update, then compare": [STORE, STORE[:1]]}


@dataclass(frozen=True)
class Combination:
    kind: str
    method: str
    problem: str
    threshold: str = "measurement"
    trials: int | None = 3
    # The method of the separator that is given as like=.
    like: str | None = None
    contract: str | None = None
    promise: str | None = None
    options: bool = False
    fast: bool = False
    # A glob. "hard" adds a scenario of that name, which nothing can pass.
    xfail: str | None = None
    baseline: str | None = None

    def scenario(self):
        problem = PROBLEMS[self.problem]
        keys = problem.keys | problem.levels.get(self.threshold, THRESHOLDS[self.threshold])
        return Scenario(name="mine", trials=self.trials, contract=self.contract, **keys)

    def check(self):
        return check(KINDS[self.kind].build(self.method), self.scenario(), like=self._port())

    def conformance(self):
        kind = KINDS[self.kind]
        return conformance(
            kind.build(self.method),
            scenarios=[self.scenario(), *[OUT_OF_REACH] * (self.xfail == "hard")],
            like=self._port(),
            promises=[self.promise] if self.promise else [],
            options=kind.options if self.options else None,
            fast=self.fast,
            xfail=self.xfail and {self.xfail: "known"},
        )

    def _port(self):
        kind = KINDS[self.kind]
        return self.like and (kind.port or kind.build)(self.like)
