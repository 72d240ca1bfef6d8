"""Naming a roll: following a rule for each of its values, told apart only as far as it looks.

A plain value is simply handed over, once for each way it can fall. An endless number is handed
over as a tail (see tails.py), and a pool in a scope (see scope.py). When the rule asks what cannot
yet be said, an exception stops it, and it is followed again for each possible answer:

    a = 1d6!; if a >= 8 then "high" else "low"

    a is "1 or more"    a >= 8 raises Undecided, with a reach of 7
    a is 1, 2, ... 7    "low", with the chances 1/6, 1/6, ... 1/36
    a is "8 or more"    "high", with the chance 5/36

Two tails cannot be compared like that, since both may be large. So `a > b` raises Tangled, and
their difference is rolled as one number, which is right if nothing else is asked of them.
"""

from collections.abc import Callable, Collection, Hashable
from fractions import Fraction
from math import inf
from typing import TypeVar, cast

from exactdice.distribution.cases import Cases, mixed_by_chance, pay_for, sure
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.rolled import (
    Rolled,
    can_close,
    cases_of,
    chance_of,
    distribution_of,
    followed,
)
from exactdice.distribution.tails import (
    Numeric,
    Open,
    Tail,
    Tangled,
    Undecided,
    knot_in,
    number_in,
    peeled,
    replaced,
)
from exactdice.notation.evaluate.scope import (
    REUSED,
    Joint,
    Released,
    Scope,
    Shared,
    TooNarrow,
    Unread,
    scope_of,
    scopes_of,
)
from exactdice.notation.evaluate.values import Named, Value, has_pools, tails_in, values_in
from exactdice.pools.listing import Lister, most_throws
from exactdice.pools.pool import Growing, Join, Pool, Shown, Thrown, nodes, sources
from exactdice.pools.throwing import expanded

Rest = Callable[[Value], Cases[Value]]
"""The rest of the rule, given the value of the name."""
Found = TypeVar("Found")

_READING = "reading"
_PEELS, _STRIDE = 14, 32
_POOL_STEPS, _TAIL_STEPS = 250, 400
_FEW_THROWS, _FEW_TOGETHER, _SOME_THROWS = 12, 100, 1000
"""A pool is listed at once if it has few throws. With some, it is once dice are added to it."""
_MANY_THROWS = 25_000
_PLAIN_POOLS = frozenset([Shown, Thrown, Join])


