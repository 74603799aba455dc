from sklearn.decomposition import FastICA

from pytest_icafair import conformance

test_ica = conformance(FastICA(), xfail={"robust-flat-first": "whitening takes the sign of 0"})
