"""The rollers work in floating point. Where that could change a result, the roll is refused."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product

from exactdice import limits
from exactdice.distribution.distribution import Distribution
from exactdice.errors import ExactDiceError
from exactdice.notation.dialects.operations import ROUNDINGS, applied, constant, operation
from exactdice.notation.syntax.tree import Expression, Number, children

_EXACT, _ROUNDED, _DRIFTING = range(3)
_MOST_CASES = 50_000

Solver = Callable[[Expression], Distribution]
Values = set[tuple[Fraction, float]]
"""Each value that a node can have, beside what floating point makes of it."""


def require_no_drift(node: Expression, solver: Solver) -> None:
    if _error(node) != _DRIFTING:
        return
    if any(exact != inexact for exact, inexact in _values(node, solver)):
        raise ExactDiceError(
            "The roller works in floating point, and for some results its rounding error changes "
            "this roll. Multiply first and divide once, as in 1d100*29/100."
        )


def _error(node: Expression) -> int:
    """A value that is only _ROUNDED is exact wherever it is whole or a half, so it rounds well."""
    if not (name := operation(node)):
        return _EXACT
    errors = list(map(_error, children(node)))
    if _DRIFTING in errors:
        return _DRIFTING
    if name in ROUNDINGS:
        return _EXACT
    if name == "/" and errors[1] == _EXACT:
        divisor = constant(children(node)[1])
        return errors[0] if divisor and divisor.numerator.bit_count() == 1 else _ROUNDED
    if name in ("+", "-", "negative", "inline", "abs", "max", "min"):
        return min(sum(errors), _DRIFTING)
    return _DRIFTING if any(errors) else _EXACT


def _values(node: Expression, solver: Solver) -> Values:
    if isinstance(node, Number):
        return {(Fraction(node.value), float(node.value))}
    if not (name := operation(node)):
        roll = solver(node)
        if roll.min_result is None or roll.max_result is None:
            raise ExactDiceError(
                "The roller works in floating point, whose rounding error cannot be followed "
                "through endless dice. Multiply first and divide once, as in 1d6*2/3."
            )
        return {(Fraction(result), float(result)) for result, _ in roll.items()}
    found, *others = [_values(operand, solver) for operand in children(node)]
    for other in others:
        found = _combined(name, found, other)
    return found if others else _combined(name, found)


def _combined(name: str, *operands: Values) -> Values:
    size = math.prod(map(len, operands))
    limits.at_most(size, _MOST_CASES, "The number of cases to try in floating point")
    try:
        return {
            (Fraction(applied(name, exact)), float(applied(name, inexact)))
            for exact, inexact in (zip(*case, strict=True) for case in product(*operands))
        }
    except (ZeroDivisionError, OverflowError):
        raise ExactDiceError("This roll can divide by zero or overflow the roller.") from None
