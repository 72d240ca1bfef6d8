"""A pool of dice that nobody has looked at: where its dice come from, and what is done to them.

`highest(only(5d10, >1), 2)` is `Kept(Only(Thrown(5, d10), >1), Keep(highest=2))`. A pool is a
value, and two that are equal have the same chances. Each kind says how many of its dice show a
face, given how many of its parts' dice do, and that is all that reading it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from exactdice import limits
from exactdice.distribution.cases import Cases, pay_for
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.rolled import Rolled
from exactdice.distribution.tails import Numeric, Open, Tangled, is_equal
from exactdice.errors import ExactDiceError
from exactdice.pools.steps import COMPARISONS, Keep, Select, Sign, Step
from exactdice.series import work

Face = int | str | Open
"""A number, or the text of some symbols."""
Die = Cases[Face]


class FaceTest(NamedTuple):
    """Whether a face meets any of the conditions, or if it is negated, none of them."""

    conditions: tuple[tuple[Sign, Numeric | str], ...]
    is_negated: bool = False

    def score(self, face: Face) -> int:
        """1 if it holds, or for a symbol, as often as that shows."""
        times = 0
        for sign, value in self.conditions:
            if isinstance(value, str):
                if isinstance(face, str):
                    times += face.split().count(value) or face == value
            elif isinstance(face, str):
                raise ExactDiceError('Symbols are not numbers. Count one, as in count(p, "hit").')
            elif sign in ("=", "<>"):
                times = times or is_equal(face, value) == (sign == "=")
            else:
                times = times or COMPARISONS[sign](face, value)
        return int(not times if self.is_negated else times)


EVERY_FACE = FaceTest((), is_negated=True)


class Holder:
    """Whoever has named some dice. While it is open, they show the same wherever they stand."""

    is_open = False


Tag = tuple[Holder, int]
NOBODY = Holder()


class Pool:
    __slots__ = ("_hash", "_key", "length", "parts")
    is_plain = True
    """False if a tail is among its own settings."""

    def __init__(self, parts: tuple[Pool, ...], *settings: Hashable) -> None:
        self.parts, self._key = parts, (type(self).__name__, parts, *settings)
        self._hash = hash(self._key)
        self.length: int = 1 + sum([part.length for part in parts])
        if self.length > limits.PARTS:
            limits.at_most(self.length, limits.PARTS, "The number of steps that make one pool")

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._key == other._key

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return type(self)(tuple(parts))

    def fact(self, face: Face) -> int:
        """All that `showing` needs to know of the face."""
        return 0

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        """How many of its dice show a face, and what it remembers for the lower faces."""
        raise NotImplementedError

    def room(self, memory: int, rooms: Sequence[int]) -> int:
        """The most dice that it can show at the lower faces, given the same for its parts."""
        return sum(rooms[:1])


class Shown(Pool):
    """Dice whose faces are known. Where explosions add the dice, their number may be a tail."""

    __slots__ = ("counts", "is_plain")

    def __init__(self, counts: Mapping[Face, int]) -> None:
        work.spend(work.POOL + work.FACE * len(counts))
        self.counts = counts = {face: count for face, count in counts.items() if count != 0}
        self.is_plain = Open not in map(type, (*counts, *counts.values()))
        # There are very many of these, and a key would treble the size of each.
        self.parts, self.length, self._hash = (), 1, hash(frozenset(counts.items()))

    __hash__ = Pool.__hash__

    def __eq__(self, other: object) -> bool:
        return type(other) is Shown and self.counts == other.counts

    def fact(self, face: Face) -> int:
        return self.counts.get(face, 0)

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        return fact, 0

    def room(self, memory: int, rooms: Sequence[int]) -> int:
        return sum(self.counts.values()) if self.is_plain else limits.RESULT


class Thrown(Pool):
    """Like dice, or cards from one deck, whose ways are then its cards.

    With no tag they are thrown anew wherever they stand. The number may be a roll. Cards with a
    tag may be dealt `after` other hands, from what those have left of the same deck.
    """

    __slots__ = ("after", "die", "is_dealt", "number", "tag")

    def __init__(
        self,
        number: int | Distribution,
        die: Die,
        is_dealt: bool = False,
        tag: Tag | None = None,
        after: tuple[Thrown, ...] = (),
    ) -> None:
        self.number, self.die, self.is_dealt = number, die, is_dealt
        self.tag, self.after = tag, after
        # A large or endless die is not listed just to be told from others.
        faces = _die_key(die) if type(die) is Cases else id(die)
        super().__init__((), _count_key(number), faces, is_dealt, tag, after)

    def tagged(
        self, tag: Tag | None, new: Mapping[Thrown, Thrown] = {}, die: Die | None = None
    ) -> Thrown:
        """`new` has what the earlier hands have become."""
        after = tuple([new.get(hand, hand) for hand in self.after])
        return Thrown(self.number, die or self.die, self.is_dealt, tag, after)

    @property
    def is_held(self) -> bool:
        return self.tag is not None and self.tag[0].is_open

    @property
    def is_countless(self) -> bool:
        return isinstance(self.number, Distribution) and self.number.max_result is None

    @property
    def is_endless(self) -> bool:
        return self.is_countless or Open in self.die.kinds

    @property
    def size(self) -> int:
        """The most dice that there are."""
        most = self.number if isinstance(self.number, int) else self.number.max_result
        assert most is not None
        return most

    def room(self, memory: int, rooms: Sequence[int]) -> int:
        return self.size


class Growing(Pool):
    """Dice to which explosions add more dice. Each step looks at one die at a time."""

    __slots__ = ("faces", "number", "steps")

    def __init__(
        self, number: int | Distribution, faces: tuple[int, ...], steps: tuple[Step, ...]
    ) -> None:
        self.number, self.faces, self.steps = number, faces, steps
        super().__init__((), _count_key(number), faces, steps)


@work.cached(64)
def _die_key(die: Die) -> Hashable:
    """Many pools hold one die, and share this."""
    work.spend(work.PAIR * len(die.ways))
    return frozenset(die.ways.items())


def _count_key(number: int | Distribution) -> Hashable:
    return number if isinstance(number, int) else ("endless", id(number))


class Join(Pool):
    __slots__ = ()

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return joined(parts)

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        return sum(counts), 0

    def room(self, memory: int, rooms: Sequence[int]) -> int:
        return sum(rooms)


class Cancel(Pool):
    __slots__ = ()

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        return max(counts[0] - counts[1], 0), 0


class Without(Pool):
    __slots__ = ()

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        return 0 if counts[1] else counts[0], 0


class Only(Pool):
    __slots__ = ("test",)

    def __init__(self, pool: Pool, test: FaceTest) -> None:
        self.test = test
        super().__init__((pool,), test)

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return Only(parts[0], self.test)

    def fact(self, face: Face) -> int:
        return self.test.score(face) > 0

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        return counts[0] if fact else 0, 0


class Sets(Pool):
    """Once, each face that shows so many times or more."""

    __slots__ = ("least",)

    def __init__(self, pool: Pool, least: int) -> None:
        self.least = least
        super().__init__((pool,), least)

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return Sets(parts[0], self.least)

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        return 1 if counts[0] >= self.least else 0, 0


class Kept(Pool):
    """It is read as `Ranked`, once the size of its part is known."""

    __slots__ = ("keep",)

    def __init__(self, pool: Pool, keep: Keep) -> None:
        self.keep = keep
        super().__init__((pool,), keep)

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return Kept(parts[0], self.keep)

    def ranked(self, part: Pool, size: Callable[[], int]) -> Ranked:
        """The size is asked for only if dice are counted from the lowest."""
        keep = self.keep
        start, stop = keep.drop_highest, keep.highest
        if keep.lowest is not None:
            start = max(start, size() - keep.lowest)
        if keep.drop_lowest:
            last = size() - keep.drop_lowest
            stop = max(last if stop is None else min(stop, last), 0)
        return Ranked(part, start, stop)


class Ranked(Pool):
    """The dice from one rank up to another, where the highest has rank 0."""

    __slots__ = ("is_plain", "start", "stop")

    def __init__(self, pool: Pool, start: int, stop: int | None) -> None:
        self.start, self.stop = start, stop
        self.is_plain = Open not in map(type, (start, stop))
        """Otherwise the ranks are counted from the size of an endless pool."""
        super().__init__((pool,), start, stop)

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return Ranked(parts[0], self.start, self.stop)

    def showing(self, fact: int, memory: int, counts: Sequence[int]) -> tuple[int, int]:
        """It remembers how many dice it has passed, for as long as that matters."""
        start, stop, passed = self.start, self.stop, memory + counts[0]
        if stop is not None and passed > stop:
            passed = stop
        if not passed > start:
            return 0, passed
        return passed - max(memory, start), start if stop is None else passed

    def room(self, memory: int, rooms: Sequence[int]) -> int:
        if self.stop is None or not self.is_plain or type(memory) is not int:
            return rooms[0]
        return max(self.stop - max(memory, self.start), 0)


class Mapped(Pool):
    """Each face becomes another. It is read through its part."""

    __slots__ = ("becomes",)

    def __init__(self, pool: Pool, becomes: Mapping[Face, Face]) -> None:
        self.becomes = becomes
        super().__init__((pool,), frozenset(becomes.items()))

    def with_parts(self, parts: Sequence[Pool]) -> Pool:
        return Mapped(parts[0], self.becomes)


NO_DICE = Shown({})


def like_dice(number: int | Distribution, die: Die) -> Cases[Pool]:
    """If the die's faint tail was cut off, so are the throws in which any die falls in it."""
    if isinstance(number, int) and not number:
        return Cases({NO_DICE: 1})
    if not die.lost:
        if isinstance(die, Rolled) and die.span is not None and not die.is_long:
            die = die.without_loss()
        if isinstance(number, int) and type(die) is Cases and len(die.ways) == 1:
            (face,) = die.ways
            if not isinstance(face, Open):
                return Cases({Shown({face: number}): 1})
        return Cases({Thrown(number, die): 1})
    most = number if isinstance(number, int) else number.max_result
    if most is None:
        raise Tangled
    followed = die.all_ways - most * die.lost
    return Cases(
        {Thrown(number, die.without_loss()): followed} if followed > 0 else {}, die.all_ways
    )


