"""What a place in a game is worth, held in whole numbers, and how such worths are combined."""

from collections.abc import Collection, Sequence
from math import lcm
from operator import mul

from exactdice.series import work

Value = tuple[int, int]
"""A numerator and a denominator. Reducing them would take most of the time."""

_SUM = 3000


def weighted(ways: Collection[int], values: Sequence[Value], all_ways: int) -> Value:
    """The sum of the values, each times its share of all the ways."""
    if len(values) == 1 and all_ways in ways:
        return values[0]
    tops, bottoms = zip(*values or [(0, 1)], strict=True)
    common, least = max(bottoms), min(bottoms)
    size = common.bit_length()
    if common != least:
        common = lcm(*set(bottoms))
        size = common.bit_length()
        work.spend(work.products(2 * len(values), size, (size - least.bit_length()) // 2))
        ways = [n * (common // bottom) for n, bottom in zip(ways, bottoms, strict=True)]
    longest = all_ways.bit_length() + (size - least.bit_length()) // 2
    work.spend(_SUM + work.products(len(values), size, longest))
    return sum(map(mul, ways, tops)), common * all_ways


def first_best(values: Sequence[Value], is_opponent: bool) -> int:
    """The place of the first of the highest, or for the opponent, of the lowest."""
    best, (most, under) = 0, values[0]
    size = under.bit_length()
    work.spend(work.products(4 * len(values) - 4, size, size // 3))
    for place, (top, bottom) in enumerate(values):
        lead = top - most if bottom == under else top * under - most * bottom
        if lead and (lead < 0) == is_opponent:
            best, most, under = place, top, bottom
    return best
