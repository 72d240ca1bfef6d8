"""A question about an attack or an effect, through to the health that its target loses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from exactdice.distribution.distribution import Distribution, as_roll
from exactdice.distribution.odds import Odds, against_target
from exactdice.figures import counted, percent, rounded, those
from exactdice.games.mage.question import RollQuestion
from exactdice.games.mage.rules import damage
from exactdice.games.mage.rules.pools import Pool
from exactdice.games.mage.rules.rolls import Roll
from exactdice.games.mage.wording import EFFECT_DAMAGE
from exactdice.query.question import Question
from exactdice.report.page import Block
from exactdice.report.result_table import results

_CAPTIONS = {
    "mean": "mean health levels lost",
    "harmed": "chance of any harm",
    "incapacitated": "chance of incapacitating",
}
_HEALTH_LOST = "health lost"
_DAMAGE_AND_SOAK = (
    "Damage and soak are rolled at difficulty 6. Ones cancel, neither net goes below 0, "
    "and neither can botch."
)


def _harm(lost: Distribution) -> dict[str, Fraction]:
    least = {"harmed": 1, "incapacitated": damage.INCAPACITATED}
    return {name: lost.chance_bounds(levels, None)[0] for name, levels in least.items()}


def _harmed(lost: Distribution) -> str:
    harmed, down = map(percent, _harm(lost).values())
    return f"Harmed: {harmed}. Incapacitated ({damage.INCAPACITATED} levels or more): {down}."


def _health_lost(lost: Distribution) -> Iterable[Block]:
    yield _harmed(lost)
    yield from results(lost, _HEALTH_LOST)


@dataclass(frozen=True)
class BlowQuestion(Question):
    """A blow that has already hit."""

    dice: int
    soak: int
    captions: ClassVar = _CAPTIONS

    def __str__(self) -> str:
        return f"damage {self.dice} soak {self.soak}"

    def title(self) -> str:
        return f"A hit for {counted(self.dice, 'die', 'dice')} of damage, with soak {self.soak}"

    def solve(self) -> Odds:
        done = damage.of_weapon(as_roll(1), 1, self.dice, firearm=False)
        return against_target(damage.soaked(done, self.soak), 1)

    def result_name(self) -> str:
        return _HEALTH_LOST

    def rulings(self) -> Sequence[str]:
        return ["The blow has already hit, and success is any health level lost.", _DAMAGE_AND_SOAK]

    def facts(self, odds: Odds) -> Mapping[str, int | Fraction]:
        return _harm(odds.distribution)

    def details(self, odds: Odds) -> Iterable[Block]:
        return _health_lost(odds.distribution)


class AttackQuestion(RollQuestion):
    result_is_net: ClassVar[bool] = False
    captions: ClassVar = {**RollQuestion.captions, **_CAPTIONS}

    @property
    def attack(self) -> Roll:
        return self.resister if self.resister and self.is_defence else self.actor

    def title(self) -> str:
        soak = self.attack.soak
        return super().title() + ("" if soak is None else f", with soak {soak}")

    def odds_with(self, mine: Pool, theirs: Pool | None = None) -> Odds:
        attack, hit = self.attack, super().odds_with(mine, theirs)
        turned = self.is_defence and self.actor.kind != "anti"
        left = -hit.distribution if turned else hit.distribution
        done = damage.done_by(attack, left)
        return Odds(hit.outcomes, damage.soaked(done, attack.soak or 0))

    def result_name(self) -> str:
        return _HEALTH_LOST

    def wants_high_result(self) -> bool:
        return not self.is_defence

    def rulings(self) -> Sequence[str]:
        attack = self.attack
        applies = {
            "Success is a hit, which may still do no harm.": not self.is_defence,
            "An attack that has fewer successes left than it needs does no harm.": attack.need > 1,
            _DAMAGE_AND_SOAK: attack.kind != "arete" or attack.soak,
            EFFECT_DAMAGE: attack.kind == "arete",
            "With endless tens, a firearm's chances of harm are irrational, so they are given as "
            "close lower bounds.": attack.firearm and attack.reroll == "always",
            "Best play aims at the hit, not at the damage.": (
                attack.reroll == "best" and (attack.kind == "arete" or attack.firearm)
            ),
        }
        return [*super().rulings(), *those(applies)]

    def facts(self, odds: Odds) -> Mapping[str, int | Fraction]:
        return {**super().facts(odds), **_harm(odds.distribution)}

    def lead(self, odds: Odds) -> Iterable[str]:
        if self.actor.kind != "arete" or not self.choices:
            return super().lead(odds)
        return [*self._for_damage(), "For the hit alone, the advice is this.", *super().lead(odds)]

    def stakes(self, odds: Odds) -> Iterable[str]:
        return [*super().stakes(odds), _harmed(odds.distribution)]

    def spread(self, odds: Odds) -> Iterable[Block]:
        return _health_lost(odds.distribution)

    def advice(self, odds: Odds) -> Iterable[str]:
        """Where every success adds to the damage, stopping at a hit would be poor advice."""
        if self.actor.kind == "arete":
            is_open = self.actor.pool().dice and self.actor.may_reroll and not self.actor.rolled
            return self._for_damage() if is_open else ()
        return () if self.attack.firearm else super().advice(odds)

    def _for_damage(self) -> list[str]:
        pools = (replace(self.actor.pool(), reroll=way) for way in ("always", "never"))
        always, never = (self.odds_with(pool).distribution.mean() for pool in pools)
        every, none = rounded(always), rounded(never)
        if always > never:
            return [
                f"Reroll every ten: a mean of {every} levels lost, against {none} with no reroll."
            ]
        return [f"Keep the dice: a mean of {none} levels lost, against {every} with rerolls."]
