"""What is known so far about some named dice, and the chances of whatever is asked next.

In `p = 7d10; if matches(p) > 2 then sum(p) else 0`, the scope of `p` at first knows nothing, so
asking for `matches(p)` raises Unread with its chances. The rule is followed again for each value.
Where that is 3 or more, it asks for `sum(p)`, whose chances given the first reading come from the
two readings' joint chances. So the dice are told apart only as far as the rule looks.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import takewhile
from typing import cast

from exactdice.distribution.cases import Cases
from exactdice.distribution.rolled import cases_of, distribution_of
from exactdice.distribution.tails import Numeric, Open, Tail, Tangled
from exactdice.notation.evaluate.values import Value
from exactdice.pools import dispatch
from exactdice.pools.pool import (
    NOBODY,
    Die,
    Holder,
    Pool,
    Shown,
    Thrown,
    nodes,
    sources,
    substituted,
)
from exactdice.pools.readings import Listing, Read, Reading, Score, SomeReading, Within

REUSED = "reused"
"""On the path of calls: what follows stands for several rolls, or is hidden from the player."""

Joint = Mapping[tuple[Read, ...], dict[Read, int]]
"""The ways of the last of some readings, by the values of the others."""


class Unread(Exception):
    """The scope must follow the rule again for each value, with that put in the place."""

    def __init__(self, scope: Scope, place: Hashable, cases: Cases[Value]) -> None:
        self.scope, self.place, self.cases = scope, place, cases


class TooNarrow(Exception):
    """The scope must start afresh, now that its window on endless faces is wider."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope


class Shared(Exception):
    """One reading needs the dice of two scopes, so the outer must take over the inner's."""

    def __init__(self, inner: Scope, outer: Scope) -> None:
        self.inner, self.outer = inner, outer


class Released(Pool):
    """A pool that has outlived its name, with what was seen of its own dice.

    Those may stand in it more than once. Each use of the whole throws them anew.
    """

    __slots__ = ("known", "own")

    def __init__(
        self, pool: Pool, own: tuple[Thrown, ...], known: tuple[tuple[SomeReading, Value], ...]
    ) -> None:
        self.own, self.known = own, known
        super().__init__((pool,), own, known)

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return Released(parts[0], self.own, self.known)


