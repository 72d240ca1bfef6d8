"""What every way of holding a roll can answer, and the plainest way: a list of its results.

The other two are a closed form and a recipe. Each of them answers through lists, called windows.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import gcd, prod
from operator import sub
from typing import NamedTuple

from exactdice.distribution.cases import Cases, mixed_by_chance, pay_for_pairs, sure
from exactdice.series import work
from exactdice.series.polynomials import over_common_denominator
from exactdice.series.weights import Weights

Rule = Callable[[int, int], int]
Bounds = tuple[Fraction, Fraction]
Ends = tuple[int | None, int | None]

_SMALL_SUM = 400
_SMALL_POOL = 40
_USUAL_SIZE = 2000
"""An overshoot is about its share times the size, and this saves most rolls a second try."""


class Envelope(NamedTuple):
    """A result's size is at most `size`, plus an overshoot whose mean is at most `overshoot`."""

    size: int
    overshoot: Fraction

    @staticmethod
    def beyond(size: int, inside: Mapping[int, int], all_ways: int, square: Fraction) -> Envelope:
        """From the ways to some results within the size, and the mean square of all.

        For each of the others, a size k is at most (k * k / size + size) / 2.
        """
        chance = 1 - Fraction(sum(inside.values()), all_ways)
        square -= Fraction(sum([k * k * ways for k, ways in inside.items()]), all_ways)
        return Envelope(size, (square / size + chance * size) / 2)


class Form(ABC):
    known = Fraction(1)
    """Under 1, the chances here are a stand-in's. Each, times this, is a lower bound."""

    depth = 0
    """How many recipes lie one inside another."""

    @property
    @abstractmethod
    def ends(self) -> Ends:
        """The lowest and the highest result, each None where there is no end."""

    @property
    def low(self) -> int | None:
        return self.ends[0]

    @property
    def high(self) -> int | None:
        return self.ends[1]

    @abstractmethod
    def window(self, low: int, high: int) -> Finite:
        """A finite roll with the same chance of low or less, of high or more, and of each between.

        How it spreads the two tails is its own affair.
        """

    @abstractmethod
    def weights(self) -> Weights:
        """The closed form. A LimitError says that none is in reach."""

    @abstractmethod
    def at(self, result: int) -> Fraction: ...

    @abstractmethod
    def up_to(self, result: int) -> Fraction: ...

    @abstractmethod
    def items(self, shown: range) -> Iterator[tuple[int, Fraction]]: ...

    @abstractmethod
    def quantile(self, share: Fraction) -> int: ...

    @abstractmethod
    def mean(self) -> Fraction: ...

    @abstractmethod
    def variance(self) -> Fraction: ...

    @abstractmethod
    def envelope(self, share: Fraction) -> Envelope:
        """One whose overshoot shrinks with the share."""

    def mean_between(self, slack: Fraction) -> Bounds:
        """The mean twice, or else bounds that are each within about the slack of it."""
        return self.mean(), self.mean()

    def within_ends(self, result: int) -> int:
        """The result, or the end that it lies beyond."""
        result = result if self.low is None else max(result, self.low)
        return result if self.high is None else min(result, self.high)

    def listed(self) -> Finite:
        """All of a roll that has both ends."""
        assert self.low is not None and self.high is not None
        return self.window(self.low, self.high)

    def bulk(self, slack: Fraction) -> tuple[Finite, Fraction]:
        """The roll with its faint tails folded in, and the most that this moves it on average."""
        share = slack / _USUAL_SIZE
        while (envelope := self.envelope(share)).overshoot > slack / 2:
            share *= slack / envelope.overshoot / 8
        tail = slack / (8 * envelope.size + 8)
        low, high = self.quantile(tail), self.quantile(1 - tail)
        moved = 2 * envelope.size * (2 * tail + 1 - self.known) + envelope.overshoot
        return self.window(low, high).clamped(low, high), moved


