"""Hypothesis strategies. They draw parameters, never raw samples, and only solvable problems."""

from ._problems import mixing_matrices, mixtures, scenarios

__all__ = ["mixing_matrices", "mixtures", "scenarios"]
