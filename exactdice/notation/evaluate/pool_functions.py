"""What each function makes of pools, and how pools come to be."""

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import cast

from exactdice import limits
from exactdice.distribution.cases import Cases, pay_for, sure
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.rolled import Rolled, can_close, cases_of, distribution_of
from exactdice.distribution.tails import Numeric, Open, Tangled
from exactdice.errors import ExactDiceError
from exactdice.notation.evaluate.naming import Namer
from exactdice.notation.evaluate.reader import SIZE, Reader
from exactdice.notation.evaluate.scope import is_free, is_held
from exactdice.notation.evaluate.terms import Make, Tally, Throw
from exactdice.notation.evaluate.values import Named, Value, has_pools, whole
from exactdice.notation.syntax.tree import Faces
from exactdice.pools import dispatch
from exactdice.pools.one_die import FACE_VALUE, Scoring, is_by_face, picked_faces
from exactdice.pools.pool import (
    NO_DICE,
    Cancel,
    Die,
    Face,
    FaceTest,
    Join,
    Kept,
    Mapped,
    Only,
    Pool,
    Sets,
    Shown,
    Thrown,
    Without,
    fixed_size,
    is_plain,
    joined,
    rest_of_deck,
    simplified,
    sources,
)
from exactdice.pools.steps import Keep, Select, Sign
from exactdice.pools.throwing import Group, expanded, picked, so_many, together
from exactdice.series import work

_DICE_STEPS, _READ_STEPS = 300, 50


def as_pool(value: Value) -> Pool:
    """Where a pool is wanted, a number is a pool of one."""
    return value if isinstance(value, Pool) else Shown({_face(value): 1})


def as_pools(cases: Cases[Value]) -> Cases[Value]:
    """A number that is rolled becomes one die, so that its values need not be gone through."""
    return so_many(1, _as_die(cases)) if can_close(cases) else cases


