"""Drawing and scoring a stream, against a FastICA fit of the same size."""

import pytest
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

from pytest_icafair.domains import domain_of_answer
from pytest_icafair.mixtures.sources import KINDS
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.library import select


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["online-steady", "online-tracking", "online-room"])
@threadpool_limits.wrap(1)
def test_drawing_and_scoring(name, race):
    (scenario,) = (each.declaring(KINDS) for each in select(name))
    X = draw(scenario, 0, 0).X

    def fit():
        return FastICA(random_state=0).fit_transform(X.T).T

    outputs = fit()

    def draw_and_score():
        mixture = draw(scenario, 0, 0)
        domain = domain_of_answer(outputs, mixture)
        domain.score(domain.read(outputs, mixture), mixture, scenario.threshold(domain))

    race(f"{name}: draw and score, against FastICA", draw_and_score, fit)
