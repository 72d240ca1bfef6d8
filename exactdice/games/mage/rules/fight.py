"""A round of a Mage fight: the house initiative, a declared dodge, and the health track.

A body's harm is its health levels lost, and its note says whether its dodge is used up.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Self

from exactdice.distribution.cases import Cases
from exactdice.distribution.race import Standing
from exactdice.games.mage.rules import damage
from exactdice.games.mage.rules.damage import INCAPACITATED
from exactdice.games.mage.rules.pools import Pool
from exactdice.games.mage.rules.rolls import WOUNDS, Roll
from exactdice.games.mage.rules.turns import initiative, placed
from exactdice.solve.fights.combatant import DOWN, Body, Combatant, Stroke


@dataclass(frozen=True)
class Fighter:
    dexterity: int
    wits: int
    attack: Roll
    """A weapon or an effect, with its damage."""
    dodge: Roll | None = None
    soak: int = 0
    levels: int = 0

    def actions(self, levels: int) -> list[Roll]:
        """The attack and any dodge, as they are declared with so many levels lost."""
        rolls = placed(self.dexterity, [self.attack, self.dodge]) if self.dodge else [self.attack]
        return [replace(roll, wound=(None, *WOUNDS)[levels]) for roll in rolls]


class Brawler(Combatant):
    def __init__(self, me: Fighter) -> None:
        self._me, self.conditions = me, range(me.levels, INCAPACITATED)
        actions = {levels: me.actions(levels) for levels in self.conditions}
        self._attacks = {levels: rolls[0].pool().dice for levels, rolls in actions.items()}
        self._dodges = {n: rolls[1].pool().dice if me.dodge else 0 for n, rolls in actions.items()}
        self._lost, self._ways = cache(self._levels_lost), cache(self._all_ways)

    def turns(self, condition: int, is_first: bool) -> Mapping[tuple[Standing, int], Fraction]:
        totals = initiative(self._me.dexterity, self._me.wits)
        return {((total,), 0): chance for total, chance in totals.items()}

    def penalty(self, body: Body) -> int | None:
        dice = self._attacks[body.harm]
        return self._me.attack.dice - dice if dice else None

    def penalties(self, harm: int, attackers: int) -> Iterable[int | None]:
        return [
            self.penalty(Body(n)) for n in range(harm, INCAPACITATED if attackers else harm + 1)
        ]

    def _levels_lost(self, attack: Roll, penalty: int, dodge: int) -> Cases[int]:
        left = replace(attack.pool(), dice=attack.dice - penalty).net()
        if attack.kind != "arete":
            left -= Pool(dodge).net().clamp(0)
        lost = damage.soaked(damage.done_by(attack, left), self._me.soak)
        chances = {levels: lost.exactly(levels) for levels in range(INCAPACITATED)}
        return Cases.of({**chances, INCAPACITATED: 1 - sum(chances.values(), Fraction())})

    def _all_ways(self, attack: Roll, penalty: int) -> int:
        dodges = {0, *self._dodges.values()} if attack.kind != "arete" else {0}
        return lcm(*(self._lost(attack, penalty, dodge).all_ways for dodge in dodges))

    def ways(self, striker: Self, stroke: Stroke) -> int:
        return self._ways(striker._me.attack, stroke.penalty)

    def struck(self, body: Body, met: Body, striker: Self, stroke: Stroke) -> Mapping[Body, int]:
        attack, bodies = striker._me.attack, Counter[Body]()
        dodges = bool(self._me.dodge) and attack.kind != "arete" and not body.note
        lost = self._lost(attack, stroke.penalty, self._dodges[met.harm] if dodges else 0)
        scale = self.ways(striker, stroke) // lost.all_ways
        for levels, ways in lost.ways.items():
            is_down = body.down or body.harm + levels >= INCAPACITATED
            after = Body(down=DOWN) if is_down else Body(body.harm + levels, body.note or dodges)
            bodies[after] += ways * scale
        return bodies
