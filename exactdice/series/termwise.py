"""Operations whose chances are easy one by one: the highest of several, and division.

Theory gives each tail's denominator. As many terms as its degree then fix the whole tail.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import lcm

from exactdice.series import recurrences, work
from exactdice.series.expansion import multiplied_out, total_degree
from exactdice.series.partial_fractions import inverse_of
from exactdice.series.polynomials import Polynomial, multiply, stride, trimmed
from exactdice.series.series import Denominator, Series, common_denominator
from exactdice.series.weights import Weights


def highest(rolls: Sequence[Weights]) -> Weights:
    """The highest of independent results, each with a total weight of 1."""
    uppers = [roll.upper_denominator() for roll in rolls]
    work.expect(work.slots(lcm(*(max(map(stride, upper), default=1) for upper in uppers))))
    upper = reduce(_of_higher, uppers)
    order = total_degree(upper.items())
    size = sum(factor[0].bit_length() * power for factor, power in upper.items())
    work.expect(work.products(order * min(order, 2 ** len(upper)) // 3, size, size))
    return reduce(_higher, rolls)


def _of_higher(left: Denominator, right: Denominator) -> Denominator:
    return common_denominator([left, right, recurrences.of_product(left, right)])


def _higher(left: Weights, right: Weights) -> Weights:
    cores = left.core(), right.core()
    return _from_cumulative(
        lambda result: left.up_to(result) * right.up_to(result),
        range(min(core.start for core in cores), max(core.stop for core in cores)),
        _of_higher(left.upper_denominator(), right.upper_denominator()),
        recurrences.of_product(left.lower_denominator(), right.lower_denominator()),
    )


def floor_divided(weights: Weights, divisor: int) -> Weights:
    """A result divided by a positive number and rounded down."""
    core = weights.core()
    return _from_cumulative(
        lambda result: weights.up_to((result + 1) * divisor - 1),
        range(core[0] // divisor, core[-1] // divisor + 1),
        recurrences.of_every_nth(weights.upper_denominator(), divisor),
        recurrences.of_every_nth(weights.lower_denominator(), divisor),
    )


def remainders(weights: Weights, divisor: int) -> Weights:
    """What is left over from dividing by a positive number: the weights, given x**divisor = 1."""
    work.expect(work.fractions(divisor, divisor))

    def wrapped(polynomial: Polynomial) -> Polynomial:
        return trimmed(sum(polynomial[start::divisor]) for start in range(divisor))

    modulus = (-1, *[0] * (divisor - 1), 1)
    parts = []
    for sign, side in ((1, weights.rising), (-1, weights.falling)):
        for series in side:
            bottom = wrapped(multiplied_out(series.denominator.items()))
            inverse, common = inverse_of(bottom, modulus)
            ways = wrapped(multiply(wrapped(series.numerator()), inverse))
            left = {sign * (k + series.shift) % divisor: a for k, a in enumerate(ways)}
            parts.append(Weights.of(left).times(series.scale / common))
    return Weights.sum(parts)


def _from_cumulative(
    up_to: Callable[[int], Fraction], core: range, upper: Denominator, lower: Denominator
) -> Weights:
    above, below = total_degree(upper.items()), total_degree(lower.items())
    work.expect(work.fractions(6 * (core.stop - core.start + above + below)))
    up_to = cache(up_to)

    def at(result: int) -> Fraction:
        return up_to(result) - up_to(result - 1)

    chances = [at(result) for result in work.paced(range(core.start, core.stop + above))]
    rising = Series.continuing(chances[len(core) :], upper, core.stop)
    falling = Series.continuing([at(core[0] - 1 - k) for k in range(below)], lower, 1 - core[0])
    return Weights([rising], [falling]) + Weights.of(dict(zip(core, chances, strict=False)))
