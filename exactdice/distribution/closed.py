"""A roll that is held as its generating function."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction

from exactdice.distribution.form import Ends, Envelope, Finite, Form
from exactdice.series.polynomials import primitive
from exactdice.series.weights import Weights


class Closed(Form):
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._ends: Ends | None = None

    @property
    def ends(self) -> Ends:
        if self._ends is None:
            self._ends = self._weights.end(-1), self._weights.end(1)
        return self._ends

    def weights(self) -> Weights:
        return self._weights

    def at(self, result: int) -> Fraction:
        return self._weights.at(result)

    def up_to(self, result: int) -> Fraction:
        return self._weights.up_to(result)

    def items(self, shown: range) -> Iterator[tuple[int, Fraction]]:
        start = shown.start if self.low is None else max(shown.start, self.low)
        stop = shown.stop if self.high is None else min(shown.stop, self.high + 1)
        return self._weights.items(range(start, stop))

    def window(self, low: int, high: int) -> Finite:
        low, high = self.within_ends(low), self.within_ends(high)
        if low == high:
            return Finite.counted({low: 1})
        if (low, high) == self.ends and (ways := self._weights.multiplied_out()):
            return Finite.counted(dict(enumerate(ways, low)))
        under = self.up_to(low)
        inside, all_ways = self._ways(range(low + 1, high), under.denominator)
        inside[low] = under.numerator * all_ways // under.denominator
        inside[high] = all_ways - sum(inside.values())
        return Finite.counted(dict(zip(inside, primitive(tuple(inside.values()))[1], strict=True)))

    def _ways(self, results: range, unit: int = 1) -> tuple[dict[int, int], int]:
        """The ways to each possible result, and the ways in all, which the unit divides."""
        ways, all_ways = self._weights.whole(results, unit) if results else ([], unit)
        return {k: count for k, count in zip(results, ways, strict=True) if count}, all_ways

    def quantile(self, share: Fraction) -> int:
        low = high = round(self.mean())
        step = 1
        while self.up_to(low) >= share:
            low, step = low - step, step * 2
        while self.up_to(high) < share:
            high, step = high + step, step + step // 2 + 1
        return low + bisect_left(range(low, high), share, key=self.up_to)

    def mean(self) -> Fraction:
        return self._weights.moments()[1]

    def variance(self) -> Fraction:
        return self._weights.moments()[2] - self.mean() ** 2

    def envelope(self, share: Fraction) -> Envelope:
        low, high = self.quantile(share / 2), self.quantile(1 - share / 2)
        inside, all_ways = self._ways(range(low, high + 1))
        return Envelope.beyond(max(-low, high, 1), inside, all_ways, self._weights.moments()[2])


def checked(weights: Weights) -> Weights:
    """Weights that were built from a recurrence, where a fault would show in the total."""
    if weights.total() != 1:
        raise AssertionError("The chances do not add up to 1.")
    return weights
