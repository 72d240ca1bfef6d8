"""Best play in a component that loops, by policy iteration in whole numbers.

A player may take 4, or roll a d6 that pays 6 on a six, pays 0 on a one and otherwise offers the
same choice. Guess that the roll is worth v = 5. Then rolling on is best, and under that policy
v = (6 + 4v)/6, so 3. At that, taking 4 is best, and v = (6 + 16)/6. At that nothing changes, and so
the policy is the best (Howard, "Dynamic Programming and Markov Processes", 1960).

Often all loops pass through a few nodes, such as the start of a turn (a feedback vertex set, here
the *cut*). Only those need a guess and an equation. One sweep of backward induction gives the rest
their values and their best options.

With two players, changing both policies at once is quick, but may go round in a circle. So after
a few rounds, the opponent's reply is made the best before each change of the player's (Hoffman and
Karp, "On nonterminating stochastic games", 1966).
"""

from collections.abc import Collection, Mapping, Sequence
from math import gcd, lcm
from operator import mul
from typing import NamedTuple

from exactdice.distribution.cases import Cases
from exactdice.series import work
from exactdice.solve.chains import equations
from exactdice.solve.elimination import Elimination
from exactdice.solve.values import Value

_HASTY_ROUNDS = 8
_NODE, _SWEPT = 6000, 1000


class Roll(NamedTuple):
    """A node where chance decides. Nodes go by their numbers."""

    afters: Sequence[int]
    ways: Collection[int]
    all_ways: int
    gain: int | None = None
    """The node whose value is added on the way."""


class Pick(NamedTuple):
    """A node where someone decides."""

    afters: Sequence[int]
    is_opponent: bool


Node = Roll | Pick


def endless_part(nodes: Mapping[int, Node]) -> Collection[int]:
    """The nodes among which play can stay for ever. Each that must be left is struck out."""
    staying, before = set(nodes), 0
    order = list(nodes)
    while len(staying) != before:
        before = len(staying)
        work.spend(_SWEPT * before)
        order = [number for number in reversed(order) if number in staying]
        for number in order:
            node = nodes[number]
            if isinstance(node, Pick):
                stays = not staying.isdisjoint(node.afters)
            else:
                stays = staying.issuperset(node.afters) and sum(node.ways) == node.all_ways
            if not stays:
                staying.remove(number)
    return staying


