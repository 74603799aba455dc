"""The order in which Jacobi methods visit pairs of components."""

import numpy as np

from ..metrics.arrays import Array


def disjoint_pairs(n_components: int) -> list[tuple[Array, Array]]:
    """All pairs, in rounds. The pairs of a round share no component, so they can rotate at once."""
    # The round-robin method. An odd count gets one dummy component, whose pairs are dropped.
    order = list(range(n_components + n_components % 2))
    dummy = n_components
    rounds = []
    for _ in range(len(order) - 1):
        opposite = [(order[index], order[-1 - index]) for index in range(len(order) // 2)]
        if pairs := [pair for pair in opposite if dummy not in pair]:
            first, second = np.array(pairs).T
            rounds.append((first, second))
        order.insert(1, order.pop())
    return rounds
