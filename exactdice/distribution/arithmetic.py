"""Recipes for sums, products and quotients."""

import operator
from fractions import Fraction

from exactdice.distribution.closed import checked
from exactdice.distribution.form import Bounds, Ends, Envelope, Finite, Form, constant, one_of
from exactdice.distribution.recipe import Recipe
from exactdice.errors import LimitError
from exactdice.series import termwise, work
from exactdice.series.weights import Weights


def are_opposed(left: Form, right: Form) -> bool:
    """Whether one rises without end and the other falls, so that no tail of a sum folds."""
    return (left.high, right.low) == (None, None) or (left.low, right.high) == (None, None)


class Sum(Recipe):
    has_mean_of_parts = True

    def _find_ends(self) -> Ends:
        lows, highs = zip(*(part.ends for part in self.parts), strict=True)
        return None if None in lows else sum(lows), None if None in highs else sum(highs)

    def _find_window(self, low: int, high: int) -> Finite:
        def enough_of(part: Form, other: Form) -> Finite:
            first = part.low if other.high is None else low - other.high
            last = part.high if other.low is None else high - other.low
            assert first is not None and last is not None
            return part.window(first, last)

        left, right = self.parts
        windows = enough_of(left, right), enough_of(right, left)
        return windows[0].combined_within(operator.add, windows[1], low, high)

    def _find_weights(self) -> Weights:
        return self.parts[0].weights() * self.parts[1].weights()

    def mean(self) -> Fraction:
        return self.parts[0].mean() + self.parts[1].mean()

    def variance(self) -> Fraction:
        return self.parts[0].variance() + self.parts[1].variance()

    def _find_mean(self, slack: Fraction) -> Bounds:
        left, right = (part.mean_between(slack / 2) for part in self.parts)
        return left[0] + right[0], left[1] + right[1]

    def envelope(self, share: Fraction) -> Envelope:
        left, right = (part.envelope(share) for part in self.parts)
        return Envelope(left.size + right.size, left.overshoot + right.overshoot)


class Product(Recipe):
    """Neither part is always 0."""

    has_mean_of_parts = True

    def _find_ends(self) -> Ends:
        def reaches(part: Form, sign: int) -> bool:
            end = part.high if sign > 0 else part.low
            return end is None or end * sign > 0

        endless = {
            sign * other_sign
            for part, other in (self.parts, self.parts[::-1])
            for sign, end in zip((-1, 1), part.ends, strict=True)
            for other_sign in (-1, 1)
            if end is None and reaches(other, other_sign)
        }
        left, right = ([end for end in part.ends if end is not None] for part in self.parts)
        corners = [a * b for a in left for b in right]
        return None if -1 in endless else min(corners), None if 1 in endless else max(corners)

    def _find_window(self, low: int, high: int) -> Finite:
        def enough_of(part: Form, other: Form) -> Finite:
            size = max(-low, high) // max(abs(other.within_ends(0)), 1) + 1
            return part.window(-size, size)

        left, right = self.parts
        windows = enough_of(left, right), enough_of(right, left)
        return windows[0].combined_within(operator.mul, windows[1], low, high)

    def _find_weights(self) -> Weights:
        listed = [part for part in self.parts if None not in part.ends and part.known == 1]
        if not listed:
            raise LimitError(
                "The product of two endless rolls has no closed form: "
                "its chances follow no recurrence."
            )
        factor = min(listed, key=lambda part: len(part.listed().results))
        other = self.parts[1 if factor is self.parts[0] else 0].weights()
        length = sum(len(f) - 1 for part in other.rising + other.falling for f, _ in part.factors)
        work.expect(work.slots(length * sum(map(abs, factor.listed().results))))
        return Weights.sum(other.stretched(k).times(p) for k, p in factor.listed().items())

    def mean(self) -> Fraction:
        return self.parts[0].mean() * self.parts[1].mean()

    def variance(self) -> Fraction:
        left, right = (part.variance() + part.mean() ** 2 for part in self.parts)
        return left * right - self.mean() ** 2

    def _find_mean(self, slack: Fraction) -> Bounds:
        sizes = [max(map(abs, part.mean_between(slack))) for part in self.parts]
        left, right = (
            part.mean_between(slack / (2 * int(size) + 2) if size > 1 else slack)
            for part, size in zip(self.parts, sizes[::-1], strict=True)
        )
        corners = [a * b for a in left for b in right]
        return min(corners), max(corners)

    def envelope(self, share: Fraction) -> Envelope:
        left, right = (part.envelope(share) for part in self.parts)
        size = left.size * right.size
        return Envelope(size, (left.size + left.overshoot) * (right.size + right.overshoot) - size)


class Repeated(Product):
    """The sum of as many rolls of the second part as the first, which is endless, shows.

    Its ends, its mean and its envelope are those of the product.
    """

    def _find_window(self, low: int, high: int) -> Finite:
        """Every roll of the second part is 1 or more, so more than `high` of them are too many."""
        count, each = self.parts
        step, total = each.window(0, high), constant(0)
        chances = dict(count.window(0, high).clamped(0, high).items())
        totals = []
        for rolled in range(max(chances) + 1):
            if rolled in chances:
                totals.append(total)
            total = total.combined_within(operator.add, step, 0, high)
        return one_of(totals, list(chances.values()))

    def _find_weights(self) -> Weights:
        return checked(self.parts[0].weights().composed(self.parts[1].weights()))

    def variance(self) -> Fraction:
        count, each = self.parts
        return count.mean() * each.variance() + count.variance() * each.mean() ** 2


class _Divided(Recipe):
    def __init__(self, part: Form, divisor: int) -> None:
        super().__init__(part, settings=divisor)
        self._divisor = divisor


class Quotient(_Divided):
    """Divided by a positive number and rounded down."""

    def _find_ends(self) -> Ends:
        low, high = (None if end is None else end // self._divisor for end in self.parts[0].ends)
        return low, high

    def _find_window(self, low: int, high: int) -> Finite:
        window = self.parts[0].window((low + 1) * self._divisor - 1, high * self._divisor)
        return window.mapped(lambda result: result // self._divisor)

    def _find_weights(self) -> Weights:
        return checked(termwise.floor_divided(self.parts[0].weights(), self._divisor))


class Remainder(_Divided):
    """Of an endless roll, divided by a positive number. No window of the part can give it."""

    def _find_ends(self) -> Ends:
        return 0, self._divisor - 1

    def _find_window(self, low: int, high: int) -> Finite:
        return self.closed().listed()

    def _find_weights(self) -> Weights:
        return checked(termwise.remainders(self.parts[0].weights(), self._divisor))

    def envelope(self, share: Fraction) -> Envelope:
        return Envelope(self._divisor, Fraction(0))


class Size(Recipe):
    """The absolute value."""

    def _find_ends(self) -> Ends:
        (part,) = self.parts
        reach = 1
        while (low := min(map(abs, part.window(-reach, reach).results))) >= reach:
            reach *= 2
        # A stand-in may have lost the result nearest to 0.
        low = low if self.known == 1 else 0
        return low, None if part.low is None or part.high is None else max(-part.low, part.high)

    def _find_window(self, low: int, high: int) -> Finite:
        return self.parts[0].window(-high, high).mapped(abs)

    def _find_weights(self) -> Weights:
        weights = self.parts[0].weights()
        return weights.between(0, None) + weights.between(None, -1).stretched(-1)
