"""Each operation on rolls, and the form in which its result is held.

A small finite result is listed. A closed form is kept where it costs next to nothing. All else is
a recipe. Where a recipe has no exact windows, it takes its closed form or else a stand-in.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import gcd, prod

from exactdice.distribution import ranks
from exactdice.distribution.arithmetic import (
    Product,
    Quotient,
    Remainder,
    Repeated,
    Size,
    Sum,
    are_opposed,
)
from exactdice.distribution.closed import Closed
from exactdice.distribution.form import Finite, Form, constant, highest_of, one_of
from exactdice.distribution.picking import Given, Highest, Kept, KeptUnlike, Mixture
from exactdice.distribution.recipe import Estimated, Recipe
from exactdice.errors import LimitError
from exactdice.series import work
from exactdice.series.weights import Weights

UNRESOLVED_LIMIT = Fraction(1, 10**12)
FAINT_TAIL = Fraction(1, 10**15)
_UNITS_IN_A_TAIL = 10**6
_SHORT_SPAN = 1000
_GAP = 10
_SMALL_FACTOR = 100
_DEEPEST = 40


def add(left: Form, right: Form) -> Form:
    if isinstance(left, Finite) and isinstance(right, Finite) and left.is_small_with(right):
        return left.combined(operator.add, right)
    total = Sum(left, right)
    if _is_dense(left, right) and _is_dense(right, left) and (closed := work.attempt(total.closed)):
        return closed
    return _closed_or_estimated(total, add) if are_opposed(left, right) else _shallow(total)


def multiply(left: Form, right: Form) -> Form:
    if isinstance(left, Finite) and isinstance(right, Finite) and left.is_small_with(right):
        return left.combined(operator.mul, right)
    for roll, factor in ((left, right), (right, left)):
        if isinstance(factor, Finite) and len(factor.results) == 1:
            return scale(roll, factor.results[0])
    if (0, 0) in (left.ends, right.ends):
        return constant(0)
    return _shallow(Product(left, right))


def scale(roll: Form, factor: int) -> Form:
    if factor in (0, 1):
        return roll if factor else constant(0)
    if isinstance(roll, Finite):
        return roll.mapped(lambda result: result * factor)
    if isinstance(roll, Closed) and abs(factor) <= _SMALL_FACTOR:
        return Closed(roll.weights().stretched(factor))
    if type(roll) is Product and roll.parts[1].low == roll.parts[1].high is not None:
        return scale(roll.parts[0], roll.parts[1].within_ends(0) * factor)
    return constant(0) if roll.ends == (0, 0) else _shallow(Product(roll, constant(factor)))


def power(roll: Form, count: int) -> Form:
    """The sum of so many rolls."""
    if count < 2:
        return roll if count else constant(0)
    if isinstance(roll, Finite) and roll.is_small_pool(count):
        return reduce(lambda total, die: total.combined(operator.add, die), [roll] * count)
    if isinstance(roll, Finite):
        low = roll.results[0]
        if (step := gcd(*(result - low for result in roll.results))) > _SMALL_FACTOR:
            steps = power(roll.mapped(lambda result: (result - low) // step), count)
            return add(scale(steps, step), constant(low * count))
    if _is_dense(roll) and not (isinstance(roll, Closed) and roll.weights().is_two_sided()):
        return Closed(roll.weights() ** count)
    half = power(roll, count // 2)
    return add(add(half, half), roll) if count % 2 else add(half, half)


def repeat(count: Form, each: Form) -> Form:
    """The sum of as many rolls as the count shows, which is never negative."""
    if count.high is not None and count.known == 1:
        chances = dict(count.listed().items())
        return mix([power(each, times) for times in chances], list(chances.values()))
    if each.high is not None and each.high <= 0:
        return scale(repeat(count, scale(each, -1)), -1) if each.low != 0 else constant(0)
    total = Repeated(count, each)
    if each.low is not None and each.low > 0:
        return _shallow(total)

    def estimated() -> Form:
        likely, known = trimmed(count)
        stand_in = repeat(likely, each)
        return _within_limit(Estimated(total, stand_in, known * stand_in.known))

    return work.either(total.closed, estimated)


def divide(roll: Form, divisor: int) -> Form:
    """By a positive number, rounded down."""
    if isinstance(roll, Finite):
        return roll.mapped(lambda result: result // divisor)
    return _shallow(Quotient(roll, divisor))


def remainder(roll: Form, divisor: int) -> Form:
    """By a positive number."""
    if type(roll) in (Sum, Product) and isinstance(roll, Recipe) and None in roll.ends:
        combine = add if isinstance(roll, Sum) else multiply
        roll = combine(*(remainder(part, divisor) for part in roll.parts))
    if None not in roll.ends and roll.known == 1:
        return roll.listed().mapped(lambda result: result % divisor)
    return _closed_or_estimated(Remainder(roll, divisor), lambda part: remainder(part, divisor))


def size(roll: Form) -> Form:
    if isinstance(roll, Finite):
        return roll.mapped(abs)
    if nearest := roll.within_ends(0):
        return roll if nearest > 0 else scale(roll, -1)
    return _shallow(Size(roll))


def highest(left: Form, right: Form) -> Form:
    if isinstance(left, Finite) and isinstance(right, Finite):
        return highest_of([left, right])
    return _shallow(Highest(*(left.parts if isinstance(left, Highest) else [left]), right))


def clamp(roll: Form, low: int | None, high: int | None) -> Form:
    if isinstance(roll, Closed) and (low is None) != (high is None):
        cut = high if low is None else low
        assert cut is not None
        tail = 1 - roll.up_to(cut) if low is None else roll.up_to(cut - 1)
        return Closed(roll.weights().between(low, high) + Weights.point(cut, tail))
    first, last = roll.low if low is None else low, roll.high if high is None else high
    if first is not None and last is not None and roll.known == 1:
        first, last = (last, last) if low is None and last < first else (first, max(first, last))
        return roll.window(first, last).clamped(first, last)
    if low is not None:
        roll = highest(roll, constant(low))
    return roll if high is None else scale(highest(scale(roll, -1), constant(-high)), -1)


def mix(rolls: Sequence[Form], chances: Sequence[Fraction]) -> Form:
    """Each chance is more than 0, and they add up to 1."""
    if len(rolls) == 1:
        return rolls[0]
    listed = [roll for roll in rolls if isinstance(roll, Finite)]
    if len(listed) == len(rolls):
        return one_of(listed, chances)
    mixture = Mixture(rolls, chances)
    if all(map(_is_dense, rolls)):
        starts = [roll.weights().core().start for roll in rolls]
        if max(starts) - min(starts) <= _SHORT_SPAN:
            return work.attempt(mixture.closed) or mixture
    return _shallow(mixture)


def keep(die: Form, dice: int, kept: range) -> Form:
    """The sum of these ranks of a pool, where the highest has rank 0."""
    if len(kept) in (0, dice):
        return power(die, len(kept))
    if None not in die.ends and die.known == 1:
        return ranks.kept_scores(die.listed(), dice, kept, int)
    if die.low is None and die.high is not None:
        return scale(keep(scale(die, -1), dice, ranks.from_other_end(kept, dice)), -1)
    pool = Kept(die, dice, kept)
    if die.low is not None or len(kept) == 1:
        return _shallow(pool)
    likely, known = trimmed(die)
    return _within_limit(Estimated(pool, keep(likely, dice, kept), known**dice))


def keep_unlike(rolls: Sequence[Form], kept: range) -> Form:
    """The sum of some ranks, but not all, of unlike rolls, where the highest has rank 0."""
    rising = ranks.from_other_end(kept, len(rolls))
    if all(roll.low is not None for roll in rolls):
        return _shallow(KeptUnlike(rolls, rising))
    if all(roll.high is not None for roll in rolls):
        return scale(keep_unlike([scale(roll, -1) for roll in rolls], rising), -1)
    raise LimitError("Keeping some of unlike rolls that are endless both ways is past the limit.")


def given(roll: Form, low: int | None, high: int | None) -> Form:
    """The roll, on the condition that it lies from low to high, which it can."""
    first, last = roll.low if low is None else low, roll.high if high is None else high
    if first is not None and last is not None:
        return Finite.counted(roll.window(first - 1, last + 1).ways_in(range(first, last + 1)))
    if low is None and high is None:
        return roll
    part = Given(roll, high or 0, -1) if low is None else Given(roll, low, 1)
    return part.closed() if isinstance(roll, Closed) else _shallow(part)


def _is_dense(roll: Form, added: Form | None = None) -> bool:
    """Whether a closed form is at hand, or would not be nearly all gaps once the other is added."""
    if not isinstance(roll, Finite):
        return isinstance(roll, Closed)
    filling = len(added.results) if isinstance(added, Finite) else 0
    low, high = roll.ends
    return high - low <= max(_SHORT_SPAN, max(_GAP, filling) * len(roll.results))


def _shallow(recipe: Recipe) -> Form:
    """Recipes are worked out by recursion, so a very long one is made plain."""
    if recipe.depth <= _DEEPEST:
        return _within_limit(recipe)
    return recipe.listed() if None not in recipe.ends and recipe.known == 1 else recipe.closed()


def _closed_or_estimated(recipe: Recipe, operation: Callable[..., Form]) -> Form:
    def estimated() -> Form:
        parts, knowns = zip(*map(trimmed, recipe.parts), strict=True)
        return _shallow(Estimated(recipe, operation(*parts), Fraction(prod(knowns))))

    return work.either(recipe.closed, estimated)


def trimmed(roll: Form, tail: Fraction = FAINT_TAIL) -> tuple[Finite, Fraction]:
    """The roll without its faintest tails, and the share of it that is left.

    Each chance is rounded down, which keeps it a lower bound and its fraction short.
    """
    known, unit = roll.known, tail.denominator * _UNITS_IN_A_TAIL
    if type(roll) is Product or (type(roll) is Sum and any(None not in p.ends for p in roll.parts)):
        # A product's exact window needs each part far past the point where its own tail is faint.
        (left, left_known), (right, right_known) = (trimmed(part, tail) for part in roll.parts)
        roll = multiply(left, right) if type(roll) is Product else add(left, right)
        known = left_known * right_known
    shown = range(roll.quantile(tail), roll.quantile(1 - tail) + 1)
    window = roll.window(shown.start - 1, shown.stop)
    known *= Fraction(unit, window.all_ways)
    left = Finite.counted(
        {
            k: ways * known.numerator // known.denominator
            for k, ways in window.ways_in(shown).items()
        }
    )
    return left, Fraction(left.all_ways, unit)


def _within_limit(recipe: Recipe) -> Recipe:
    if 1 - recipe.known >= UNRESOLVED_LIMIT:
        raise work.WorkError(work.NEVER)
    return recipe