class Finite(Form):
    """A roll whose results are listed, in order."""

    def __init__(self, cases: Cases[int]) -> None:
        work.spend(work.outcomes(len(cases.ways)))
        self.cases, self.all_ways = cases, cases.all_ways
        self.results: Sequence[int] = sorted(cases.ways)
        self.ways: Sequence[int] = [cases.ways[result] for result in self.results]
        self.ways_before = [0, *accumulate(self.ways)]

    @staticmethod
    def of(weights: Mapping[int, Fraction | int]) -> Finite:
        whole, _ = over_common_denominator(list(weights.values()))
        shared = gcd(*whole)
        return Finite.counted({k: ways // shared for k, ways in zip(weights, whole, strict=True)})

    @staticmethod
    def counted(ways: Mapping[int, int]) -> Finite:
        """The same for whole weights, which are left as they are."""
        work.expect(work.outcomes(len(ways)))
        return Finite(Cases({result: count for result, count in ways.items() if count}))

    @property
    def ends(self) -> tuple[int, int]:
        return self.results[0], self.results[-1]

    def window(self, low: int, high: int) -> Finite:
        return self

    def weights(self) -> Weights:
        return Weights.of(self.cases.ways).times(Fraction(1, self.all_ways))

    def at(self, result: int) -> Fraction:
        return work.fraction(self.cases.ways.get(result, 0), self.all_ways)

    def up_to(self, result: int) -> Fraction:
        return work.fraction(self.ways_up_to(result), self.all_ways)

    def ways_up_to(self, result: int) -> int:
        return self.ways_before[bisect_right(self.results, result)]

    def items(self, shown: range | None = None) -> Iterator[tuple[int, Fraction]]:
        ways = self.ways_in(range(self.ends[0], self.ends[1] + 1) if shown is None else shown)
        return ((result, work.fraction(count, self.all_ways)) for result, count in ways.items())

    def ways_in(self, shown: range) -> dict[int, int]:
        part = slice(bisect_left(self.results, shown.start), bisect_left(self.results, shown.stop))
        return dict(zip(self.results[part], self.ways[part], strict=True))

    def quantile(self, share: Fraction) -> int:
        needed = -(-self.all_ways * share.numerator // share.denominator)
        return self.results[bisect_left(self.ways_before, needed) - 1]

    def mean(self) -> Fraction:
        return self._moment(1)

    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2

    def _moment(self, order: int) -> Fraction:
        return Fraction(sum([k**order * n for k, n in self.cases.ways.items()]), self.all_ways)

    def envelope(self, share: Fraction) -> Envelope:
        return Envelope(max(map(abs, self.ends)), Fraction(0))

    def is_small_with(self, other: Finite) -> bool:
        """Whether adding the two pair by pair is about as fast as the recurrence."""
        sizes = len(self.results), len(other.results)
        return sizes[0] * sizes[1] <= _SMALL_SUM or 1 in sizes

    def is_small_pool(self, dice: int) -> bool:
        """The same for adding so many dice."""
        return dice * self.all_ways <= _SMALL_POOL

    def mapped(self, rule: Callable[[int], int]) -> Finite:
        return Finite(self.cases.mapped(rule))

    def clamped(self, low: int, high: int) -> Finite:
        if low <= self.ends[0] and self.ends[1] <= high:
            return self
        return self.mapped(lambda result: min(max(result, low), high))

    def combined(self, rule: Rule, other: Finite) -> Finite:
        """The rule applied to one roll of each."""
        return Finite(self.cases.combined(rule, other.cases))

    def combined_within(self, rule: Rule, other: Finite, low: int, high: int) -> Finite:
        """The same clamped, for a sum or a product. Only the pairs that fall inside are visited."""
        if len(self.results) > len(other.results):
            return other.combined_within(rule, self, low, high)
        work.spend(work.SEARCH * len(self.results))
        spans = []
        for mine in self.results:
            sign = -1 if rule(mine, 1) < rule(mine, 0) else 1
            first, last = (low, high)[::sign]
            key = partial(rule, mine) if sign > 0 else partial(rule, -mine)
            start = bisect_right(other.results, sign * first, key=key)
            spans.append((first, start, bisect_left(other.results, sign * last, key=key), last))
        pairs = sum([stop - start for _, start, stop, _ in spans])
        work.expect(work.outcomes(min(pairs, high - low)))
        pay_for_pairs(pairs + 2 * len(spans), self.all_ways, other.all_ways)
        totals = defaultdict[int, int](int)
        for mine, ways, (first, start, stop, last) in zip(
            self.results, self.ways, spans, strict=True
        ):
            totals[first] += ways * other.ways_before[start]
            totals[last] += ways * (other.all_ways - other.ways_before[stop])
            for theirs, their_ways in zip(
                other.results[start:stop], other.ways[start:stop], strict=True
            ):
                totals[rule(mine, theirs)] += ways * their_ways
        return Finite.counted(totals)


def constant(result: int) -> Finite:
    return Finite(sure(result))


def highest_of(rolls: Sequence[Finite]) -> Finite:
    """The highest is at most a result in just the ways that every roll is."""
    results = sorted({result for roll in rolls for result in roll.results})
    size = sum([roll.all_ways.bit_length() for roll in rolls])
    work.spend(work.products(4 * len(results) * len(rolls), size // 2, size // len(rolls)))
    ways = [prod([roll.ways_up_to(result) for roll in rolls]) for result in results]
    return Finite.counted(dict(zip(results, map(sub, ways, [0, *ways]), strict=False)))


def one_of(rolls: Sequence[Finite], chances: Sequence[Fraction]) -> Finite:
    return Finite(mixed_by_chance(zip([roll.cases for roll in rolls], chances, strict=True)))