def joined(pools: Iterable[Pool]) -> Pool:
    work.spend(work.POOL)
    counts: dict[Face, int] = {}
    others = []
    for pool in pools:
        for part in pool.parts if type(pool) is Join else (pool,):
            if isinstance(part, Shown):
                for face, count in part.counts.items():
                    counts[face] = counts.get(face, 0) + count
            else:
                others.append(part)
    if counts or not others:
        others.append(shown := Shown(counts))
        if shown.is_plain:
            limits.at_most(sum(counts.values()), limits.RESULT, "The number of dice in a pool")
    return others[0] if len(others) == 1 else Join(tuple(others))


def simplified(pool: Pool) -> Pool:
    """The dice that it shows, if its parts' are known."""
    parts = [part for part in pool.parts if isinstance(part, Shown) and part.is_plain]
    if not parts or len(parts) < len(pool.parts):
        return pool
    counts = parts[0].counts
    pay_for(len(counts), 4)
    if isinstance(pool, Mapped):
        return joined(Shown({pool.becomes[face]: count}) for face, count in counts.items())
    faces: Iterable[Face] = counts
    if isinstance(pool, Kept):
        pool = pool.ranked(parts[0], lambda: sum(counts.values()))
    if isinstance(pool, Ranked):
        faces = sorted(map(number_of, counts), reverse=True)
    found, memory = {}, 0
    for face in faces:
        showing = [part.counts.get(face, 0) for part in parts]
        found[face], memory = pool.showing(pool.fact(face), memory, showing)
    return Shown(found)