def solve_loop(
    nodes: Mapping[int, Node], exits: Mapping[int, Value]
) -> tuple[dict[int, Value], dict[int, int]]:
    """Each node's value, and where each pick leads. Every way of playing must reach an exit."""
    loop = _Loop(nodes)
    bottoms = {bottom for _, bottom in exits.values()}
    common = lcm(*bottoms)
    size = common.bit_length()
    work.spend(work.products(2 * len(exits), size, (size - min(bottoms).bit_length()) // 2))
    factors = {bottom: common // bottom for bottom in bottoms}
    unit = loop.solve({number: top * factors[bottom] for number, (top, bottom) in exits.items()})
    work.spend(work.fractions(1, size) + work.products(2 * len(nodes), size, unit.bit_length()))
    shared = gcd(common * unit, *[loop.tops[number] for number in nodes])
    bottom = common * unit // shared
    return {number: (loop.tops[number] // shared, bottom) for number in nodes}, loop.policy


class _Loop:
    """A node of the cut is read at its guess. What the sweep finds for it goes under ~number."""

    def __init__(self, nodes: Mapping[int, Node]) -> None:
        self._moves = sum([len(node.afters) for node in nodes.values()])
        work.spend(_NODE * len(nodes) + 2 * work.PAIR * self._moves)
        self._cut, order = _cut_and_order(nodes)
        self._order = [(~n if n in self._cut else n, nodes[n]) for n in order]
        scales: dict[int, int] = {}
        for slot, node in self._order:
            scale = lcm(*[scales.get(after, 1) for after in node.afters])
            scales[slot] = scale * node.all_ways if isinstance(node, Roll) else scale
        self._scale = lcm(*set(scales.values()))
        """If the exits and the guesses are multiples of this, a sweep leaves no remainder."""
        self.tops: dict[int, int] = {}
        self.policy: dict[int, int] = {}

    def solve(self, exits: Mapping[int, int]) -> int:
        """Find `tops` and `policy`, and return what the exits had to be multiplied by."""
        guesses = dict.fromkeys(self._cut, sum(exits.values()) // len(exits))
        bottom, rounds, is_held = 1, 0, False
        size = max(map(int.bit_length, exits.values()))
        while True:
            unit = bottom * self._scale
            work.spend(_SWEPT * len(self._order) + work.products(2 * self._moves, size))
            work.spend(work.products(self._moves + len(exits), size + unit.bit_length()))
            self.tops = {number: top * unit for number, top in exits.items()}
            self.tops |= {number: top * self._scale for number, top in guesses.items()}
            self._sweep(is_held)
            if any(errors := [self.tops[~number] - self.tops[number] for number in self._cut]):
                guesses, bottom = self._evaluated(errors, unit)
                rounds += 1
                is_held = rounds > _HASTY_ROUNDS
            elif is_held:
                is_held = False
            else:
                return unit

    def _sweep(self, is_held: bool) -> None:
        """Each pick takes the first of its best options, unless it is the player's and is held."""
        tops, policy = self.tops, self.policy
        top_of = tops.__getitem__
        for slot, node in self._order:
            if isinstance(node, Roll):
                top = sum(map(mul, node.ways, map(top_of, node.afters))) // node.all_ways
                tops[slot] = top if node.gain is None else top + tops[node.gain]
                continue
            number = slot if slot >= 0 else ~slot
            if node.is_opponent:
                policy[number] = min(node.afters, key=top_of)
            elif not is_held:
                policy[number] = max(node.afters, key=top_of)
            tops[slot] = tops[policy[number]]

    def _evaluated(self, errors: Sequence[int], unit: int) -> tuple[dict[int, int], int]:
        """What the cut is worth under the policy, over a denominator, from the guesses' errors."""
        rows = self._returns()
        system = Elimination(equations(rows))
        changes = system.solve(list(map(mul, errors, [row.all_ways for row in rows.values()])))
        pairs = zip(self._cut, changes, strict=True)
        tops = {number: self.tops[number] * system.determinant + change for number, change in pairs}
        bottom = unit * system.determinant
        size = max(map(int.bit_length, tops.values()))
        work.spend(work.products(4 * len(tops), size, bottom.bit_length()))
        shared = gcd(bottom, *tops.values())
        return {number: top // shared for number, top in tops.items()}, bottom // shared

    def _returns(self) -> dict[int, Cases[int]]:
        """The ways from each node of the cut to the next that is met, under the policy."""
        scale, nowhere = self._scale, dict[int, int]()
        returns = {number: {number: scale} for number in self._cut}
        work.spend(_SWEPT * len(self._order))
        price = work.PAIR + work.products(1, scale.bit_length())
        for slot, node in self._order:
            if isinstance(node, Pick):
                returns[slot] = returns.get(self.policy[slot if slot >= 0 else ~slot], nowhere)
                continue
            found: dict[int, int] = {}
            for after, ways in zip(node.afters, node.ways, strict=True):
                for number, share in returns.get(after, nowhere).items():
                    found[number] = found.get(number, 0) + share // node.all_ways * ways
            work.spend(price * len(found) * len(node.afters))
            returns[slot] = found
        rows = {}
        for number in self._cut:
            shared = gcd(scale, *returns[~number].values())
            onward = {after: share // shared for after, share in returns[~number].items()}
            rows[number] = Cases(onward, scale // shared)
        return rows


def _cut_and_order(nodes: Mapping[int, Node]) -> tuple[dict[int, None], list[int]]:
    """The nodes that a depth-first search comes back to, and all in the order that it leaves."""
    first = next(iter(nodes))
    cut, order, is_open = dict[int, None](), [], {first: True}
    path = [(first, iter(nodes[first].afters))]
    while path:
        for after in path[-1][1]:
            if is_open.get(after):
                cut[after] = None
            elif after in nodes and after not in is_open:
                is_open[after] = True
                path.append((after, iter(nodes[after].afters)))
                break
        else:
            order.append(left := path.pop()[0])
            is_open[left] = False
    return cut, order
