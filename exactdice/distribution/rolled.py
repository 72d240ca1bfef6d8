"""Between a distribution and its cases.

A roll stays a `Distribution` for as long as nothing looks inside it. Then a finite roll is listed,
and an endless one becomes one case, a tail. Where tails are of no use, `cutting_tails` has it
listed instead, as far as its chances are not faint.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf
from operator import add
from typing import cast

from exactdice.distribution import operations
from exactdice.distribution.cases import Cases, pay_for, sure
from exactdice.distribution.distribution import Distribution, _held_as, as_roll, given, truncated
from exactdice.distribution.form import Ends, Envelope, Finite
from exactdice.distribution.recipe import Recipe, UnknownTailError
from exactdice.distribution.tails import (
    RULES,
    Applied,
    Atom,
    Numeric,
    Open,
    Tail,
    Tangled,
    Undecided,
    endless,
    number_in,
    peeled,
    replaced,
)
from exactdice.errors import ExactDiceError, LimitError
from exactdice.series.weights import Weights

_PEEL_STEPS = 250
_STRIDE = 12
_LONG_SPAN = 1000

_cut_at: ContextVar[Fraction | None] = ContextVar("cut_at", default=None)


@contextmanager
def cutting_tails(faint: Fraction) -> Iterator[None]:
    """Within this, an endless roll is listed until so little is left on each side."""
    token = _cut_at.set(faint)
    try:
        yield
    finally:
        _cut_at.reset(token)


class Rolled(Cases[int | Open]):
    """The cases of a roll, which are found when `ways` or `all_ways` is first read."""

    __slots__ = ("_faint", "roll")

    def __init__(self, roll: Distribution) -> None:
        self.roll, self._faint = roll, None
        if roll.unresolved:
            self._faint = _cut_at.get() or operations.FAINT_TAIL
        elif self.span is None:
            self._faint = _cut_at.get()
        self.kinds = {int if self._faint or self.span is not None else Open}

    @property
    def span(self) -> int | None:
        low, high = self.roll._form.ends
        return None if low is None or high is None else high - low

    @property
    def is_long(self) -> bool:
        """Whether it is finite, and yet worth some trouble not to list."""
        return (self.span or 0) > _LONG_SPAN and not self._faint

    @property
    def lost(self) -> int:
        return super().lost if self._faint else 0

    def __getattr__(self, name: str) -> object:
        if self._faint:
            likely = followed(self.roll, self._faint)
            super().__init__(likely.ways, likely.all_ways)
        elif Open in self.kinds:
            super().__init__({endless(self.roll): 1})
        else:
            super().__init__(cast(Cases[int | Open], self.roll._form.listed().cases).ways)
        return object.__getattribute__(self, name)


def followed(roll: Distribution, faint: Fraction) -> Cases[int | Open]:
    """The roll, listed until so little is left on each side."""
    listed, known = operations.trimmed(roll._form, faint)
    return Cases(cast(Cases[int | Open], listed.cases).ways, int(listed.all_ways / known))


def cases_of(roll: Distribution) -> Cases[int | Open]:
    return roll._form.cases if isinstance(roll._form, Finite) else Rolled(roll)


def distribution_of(cases: Cases[Hashable]) -> Distribution:
    """The cases must be whole numbers. Tails that they hold are rolled anew."""
    if isinstance(cases, Rolled):
        return cases.roll
    if lost := cases.lost:
        return truncated(distribution_of(cases.without_loss()), 1 - Fraction(lost, cases.all_ways))
    if cases.kinds == {int}:
        return _held_as(Finite(cast(Cases[int], cases)))
    # Numbers that differ only by a constant are one roll, shifted.
    shifts = defaultdict[Hashable, dict[int, int]](dict)
    numbers: dict[Hashable, Open] = {}
    for value, ways in cases.ways.items():
        shape = None
        if isinstance(value, Open):
            shape = _shape(Open(0, value.terms))
            numbers[shape], value = value, value.constant
        shift = _whole(value)
        shifts[shape][shift] = shifts[shape].get(shift, 0) + ways
    return Distribution.mix(
        (
            _shifted(_terms(numbers[shape]), ways) if shape else Distribution(ways),
            sum(ways.values()),
        )
        for shape, ways in shifts.items()
    )


def can_close(cases: Cases[Hashable]) -> bool:
    """Whether these are whole numbers that depend on no named roll."""
    if isinstance(cases, Rolled) or cases.kinds == {int}:
        return True
    return cases.kinds <= {int, Open} and all(
        _stands_alone(value) for value in cases.ways if isinstance(value, Open)
    )


def chance_of(tail: Tail) -> Fraction:
    return tail.roll.chance_bounds(*tail.bounds())[0]


def _stands_alone(number: Open) -> bool:
    is_whole = all(part.denominator == 1 for part in (number.constant, *number.terms.values()))
    return is_whole and not number.repeats_a_tail() and not any(t.is_held for t in number.tails())


def _shifted(roll: Distribution, ways: Mapping[int, int]) -> Distribution:
    return roll if ways.keys() == {0} else roll + Distribution(ways)


def _shape(number: Numeric) -> Hashable:
    """What two numbers share if they have the same chances."""
    if not isinstance(number, Open):
        return (number,)
    return number.constant, *(
        (id(atom.roll), atom.low, atom.high, times)
        if isinstance(atom, Tail)
        else (atom.rule, _shape(atom.left), _shape(atom.right), times)
        for atom, times in number.terms.items()
    )


def _terms(number: Open) -> Distribution:
    if any(times.denominator > 1 for times in number.terms.values()):
        raise Tangled  # Only its values can show whether half a tail is whole.
    if number.repeats_a_tail():
        return _held_as(_Peeled(Open(0, number.terms)))
    return reduce(add, [_atom(atom) * _whole(times) for atom, times in number.terms.items()])


def _atom(atom: Atom) -> Distribution:
    if isinstance(atom, Tail):
        is_whole = atom.bounds() == atom.roll._form.ends
        return atom.roll if is_whole else given(atom.roll, *atom.bounds())
    left, right = (
        _shifted(_terms(side), {_whole(side.constant): 1})
        if isinstance(side, Open)
        else _whole(side)
        for side in (atom.left, atom.right)
    )
    if atom.rule == "max":
        return as_roll(left).maximum(right)
    # A Distribution has the same signs as a number.
    return cast(Distribution, RULES[atom.rule](cast(Open, as_roll(left)), cast(Open, right)))


class _Peeled(Recipe):
    """A number in which one tail stands twice, such as a*a + a. Its windows come from peeling."""

    def __init__(self, number: Open) -> None:
        if (abs(number.low) == inf) == (abs(number.high) == inf):
            raise Tangled(number)
        self._number = number
        self._rolls = {tail: _atom(tail) for tail in number.tails()}
        super().__init__(*(roll._form for roll in self._rolls.values()), settings=number)
        self._growth = _growth(number)
        # If peeling is of no use, the evaluator must learn it now, while it can take another way.
        edge, step = (floor(number.low), 1) if number.high == inf else (ceil(number.high), -1)
        self._by_peeling(*sorted((edge, edge + step * 2 * _STRIDE)))
        # The bound on the number need not be reached.
        while not self._by_peeling(edge - 1, edge + 1).at(edge):
            edge += step
        self._ends = (edge, None) if step > 0 else (None, edge)

    def _find_ends(self) -> Ends:
        return self.ends

    def _find_window(self, low: int, high: int) -> Finite:
        try:
            return self._by_peeling(low, high)
        except Tangled:
            raise UnknownTailError from None

    def _by_peeling(self, low: int, high: int) -> Finite:
        chances = defaultdict[int, Fraction](Fraction)
        start: dict[Tail, Numeric] = {tail: number_in(tail) for tail in self._rolls}
        left = [(start, Fraction(1))]
        while left:
            values, chance = left.pop()
            pay_for(1, _PEEL_STEPS)
            try:
                number = replaced(self._number, values)
                result = low if number <= low else high if number >= high else number
                if isinstance(result, Open):
                    raise Tangled
                chances[_whole(result)] += chance
            except Undecided as undecided:
                tail = undecided.tail
                whole = next(t for t, value in values.items() if value == number_in(tail))
                faces, rests = peeled(tail, min(undecided.reach, _STRIDE))
                parts: list[tuple[Numeric, Fraction]] = [*faces]
                parts += [(number_in(rest), chance_of(rest)) for rest in rests]
                share = chance / chance_of(tail)
                left += [({**values, whole: value}, share * p) for value, p in parts]
        return Finite.of(chances)

    def _find_weights(self) -> Weights:
        raise LimitError("A result that uses one endless roll twice has no closed form here.")

    def mean(self) -> Fraction:
        """The means of its terms add up, however they depend on each other."""
        total = Fraction(0)
        for atom, times in self._number.terms.items():
            if not Open(0, {atom: 1}).repeats_a_tail():
                total += times * _atom(atom).mean()
            elif isinstance(atom, Applied) and atom.rule == "*" and atom.left == atom.right:
                total += times * _mean_square(distribution_of(sure(atom.left)))
            else:
                return super().mean()
        return total

    def envelope(self, share: Fraction) -> Envelope:
        size, overshoot = super().envelope(share)
        factor, degree = self._growth
        if degree == 2:
            size, rolls = max(size, 1), self._rolls.values()
            beyond = (_mean_square(r) - _mean_square(r.clamp(-size, size)) for r in rolls)
            overshoot = sum(beyond, Fraction(0))
        return Envelope(ceil(factor * max(size, 1) ** degree), factor * overshoot)


def _mean_square(roll: Distribution) -> Fraction:
    return roll.variance() + roll.mean() ** 2


def _growth(number: Numeric) -> tuple[Fraction, int]:
    """Its size is at most a factor times a power of the size of its largest tail, or of 1."""
    if not isinstance(number, Open):
        return abs(Fraction(number)), 0
    factor, degree = abs(Fraction(number.constant)), 0
    for atom, times in number.terms.items():
        own = Fraction(1), 1
        if isinstance(atom, Applied):
            (a, m), (b, n) = _growth(atom.left), _growth(atom.right)
            own = (a * b, m + n) if atom.rule == "*" else (a + b, max(m, n))
        factor, degree = factor + abs(Fraction(times)) * own[0], max(degree, own[1])
    if degree > 2:
        raise Tangled
    return factor, degree


def _whole(value: object) -> int:
    if not isinstance(value, int | Fraction):
        raise ExactDiceError("A named outcome stands where a number is needed.")
    if value.denominator != 1:
        raise ExactDiceError(
            "This can come to a fraction. Put it inside floor() or ceil(), as in floor((1d6+1)/2)."
        )
    return value.numerator
