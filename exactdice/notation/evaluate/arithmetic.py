"""What each sign and function makes of single values, and of whole rolls."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import ceil, floor, inf

from exactdice import limits
from exactdice.distribution.cases import Cases, pay_for
from exactdice.distribution.distribution import Distribution, stand_in
from exactdice.distribution.rolled import cases_of
from exactdice.distribution.tails import (
    Exact,
    Numeric,
    Open,
    Tangled,
    higher,
    is_equal,
    lower,
    whole_if_possible,
)
from exactdice.errors import ExactDiceError
from exactdice.notation.evaluate.values import Combination, Value, checked, whole
from exactdice.pools.steps import COMPARISONS


def _divisor(value: Numeric) -> Exact:
    if isinstance(value, Open):
        raise Tangled
    if not value:
        raise ExactDiceError("Division by zero: the divisor can come to 0.")
    return value


def _divided(top: Numeric, bottom: Numeric) -> Numeric:
    return checked(top * (1 / Fraction(_divisor(bottom))))


def _power(base: Numeric, exponent: Numeric) -> Numeric:
    times = whole(exponent, "An exponent", most=limits.EXPONENT)
    result = base * 0 + 1
    pay_for(abs(times) // 4, 10)
    for _ in range(abs(times)):
        result = checked(result * base)
    return result if times >= 0 else _divided(1, result)


def _floor(number: Numeric) -> Numeric:
    return number.__floor__()


def _rounded(number: Numeric) -> Numeric:
    """Halves go away from zero."""
    half = Fraction(1, 2)
    return _floor(number + half) if number >= 0 else -_floor(half - number)


def _field(value: Value) -> int | str:
    """An endless roll is peeled until a result that is bounded has one value."""
    if isinstance(value, Open) and value.high - value.low < inf:
        return next(k for k in range(ceil(value.low), floor(value.high) + 1) if value <= k)
    return str(value) if isinstance(value, str) else whole(value, "A result")


OF_VALUES: Mapping[str, Callable[..., Value]] = {
    "+": lambda a, b: a + b if type(a) is type(b) is int else whole_if_possible(a + b),
    "-": lambda a, b: a - b if type(a) is type(b) is int else whole_if_possible(a - b),
    "*": lambda a, b: checked(a * b),
    "/": _divided,
    "//": lambda a, b: a // b if type(a) is type(b) is int and b else _floor(_divided(a, b)),
    "%": lambda a, b: whole_if_possible(a % _divisor(b)),
    "^": _power,
    "negative": operator.neg,
    "truth": lambda number: 1 if number else 0,
    "abs": abs,
    "floor": floor,
    "ceil": lambda number: -floor(-number),
    "round": _rounded,
    "max": higher,
    "min": lower,
    "=": lambda a, b: 1 if (a == b if type(a) is type(b) is int else is_equal(a, b)) else 0,
    "<>": lambda a, b: 0 if is_equal(a, b) else 1,
    "<": lambda a, b: 1 if a < b else 0,
    "<=": lambda a, b: 1 if a <= b else 0,
    ">": lambda a, b: 1 if a > b else 0,
    ">=": lambda a, b: 1 if a >= b else 0,
    "fields": lambda *values: Combination(tuple(map(_field, values))),
    "among": lambda a, *others: 1 if any(is_equal(a, b) for b in others) else 0,
    "not among": lambda a, *others: 0 if any(is_equal(a, b) for b in others) else 1,
}


def truths(roll: Distribution, holds: Callable[[int], object], *cuts: int) -> Cases[int]:
    """The chances of 1 and 0, for a test that can change only at these results."""
    chances = {1: Fraction(0), 0: Fraction(0)}
    changes = [k for k in stretch_starts(cuts) if bool(holds(k)) != bool(holds(k - 1))]
    for result, chance in stretches(roll, changes or [0]).items():
        chances[1 if holds(result) else 0] += chance
    return Cases.of(chances)


def stretch_starts(cuts: Iterable[int]) -> list[int]:
    """Each cut is a stretch of its own, and so is all that lies between two."""
    return sorted({start for cut in cuts for start in (cut, cut + 1)})


def stretches(roll: Distribution, starts: Sequence[int]) -> dict[int, Fraction]:
    """The chance of each, by its start. The number before the first stands for all below."""
    near = stand_in(roll)
    below = [Fraction(0), *(near.at_most(start - 1) for start in starts), Fraction(1)]
    chances = dict(zip([starts[0] - 1, *starts], map(operator.sub, below[1:], below), strict=False))
    return (
        {k: p * (1 - roll.unresolved) for k, p in chances.items()} if near is not roll else chances
    )


def _constant(roll: Distribution) -> int | None:
    return roll.min_result if roll.min_result == roll.max_result else None


def _compared(sign: str, left: Distribution, right: Distribution) -> Cases[int]:
    holds = COMPARISONS[sign]
    if (value := _constant(right)) is not None:
        return truths(left, lambda result: holds(result, value), value)
    if (value := _constant(left)) is not None:
        return truths(right, lambda result: holds(value, result), value)
    return truths(left - right, lambda lead: holds(lead, 0), 0)


def _by_constant(
    rule: Callable[[Distribution, int], Distribution], roll: Distribution, divisor: Distribution
) -> Cases[Value] | None:
    return cases_of(rule(roll, value)) if (value := _constant(divisor)) else None


OF_ROLLS: Mapping[str, Callable[..., Cases[Value] | None]] = {
    "+": lambda a, b: cases_of(a + b),
    "-": lambda a, b: cases_of(a - b),
    "*": lambda a, b: cases_of(a * b),
    "//": partial(_by_constant, operator.floordiv),
    "%": partial(_by_constant, operator.mod),
    "negative": lambda a: cases_of(-a),
    "truth": lambda a: truths(a, bool, 0),
    "abs": lambda a: cases_of(abs(a)),
    **dict.fromkeys(["floor", "ceil", "round"], cases_of),
    "max": lambda a, b: cases_of(a.maximum(b)),
    "min": lambda a, b: cases_of(a.minimum(b)),
    **{sign: partial(_compared, sign) for sign in COMPARISONS},
}
"""None says that the rolls must be gone through value by value."""