def nodes(pool: Pool) -> list[Pool]:
    """The pool and all that it is made from, each before its parts."""
    found = [pool]
    for part in pool.parts:
        found += nodes(part)
    return found


def sources(*pools: Pool) -> list[Thrown]:
    """Their dice, with each hand of cards after those that were dealt before it."""
    thrown = [node for pool in pools for node in nodes(pool) if isinstance(node, Thrown)]
    return [*{source: 0 for dice in thrown for source in (*dice.after, dice)}]


def rest_of_deck(pool: Pool) -> tuple[Thrown, ...]:
    """If it is a deck less some hands that were dealt from it in turn, those hands."""
    taken: list[Pool] = []
    while isinstance(pool, Cancel):
        pool, part = pool.parts
        taken += part.parts if isinstance(part, Join) else [part]
    deck = simplified(Cancel((pool, joined(part for part in taken if isinstance(part, Shown)))))
    hands = [part for part in taken if isinstance(part, Thrown) and part.is_dealt]
    hands.sort(key=lambda hand: len(hand.after))
    if not isinstance(deck, Shown) or not all(isinstance(p, Shown) or p in hands for p in taken):
        return ()
    are_in_turn = all(list(hand.after) == hands[:turn] for turn, hand in enumerate(hands))
    return tuple(hands) if are_in_turn and hands and hands[0].die.ways == deck.counts else ()


