"""The least and the most that a roll can be, by interval arithmetic on its tree.

Bounds may be too wide, and never too narrow. They settle how text is read, and no chance.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from exactdice.notation.syntax.tree import (
    POOL_MAKERS,
    Arithmetic,
    Comparison,
    Dice,
    Expression,
    Faces,
    Function,
    Group,
    Logic,
    Negative,
    Number,
    addends,
    is_bag,
    is_counted,
    numbers_on,
)
from exactdice.pools.steps import (
    COMPARISONS,
    Clamp,
    Condition,
    Count,
    Explode,
    Keep,
    Picks,
    Reroll,
    Select,
    Sign,
    Unique,
)

_OPPOSITES: dict[Sign, Sign] = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Bounds(NamedTuple):
    """Each is a whole number, or infinite."""

    low: float
    high: float


_UNKNOWN = Bounds(-inf, inf)


def always(sign: Sign, left: Bounds, right: Bounds) -> bool:
    if sign == "<>":
        return left.high < right.low or left.low > right.high
    return COMPARISONS[sign](left.low, right.high) and COMPARISONS[sign](left.high, right.low)


def never(sign: Sign, left: Bounds, right: Bounds) -> bool:
    return always(_OPPOSITES[sign], left, right)


def met_by_all(condition: Condition, dice: Dice | Group) -> bool | None:
    """True if every face meets it, False if none does, and otherwise None."""
    value, faces = Bounds(condition.value, condition.value), _faces(dice)
    if all(always(condition.sign, face, value) for face in faces):
        return True
    return False if all(never(condition.sign, face, value) for face in faces) else None


def is_one_die(dice: Dice | Group) -> bool:
    """Whether exactly one die is left when its steps are done. A worked-out number is several."""
    is_worked_out = isinstance(dice, Dice) and not isinstance(dice.number, Number)
    return not is_worked_out and number_left(dice) == (1, 1)


def thrown(dice: Dice | Group) -> Bounds:
    """How many dice it starts with."""
    if isinstance(dice, Dice):
        return Bounds(*(max(end, 0) for end in bounds(dice.number)))
    if (held := _held_dice(dice)) is None:
        return Bounds(0, inf)
    return _sum(*map(number_left, held)) if held else Bounds(*[len(dice.members)] * 2)


def bounds(roll: Expression) -> Bounds:
    match roll:
        case Number(value):
            return Bounds(value, value)
        case Negative() | Arithmetic("+" | "-"):
            return _sum(*(_product(Bounds(n, n), bounds(term)) for n, term in addends(roll)))
        case Arithmetic("*", operands):
            return _product(*map(bounds, operands))
        case Function("max" | "min" as name, operands):
            ends = zip(*map(bounds, operands), strict=True)
            return Bounds(*(max(end) if name == "max" else min(end) for end in ends))
        case Comparison() | Logic():
            return Bounds(0, 1)
        case Dice() | Group():
            return _product(number_left(roll), _worth(roll))
    return _UNKNOWN


def _sum(*terms: Bounds) -> Bounds:
    return _widened(sum(term.low for term in terms), sum(term.high for term in terms))


def _product(first: Bounds, *others: Bounds) -> Bounds:
    for other in others:
        corners = [a * b if a and b else 0 for a in first for b in other]
        first = _widened(min(corners), max(corners))
    return first


def _widened(low: float, high: float) -> Bounds:
    """A huge whole number cannot be added to an infinity."""
    return Bounds(low if abs(low) < 10**30 else -inf, high if abs(high) < 10**30 else inf)


def _held_dice(group: Group) -> Sequence[Dice] | None:
    """The dice of a group of one sum of dice, such as {3d6+2d8}. Other groups hold totals.

    None if the tree does not show what it holds, as in {p} or {3d6+2}kh2.
    """
    if is_bag(group):
        return None
    terms = addends(group.members[0]) if len(group.members) == 1 else []
    dice = [term for sign, term in terms if sign > 0 and isinstance(term, Dice)]
    match terms:
        case _ if len(dice) == len(terms) and not any(map(is_counted, dice)):
            return dice
        case [(_, Function(name))] if name not in (*POOL_MAKERS, "choose", "oppose"):
            return ()
    is_total = any(sign < 0 or isinstance(term, Number | Arithmetic) for sign, term in terms)
    return () if is_total and all(isinstance(step, Count) for step in group.steps) else None


def number_left(dice: Dice | Group) -> Bounds:
    """How many dice it has when its steps are done."""
    low, high = thrown(dice)
    for step in dice.steps:
        if isinstance(step, Explode) and not step.compound:
            high = 2 * high if step.once else inf
        elif isinstance(step, Select):
            low = 0
        elif isinstance(step, Keep) and low == high:
            low = high = len(step.ranks(int(low)))
        elif isinstance(step, Keep):
            # Keeping from both ends keeps fewer dice of a larger pool.
            keeps = [keep for keep in (step.highest, step.lowest) if keep is not None]
            low, high = 0 if keeps[1:] else len(step.ranks(int(low))), min([high, *keeps])
    return Bounds(low, high)


def _worth(dice: Dice | Group) -> Bounds:
    """What one die adds to the total."""
    faces = _faces(dice)
    for step in reversed(dice.steps):
        if isinstance(step, Count):
            return Bounds(-1 if step.failure else 0, 1)
        if isinstance(step, Reroll) and isinstance(dice, Dice) and dice.faces:
            on = picks_of(step, dice.faces) if not step.once and step.most is None else ()
            faces = {f for f in faces if f.low < f.high or not meets(on, int(f.low))} or faces
        if not isinstance(step, Keep | Select):
            break
    return Bounds(min(face.low for face in faces), max(face.high for face in faces))


def _faces(dice: Dice | Group) -> set[Bounds]:
    """What each die may show when the steps are done."""
    if isinstance(dice, Group):
        if (held := _held_dice(dice)) is None:
            return {_UNKNOWN}
        return set().union(*map(_faces, held)) if held else set(map(bounds, dice.members))
    if not (numbers := numbers_on(dice.faces)):
        return {_UNKNOWN}
    faces = plain = {Bounds(face, face) for face in numbers}
    for step in dice.steps:
        if isinstance(step, Clamp):
            clamp = max if step.end == "min" else min
            faces = {Bounds(clamp(low, step.value), clamp(high, step.value)) for low, high in faces}
        elif isinstance(step, Explode) and step.compound:
            added = Bounds(numbers[0] - step.penetrate, numbers[-1] - step.penetrate)
            more = _product(Bounds(0, 1 if step.once else inf), added)
            faces = {_sum(face, more) for face in faces}
        elif isinstance(step, Explode) and step.penetrate:
            faces = faces | {Bounds(face - 1, face - 1) for face in numbers}
        elif isinstance(step, Explode | Reroll | Unique):
            faces = faces | plain
    return faces


def picks_of(step: Explode | Reroll, faces: Faces) -> Picks:
    """With the usual face written in, where the step names none and the faces are known."""
    usual = faces[-1:] if isinstance(step, Explode) else faces[:1]
    return step.on or tuple(Condition("=", face) for face in numbers_on(usual))


def meets(picks: Picks, face: int) -> bool:
    """Whether one of the conditions among them holds."""
    return any(isinstance(pick, Condition) and pick.holds(face) for pick in picks)
