from sklearn.decomposition import PCA, FastICA, fastica
from sklearn.pipeline import make_pipeline
from pytest_icafair import Separation, conformance
def function(X, n_sources, seed):
    K, W, S, mean, n = fastica(X.T, n_sources, random_state=seed, return_X_mean=True, return_n_iter=True)
    return Separation(unmixing=W @ K, sources=S.T, mean=mean, n_iter=n)
OPTIONS = {"fun": ["logcosh", "exp", "cube"], "algorithm": ["parallel", "deflation"], "whiten_solver": ["svd", "eigh"],
           "whiten": ["unit-variance", "arbitrary-variance"], "fun_args": [None, {"alpha": 1.5}]}
KNOWN = {"robust-flat-first": "sign of 0", "contract-rank-*": "ghosts", "contract-owns-up*deflation*": "no warning",
         "robust-tiny-units*eigh*": "absolute epsilon", "robust-float32-small-units*eigh*": "absolute epsilon"}
test_ica = conformance(FastICA(), options=OPTIONS, xfail=KNOWN, promises=["uncorrelated", "keeps-dtype"])
test_default = conformance(FastICA(), scenarios="promise-no-warnings", promises=["unit-variance"])
test_function = conformance(function, scenarios="quick", promises=["unit-variance", "no-warnings"])
test_white = conformance(make_pipeline(PCA(whiten=True), FastICA(whiten=False)), scenarios=["quick", "contract-fit"])
