"""Call an adapted separator directly, for the tests of the adapters themselves."""

from pytest_icafair import noisy_mixture
from pytest_icafair.separators.base import Settings
from pytest_icafair.separators.calling import call_isolated


def call(separator, X=None, n_sources=4, seed=7):
    X = noisy_mixture(rng=0).X if X is None else X
    separator.check_ready()
    return call_isolated(separator.build(Settings(n_sources, seed)).separate, 0, X)
