"""Drawing and scoring a complex problem, against a FastICA fit of the same size."""

import pytest
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

from pytest_icafair.domains.complex import Complex
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.library import select
from tests.complex.methods import fastica


@pytest.mark.parametrize("peer", ["complex", "real"])
@pytest.mark.parametrize("name", ["complex-super-gaussian", "complex-16-qam", "complex-8-sources"])
def test_drawing_and_scoring(race, name, peer):
    (scenario,), domain = select(name), Complex()
    first, threshold = draw(scenario, 0, 0), scenario.threshold(domain)
    X, W = first.X, fastica(first.X)
    real = (first.mixing.real @ first.sources.real).T

    def draw_and_score():
        mixture = draw(scenario, 0, 0)
        assert domain.score(domain.read(W, mixture), mixture, threshold)[0].passed

    fits = {"complex": lambda: fastica(X), "real": lambda: FastICA(random_state=0).fit(real)}
    with threadpool_limits(1):
        race(f"{name}: draw and score / {peer} FastICA", draw_and_score, fits[peer])
