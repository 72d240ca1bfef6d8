"""A roll `given` a test, where each is exact alone, but their tails cannot be told apart together.

In `a given a > b`, both are endless. But the chance of `a > b` is exact, and so is that of each
result under a bound, since `a` is then a plain number. What the test has left lies at the bound
or beyond, and that makes an exact window.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from exactdice.distribution.distribution import Distribution, _held_as
from exactdice.distribution.form import Envelope, Finite
from exactdice.distribution.operations import FAINT_TAIL
from exactdice.distribution.recipe import Recipe
from exactdice.errors import ExactDiceError, LimitError
from exactdice.notation.syntax.tree import (
    Comparison,
    Definition,
    If,
    Logic,
    Name,
    Negative,
    Number,
    Program,
)
from exactdice.series.weights import Weights

Exactly = Callable[[Program], Distribution]
"""The roll of a program with no goal and no test. UnknownTailError says that it is not exact."""

_RESULT = Name("#result")


class Conditioned(Recipe):
    def __init__(self, program: Program, roll: Distribution, exactly: Exactly) -> None:
        """`roll` is the result alone, which has a lowest."""
        super().__init__(roll._form, settings=program)
        self._program, self._exactly = program, exactly
        self._chance, top = chance_of_test(program, exactly), roll.max_result
        far = roll.quantile(1 - FAINT_TAIL * self._chance) if top is None else top
        window = self._find_window(roll.min_result or 0, far)
        low, high = window.ends
        self._ends = low, None if top is None and high == far else high
        self._widest = low, high, window

    def _find_ends(self) -> tuple[int | None, int | None]:
        return self.ends

    def _find_window(self, low: int, high: int) -> Finite:
        program, bound = self._program, Number(high)
        counts = Logic("and", (Comparison("<", _RESULT, bound), program.given or Number(1)))
        named = (*program.definitions, Definition(_RESULT.name, None, program.result))
        found = self._exactly(Program(named, If(((counts, _RESULT),), bound), kept=program.kept))
        under = {result: p / self._chance for result, p in found.items(high=high - 1)}
        return Finite.of({**under, high: 1 - sum(under.values())}).clamped(low, high)

    def _find_weights(self) -> Weights:
        raise LimitError("A result that is given a test of endless rolls has no closed form here.")

    def envelope(self, share: Fraction) -> Envelope:
        size, overshoot = super().envelope(share * self._chance)
        return Envelope(size, overshoot / self._chance)


def chance_of_test(program: Program, exactly: Exactly) -> Fraction:
    fails = Logic("not", (program.given or Number(1),))
    return exactly(Program(program.definitions, fails, kept=program.kept)).exactly(0)


def conditioned(program: Program, exactly: Exactly) -> Distribution | None:
    """From its lowest result up, or else from its highest down. None if neither is exact."""
    for sign, result in ((1, program.result), (-1, Negative(program.result))):
        # Where the test fails, the result may have no meaning, as when it divides by zero.
        with suppress(ExactDiceError):
            alone = exactly(Program(program.definitions, result, kept=program.kept))
            if alone.min_result is not None:
                return _held_as(Conditioned(program._replace(result=result), alone, exactly)) * sign
    return None
