"""The joint chances of any readings of the same dice, by dynamic programming over the faces.

The faces are visited from the highest down. At each, it is settled how many of the remaining dice
show it, and every reading takes a step. Take the largest set in 3d3:

    after the 3s   dice left 3, 2, 1, 0   with the largest set 0, 1, 2, 3   in 1, 3, 3, 1 ways
    after the 2s   "2 left, set 1" becomes "2 left, set 1", "1 left, set 1" or "0 left, set 2"

Throws that agree on the dice left and on the states are merged, so 10d10 never has more than 110
states where it has 92,378 different throws. This is the algorithm of Liu, "Icepool: Efficient
Computation of Dice Pool Probabilities" (2022), and so is the merging of unlike dice: below 7, a d8
that is still to be placed is a d6. Added here is that a throw leaves the sweep once its readings
are settled, and that each reading remembers its steps.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import accumulate, count, zip_longest
from math import comb, prod
from operator import mul
from typing import NamedTuple

from exactdice import limits
from exactdice.distribution.cases import Cases, pay_for
from exactdice.distribution.distribution import finite_of
from exactdice.pools.pool import (
    Face,
    Join,
    Pool,
    Shown,
    Thrown,
    descending,
    is_plain,
    most_dice,
    nodes,
    sources,
)
from exactdice.pools.readings import Read, Score, SomeReading, Within
from exactdice.series import work

Counts = int
"""A number of dice for each source, as the digits of one number."""
States = dict[int, int]
"""The ways to each state. Its low bits number the readings' states, and the rest hold a score."""

_DIGIT = 16
_BITS = 24
_MASK = (1 << _BITS) - 1
_LOST = _MASK
"""The number of the state of throws that are ruled out."""
_REMEMBERED_STEPS = 20_000
_FACE_STEPS = 50


@lru_cache(1024)
def _digits(counts: Counts, sources: int) -> tuple[int, ...]:
    return tuple([counts >> _DIGIT * place & (1 << _DIGIT) - 1 for place in range(sources)])


class _Settled(NamedTuple):
    state: Hashable


_RULED_OUT = _Settled(None)


_Inner = tuple[tuple[int, ...], Hashable] | _Settled
"""What a reading's pools remember, and its own state."""


class _Reader:
    """One reading with the pools that it reads, as an automaton."""

    def __init__(
        self,
        reading: SomeReading,
        dice: tuple[Thrown, ...],
        faces: tuple[Face, ...],
        adds_up: bool,
        known: Read | None,
    ) -> None:
        inside_first = (node for part in reading.parts for node in nodes(part)[::-1])
        pools = [node for node in dict.fromkeys(inside_first) if not isinstance(node, Thrown)]
        places = {node: place for place, node in enumerate([*dice, *pools])}
        self._pools = [(pool, [places[part] for part in pool.parts]) for pool in pools]
        self._outputs = [places[part] for part in reading.parts]
        self._sizes = [source.size for source in dice]
        self._rooms: dict[tuple[int, ...], list[int]] = {}
        """The most dice that each output can still show, by what the pools remember."""
        pay_for(len(faces), 5 * len(places))
        self.facts = [
            (fact, *[pool.fact(face) for pool in pools])
            for face, fact in zip(faces, reading.facts(faces), strict=True)
        ]
        self.reading, self.adds_up, self._result = reading, adds_up, known
        self.start: _Inner = (0,) * len(pools), reading.start
        self._steps: dict[Hashable, dict[tuple[_Inner, Counts], tuple[_Inner, int]]] = {}

    def at(self, place: int) -> None:
        if sum(map(len, self._steps.values())) > _REMEMBERED_STEPS:
            self._steps.clear()
            self._rooms.clear()
        self._fact, *self._pool_facts = self.facts[place]
        self.known = self._steps.setdefault(self.facts[place], {})

    def step(self, inner: _Inner, showing: Counts) -> tuple[_Inner, int]:
        """The next state, and what is added to the score."""
        if isinstance(inner, _Settled):
            self.known[inner, showing] = inner, 0
            return inner, 0
        work.spend(work.CASES * (3 + len(self._pools)))
        counts, memories = [*_digits(showing, len(self._sizes))], []
        for (pool, inputs), fact, memory in zip(
            self._pools, self._pool_facts, inner[0], strict=True
        ):
            shown, memory = pool.showing(fact, memory, [counts[place] for place in inputs])
            counts.append(shown)
            memories.append(memory)
        state = self.reading.step(inner[1], self._fact, [counts[place] for place in self._outputs])
        gain = 0
        if self.adds_up:
            gain, state = state, 0
        remembered = tuple(memories)
        rooms = self._rooms.get(remembered) or self._rooms_left(remembered)
        last = self.reading.settled(state, self._fact, rooms)
        after: _Inner = (remembered, state) if last is None else _Settled(last)
        if self._result is not None and not (
            self.reading.can_reach(state, self._result)
            if last is None
            else self.reading.result(last) == self._result
        ):
            after = _RULED_OUT
        self.known[inner, showing] = after, gain
        return after, gain

    def _rooms_left(self, memories: tuple[int, ...]) -> list[int]:
        rooms = list(self._sizes)
        for (pool, inputs), memory in zip(self._pools, memories, strict=True):
            rooms.append(pool.room(memory, [rooms[place] for place in inputs]))
        found = self._rooms[memories] = [rooms[place] for place in self._outputs]
        return found