class _WantsListing(Exception):
    """The scope's pool is to be handed over throw by throw."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope


class Namer:
    """All that is named for one question."""

    def __init__(self, listed: Callable[[Pool], Shown], faint: Fraction | None) -> None:
        """`listed` reads the very dice of a pool that is held.

        With `faint`, a tail that cannot be untangled is followed until so little is left of it.
        """
        self._listed, self._lister, self._faint = listed, Lister(), faint
        self._path: list[Hashable] = []
        """The calls that led here. With its site, it tells one roll from another."""
        self._joints: dict[Hashable, Joint] = {}
        self._scopes: list[Scope] = []
        self._listing_sites: set[Hashable] = set()
        self._few: dict[Cases[Value], Cases[Shown] | None] = {}
        self._grown: dict[Pool, Cases[Pool]] = {}
        self.lists_at_once = False
        """Whether a pool is handed over throw by throw before dice are added to it."""
        self._throws = 1
        """How many throws the pools that are being listed have together."""

    def at(self, site: Hashable, job: Callable[..., Found], *arguments: object) -> Found:
        self._path.append(site)
        try:
            return job(*arguments)
        finally:
            self._path.pop()

    def bind(
        self,
        cases: Cases[Value],
        rest: Rest,
        site: Hashable,
        steps: int = 1,
        last: Collection[Tail] = (),
        holds_pools: bool = True,
    ) -> Cases[Value]:
        """The rest takes about so many steps, and nothing after it looks at the tails in `last`."""
        if is_long(cases) and (found := self._unlisted(distribution_of(cases), rest)):
            return found
        if holds_pools and (throws := self.few_throws(cases)):
            return self._throw_by_throw(throws, rest, steps)
        pay_for(len(cases.ways), steps)
        if Open not in cases.kinds and not (holds_pools and has_pools(cases)):
            return cases.then(rest)

        def paid(value: Value) -> Cases[Value]:
            pay_for(1, steps)
            return rest(value)

        def unseen(value: Value) -> Cases[Value]:
            if isinstance(value, Pool) and holds_pools:
                return self._pool(value, paid, site)
            return self._number(value, paid, site, last) if isinstance(value, Open) else rest(value)

        return cases.then(unseen)

    def few_throws(self, cases: Cases[Value]) -> Cases[Shown] | None:
        """Every way for these pools to fall, if that is quicker than reading them."""
        if not cases.kinds <= _PLAIN_POOLS:
            return None
        if cases not in self._few:
            counts = [most_throws(cast(Pool, pool)) or inf for pool in cases.ways]
            is_few = max(counts, default=inf) <= _FEW_THROWS
            self._few[cases] = (
                cast(Cases[Pool], cases).then(self._lister.throws) if is_few else None
            )
        throws = self._few[cases]
        return throws if throws and len(throws.ways) * self._throws <= _FEW_TOGETHER else None

    def throws(self, pool: Pool) -> Cases[Shown]:
        """Every way for a pool to fall."""
        if most_throws(pool) is not None:
            return self._lister.throws(pool)
        found = self._pool(pool, lambda held: sure(self._listed(cast(Pool, held))), "throws")
        return cast(Cases[Shown], found)

    def seen(self, pool: Pool) -> Shown:
        """The very dice of a held pool. Hands that are seen whole are best listed at once."""
        for hand in sources(pool):
            if hand.is_dealt and scope_of(hand).can_be_listed:
                raise _WantsListing(scope_of(hand))
        return self._listed(pool)

    def dealt(self, number: int, after: tuple[Thrown, ...], site: Hashable) -> Pool | None:
        """A further hand, held with the earlier ones. None where it stands for several deals."""
        scope, key = scope_of(after[0]), (*self._path, site, number, after)
        if REUSED in self._path[len(scope.path) :]:
            return None
        if key not in scope.adopted:
            scope.adopted[key] = scope.hold(Thrown(number, after[0].die, True, None, after))
        return scope.adopted[key]

    def spent(self, number: Open, site: Hashable) -> Distribution:
        """The roll that a held number is, for a last use of it that no window would serve."""
        place = *self._path, site
        for tail in number.tails():
            is_reused = REUSED in self._path[tail.path_length :]
            if is_reused or tail.spent_at not in (None, place) or tail.name in (None, _READING):
                raise Tangled
            tail.spent_at = place
        return distribution_of(sure(number))

    # Numbers

    def _unlisted(self, roll: Distribution, rest: Rest) -> Cases[Value] | None:
        """The rest, if it only adds to the roll and the like, so that it need not be listed."""
        tail = Tail(roll)
        tail.is_held = True
        try:
            cases = rest(number_in(tail))
        except (Tangled, Undecided) as stop:
            if isinstance(stop, Undecided) and stop.tail is not tail:
                raise
            return None
        finally:
            tail.is_held = False
        if cases.kinds <= {int, Named}:
            return cases
        return cases_of(distribution_of(cases)) if can_close(cases) else None

    def _number(
        self, number: Open, rest: Rest, site: Hashable, last: Collection[Tail]
    ) -> Cases[Value]:
        free = [tail for tail in number.tails() if not tail.is_held]

        def holding(held: dict[Tail, Numeric]) -> Cases[Value]:
            tail = next((tail for tail in free if tail not in held), None)
            if tail is None:
                return rest(replaced(number, held) if held else number)
            own = [*last, *tails_in(*held.values())]

            def further(value: Numeric) -> Cases[Value]:
                return holding({**held, tail: value})

            try:
                return self._tail(tail, further, site, own)
            except Tangled:
                if not self._faint:
                    raise
            values = followed(distribution_of(sure(number_in(tail))), self._faint)
            pay_for(len(values.ways), _TAIL_STEPS)
            return values.then(further)

        return holding({})

    def _tail(
        self,
        whole: Tail,
        rest: Callable[[Numeric], Cases[Value]],
        site: Hashable,
        last: Collection[Tail],
    ) -> Cases[Value]:
        parts: list[tuple[Cases[Value], Fraction]] = []
        left = [(Tail(whole.roll, whole.low, whole.high), 0)]
        while left:
            tail, peels = left.pop()
            tail.is_held, tail.name, tail.path_length = True, site, len(self._path)
            pay_for(1, _TAIL_STEPS)
            try:
                cases = self._untangled(tail, rest, last)
                if tail.spent_at and tail in tails_in(*values_in(cases)):
                    raise Tangled
                if not peels:
                    return cases
                parts.append((cases, chance_of(tail)))
            except Undecided as undecided:
                if undecided.tail is not tail:
                    raise
                if peels == _PEELS or None not in tail.bounds():
                    raise Tangled from None
                # Each peel goes at least twice as far as the last, so that few are needed.
                reach = min(max(undecided.reach, 2**peels // 2), _STRIDE << peels)
                faces, tails = peeled(tail, reach)
                parts += [(rest(face), chance) for face, chance in faces]
                left += [(further, peels + 1) for further in tails]
            finally:
                tail.is_held = False
        share = chance_of(whole)
        return mixed_by_chance((cases, chance / share) for cases, chance in parts)

    def _untangled(
        self, tail: Tail, rest: Callable[[Numeric], Cases[Value]], last: Collection[Tail]
    ) -> Cases[Value]:
        """A difference of endless rolls is rolled as one, if nothing else is asked of them."""
        try:
            cases = rest(number_in(tail))
            for value in values_in(cases) if last and Open in cases.kinds else ():
                is_boundless = isinstance(value, Open) and value.low == -value.high == -inf
                if isinstance(value, Open) and is_boundless and value.repeats_a_tail():
                    raise Tangled(value)
            return cases
        except Tangled as tangle:
            tails = set(tangle.number.tails()) if tangle.number is not None else set()
            if tangle.number is None or tail not in tails:
                raise
            if not tails <= {tail, *last} or any(other.relation for other in tails):
                raise Tangled from None
            form = knot_in(tangle.number)

        def given(value: Value) -> Cases[Value]:
            tail.relation = form, cast(Numeric, value)
            try:
                cases = rest(number_in(tail))
            except Tangled:
                raise Tangled from None
            finally:
                tail.relation = None
            is_spent = any(other.spent_at for other in tails)
            if is_spent or not tails.isdisjoint(tails_in(*values_in(cases))):
                raise Tangled
            return cases

        return self.bind(cases_of(distribution_of(sure(form))), given, "difference")

    # Pools

    def _pool(self, pool: Pool, rest: Rest, site: Hashable) -> Cases[Value]:
        if isinstance(pool, Shown) and pool.is_plain:
            return rest(pool)
        if any(not tail.is_held for tail in tails_in(pool)):
            raise Tangled
        parts = nodes(pool)
        if any(isinstance(part, Growing) for part in parts):
            if pool not in self._grown:
                self._grown[pool] = expanded(pool, self.throws)
            return self._grown[pool].then(lambda grown: self._pool(grown, rest, site))
        if not any(isinstance(p, Released) or (isinstance(p, Thrown) and not p.tag) for p in parts):
            return rest(pool)
        for outer in scopes_of(pool):
            if outer.can_be_listed:
                raise _WantsListing(outer)
        key = *self._path, site, pool
        for outer in self._scopes:
            if key in outer.adopted:
                return rest(outer.adopted[key])
        throws = most_throws(pool) or inf
        # A rule that has ruled out a token's symbols may go on to add it up.
        is_mixed = any({int, str} <= dice.die.kinds for dice in sources(pool))
        is_listed = site in self._listing_sites or self.lists_at_once or is_mixed
        is_first = self.lists_at_once and self._throws == 1
        if is_listed and throws <= (_MANY_THROWS if is_first else _SOME_THROWS):
            return self._throw_by_throw(self._lister.throws(pool), rest)
        pay_for(1 + pool.length, _POOL_STEPS)
        scope = Scope(self._path, len(self._scopes), self._joints)
        scope.can_be_listed = throws <= _SOME_THROWS
        self._scopes.append(scope)
        try:
            return self._in_widening(scope, scope.hold(pool), rest)
        except (Shared, _WantsListing) as stop:
            if (stop.inner if isinstance(stop, Shared) else stop.scope) is not scope:
                raise
            adopter = stop.outer if isinstance(stop, Shared) else None
        finally:
            self._scopes.pop().is_open = False
        if adopter is None:
            self._listing_sites.add(site)
            return self._throw_by_throw(self._lister.throws(pool), rest)
        adopter.adopted[key] = adopter.hold(pool)
        return rest(adopter.adopted[key])

    def _throw_by_throw(self, throws: Cases[Shown], rest: Rest, steps: int = 1) -> Cases[Value]:
        pay_for(len(throws.ways), steps)
        before = self._throws
        self._throws *= len(throws.ways)
        try:
            return throws.then(rest)
        finally:
            self._throws = before

    def _in_widening(self, scope: Scope, pool: Pool, rest: Rest) -> Cases[Value]:
        while True:
            try:
                return self._explored(scope, pool, rest)
            except TooNarrow as narrow:
                if narrow.scope is not scope:
                    raise
            except Undecided as undecided:
                if not scope.window or undecided.tail not in (scope.excesses or {}).values():
                    raise
                low, high = scope.window
                scope.window = low, high + max(undecided.reach, (high - low) // 4, 1)
            finally:
                for tail in (scope.excesses or {}).values():
                    tail.is_held = False
            scope.excesses = None if scope.excesses is None else {}

    def _explored(self, scope: Scope, pool: Pool, rest: Rest) -> Cases[Value]:
        try:
            return _leaving(scope, rest(pool))
        except Unread as unread:
            if unread.scope is not scope:
                raise
            place, cases = unread.place, unread.cases

        def given(value: Value) -> Cases[Value]:
            scope.known[place] = value
            try:
                return self._explored(scope, pool, rest)
            finally:
                del scope.known[place]

        return self.bind(cases, given, _READING, _POOL_STEPS // 5)


def is_long(cases: Cases[Value]) -> bool:
    return isinstance(cases, Rolled) and cases.is_long


def _leaving(scope: Scope, cases: Cases[Value]) -> Cases[Value]:
    if scope.excesses:
        shared = set(scope.excesses.values())
        if any(len(shared.intersection(tails_in(value))) > 1 for value in values_in(cases)):
            raise Tangled
    if not has_pools(cases):
        return cases
    return cases.mapped(lambda v: scope.release(v) if isinstance(v, Pool) else v, _POOL_STEPS)
