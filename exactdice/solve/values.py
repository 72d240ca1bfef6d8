"""What a place in a game is worth, held in whole numbers, and how such worths are combined."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import lcm
from operator import mul

from exactdice.series import work
from exactdice.series.polynomials import over_common_denominator

Value = tuple[int, ...]
"""A denominator, and then one numerator or more. Reducing them would take most of the time."""

_SUM = 3000


def value_of(parts: Sequence[Fraction]) -> Value:
    tops, bottom = over_common_denominator(parts)
    return bottom, *tops


def fractions_of(value: Value) -> tuple[Fraction, ...]:
    return tuple([work.fraction(top, value[0]) for top in value[1:]])


def weighted(ways: Collection[int], values: Sequence[Value], all_ways: int) -> Value:
    """The sum of the values, each times its share of all the ways."""
    if len(values) == 1 and all_ways in ways:
        return values[0]
    bottoms, *parts = zip(*values, strict=True)
    common, least = max(bottoms), min(bottoms)
    size, count = common.bit_length(), len(values) * len(parts)
    if common != least:
        common = lcm(*set(bottoms))
        size = common.bit_length()
        work.spend(work.products(2 * len(values), size, (size - least.bit_length()) // 2))
        ways = [n * (common // bottom) for n, bottom in zip(ways, bottoms, strict=True)]
    longest = all_ways.bit_length() + (size - least.bit_length()) // 2
    work.spend(_SUM + work.products(count, size, longest))
    return common * all_ways, *[sum(map(mul, ways, part)) for part in parts]


def first_best(values: Sequence[Value], is_opponent: bool) -> int:
    """The place of the first of the highest, or for the opponent, of the lowest."""
    best, most = 0, values[0]
    size = most[0].bit_length()
    work.spend(work.products(4 * len(values) - 4, size, size // 3))
    parts = range(1, len(most))
    for place, value in enumerate(values):
        for part in parts:
            if value[0] == most[0]:
                lead = value[part] - most[part]
            else:
                lead = value[part] * most[0] - most[part] * value[0]
            if lead:
                if (lead < 0) == is_opponent:
                    best, most = place, value
                break
    return best
