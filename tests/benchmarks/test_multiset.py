import numpy as np
import pytest
from sklearn.decomposition import FastICA

from pytest_icafair import multiset_mixture
from pytest_icafair.domains import domain_of_answer
from pytest_icafair.scoring.thresholds import LOOSE


@pytest.mark.parametrize("size", [(3, 4, 2000), (10, 3, 2000), (5, 16, 20_000)], ids=str)
@pytest.mark.parametrize("answer", ["unmixing", "sources"])
def test_a_draw_and_its_score(race, size, answer):
    mixture = multiset_mixture(*size, rng=0)
    W = np.linalg.inv(mixture.mixing)
    returned = W if answer == "unmixing" else W @ mixture.X
    domain = domain_of_answer(returned, mixture)

    def ours():
        drawn = multiset_mixture(*size, rng=0)
        return domain.score(domain.read(returned, drawn), drawn, LOOSE)

    race(
        f"multiset draw and score of {answer} {size} / FastICA of each",
        ours,
        lambda: [FastICA(random_state=0).fit(X.T) for X in mixture.observed],
        rounds=7,
    )
