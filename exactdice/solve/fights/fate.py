"""What one round does to one fighter, and what blow they strike, given the blows aimed at them.

This is the forward-backward algorithm, over the moments of a round. Say that Ash may act at 5, and
that two thugs strike at her. The forward pass gives the ways to each case before 5, such as "one
thug has yet to strike, and she is at -1", which settles her own blow. The backward pass gives the
ways from that case to each condition at the end of the round. It does not turn on how the round
began, so it is shared between rounds, and between gangs of different sizes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from math import lcm
from typing import NamedTuple

from exactdice.distribution.race import Standing
from exactdice.series import work
from exactdice.solve.fights.combatant import Body, Combatant, Stroke
from exactdice.solve.fights.tallies import ONE, Tally, gathered

_NEVER: Standing = (-1,)
_KEPT = 1000


class Blow(NamedTuple):
    when: Standing
    penalty: int


NO_BLOW = Blow(_NEVER, 0)
Blows = frozenset[tuple[Blow, int, int]]
"""Each with a number, which is carried along into the tallies, and its ways."""


class Attacker:
    """The ways to strike each blow at one target.

    The edge that a stroke gives is settled by the dice that hit, so it is counted here, with the
    target's fate. So many units of it are added to the blow's number.
    """

    def __init__(self, striker: Combatant, target: Combatant, blows: Blows, unit: int) -> None:
        penalties = {blow.penalty for blow, _, _ in blows if blow != NO_BLOW}
        strokes = [Stroke(penalty, edge) for penalty in penalties for edge in striker.edges]
        shares = {one: striker.edges[one.edge] / target.ways(striker, one) for one in strokes}
        common = lcm(*(share.denominator for share in shares.values()))
        scales = {one: int(share * common) for one, share in shares.items()}
        self.striker = striker
        self.all_ways = common * sum([ways for _, _, ways in blows])
        self.strokes: dict[Standing, list[tuple[Stroke, int, Tally]]] = defaultdict(list)
        """With the ways of its dice, and a tally that makes up for any that it does not roll."""
        for (when, penalty), number, ways in blows:
            if when == _NEVER:
                self.strokes[when].append((Stroke(), common, {number: ways}))
                continue
            for one in (Stroke(penalty, edge) for edge in striker.edges):
                tally = {number + one.edge * unit: ways * scales[one]}
                self.strokes[when].append((one, target.ways(striker, one), tally))
        self.latest = min(self.strokes)


Waiting = tuple[Attacker, ...]
"""Those who have yet to strike, as they are listed. Like ones are one object, so cases merge."""
_Cases = dict[tuple[Waiting, Body], Tally]


class Fate:
    def __init__(self, me: Combatant) -> None:
        self._me = me
        self.struck, self.after_phase = cache(me.struck), cache(me.after_phase)
        self.hit, self.volley = cache(self._hit), lru_cache(_KEPT)(self._volley)
        self.moves, self.future = lru_cache(_KEPT)(self._moves), cache(self._future)

    def round(
        self, harm: int, turns: Mapping[Standing, int], attackers: Waiting
    ) -> dict[Blow, Tally]:
        """For each blow of their own, the ways to each condition, which is added to the numbers."""
        every = set(turns).union(*(attacker.strokes for attacker in attackers))
        moments = sorted([when for when in every if when >= min(turns)], reverse=True)
        work.expect(work.MOVE * len(every) * 2 ** len(set(attackers)))
        before: dict[Standing, _Cases] = {moments[0]: {(attackers, Body(harm)): ONE}}
        for when, following in pairwise(moments):
            before[following] = gathered(
                (after, tally, ways)
                for (waiting, body), tally in before[when].items()
                for after, ways in self.moves(when, following[0] != when[0], waiting, body).items()
            )
        # From the last moment to the first, which keeps the recursion shallow.
        return gathered(
            (self._blow(body, when), {number: count * ways}, self.future(when, waiting, body))
            for when, ways in sorted(turns.items())
            for (waiting, body), tally in before[when].items()
            for number, count in tally.items()
        )

    def _blow(self, body: Body, when: Standing) -> Blow:
        penalty = None if body.down else self._me.penalty(body)
        return NO_BLOW if penalty is None else Blow(when, penalty)

    def _future(self, when: Standing, waiting: Waiting, body: Body) -> Tally:
        """The ways to each condition, from just before the blows of this moment."""
        if not waiting:
            return {end.down or end.harm: ways for end, ways in self.after_phase(body).items()}
        following = max([w for one in {*waiting} for w in one.strokes if w < when], default=_NEVER)
        terms = []
        for (left, after), ways in self.moves(when, following[0] != when[0], waiting, body).items():
            terms.append((0, self.future(following if left else _NEVER, left, after), ways))
        return gathered(terms)[0]

    def _moves(self, when: Standing, ends_phase: bool, waiting: Waiting, body: Body) -> _Cases:
        cases = self.volley(when, waiting, body)
        if not ends_phase or all(body in self.after_phase(body) for _, body in cases):
            return cases
        return gathered(
            ((left, after), tally, {0: ways})
            for (left, struck), tally in cases.items()
            for after, ways in self.after_phase(struck).items()
        )

    def _volley(self, when: Standing, waiting: Waiting, met: Body) -> _Cases:
        """Each way for some of those waiting to strike now."""
        if not any(when in attacker.strokes for attacker in waiting):
            return {(waiting, met): ONE}
        last, earlier = waiting[-1], self.volley(when, waiting[:-1], met)

        def terms() -> Iterator[tuple[tuple[Waiting, Body], Tally, Tally]]:
            for (left, body), tally in earlier.items():
                if last.latest < when:
                    yield ((*left, last), body), tally, ONE
                for after, ways in self.hit(when, last, body, met).items():
                    yield (left, after), tally, ways

        return gathered(terms())

    def _hit(self, when: Standing, by: Attacker, body: Body, met: Body) -> dict[Body, Tally]:
        is_lost = met.down or when == _NEVER
        return gathered(
            (after, tally, {0: ways})
            for stroke, dice, tally in by.strokes.get(when, ())
            for after, ways in (
                {body: dice} if is_lost else self.struck(body, met, by.striker, stroke)
            ).items()
        )


fate_of, attacker_of = work.cached(100)(Fate), work.cached(10_000)(Attacker)
