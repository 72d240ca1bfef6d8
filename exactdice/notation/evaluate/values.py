"""What an expression can come to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, NoReturn, cast

from exactdice import limits
from exactdice.distribution.cases import Cases
from exactdice.distribution.rolled import Rolled
from exactdice.distribution.tails import Numeric, Open, Tail, Tangled, whole_if_possible
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted
from exactdice.notation.syntax.tree import Expression, shown
from exactdice.pools.pool import Pool, Shown, nodes


class Named(str):
    """A named outcome. It can only be compared with = and <>."""

    def _is_no_number(self, *_: object) -> NoReturn:
        raise ExactDiceError(
            f"The named outcome {quoted(str(self))} is used as a number. "
            "Compare it with = or <>, or make it the result."
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _is_no_number
    __mod__ = __rmod__ = __neg__ = __abs__ = __floor__ = __bool__ = _is_no_number
    __lt__ = __le__ = __gt__ = __ge__ = _is_no_number


RULED_OUT = Named("")
"""The result of a throw for which the test after "given" fails. No outcome has this name."""


class Combination(NamedTuple):
    """Several results of one throw."""

    values: tuple[int | str, ...]


class Use(NamedTuple):
    """A rule is worked out apart for the places that want its dice, and for those that don't."""

    rule: str
    as_pool: bool


class State(NamedTuple):
    """A call with its arguments."""

    use: Use
    arguments: tuple[Value, ...]

    def __str__(self) -> str:
        plain = (str(a) if isinstance(a, int | Fraction | str) else "..." for a in self.arguments)
        return quoted(f"{shown(self.use.rule)}({', '.join(plain)})")


class Pending(NamedTuple):
    """A call or a choice that is left for the solver, and what is added to its result."""

    state: State | Choice
    added: Numeric = 0


@dataclass(eq=False, slots=True)
class Choice:
    """One occasion to choose."""

    node: Expression
    is_opposed: bool
    seen: Callable[[], Seen]
    """Only advice needs it worked out."""
    options: Mapping[Option, Cases[Value]]
    pool: Members | None
    """What a pick is made from."""


Members = tuple[int | str, ...]
"""Those of a pool, rising."""
Option = int | Members
"""Its number from 1, or the members that are picked."""
Value = Numeric | str | Pool | Pending | Combination
Seen = tuple[tuple[Expression, Value], ...]
"""What the player goes by, each with its value."""


def whole(value: Value, what: str, least: int | None = None, most: int | None = None) -> int:
    if isinstance(value, Open):
        raise Tangled
    number = checked(value)
    if not isinstance(number, int):
        raise ExactDiceError(f"{what} can come to {value}. Put it inside floor() or ceil().")
    if least is not None and number < least:
        raise ExactDiceError(f"{what} can come to {number}, and must be {least} or more.")
    return number if most is None else limits.at_most(number, most, what)


def checked(value: Value) -> Numeric:
    """The value, if it is a number within the limit."""
    if type(value) is int and abs(value) <= limits.RESULT:
        return value
    if isinstance(value, str):
        Named(value)._is_no_number()
    assert isinstance(value, int | Fraction | Open)
    for part in (value.constant, *value.terms.values()) if isinstance(value, Open) else (value,):
        if abs(part.numerator) > limits.RESULT or part.denominator > limits.RESULT:
            raise LimitError(f"A number in this rule can pass the limit of {limits.RESULT:,}.")
    return whole_if_possible(value)


def tails_in(*values: Value) -> Iterator[Tail]:
    for value in values:
        if isinstance(value, Open):
            yield from value.tails()
        elif isinstance(value, Pending):
            yield from tails_in(value.added)
        elif isinstance(value, Pool):
            for node in nodes(value):
                if isinstance(node, Shown) and not node.is_plain:
                    yield from tails_in(*node.counts)


def values_in(cases: Cases[Value]) -> Iterator[Value]:
    """Those that may hold a named roll: also of an option that is taken already, but no other."""
    for value in () if isinstance(cases, Rolled) else cases.ways:
        yield value
        if isinstance(value, Pending) and (made := made_choice(value.state)):
            yield from values_in(made[1])


def made_choice(state: State | Choice) -> tuple[Option, Cases[Value]] | None:
    """Its option, if it is a choice that has only one."""
    is_made = isinstance(state, Choice) and len(state.options) == 1
    return next(iter(cast(Choice, state).options.items())) if is_made else None


def are_seen(values: tuple[Value, ...]) -> bool:
    """Whether nothing more can be learnt about them."""
    for value in values:
        is_plain = type(value) is int or (type(value) is Shown and value.is_plain)
        if not is_plain and isinstance(value, Open | Pool):
            return False
    return True


_NO_POOLS = frozenset([int, Fraction, Open, str, Named, Pending, Combination])


def has_pools(cases: Cases[Value]) -> bool:
    return not cases.kinds <= _NO_POOLS