class Scope(Holder):
    def __init__(self, path: Sequence[Hashable], depth: int, joints: dict[Hashable, Joint]) -> None:
        self.path, self.depth, self._joints = tuple(path), depth, joints
        self.is_open, self.can_be_listed = True, False
        self.known: dict[Hashable, Value] = {}
        self.tested: dict[Score, Within] = {}
        """The first test that was made of each score."""
        self.adopted: dict[Hashable, Pool] = {}
        self.window: tuple[int, int] | None = None
        """An endless die shows the nearer end of this in place of any face beyond."""
        self.excesses: dict[Hashable, Tail] | None = None
        """How far some sums go beyond the window, once there are several that share dice."""
        self._dice = 0
        self._windows: dict[Hashable, Die] = {}
        self._sources: dict[SomeReading, list[Thrown]] = {}
        self._asked: dict[Hashable, Joint] = {}
        self._implied: dict[Hashable, tuple[dict[Hashable, Value], Read]] = {}
        """Readings that had only one value left, and what was known when they had."""

    def hold(self, pool: Pool, own: Mapping[Thrown, Thrown] = {}) -> Pool:
        """The pool, with dice of this scope's own in place of those that no scope holds."""
        if isinstance(pool, Thrown):
            return own.get(pool, pool) if pool.tag else self._own(pool)
        if isinstance(pool, Released):
            own = dict(own)
            for dice in pool.own:
                own[dice] = self._own(dice, own)
            self.known.update({_with_dice(reading, own): value for reading, value in pool.known})
            return self.hold(pool.parts[0], own)
        return (
            pool.with_parts([self.hold(part, own) for part in pool.parts]) if pool.parts else pool
        )

    def _own(self, dice: Thrown, new: Mapping[Thrown, Thrown] = {}) -> Thrown:
        self._dice += 1
        return dice.tagged((self, self._dice), new)

    def release(self, pool: Pool) -> Pool:
        """The opposite of `hold`."""
        thrown = [node for node in nodes(pool) if isinstance(node, Thrown)]
        own = [dice for dice in thrown if dice.tag and dice.tag[0] is self]
        if self.known and any(dice.is_endless for dice in own):
            raise Tangled
        known = self._related(own)
        if not known and len(set(own)) == len(own) and not any(dice.after for dice in own):
            return substituted(pool, {dice: dice.tagged(None) for dice in own})
        every = sources(*own, *(dice for r in known for dice in self._sources_of(r)))
        taken = max([dice.tag[1] for dice in thrown if dice.tag and dice.tag[0] is NOBODY] or [0])
        new: dict[Thrown, Thrown] = {}
        for place, dice in enumerate(every, taken + 1):
            new[dice] = dice.tagged((NOBODY, place), new)
        facts = tuple((_with_dice(reading, new), self.known[reading]) for reading in known)
        return Released(substituted(pool, new), tuple(new.values()), facts)

    def widen(self, low: int, high: int) -> None:
        first, last = self.window or (low, high)
        if self.window != (wider := (min(low, first), max(high, last))):
            self.window = wider
            raise TooNarrow(self)

    def die_of(self, dice: Thrown) -> Die:
        if Open not in dice.die.kinds:
            return dice.die
        if (dice.die, self.window) not in self._windows:
            roll = distribution_of(dice.die)
            least = roll.max_result if roll.min_result is None else roll.min_result
            self.widen(least or 0, least or 0)
            self._windows[dice.die, self.window] = cases_of(roll.clamp(*self.window or ()))
        return self._windows[dice.die, self.window]

    def number(self, place: Hashable, cases: Cases[Value]) -> Numeric:
        """A number that is rolled once for this scope."""
        if place not in self.known:
            raise Unread(self, place, cases)
        return cast(Numeric, self.known[place])

    def read(self, reading: SomeReading) -> Read:
        if (known := self.known.get(reading)) is not None:
            return cast(Read, known)
        implied = self._implied.get((self.window, reading))
        if implied and implied[0].items() <= self.known.items():
            return implied[1]
        earlier = self._related(self._sources_of(reading))
        values = cast(tuple[Read, ...], tuple([self.known[other] for other in earlier]))
        key = self.window, *earlier, reading
        if values not in (joint := self._asked.get(key, {})):
            # A rule often reads on in just some cases, so what those have in common is assumed.
            is_alone = not joint or sum(isinstance(r, Listing) for r in key) > 1
            pairs = zip(values, values if is_alone else next(iter(joint)), strict=True)
            common = tuple([value for value, _ in takewhile(lambda p: p[0] == p[1], pairs)])
            joint = self._asked[key] = self._joint([*earlier, reading], common)
        ways = joint[values]
        if len(ways) == 1:
            (value,) = ways
            self._implied[self.window, reading] = dict(zip(earlier, values, strict=True)), value
            return value
        raise Unread(self, reading, Cases[Read](ways))

    def _sources_of(self, reading: SomeReading) -> list[Thrown]:
        if reading not in self._sources:
            self._sources[reading] = sources(*reading.parts)
        return self._sources[reading]

    def _related(self, dice: Sequence[Thrown]) -> list[SomeReading]:
        """The known readings that tell anything about these dice."""
        readings = [place for place in self.known if isinstance(place, Reading)]
        reached, found = set(sources(*dice)), set[SomeReading]()
        while more := [
            r for r in readings if r not in found and not reached.isdisjoint(self._sources_of(r))
        ]:
            found.update(more)
            reached.update(source for reading in more for source in self._sources_of(reading))
        return [reading for reading in readings if reading in found]

    def _joint(self, readings: Sequence[SomeReading], known: tuple[Read, ...]) -> Joint:
        """Like dice that are read alike share this, whichever scope holds them."""
        every = dict.fromkeys(dice for reading in readings for dice in self._sources_of(reading))
        new: dict[Thrown, Thrown] = {}
        for place, dice in enumerate(every):
            new[dice] = dice.tagged((NOBODY, place), new, self.die_of(dice))
        alike = tuple([_with_dice(reading, new) for reading in readings])
        key = alike, () if (alike, ()) in self._joints else known
        if key not in self._joints:
            ways = defaultdict[tuple[Read, ...], dict[Read, int]](dict)
            for values, count in dispatch.joint(alike, known).ways.items():
                ways[values[:-1]][values[-1]] = count
            self._joints[key] = ways
        return self._joints[key]


def _with_dice(reading: SomeReading, new: Mapping[Thrown, Pool]) -> SomeReading:
    return reading.with_parts([substituted(part, new) for part in reading.parts])


def scope_of(dice: Thrown) -> Scope:
    assert dice.tag is not None and isinstance(dice.tag[0], Scope)
    return dice.tag[0]


def scopes_of(*pools: Pool) -> list[Scope]:
    """Those that hold any of their dice, the outermost first."""
    found = {scope_of(dice) for dice in sources(*pools) if dice.is_held}
    return sorted(found, key=lambda scope: scope.depth)


def is_held(pool: Pool) -> bool:
    """Whether each of its dice is known, or held by a scope."""
    for node in nodes(pool):
        if not (node.parts or type(node) is Shown or (type(node) is Thrown and node.is_held)):
            return False
    return True


def is_free(pool: Pool) -> bool:
    return not any(isinstance(node, Thrown) and node.is_held for node in nodes(pool))
