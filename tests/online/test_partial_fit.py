import pytest

from pytest_icafair import check, reference

from .learners import FixedBlocks, Forgetful, Learner

NAME = "contract-partial-fit"


@pytest.mark.parametrize("rate", [0.005, 0.02, 0.1])
def test_slow_and_fast_learners_pass(rate):
    assert check(Learner(rate), NAME)


def test_the_blocks_are_uneven_and_hold_every_sample_once():
    sizes = []

    class Counting(Learner):
        def partial_fit(self, X):
            sizes.append(len(X))
            return super().partial_fit(X)

    assert check(Counting(), NAME)
    assert len(set(sizes)) > 5
    assert min(sizes) == 32
    assert sum(sizes) % 30_000 == 0


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        pytest.param(Forgetful(), "must build on what the earlier calls", marks=pytest.mark.slow),
        (Learner(rate=0), "partial_fit does not separate"),
        (FixedBlocks(), "could not broadcast"),
    ],
)
def test_faults_fail(faulty, message):
    verdict = check(faulty, NAME)
    assert verdict.outcome == "failed"
    assert message in verdict.message


def test_asking_by_name_says_what_is_lacking():
    assert "has a partial_fit method" in check(reference.jade, NAME).message


@pytest.mark.parametrize("scenarios", ["standard", "full", "contract-*"])
def test_it_is_collected_only_for_estimators_that_have_the_method(user, scenarios):
    user.write(
        "test_it.py",
        "from sklearn.decomposition import FastICA\n"
        "from pytest_icafair import conformance\n"
        "from tests.online.learners import Learner\n"
        f"test_with = conformance(Learner, scenarios={scenarios!r})\n"
        f"test_without = conformance(FastICA, scenarios={scenarios!r})\n",
    )
    found = [line for line in user.run("--collect-only", "-q").outlines if NAME in line]
    assert found == [f"test_it.py::test_with[{NAME}]"]
