from hypothesis import given
from hypothesis import strategies as st

from pytest_icafair.writing.known import Result, known_failures

SCENARIOS = ["robust-float32", "robust-float32-small-units", "contract-rank-a+b", "noise-low"]
TESTS = [
    Result("test_ica", scenario, f"fun:{fun}-tol:{tol}", "", cause=scenario[:6])
    for scenario in SCENARIOS
    for fun in ("exp", "exp2")
    for tol in ("1e-05", "True")
]


@given(st.sets(st.sampled_from(TESTS)), st.booleans())
def test_the_globs_cover_exactly_the_tests_that_failed(failed, by_cause):
    passed = [each for each in TESTS if each not in failed]
    globs = known_failures([each for each in TESTS if each in failed], passed, by_cause=by_cause)
    assert {each for each in TESTS if any(map(each.matches, globs))} == failed
    assert len(globs) <= len(failed)


def test_failures_that_follow_an_option_take_one_entry():
    failed = [each for each in TESTS[:8] if "exp2" in each.variant]
    passed = [each for each in TESTS if each not in failed]
    assert list(known_failures(failed, passed, by_cause=True)) == ["robust-float32*fun:exp2*"]


def test_failures_in_every_variant_of_one_grid_take_one_entry():
    failed = [Result("test_ica", "noise-low", f"fun:{fun}", "") for fun in ("exp", "cube")]
    passed = [Result("test_ica", "noise-low", "ortho:False", "")]
    assert list(known_failures(failed, passed, by_cause=True)) == ["noise-low*fun:*"]
