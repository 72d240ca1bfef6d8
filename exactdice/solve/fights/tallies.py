"""Whole counts of the ways to each number, for jobs where reducing fractions would cost too much.

A tally is a sparse polynomial. Independent parts multiply: {0: 5, 1: 1} twice is
{0: 25, 1: 10, 2: 1}.
"""

from collections.abc import Hashable, Iterable
from itertools import chain
from typing import TypeVar

from exactdice.series import work

Key = TypeVar("Key", bound=Hashable)
Tally = dict[int, int]

ONE: Tally = {0: 1}
_CALL, _PAIR, _TERM = 9000, 1000, 200
_KEPT_BIT = 2
"""Nearly every sum is kept, so its memory is paid for too."""
_BATCH = 10_000
"""So many terms may be worked out before they are paid for."""


def gathered(terms: Iterable[tuple[Key, Tally, Tally]]) -> dict[Key, Tally]:
    """For each key, the sum of the products of its pairs."""
    sums: dict[Key, Tally] = {}
    pairs = count = ways = factor = 0
    for key, left, right in terms:
        pairs, count = pairs + 1, count + len(left) * len(right)
        if count > _BATCH:
            work.expect(work.outcomes(len(left) * len(right)))
            work.spend(_price(pairs, count, ways, factor))
            pairs = count = 0
        total = sums.setdefault(key, {})
        for step, factor in right.items():
            for number, ways in left.items():
                total[number + step] = total.get(number + step, 0) + ways * factor
    bits = sum(map(int.bit_length, chain.from_iterable(map(dict.values, sums.values()))))
    work.spend(_price(pairs, count, ways, factor) + _KEPT_BIT * bits)
    return sums


def _price(pairs: int, count: int, ways: int, factor: int) -> int:
    """The last term's sizes stand for all."""
    arithmetic = work.products(count, ways.bit_length(), factor.bit_length())
    return _CALL + _PAIR * pairs + _TERM * count + arithmetic
