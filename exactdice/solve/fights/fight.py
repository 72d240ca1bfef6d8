"""A fight between two sides: its first round, and a chain over everyone's condition to the finish.

States from which the fight goes on in the same way are one state. With the first of three like
thugs down, it is the fight against two, whichever of them fell.
"""

from collections.abc import Collection, Hashable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import gcd, isqrt, prod
from typing import NamedTuple

from exactdice import progress
from exactdice.distribution.cases import Cases, sure
from exactdice.series import work
from exactdice.solve.chains import endings
from exactdice.solve.fights import rings
from exactdice.solve.fights.combatant import DOWN, EDGE, Body, Combatant, Stroke
from exactdice.solve.fights.fate import fate_of
from exactdice.solve.fights.rings import BASE
from exactdice.solve.garbage import uncollected

_Place = int | tuple[bool, ...]
"""The state of a fight, or at its end whether each side still stands."""


class Ending(NamedTuple):
    wins: tuple[Fraction, Fraction]
    both_down: Fraction
    stalemate: Fraction


class Fight:
    def __init__(
        self, combatants: Sequence[Combatant], first_side: int, targets: Sequence[int | None]
    ) -> None:
        """So many are on the first side. A target is the place of an enemy who is named."""
        self._combatants, self._named = combatants, targets
        self._sides = range(first_side), range(first_side, len(combatants))
        self._start = sum(one.harms[0] * BASE**who for who, one in enumerate(combatants))
        self._edges = sum(EDGE * BASE**who for who in range(len(combatants)))
        self._states: dict[Hashable, int] = {}
        self._same_as = cache(self._first_like)
        self._round_work = 0

    @uncollected()
    def first_round(self, *watched: int) -> dict[tuple[int, ...], Fraction]:
        """The chance of each harm, or DOWN or DEAD, for each of these fighters."""
        left = work.left()
        states = self._round(self._start, watched, is_first=True)
        self._round_work += left - work.left()
        harms = states.mapped(lambda state: self._conditions(state & ~self._edges))
        return harms.mapped(lambda every: tuple(every[who] for who in watched)).chances()

    @uncollected()
    def ending(self) -> Ending:
        everyone = range(len(self._combatants))

        def onward(state: int, is_first: bool = False) -> Cases[_Place]:
            states = self._round(state, everyone, is_first).mapped(self._same_as).ways
            shared = gcd(*states.values())
            return Cases({after: ways // shared for after, ways in states.items()})

        def step(state: _Place) -> Cases[_Place] | None:
            if isinstance(state, tuple):
                return None
            progress.advance()
            afters, harms = onward(state), state & ~self._edges
            if all(isinstance(s, int) and s & ~self._edges == harms for s in afters.ways):
                return sure((True, True))  # Nobody can be hurt any more.
            return afters

        with progress.counting(self._survey(), "state"):
            ends = endings(onward(self._start, is_first=True), step).chances()
        stalemate, first, second, nobody = (
            ends.get(end, Fraction(0)) for end in product((True, False), repeat=2)
        )
        return Ending((first, second), nobody, stalemate)

    def _conditions(self, state: int) -> tuple[int, ...]:
        return tuple([state // BASE**who % BASE for who in range(len(self._combatants))])

    def _targets(self, conditions: Sequence[int]) -> dict[int, int]:
        """The named enemy if still standing, or else the first one who is."""
        first, second = ([who for who in side if conditions[who] < DOWN] for side in self._sides)
        return {
            who: next((one for one in enemies if one == self._named[who]), enemies[0])
            for side, enemies in ((first, second), (second, first))
            for who in side
            if enemies
        }

    def _round(self, state: int, watched: Collection[int], is_first: bool) -> Cases[int]:
        conditions = self._conditions(state)
        targets = self._targets(conditions)
        rises = rings.rises(self._combatants, conditions, targets, watched, is_first)
        harms = state & ~self._edges
        return Cases({harms + rise: ways for rise, ways in rises.items()})

    def _first_like(self, state: int) -> _Place:
        """An edge lasts one round, so among like fighters whom nobody strikes, it is counted."""
        work.spend(work.MOVE * len(self._combatants))
        conditions = self._conditions(state)
        if not (targets := self._targets(conditions)):
            return tuple(any(conditions[who] < DOWN for who in side) for side in self._sides)
        places = {who: place for place, who in enumerate(targets)}
        line = {w: (self._combatants[w], conditions[w] % EDGE, places[targets[w]]) for w in targets}
        edges = [
            (True, places[who]) if who in targets.values() else (False, [*line.values()].index(one))
            for who, one in line.items()
            if conditions[who] >= EDGE
        ]
        return self._states.setdefault((*line.values(), *sorted(edges)), state)

    def _survey(self) -> int:
        """About how many states the fight has. One that is plainly too large is refused at once.

        The rounds share most of their work, which grows about as the root of their number.
        """
        bits = self._round(self._start, (), is_first=True).all_ways.bit_length() // 2
        waiting, seen, moves = [self._start], {self._start}, 0
        while waiting:
            afters = {s for s in self._likely_after(waiting.pop()) if isinstance(s, int)}
            waiting += afters - seen
            seen |= afters
            moves, size = moves + len(afters), len(seen) * bits
            adding_up = work.products(moves + 3 * len(seen), size, bits) * 3 // 5
            rounds = self._round_work * isqrt(len(seen)) // 5
            work.expect(adding_up + work.fractions(4, size) + rounds)
        return len(seen)

    def _likely_after(self, state: int) -> set[_Place]:
        """The states that could come if everyone struck at once, which is quick to find."""
        conditions = self._conditions(state)
        targets, digits = self._targets(conditions), []
        for who in set(targets.values()):
            fate, met = fate_of(self._combatants[who]), Body(conditions[who])
            bodies = {met}
            for one in (one for one in targets if targets[one] == who):
                striker = self._combatants[one]
                if (penalty := striker.penalty(Body(conditions[one]))) is not None:
                    blow = met, striker, Stroke(penalty)
                    bodies = {after for body in bodies for after in fate.struck(body, *blow)}
            ends = {DOWN if b.down else b.harm for body in bodies for b in fate.after_phase(body)}
            digits.append([(end - met.harm) * BASE**who for end in ends])
        count = prod(map(len, digits))
        work.expect(count * work.MOVE * len(conditions))
        work.spend(work.MOVE * len(conditions) + 2 * work.PAIR * count)
        return set(map(self._same_as, map(sum, product([state], *digits))))
