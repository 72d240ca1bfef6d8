"""From the successes that an attack has left to the health levels that its target loses."""

from fractions import Fraction

from exactdice.distribution.distribution import Distribution, given
from exactdice.games.mage.rules.pools import Pool
from exactdice.games.mage.rules.rolls import Roll
from exactdice.series import work

INCAPACITATED = 7
_DIFFICULTY = 6
_WEAK_EFFECTS = {1: 0, 2: 2}
"""The levels that so many successes do. More do two levels each."""


@work.cached(32)
def _rolled(dice: int) -> Distribution:
    """Damage and soak: ones cancel, the net stops at 0, and there is no botch."""
    return Pool(dice, _DIFFICULTY).net().clamp(0)


def of_weapon(left: Distribution, need: int, dice: int, *, firearm: bool) -> Distribution:
    """A hit rolls its dice, and a firearm one more for each success that was left."""
    if firearm and left.max_result is not None:
        return left.clamp(0).map(lambda extra: _rolled(dice + extra) if extra >= need else 0)
    # Endlessly many dice that may cancel have irrational chances, so those are bounds.
    hits, die = left.at_least(need), Pool(1, _DIFFICULTY)
    done = ((given(left, need, None) + dice) @ die.net()).clamp(0) if firearm else _rolled(dice)
    return Distribution.mix([(0, 1 - hits), (done, hits)])


def of_effect(left: Distribution, need: int, *, forces: bool) -> Distribution:
    """A Forces effect that hits counts one success more."""
    bonus = 1 if forces else 0
    strong = max(need, max(_WEAK_EFFECTS) + 1 - bonus)
    parts: list[tuple[Distribution | int, Fraction]] = [(0, left.at_most(need - 1))]
    parts += [(_WEAK_EFFECTS[k + bonus], left.exactly(k)) for k in range(need, strong)]
    if chance := left.at_least(strong):
        parts.append((2 * (given(left, strong, None) + bonus), chance))
    return Distribution.mix(parts)


def done_by(attack: Roll, left: Distribution) -> Distribution:
    if attack.kind == "arete":
        return of_effect(left, attack.need, forces=bool(attack.effect and attack.effect.forces))
    return of_weapon(left, attack.need, attack.damage or 0, firearm=attack.firearm)


def soaked(damage: Distribution, soak: int) -> Distribution:
    return (damage - _rolled(soak)).clamp(0)