class PoolFunctions:
    def __init__(self, faint: Fraction | None) -> None:
        self.reader = Reader()
        self.namer = Namer(self.reader.listed, faint)
        self._thrown: dict[Hashable, Cases[Pool]] = {}
        self._totals: dict[tuple[Pool, Scoring], Cases[Value]] = {}

    def made(self, term: Make, *values: Value) -> Pool:
        """No die is looked at, so the pools need not be held."""
        pools, numbers = list(map(as_pool, values[: term.pools])), values[term.pools :]
        pay_for(len(pools), 30)
        match term.how:
            case "join":
                return joined(pools)
            case "copies":
                copies = whole(numbers[0], "The count of a member", 0)
                member = self.reader.listed(pools[0]).counts
                return Shown({face: count * copies for face, count in member.items()})
            case "draw" if pools:
                return self._drawn_from(pools[0], whole(numbers[0], "The number drawn", 0), term)
            case "draw":
                return _drawn(term.faces, *numbers)
            case "only":
                pool: Pool = Only(pools[0], self._test(pools[0], term.sign, numbers))
            case "highest" | "lowest" as end:
                amount = whole(numbers[0], f"The number of dice in {end}()", 0) if numbers else 1
                pool = Kept(pools[0], Keep(amount) if end == "highest" else Keep(None, amount))
            case "sets":
                pool = Sets(pools[0], whole(numbers[0], "The size of a set", 1))
            case "cancel" | "without":
                pool = (Cancel if term.how == "cancel" else Without)(tuple(pools))
            case Keep() as keep:
                pool = Kept(pools[0], keep)
            case Select() as select if is_by_face(select):
                pool = Only(pools[0], picked_faces(select.picks, select.drops))
            case Select() as select:
                shown = self.reader.listed(pools[0])
                pool = Cancel((shown, picked(shown, select.picks)))
                pool = pool if select.drops else pool.parts[1]
        return simplified(pool)

    def _drawn_from(self, pool: Pool, number: int, site: Hashable) -> Pool:
        """Earlier hands from a deck are not looked at, but swept together with the new one."""
        if not number:
            return NO_DICE
        hands = rest_of_deck(pool)
        size = (
            hands[0].die.all_ways - sum(hand.size for hand in hands) if hands else fixed_size(pool)
        )
        if size is not None and number >= size:
            return pool
        if hands and number <= limits.DICE and (hand := self.namer.dealt(number, hands, site)):
            return hand
        if not (bag := self.reader.listed(pool)).is_plain:
            raise Tangled
        if number >= sum(bag.counts.values()):
            return bag
        limits.at_most(number, limits.DICE, "The number drawn")
        return Thrown(number, Cases(bag.counts), is_dealt=True)

    def tallied(self, term: Tally, value: Value, *numbers: Value) -> tuple[Pool, Scoring]:
        """The pool whose worth is asked for, and what each die is worth."""
        pool = as_pool(value)
        match term.how:
            case "sum":
                return pool, FACE_VALUE
            case "size":
                return pool, SIZE
            case "count":
                return pool, Scoring(self._test(pool, term.sign, numbers))
            case "nth":
                rank = whole(numbers[0], "The place in nth()", 1)
                return simplified(Kept(pool, Keep(rank, drop_highest=rank - 1))), FACE_VALUE
        return pool, Scoring(term.how)

    def total(self, pool: Pool, scoring: Scoring, site: Hashable) -> Cases[Value]:
        """A pool that nothing else looks at goes straight to the dispatcher."""
        if found := self._totals.get((pool, scoring)):
            return found

        def read(held: Value) -> Cases[Value]:
            return sure(self.reader.total([(1, cast(Pool, held), scoring)]))

        if is_held(pool) and is_plain(pool):
            pay_for(1, _READ_STEPS)
            return read(pool)
        if isinstance(pool, Shown) or not is_free(pool):
            return self.namer.bind(sure(pool), read, site)
        pay_for(pool.length, _DICE_STEPS)
        if (roll := dispatch.total(pool, scoring)) is None:
            return self.namer.bind(sure(pool), read, site)
        self._totals[pool, scoring] = cases_of(roll)
        return self._totals[pool, scoring]

    def _test(self, pool: Pool, sign: Sign, values: tuple[Value, ...]) -> FaceTest:
        plain = [self._beside(pool, v) if isinstance(v, Open) else v for v in values]
        if sign not in ("=", "<>") and isinstance(plain[0], str):
            raise ExactDiceError('A symbol is counted with count(p, "hit"), and has no order.')
        tested = [str(v) if isinstance(v, str) else cast(Numeric, v) for v in plain]
        return FaceTest(tuple([("=" if sign == "<>" else sign, v) for v in tested]), sign == "<>")

    def _beside(self, pool: Pool, number: Open) -> int:
        """Past every face, one value of an endless number is as good as another."""
        if not is_held(pool) or any(Open in dice.die.kinds for dice in sources(pool)):
            raise Tangled
        faces = [face for face in self.reader.faces(pool) if not isinstance(face, str)] or [0]
        if Open not in map(type, faces):
            low, high = cast(tuple[int, int], (min(faces), max(faces)))
            if number > high:
                return high + 1
            if number < low:
                return low - 1
        raise Tangled

    def thrown(self, term: Throw, number: Value | Distribution, *sides: Value) -> Cases[Pool]:
        """The number may be an endless roll that nothing else depends on."""
        if not isinstance(number, Distribution):
            number = whole(number, "The number of dice", 0, limits.DICE)
        key = term, number if isinstance(number, int) else object(), *sides
        if key not in self._thrown:
            faces = _faces(term.faces, *sides)
            pay_for(1 + len(faces) // 50, _DICE_STEPS)
            if term.steps:
                group = Group(cast(tuple[int, ...], faces), self.namer.throws)
                self._thrown[key] = group.pools(number, term.steps)
            else:
                self._thrown[key] = so_many(number, _plain_die(faces))
        return self._thrown[key]

    def repeated(
        self, number: Value | Distribution, member: Callable[[], Cases[Value]]
    ) -> Cases[Pool]:
        if not isinstance(number, Distribution):
            number = whole(number, "The number of rolls in repeat()", 0, limits.DICE)
            if not number:
                return sure(NO_DICE)
        found = member()
        if not has_pools(found):
            return so_many(number, _as_die(found))

        def one_die(pool: Value) -> Die:
            if isinstance(pool, Shown) and list(pool.counts.values()) == [1]:
                return Cases(pool.counts)
            if isinstance(pool, Thrown) and pool.number == 1 and not pool.tag:
                return pool.die
            raise ExactDiceError(
                "repeat() takes one die with symbols. For more, write join(2d{...}, 3d{...})."
            )

        return so_many(number, found.then(one_die))

    def each(
        self, cases: Cases[Value], rule: Callable[[Value], Cases[Value]], site: Hashable
    ) -> Cases[Value]:
        def of_face(face: Value) -> Cases[Value]:
            return rule(Named(face) if isinstance(face, str) else face)

        def of_pool(pool: Pool) -> Cases[Value]:
            parts = pool.parts if isinstance(pool, Join) else (pool,)
            dice = [p for p in parts if isinstance(p, Thrown) and not (p.tag or p.is_dealt)]
            if len(dice) < len(parts):
                return self.namer.bind(sure(pool), lambda p: self._each(as_pool(p), of_face), site)
            # Dice that nothing else looks at are simply other dice.
            return together(
                [so_many(d.number, _as_die(self.namer.bind(d.die, of_face, site))) for d in dice]
            )

        def of_value(value: Value) -> Cases[Value]:
            return expanded(as_pool(value), self.namer.throws).then(of_pool)

        return self.namer.bind(cases, of_value, site, holds_pools=False)

    def _each(self, pool: Pool, rule: Callable[[Value], Cases[Value]]) -> Cases[Value]:
        """Dice that the rule treats alike need only be counted."""
        results = {face: rule(face) for face in self.reader.finite_faces(pool)}
        if all(Open not in r.kinds and r.all_ways in r.ways.values() for r in results.values()):
            becomes = {face: _face(*found.ways) for face, found in results.items()}
            return sure(simplified(Mapped(pool, becomes)))
        kinds = {face: (r.all_ways, frozenset(r.ways.items())) for face, r in results.items()}
        first = {kind: face for face, kind in kinds.items()}
        grouped = Mapped(pool, {face: first[kind] for face, kind in kinds.items()})
        counts = self.reader.listed(grouped).counts.items()
        return together(
            [so_many(whole(n, "The number of dice"), _as_die(results[f])) for f, n in counts]
        )


def _face(value: Value) -> Face:
    if isinstance(value, str):
        return str(value)
    return value if isinstance(value, Open) else whole(value, "A member of a pool")


def _as_die(cases: Cases[Value]) -> Die:
    if isinstance(cases, Rolled) or cases.kinds == {int}:
        return cast(Die, cases)
    if Open not in cases.kinds:
        return cases.mapped(_face)
    if not can_close(cases):
        raise Tangled
    return cases_of(distribution_of(cases))


@work.cached(16)
def _plain_die(faces: Faces) -> Die:
    """One object for all its throws, which can then share what is worked out about it."""
    return Cases(Counter[Face](faces))


def _faces(listed: Faces, *sides: Value) -> Faces:
    if not sides:
        return listed
    return tuple(range(1, whole(sides[0], "The number of sides", 1, limits.SIDES) + 1))


def _drawn(listed: Faces, number: Value, copies: Value, *sides: Value) -> Pool:
    each = whole(copies, "The number of copies of each card", 1, limits.DICE)
    deck = Cases({face: n * each for face, n in Counter[Face](_faces(listed, *sides)).items()})
    cards = whole(number, "The number of cards drawn", 0, limits.DICE)
    if cards > deck.all_ways:
        raise ExactDiceError(f"{cards} cards cannot be drawn from a deck of {deck.all_ways}.")
    return Thrown(cards, deck, is_dealt=True) if cards else NO_DICE
