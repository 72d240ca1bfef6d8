"""Damage, wounds, and staying conscious."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from exactdice.distribution.distribution import Distribution
from exactdice.games.tribe8.rules.rolls import Roll
from exactdice.series import work

PENALTY = {"light": 1, "deep": 2}
DYING_PENALTY = 2
_SHOCK = 5


class Thresholds(NamedTuple):
    light: int
    deep: int
    dead: int


def from_stamina(stamina: int) -> Thresholds:
    return Thresholds((stamina + 1) // 2, stamina, 2 * stamina)


def down_at(health: int) -> int:
    """The penalty that leaves no chance of standing."""
    return max(_SHOCK + health, 1)


class Damage(NamedTuple):
    """One weapon against one body."""

    multiplier: int
    wounds: Thresholds
    armor: int = 0

    def margins(self) -> list[int]:
        """The least margin at which it, times the Damage Multiplier, reaches each threshold."""
        return [-(-(threshold + self.armor) // self.multiplier) for threshold in self.wounds]

    def hits(self, reaches: Callable[[int], Fraction], need: int = 0) -> dict[str, Fraction]:
        """The chance of each hit, from that of reaching each margin. The worst threshold counts."""
        light = deep = dead = Fraction(0)
        if self.multiplier:
            light, deep, dead = (reaches(max(least, need)) for least in self.margins())
        return {"unhurt": 1 - light, "light": light - deep, "deep": deep - dead, "dead": dead}


@dataclass(frozen=True)
class Fighter:
    sense: Roll
    attack: Roll
    defense: Roll
    damage: int
    wounds: Thresholds
    health: int = 0
    armor: int = 0
    conscious_threshold: int = 1
    penalty: int = 0
    """From wounds taken before the fight."""
    total: int | None = None
    """The Combat Sense total for the first round, if it is already rolled."""

    @property
    def down_at(self) -> int:
        return down_at(self.health)

    def stays_conscious(self, penalty: int) -> Fraction:
        """The chance of passing one HEA test."""
        test = Roll("attribute", attribute=self.health)
        return total(test, penalty).at_least(self.conscious_threshold + 1)


def hurt(roll: Roll, penalty: int) -> Roll:
    return replace(roll, modifier=roll.modifier - penalty)


@work.cached(256)
def total(roll: Roll, penalty: int) -> Distribution:
    return hurt(roll, penalty).totals().distribution()
