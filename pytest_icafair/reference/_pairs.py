"""The order in which Jacobi methods visit pairs of components."""

import numpy as np

from ..metrics.arrays import Array


def disjoint_pairs(n_components: int) -> list[tuple[Array, Array]]:
    """All pairs, in rounds that share no component and so can be turned at once."""
    seats = list(range(n_components + n_components % 2))
    rounds = []
    for _ in range(len(seats) - 1):
        facing = [(seats[seat], seats[-1 - seat]) for seat in range(len(seats) // 2)]
        if pairs := [pair for pair in facing if n_components not in pair]:
            first, second = np.array(pairs).T
            rounds.append((first, second))
        seats.insert(1, seats.pop())
    return rounds
