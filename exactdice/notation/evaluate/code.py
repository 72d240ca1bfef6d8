"""A term made into a function of the names in it, and how its operands are handed over."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from exactdice.distribution.cases import Cases, mixed, sure
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.rolled import Rolled, can_close, cases_of, distribution_of
from exactdice.distribution.tails import Open
from exactdice.notation.evaluate.arithmetic import OF_ROLLS, OF_VALUES
from exactdice.notation.evaluate.naming import Namer, is_long
from exactdice.notation.evaluate.terms import Term
from exactdice.notation.evaluate.values import Value, are_seen, tails_in

Names = dict[str, Value]
Found = TypeVar("Found")

_FEW_PAIRS = 400


class Sure(NamedTuple):
    """Code that rolls nothing."""

    value: Callable[[Names], Value]

    @property
    def cases(self) -> Callable[[Names], Cases[Value]]:
        value = self.value
        return lambda names: sure(value(names))


class Random(NamedTuple):
    cases: Callable[[Names], Cases[Value]]


Code = Sure | Random


class Place(NamedTuple):
    """Where a term stands."""

    family: Hashable = None
    """That of the rule whose result it is, or is added to."""
    last: tuple[str, ...] = ()
    """The names that nothing looks at after it."""


INSIDE = Place()


class Coder(Protocol):
    def __call__(self, term: Term, place: Place = INSIDE) -> Code: ...


def sure_values(codes: Sequence[Code]) -> list[Callable[[Names], Value]] | None:
    """None if any of them rolls."""
    found = [code.value for code in codes if isinstance(code, Sure)]
    return found if len(found) == len(codes) else None


def applied(
    function: Callable[..., Found], runs: Sequence[Callable[[Names], object]]
) -> Callable[[Names], Found]:
    if len(runs) == 1:
        (only,) = runs
        return lambda names: function(only(names))
    if len(runs) == 2:
        left, right = runs
        return lambda names: function(left(names), right(names))
    if len(runs) == 3:
        first, second, third = runs
        return lambda names: function(first(names), second(names), third(names))
    return lambda names: function(*[run(names) for run in runs])


def remembering(function: Callable[..., Value]) -> Callable[..., Value]:
    """A function that rolls nothing gives the same for values that hide nothing."""
    known: dict[tuple[Value, ...], Value] = {}

    def call(*values: Value) -> Value:
        if (found := known.get(values)) is None:
            found = function(*values)
            if are_seen(values):
                known[values] = found
        return found

    return call


def bound(
    namer: Namer,
    site: Hashable,
    parts: Sequence[Cases[Value]],
    rest: Callable[..., Cases[Value]],
    holds_pools: bool = True,
    *values: Value,
) -> Cases[Value]:
    """Each of the parts is rolled once, and handed over."""
    for part in parts[len(values) :]:
        is_one = type(part) is Cases and part.all_ways == 1 == len(part.ways)
        if not (is_one and (are_seen((*part.ways,)) if holds_pools else Open not in part.kinds)):
            *earlier, own = ((site, place) for place in range(len(values) + 1))
            last = [tail for tail in tails_in(*values) if tail.name in earlier]
            further = partial(bound, namer, site, parts, rest, holds_pools, *values)
            return namer.bind(part, further, own, 10 + len(parts), last, holds_pools)
        values = (*values, *part.ways)
    return rest(*values)


def calculated(namer: Namer, name: str, site: Hashable, *parts: Cases[Value]) -> Cases[Value]:
    """A sign or a function, applied to numbers that are rolled apart."""
    function, first, last = OF_VALUES[name], parts[0], parts[-1]
    is_endless = any(Open in part.kinds for part in parts)
    if is_endless or Rolled in map(type, parts):
        is_large = True
    else:
        sizes = len(first.ways), len(last.ways) if parts[1:] else 1
        is_large = min(sizes) > 1 and sizes[0] * sizes[1] > _FEW_PAIRS
    is_whole = is_large and name in OF_ROLLS and all(map(_is_a_roll, parts))
    if is_whole and (found := OF_ROLLS[name](*map(distribution_of, parts))):
        return found
    if is_endless or len(parts) > 2:
        return bound(namer, site, parts, lambda *values: sure(function(*values)))
    return first.combined(function, last) if parts[1:] else first.mapped(function)


def _is_a_roll(cases: Cases[Value]) -> bool:
    return isinstance(cases, Rolled) or (can_close(cases) and not cases.lost)


def one_of(parts: Sequence[tuple[Cases[Value], int]], all_ways: int) -> Cases[Value]:
    """A mixture, in which a long roll is not listed."""
    has_long = any(is_long(part) for part, _ in parts)
    if has_long and sum(n for part, n in parts if _is_a_roll(part)) == all_ways:
        return cases_of(Distribution.mix((distribution_of(part), n) for part, n in parts))
    return mixed(parts, all_ways)