_reader = work.cached(16)(_Reader)
"""A rule that reads a pool in one more way sweeps again with all the earlier readings."""


class _Jumps(dict[int, int]):
    """What one split of the dice adds to a state, by the state's low bits."""

    def __init__(self, find: Callable[[int, Counts], int], showing: Counts) -> None:
        self._find, self._showing = find, showing

    def __missing__(self, number: int) -> int:
        self[number] = jump = self._find(number, self._showing)
        return jump


def sweep(readings: Sequence[SomeReading], known: Sequence[Read] = ()) -> Cases[tuple[Read, ...]]:
    """If the first readings' results are known, throws that give others may be left out."""
    return _Sweep(readings, known).run()


class _Sweep:
    def __init__(self, readings: Sequence[SomeReading], known: Sequence[Read]) -> None:
        parts = [part for reading in readings for part in reading.parts]
        self._dice = dice = tuple(sources(*parts))
        limits.at_most(sum(source.size for source in dice), 2**_DIGIT - 1, "The size of a pool")
        shown = [node.counts for part in parts for node in nodes(part) if isinstance(node, Shown)]
        kinds = [*shown, *(source.die.ways for source in dice)]
        self._faces = faces = tuple(descending({face for kind in kinds for face in kind}))
        # A plain score needs no states: it adds up apart, as one digit of the high bits.
        self._known = [
            None if type(reading) is Score else result
            for reading, result in zip_longest(readings, known)
        ]
        pairs = list(zip(readings, self._known, strict=True))
        spans = [_span(reading) if result is None else None for reading, result in pairs]
        self._readers = [
            _reader(reading, dice, faces, bool(span), result)
            for (reading, result), span in zip(pairs, spans, strict=True)
        ]
        self._spans = [span or range(1) for span in spans]
        self._units = list(accumulate([s.stop - s.start for s in self._spans], mul, initial=1))
        self._hands = _hands(readings, dice)
        self._inners = [tuple([reader.start for reader in self._readers])]
        self._numbers = {self._inners[0]: 0}
        self._settled = {_LOST} if any(result is not None for result in self._known) else set()
        self._per_jump = work.CASES // 2 * (1 + len(readings))
        bits = sum(source.size * source.die.all_ways.bit_length() for source in dice)
        self._per_state = work.PAIR + work.products(1, bits // 2, bits // 16)
        self._per_split = work.CASES * 2 // 3 + work.products(1, bits // 4, bits // 4)

    def run(self) -> Cases[tuple[Read, ...]]:
        nothing = -sum(map(mul, self._units, [span.start for span in self._spans]))
        starts = reduce(_together, map(_numbers, self._dice, count()), [(0, 0, 1)])
        groups: dict[Counts, States] = {dice: {nothing << _BITS: ways} for _, dice, ways in starts}
        finished: States = {}
        left = [source.die.all_ways for source in self._dice]
        jumps: dict[Counts, _Jumps] = {}
        for place, face in enumerate(self._faces):
            left = [n - s.die.ways.get(face, 0) for n, s in zip(left, self._dice, strict=True)]
            if not place or any(r.facts[place] != r.facts[place - 1] for r in self._readers):
                jumps = {}
                for reader in self._readers:
                    reader.at(place)
            groups = self._after(groups, face, left, jumps)
            if self._settled:
                self._finish(groups, left, finished)
        for states in groups.values():
            for state, ways in states.items():
                finished[state] = finished.get(state, 0) + ways
        cases = Cases(finished).given(lambda state: state & _MASK != _LOST)
        found = cases.mapped(self._results, 10 * len(self._readers))
        return found.given(self._agrees) if any(r is not None for r in self._known) else found

    def _agrees(self, results: Sequence[Read]) -> bool:
        return all(known in (None, r) for known, r in zip(self._known, results, strict=True))

    def _after(
        self,
        groups: Mapping[Counts, States],
        face: Face,
        left: Sequence[int],
        jumps: dict[Counts, _Jumps],
    ) -> dict[Counts, States]:
        pay_for(1 + len(self._hands), _FACE_STEPS)
        found: defaultdict[Counts, States] = defaultdict(dict)
        hands = [hand.splitter(face, left) for hand in self._hands]
        for remaining, states in groups.items():
            options = [splits(remaining) for splits in hands]
            work.spend(prod(map(len, options)) * (self._per_split + self._per_state * len(states)))
            items = states.items()
            for showing, later, times in reduce(_together, options) if options else [(0, 0, 1)]:
                if showing not in jumps:
                    jumps[showing] = _Jumps(self._jump, showing)
                jump, into = jumps[showing], found[later]
                so_far = into.get
                for state, ways in items:
                    after = state + jump[state & _MASK]
                    into[after] = so_far(after, 0) + ways * times
        work.expect(work.outcomes(sum(map(len, found.values()))))
        return found

    def _jump(self, number: int, showing: Counts) -> int:
        work.spend(self._per_jump)
        inners, gained = [], 0
        for reader, inner, unit in zip(
            self._readers, self._inners[number], self._units, strict=False
        ):
            after, gain = reader.known.get((inner, showing)) or reader.step(inner, showing)
            if after is _RULED_OUT:
                return _LOST - number
            inners.append(after)
            gained += gain * unit
        key = tuple(inners)
        if (later := self._numbers.get(key)) is None:
            work.expect(work.outcomes(len(self._inners)))
            later = self._numbers[key] = len(self._inners)
            self._inners.append(key)
            if all(isinstance(inner, _Settled) for inner in key):
                self._settled.add(later)
        return (gained << _BITS) + later - number

    def _finish(self, groups: dict[Counts, States], left: Sequence[int], finished: States) -> None:
        """Once every reading is settled, the remaining dice may show anything."""
        work.spend(work.SLOT * sum(map(len, groups.values())))
        for remaining, states in list(groups.items()):
            if settled := [state for state in states if state & _MASK in self._settled]:
                dice = dict(zip(self._dice, _digits(remaining, len(left)), strict=True))
                times = prod(
                    comb(rest - sum(map(dice.__getitem__, source.after)), n)
                    if source.is_dealt
                    else rest**n
                    for (source, n), rest in zip(dice.items(), left, strict=True)
                )
                work.spend(self._per_split + self._per_state * len(settled))
                for state in settled:
                    finished[state] = finished.get(state, 0) + states.pop(state) * times
                if not states:
                    del groups[remaining]

    def _results(self, state: int) -> tuple[Read, ...]:
        results, scores = [], state >> _BITS
        inners = self._inners[state & _MASK]
        for reader, inner, span in zip(self._readers, inners, self._spans, strict=True):
            scores, digit = divmod(scores, span.stop - span.start)
            results.append(
                reader.reading.result(span.start + digit if reader.adds_up else inner[-1])
            )
        return tuple(results)


def _span(reading: SomeReading) -> range | None:
    """All that a plain score can come to on the way, or None for any other reading."""
    if (
        not isinstance(reading, Score)
        or isinstance(reading, Within)
        or not is_plain(*reading.parts)
    ):
        return None
    pairs = list(zip(map(most_dice, reading.parts), reading.scores, strict=True))
    low, high = (sum(n * end([0, *table.values()]) for n, table in pairs) for end in (min, max))
    return range(low, high + 1)


_Split = tuple[Counts, Counts, int]
"""How many dice show the face, how many then remain, and in how many ways."""


class _Hand:
    """Sources that no reading tells apart. Their dice are all counted as the first one's."""

    def __init__(self, places: Sequence[int], dice: Sequence[Thrown]) -> None:
        self._places = places
        self._lower = {place: dict(dice[place].die.ways) for place in places}

    def splitter(self, face: Face, left: Sequence[int]) -> Callable[[Counts], list[_Split]]:
        """Faces must come in order."""
        places, lower = self._places, self._lower
        ways = {place: lower[place].pop(face, 0) for place in places}
        pay_for(len(places) ** 2, 1)
        alike = {
            place: next(p for p in places if left[p] == left[place] and lower[p] == lower[place])
            if len(places) > 1
            else place
            for place in places
        }
        known: dict[Counts, list[_Split]] = {}
        own_digits = _own_digits(places)

        def splits(remaining: Counts) -> list[_Split]:
            remaining &= own_digits
            if remaining not in known:
                found = [(0, 0, 1)]
                for place, dice in enumerate(_digits(remaining, len(left))):
                    if dice:
                        options = [
                            (k << _DIGIT * places[0], dice - k << _DIGIT * alike[place], times)
                            for k, times in _placings(dice, ways[place], left[place])
                        ]
                        found = _merged(_together(found, options)) if places[1:] else options
                known[remaining] = found
            return known[remaining]

        return splits


class _Deal:
    """Hands from one deck. Each has the cards of a face that the hands before it have left."""

    def __init__(self, places: Sequence[int], dice: Sequence[Thrown]) -> None:
        self._deck = dice[places[0]].die.ways
        self._earlier = {place: list(map(dice.index, dice[place].after)) for place in places}

    def splitter(self, face: Face, left: Sequence[int]) -> Callable[[Counts], list[_Split]]:
        def taken(counts: Counts, places: Sequence[int]) -> int:
            return sum([_digits(counts, len(left))[place] for place in places])

        @cache
        def splits(remaining: Counts) -> list[_Split]:
            found = [(0, 0, 1)]
            for place, earlier in self._earlier.items():
                cards, shift, so_far, found = taken(remaining, [place]), _DIGIT * place, found, []
                for showing, later, times in so_far:
                    alike = self._deck.get(face, 0) - taken(showing, earlier)
                    least = max(0, cards - left[place] + taken(later, earlier))
                    options = range(least, min(cards, alike) + 1)
                    size = cards * alike.bit_length()
                    work.spend(work.CASES + work.products(4 * len(options), size, size // 4))
                    found += [
                        (
                            showing + (k << shift),
                            later + (cards - k << shift),
                            times * comb(alike, k),
                        )
                        for k in options
                    ]
            return found

        own_digits = _own_digits(self._earlier)
        return lambda remaining: splits(remaining & own_digits)


def _own_digits(places: Iterable[int]) -> Counts:
    return sum((1 << _DIGIT) - 1 << _DIGIT * place for place in places)


def _numbers(source: Thrown, place: int) -> list[_Split]:
    """The dice that it starts with. Where their number is rolled, each has as many ways in all."""
    if isinstance(source.number, int):
        return [(0, source.number << _DIGIT * place, 1)]
    numbers, ways = finite_of(source.number).cases.ways, source.die.all_ways
    return [(0, n << _DIGIT * place, k * ways ** (source.size - n)) for n, k in numbers.items()]


def _placings(dice: int, ways: int, rest: int) -> list[tuple[int, int]]:
    """How many of so many dice show a face, with the ways for that."""
    size = dice * max(ways, 2).bit_length()
    work.spend(work.products(4 * dice if ways and rest else 1, size, size // 4))
    return [
        (k, comb(dice, k) * ways**k) for k in range(0 if rest else dice, dice + 1 if ways else 1)
    ]


def _together(first: list[_Split], second: list[_Split]) -> list[_Split]:
    work.spend(2 * work.PAIR * len(first) * len(second))
    return [(k + j, later + others, m * n) for k, later, m in first for j, others, n in second]


def _merged(splits: list[_Split]) -> list[_Split]:
    work.spend(3 * work.PAIR * len(splits))
    found: defaultdict[tuple[Counts, Counts], int] = defaultdict(int)
    for showing, later, times in splits:
        found[showing, later] += times
    return [(*counts, times) for counts, times in found.items()]


def _hands(readings: Sequence[SomeReading], dice: Sequence[Thrown]) -> list[_Hand | _Deal]:
    """Sources are of one hand if they stand together wherever they stand."""
    roles = defaultdict[Pool, list[Hashable]](list)
    for number, reading in enumerate(readings):
        for place, part in enumerate(reading.parts):
            role = frozenset(reading.scores[place].items()) if isinstance(reading, Score) else place
            roles[part].append((number, role))
            for node in nodes(part):
                for side, inner in enumerate(node.parts):
                    roles[inner].append((number, node, isinstance(node, Join) or side + 2))
    hands = defaultdict[Hashable, list[int]](list)
    for place, source in enumerate(dice):
        first = (*source.after, source)[0]
        hands[first if source.is_dealt else tuple(roles[source])].append(place)
    return [(_Deal if dice[own[0]].is_dealt else _Hand)(own, dice) for own in hands.values()]
