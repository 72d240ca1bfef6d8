"""A round of a Tribe 8 fight, with the house rules for a tied phase and for criticals.

A body's harm is its penalty. Nobody falls within a phase, so its note is the HEA tests that are due
when the phase ends, or _KILLED. A blow counts the dice of one such test, rolled or not.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Self

from exactdice import limits
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.race import Standing
from exactdice.games.tribe8.rules import criticals, phases, wounds
from exactdice.games.tribe8.rules.dice import SIX, gathered
from exactdice.games.tribe8.rules.rolls import ATTRIBUTE_DICE, Roll
from exactdice.games.tribe8.rules.wounds import DYING_PENALTY, PENALTY, Damage, Fighter
from exactdice.series import work
from exactdice.series.polynomials import over_common_denominator
from exactdice.solve.fights.combatant import DEAD, DOWN, EDGE, Body, Combatant, Stroke

_KILLED = -1
_HEA_WAYS: int = SIX**ATTRIBUTE_DICE
_SPEED = next(row for row in criticals.TABLE if row.name == "speed")
_SPEED_BONUS = 1


class Warrior(Combatant):
    """Speed is their edge. By the book, all who share a phase act at once."""

    worst_blow = max(*PENALTY.values(), DYING_PENALTY)

    def __init__(self, me: Fighter, is_by_the_book: bool) -> None:
        self._me, self._is_by_the_book = me, is_by_the_book
        self._speed = me.attack.rows_seen().get(_SPEED, Fraction(0))
        self.edges = {0: 1 - self._speed, EDGE: self._speed} if self._speed else {0: Fraction(1)}
        self.harms = range(me.penalty, me.down_at)
        self._useless, self._defenseless = _useless(me.attack), _useless(me.defense)
        self._hopeless = max(me.down_at, self._useless, self._defenseless)
        self._attacks, self._defenses = cache(self._ways_to_reach), cache(self._ways_to_defend)
        self._reach, self._hits = cache(self._chance_to_reach), cache(self._ways_to_hit)

    def turns(self, condition: int, is_first: bool) -> Mapping[Standing, Fraction]:
        sense, total = self._me.sense, self._me.total
        if is_first and total is not None:
            chances = {phases.standing(sense, total): Fraction(1)}
        else:
            penalty = condition % EDGE - _SPEED_BONUS * (condition >= EDGE)
            chances = phases.standings(wounds.hurt(sense, penalty))
        return gathered(
            (when[:1] if self._is_by_the_book else when, p) for when, p in chances.items()
        )

    def penalty(self, body: Body) -> int:
        return min(_handicap(body), self._useless)

    def _chance_to_reach(self, total: int, edge: int) -> Fraction:
        """That an attack with no penalty comes to so much, given whether speed comes up."""
        chance = wounds.total(self._me.attack, 0).at_least(total)
        if not self._speed:
            return chance
        without = _without_speed(self._me.attack).at_least(total)
        return (chance - without * (1 - self._speed)) / self._speed if edge else without

    def _damage(self, striker: Self) -> Damage:
        return Damage(striker._me.damage, self._me.wounds, self._me.armor)

    def _ways_to_reach(self, striker: Self, stroke: Stroke) -> tuple[dict[int, int], int]:
        """To each total that would do some wound against some defense, and all of the ways."""
        margins = self._damage(striker).margins() if striker._me.damage else []
        totals = [least + more for least in margins for more in range(self._defenseless + 1)]
        work.spend(work.CASES * len(totals))
        chances = [striker._reach(total + stroke.penalty, stroke.edge) for total in totals]
        ways, all_ways = over_common_denominator(chances)
        return dict(zip(totals, ways, strict=True)), all_ways

    def ways(self, striker: Self, stroke: Stroke) -> int:
        return int(self._attacks(striker, stroke)[1] * SIX**self._me.defense.dice * _HEA_WAYS)

    def _ways_to_hit(self, striker: Self, stroke: Stroke, handicap: int) -> dict[str, int]:
        attacks, defenses = self._attacks(striker, stroke)[0], self._defenses(handicap)
        ways = self.ways(striker, stroke) // _HEA_WAYS
        work.spend(work.fractions(12) + work.products(3 * len(defenses), ways.bit_length()))

        def reaches(margin: int) -> Fraction:
            return Fraction(sum([n * attacks[total + margin] for total, n in defenses]), ways)

        hits = self._damage(striker).hits(reaches)
        return {hit: int(chance * ways) for hit, chance in hits.items() if chance}

    def _ways_to_defend(self, handicap: int) -> list[tuple[int, int]]:
        totals = wounds.total(self._me.defense, handicap).items()
        return [(total, int(chance * SIX**self._me.defense.dice)) for total, chance in totals]

    def struck(self, body: Body, met: Body, striker: Self, stroke: Stroke) -> Mapping[Body, int]:
        bodies, tests = Counter[Body](), max(body.note, 0)
        for hit, ways in self._hits(striker, stroke, _handicap(met)).items():
            harm = min(body.harm + PENALTY.get(hit, 0), self._hopeless)
            is_killed = hit == "dead" or body.note == _KILLED
            due = 0 if is_killed or harm >= self._me.down_at else tests + (hit in PENALTY)
            bodies[Body(harm, _KILLED if is_killed else due)] += ways * _HEA_WAYS ** (
                tests + 1 - due
            )
        return bodies

    def after_phase(self, body: Body) -> Mapping[Body, int]:
        """Now the dead fall, and the wounded test HEA once for each wound, at all penalties."""
        if body.note == _KILLED or body.harm >= self._me.down_at:
            return {Body(down=DEAD if body.note == _KILLED else DOWN): 1}
        if not body.note:
            return {body: 1}
        ways = _HEA_WAYS**body.note
        awake = int(ways * self._me.stays_conscious(body.harm) ** body.note)
        bodies = {Body(body.harm): awake, Body(down=DOWN): ways - awake}
        return {after: count for after, count in bodies.items() if count}


def _handicap(body: Body) -> int:
    """On attack and defense. Being killed counts once, however often it happens."""
    return body.harm + DYING_PENALTY * (body.note == _KILLED)


def _useless(roll: Roll) -> int:
    """The least penalty that makes every total 0. On the table, no fight has so great a one."""
    highest = wounds.total(roll, 0).max_result
    return EDGE + Warrior.worst_blow * limits.FIGHTERS if highest is None else highest


@work.cached(limits.FIGHTERS)
def _without_speed(roll: Roll) -> Distribution:
    """The total of a roll on the critical table, given that speed does not come up."""
    hands = roll.hands()
    plain = [(roll.total_with_pluses(t), p) for t, p in roll.throws() if t.hand not in hands]
    critical = SIX + roll.bonus + criticals.table_bonus(frozenset(hands.items()), _SPEED)
    chance = sum(hands.values()) - roll.rows_seen()[_SPEED]
    return Distribution.mix([*plain, (critical.clamp(0), chance)])
