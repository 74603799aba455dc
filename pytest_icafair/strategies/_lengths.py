"""Record lengths of the forms that break block-wise and FFT code."""

import itertools
import math
from collections.abc import Callable

from ._knobs import Knobs

# Zero stands for the shortest record that the problem allows.
_SIZES = (0, 0, 0, 0, 1000, 2000, 3000, 5000, 8000, 12_000, 20_000, 35_000, 66_000)


def _round(length: int) -> int:
    return math.ceil(length / 100) * 100


def _power_of_two(length: int) -> int:
    return 1 << (length - 1).bit_length()


def _prime(length: int) -> int:
    return next(
        n for n in itertools.count(length) if all(n % k for k in range(2, math.isqrt(n) + 1))
    )


# Each rounds a length up, given a free number. The plainest comes first.
_FORMS: tuple[Callable[[int, int], int], ...] = (
    lambda length, _: _round(length),
    lambda length, _: _round(length) + 1,
    lambda length, _: _power_of_two(length),
    lambda length, _: _power_of_two(length) + 1,
    lambda length, _: _prime(length),
    lambda length, spare: length + spare,
)


def pick_length(knobs: Knobs, least: int, most: int) -> int:
    """Between ``least`` and ``most``, shrinking to the first round number."""
    size, form, spare = knobs.pick(_SIZES), knobs.pick(_FORMS), knobs.pick(range(128))
    # Halving until the form fits keeps odd and prime lengths under a low limit.
    while size > least and form(size, spare) > most:
        size //= 2
    return min(form(max(size, least), spare), most)