def is_plain(*pools: Pool) -> bool:
    """Whether no known face, number of dice or rank is a tail."""
    return all(node.is_plain for pool in pools for node in nodes(pool))


def is_only_joined(pool: Pool) -> bool:
    """Whether it is all of its dice, with none picked out or changed."""
    return all(isinstance(node, Shown | Thrown | Growing | Join) for node in nodes(pool))


def substituted(pool: Pool, new: Mapping[Thrown, Pool]) -> Pool:
    if isinstance(pool, Thrown):
        return new.get(pool, pool)
    return pool.with_parts([substituted(part, new) for part in pool.parts]) if pool.parts else pool


def fixed_size(pool: Pool) -> int | None:
    """Its number of dice, if that is plain to see."""
    if isinstance(pool, Thrown):
        return pool.number if isinstance(pool.number, int) else None
    if isinstance(pool, Shown):
        return sum(pool.counts.values())
    if not isinstance(pool, Join | Kept | Mapped):
        return None
    sizes = [size for part in pool.parts if (size := fixed_size(part)) is not None]
    if len(sizes) < len(pool.parts) or Open in map(type, sizes):
        return None
    return len(pool.keep.ranks(sizes[0])) if isinstance(pool, Kept) else sum(sizes)


def least_dice(pool: Pool) -> int:
    if isinstance(pool, Growing):
        drops = any(isinstance(step, Select) for step in pool.steps)
        return pool.number if isinstance(pool.number, int) and not drops else 0
    if isinstance(pool, Kept):
        ends = pool.keep.highest, pool.keep.lowest
        return len(pool.keep.ranks(least_dice(pool.parts[0]))) if None in ends else 0
    return sum(map(least_dice, pool.parts)) if isinstance(pool, Join) else fixed_size(pool) or 0


def most_dice(pool: Pool) -> int:
    if (size := fixed_size(pool)) is not None:
        return size
    most = pool.room(0, list(map(most_dice, pool.parts)))
    bounds = [pool.keep.highest, pool.keep.lowest] if isinstance(pool, Kept) else []
    return min([most, *(bound for bound in bounds if bound is not None)])


def faces_of(pool: Pool, die_of: Callable[[Thrown], Die]) -> set[Face]:
    """Those that its dice may show."""
    if isinstance(pool, Thrown):
        return set(die_of(pool).ways)
    if isinstance(pool, Shown):
        return set(pool.counts)
    parts = pool.parts if isinstance(pool, Join) else pool.parts[:1]
    found = {face for part in parts for face in faces_of(part, die_of)}
    if isinstance(pool, Mapped):
        return {pool.becomes[face] for face in found if face in pool.becomes}
    return set(filter(pool.fact, found)) if isinstance(pool, Only) else found


def descending(faces: Iterable[Face]) -> list[Face]:
    """Sorting may put a tail beside a face that it can equal. Asking settles which it is."""
    order = sorted(faces, key=lambda face: (isinstance(face, str), face), reverse=True)
    for higher, lower in pairwise(order):
        if Open in (type(higher), type(lower)) and is_equal(higher, lower):
            raise Tangled
    return order


def number_of(face: Face) -> int:
    """A tail passes for the whole number that it is."""
    if isinstance(face, str):
        raise ExactDiceError(
            'Dice with symbols have no sum and no order. Count a symbol, as in count(p, "hit").'
        )
    return cast(int, face)
