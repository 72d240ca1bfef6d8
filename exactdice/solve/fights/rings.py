"""A whole round, from each fighter's fate, with no list of the orders in which they may act.

Each fighter has one target, so following the targets leads into a ring, such as two who strike
each other. Blows from outside the ring are worked out from the farthest fighter inward. In the
ring, each fighter is a matrix from the blow they take to the blow they strike, and the trace of
their product keeps just the cases that agree. Separate rings are independent.

The state of a fight is one number, with each fighter's condition as a digit, and a round gives the
ways to each rise in it. Rows of counts are packed into single integers (Kronecker substitution),
so that one multiplication serves a whole row.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from itertools import compress
from math import prod
from operator import mul
from struct import unpack
from typing import NamedTuple

from exactdice.distribution.cases import Cases
from exactdice.distribution.race import Standing
from exactdice.series import work
from exactdice.series.packed import packed, width_for
from exactdice.solve.fights.combatant import DOWN, EDGE, Body, Combatant
from exactdice.solve.fights.fate import NO_BLOW, Attacker, Blow, attacker_of, fate_of
from exactdice.solve.fights.tallies import Tally, gathered

BASE = 2 * DOWN
_KEPT = 10_000


class _Striker(NamedTuple):
    """What settles the blows that a fighter may strike in a round."""

    combatant: Combatant
    is_first: bool
    attackers: int
    unit: int
    """Of their edge, or 0 if it is not followed."""


class _Node(NamedTuple):
    """All that a fighter's round turns on."""

    me: _Striker
    condition: int
    attackers: tuple["_Node | _Striker", ...]
    """The one in the ring is only a striker, so that one matrix serves for all their conditions."""
    unit: int = 0
    """Of their harm, or 0 if it is not followed."""


class _Matrix(NamedTuple):
    rows: dict[tuple[int, int], tuple[int, ...]]
    """For each rise and blow struck, the ways that follow from each blow taken."""
    all_ways: int


def rises(
    combatants: Sequence[Combatant],
    conditions: Sequence[int],
    targets: Mapping[int, int],
    watched: Collection[int],
    is_first: bool,
) -> Tally:
    """In the digits of those watched, from their harms alone.

    Only the first round tells the dead from the down.
    """
    attackers = {who: [one for one in targets if targets[one] == who] for who in targets}
    units = {who: BASE**who * (who in watched) for who in targets}

    def striker(who: int) -> _Striker:
        me = combatants[who]
        return _Striker(me, is_first, len(attackers[who]), units[who] * (EDGE in me.edges))

    def node(who: int, in_ring: int | None = None) -> _Node:
        theirs = tuple(striker(one) if one == in_ring else node(one) for one in attackers[who])
        return _Node(striker(who), conditions[who], theirs, units[who] if theirs else 0)

    traces = (
        _trace(tuple(node(who, ring[place - 1]) for place, who in enumerate(ring)))
        for ring in _rings(targets)
    )
    return reduce(lambda left, right: gathered([(0, left, right)])[0], traces)


def _rings(targets: Mapping[int, int]) -> Iterator[list[int]]:
    """Each ring once, from its first fighter, in the order of who strikes whom."""
    for first in targets:
        ring = [first]
        while targets[ring[-1]] not in ring:
            ring.append(targets[ring[-1]])
        if targets[ring[-1]] == first == min(ring):
            yield ring


@work.cached(_KEPT)
def _turns(combatant: Combatant, condition: int, is_first: bool) -> Cases[Standing]:
    return Cases.of(combatant.turns(condition, is_first))


@work.cached(_KEPT)
def _blows(striker: _Striker) -> dict[Blow, int]:
    """A number for each blow that is not ruled out from the start."""
    combatant, is_first, attackers, _ = striker
    blows = {
        Blow(when, penalty)
        for harm in combatant.harms[: 1 if is_first else None]
        for edge in combatant.edges
        for more in range(combatant.worst_blow * attackers + 1)
        if (penalty := combatant.penalty(Body(harm + more))) is not None
        for when in _turns(combatant, harm + edge, is_first).ways
    }
    return {blow: number for number, blow in enumerate([NO_BLOW, *sorted(blows)])}


@work.cached(_KEPT)
def _attacker(striker: _Node | _Striker, target: Combatant, width: int) -> Attacker:
    """In the ring, each blow is counted apart, in so many bits of its own."""
    if isinstance(striker, _Striker):
        apart = frozenset((blow, 0, 1 << width * n) for blow, n in _blows(striker).items())
        return attacker_of(striker.combatant, target, apart, striker.unit * BASE)
    found = _outcomes(striker)[0].items()
    blows = frozenset((blow, rise * BASE, ways) for (rise, blow), ways in found)
    return attacker_of(striker.me.combatant, target, blows, striker.me.unit * BASE)


