"""The methods on signals. Run as a module, this is a persistent program for ``command``."""

import sys
from pathlib import Path

import numpy as np

from pytest_icafair import reference
from tests.complex import methods


def identity(X, n_sources):
    return np.eye(len(X))[:n_sources]


def whitening(X, n_sources):
    variances, directions = np.linalg.eigh(np.cov(X))
    return (directions / np.sqrt(variances)).conj().T[::-1][:n_sources]


def jade(X, n_sources):
    return (methods.jade if np.iscomplexobj(X) else reference.jade)(X, n_sources=n_sources)


METHODS = {"sound": jade, "identity": identity, "whitening": whitening}

if __name__ == "__main__":
    for line in sys.stdin:
        given, answer, n_sources, *_, done = line.rstrip("\n").split("\t")
        X = np.loadtxt(given, delimiter=",").T
        np.savetxt(answer, METHODS[sys.argv[1]](X, n_sources=int(n_sources)))
        Path(done).touch()
