"""Draw combinations that are legitimate, or that go wrong in one chosen way."""

from dataclasses import replace

from hypothesis import strategies as st

from tests.crossing.combination import BASELINES, Combination
from tests.crossing.excuses import excuses
from tests.crossing.problems import CONTRACTS, PROBLEMS, PROMISES, THRESHOLDS
from tests.crossing.separators import KINDS

JUDGED = [name for name in THRESHOLDS if name != "measurement"]

# A value that is listed more often is drawn more often. The first is the plainest.
OF_CHECK = {"threshold": [*JUDGED * 3, "measurement"], "contract": [None] * 3 + [*CONTRACTS]}
OF_PYTEST = {
    "threshold": OF_CHECK["threshold"],
    "like": [None, None, None, "sound", "whitening"],
    "contract": OF_CHECK["contract"],
    "promise": [None] * 5 + [*PROMISES],
    "options": [False, True],
    "fast": [False, True],
    "xfail": [None, None, "hard", "*"],
    "baseline": [None, *BASELINES],
}
# A command has to start a program, and the time-frequency form has its rooms to itself.
OFTEN = [*KINDS, *(kind for kind in KINDS if kind != "command"), *["time-frequency"] * 2]


@st.composite
def combinations(draw, methods, axes):
    """Two in three keep every axis legitimate. The rest go wrong on one, if they can."""
    # One draw of bytes, because from many small draws Hypothesis makes runs of near copies.
    dice = iter(draw(st.binary(min_size=len(axes) + 5, max_size=len(axes) + 5)))

    def pick(values):
        return values[next(dice) * len(values) // 256]

    kind, method = pick(OFTEN), pick(methods)
    solvable = [name for name, each in PROBLEMS.items() if KINDS[kind].form in each.meets]
    problem = pick([*solvable * 3, *PROBLEMS])
    trials = 3 if PROBLEMS[problem].is_slow else pick([3, None])
    chosen = Combination(kind, method, problem, trials=trials)
    wrong_axis = pick([None] * 2 * (len(axes) + 1) + [*axes, "contract"])
    for axis, values in axes.items():
        candidates = [replace(chosen, **{axis: value}) for value in values]
        wrong = [each for each in candidates if excuses(each) != excuses(chosen)]
        right = [each for each in candidates if each not in wrong]
        chosen = pick(wrong if wrong and axis == wrong_axis else right)
    return chosen