@work.cached(_KEPT)
def _fate(node: _Node) -> tuple[dict[Blow, Tally], int]:
    """With the width of its packing, which is rounded well up so that fates can share work."""
    me = node.me.combatant
    turns = _turns(me, node.condition, node.me.is_first)
    most = turns.all_ways * prod(_attacker(one, me, 0).all_ways for one in node.attackers)
    width = 1 << max(most.bit_length(), 4).bit_length()
    attackers = [_attacker(one, me, width * isinstance(one, _Striker)) for one in node.attackers]
    return fate_of(me).round(node.condition % EDGE, turns.ways, tuple(attackers)), width


def _outcomes(node: _Node) -> tuple[dict[tuple[int, Blow], int], int]:
    """The same as the ways to each rise and blow struck."""
    fate, width = _fate(node._replace(unit=0))
    work.spend(work.CASES * sum(map(len, fate.values())))
    found = defaultdict[tuple[int, Blow], int](int)
    for blow, tally in fate.items():
        for number, ways in tally.items():
            rise, end = divmod(number, BASE)
            end = end if node.me.is_first else min(end, DOWN)
            found[rise + (end - node.condition % EDGE) * node.unit, blow] += ways
    return found, width


def _row(ways: int, width: int) -> tuple[int, ...]:
    """Unpacked, but for any zeros at its end. With no signs, it is quicker than `unpacked`."""
    size, count = width // 8, -(-ways.bit_length() // width)
    work.spend(work.CASES + work.SLOT * count)
    slots = unpack(f"{size}s" * count, ways.to_bytes(size * count))
    return tuple(map(int.from_bytes, reversed(slots)))


@work.cached(_KEPT)
def _matrix(nodes: tuple[_Node, ...]) -> _Matrix:
    """For a run of fighters, each of whom strikes the next."""
    if not nodes[1:]:
        (found, width), numbers = _outcomes(nodes[0]), _blows(nodes[0].me)
        rows = {(rise, numbers[blow]): _row(n, width) for (rise, blow), n in found.items()}
        return _Matrix(rows, sum([row[0] for row in rows.values()]))
    before, last = _matrix(nodes[:-1]), _matrix(nodes[-1:])
    width = width_for(all_ways := before.all_ways * last.all_ways)
    by_rise = defaultdict[int, list[int]](lambda: [0] * len(_blows(nodes[-2].me)))
    for (rise, between), row in before.rows.items():
        by_rise[rise][between] = packed(row, width)
    size = max(map(max, by_rise.values())).bit_length()
    work.spend(work.products(len(before.rows) * len(last.rows) // 2, size, width // 2))
    rows = {
        (rise + more, struck): _row(ways, width)
        for rise, column in by_rise.items()
        for (more, struck), row in last.rows.items()
        if (ways := sum(filter(None, map(mul, row, column))))
    }
    return _Matrix(rows, all_ways)


@work.cached(_KEPT)
def _by_taken(nodes: tuple[_Node, ...], width: int) -> tuple[list[int], list[int], list[list[int]]]:
    """The matrix turned round: its rises, whether it strikes each blow, and for each blow taken
    the ways to each that it strikes, packed by rise."""
    rows = _matrix(nodes).rows
    rises, blows = (sorted(set(keys)) for keys in zip(*rows, strict=True))
    work.spend(work.PAIR * sum(map(len, rows.values())))
    cells = [[0] * len(blows) for _ in max(rows.values(), key=len)]
    for (rise, struck), row in rows.items():
        shift, place = width * rises.index(rise), blows.index(struck)
        for cell, ways in zip(compress(cells, row), filter(None, row), strict=True):
            cell[place] += ways << shift
    return rises, [number in blows for number in range(blows[-1] + 1)], cells


@work.cached(_KEPT)
def _trace(nodes: tuple[_Node, ...]) -> Tally:
    there, back = _matrix(nodes[: len(nodes) // 2]), nodes[len(nodes) // 2 :]
    width = width_for(there.all_ways * _matrix(back).all_ways)
    more_rises, is_struck, cells = _by_taken(back, width)
    terms = len(there.rows) * len(cells[0])
    work.spend(work.products(terms // 2, width * len(more_rises), width // 2) + work.SLOT * terms)
    sums = defaultdict[int, int](int)
    for (rise, between), row in there.rows.items():
        if between < len(cells):
            sums[rise] += sum(filter(None, map(mul, compress(row, is_struck), cells[between])))
    return {
        rise + more: ways
        for rise, row in sums.items()
        for more, ways in zip(more_rises, _row(row, width), strict=False)
        if ways
    }
