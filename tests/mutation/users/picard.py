from numpy.linalg import pinv
from picard import Picard, picard
from pytest_icafair import Separation, conformance
def function(X, n_sources, seed, max_iter=500, w_init=None, **options):
    K, W, Y, mean, n = picard(X, n_components=n_sources, random_state=seed, max_iter=max_iter, w_init=w_init,
                              return_X_mean=True, return_n_iter=True, **options)
    return Separation(unmixing=W @ K, mixing=pinv(W @ K), sources=Y, mean=mean, n_iter=n)
OPTIONS = [{"fun": ["tanh", "exp", "cube"], "fastica_it": [None, 3]}, {"ortho": [False], "extended": [True]}]
SOME = ["quick", "contract-[irs]e*", "contract-stops", "contract-iterations", "contract-owns-up"]
test_function = conformance(function, options=OPTIONS, scenarios=SOME, promises=["no-warnings"])
test_infomax = conformance(function, options={"ortho": [False, True], "extended": [False]}, sources=["super-gaussian"],
                           scenarios=["quick", "contract-initial-guess"], xfail={"*guess*True*": "not orthogonalised"})
test_ica = conformance(Picard(), xfail={"contract-rank-*": "ghosts", "*guess": "not orthogonalised"}, fast=True)
test_unit = conformance(Picard(whiten="unit-variance"), scenarios="contract-fit", promises=["unit-variance", "uncorrelated"])
