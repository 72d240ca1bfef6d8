"""A Mage roll with any roll that resists it, and its odds under each way of playing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from exactdice.distribution.odds import Odds
from exactdice.games.mage import wording
from exactdice.games.mage.rules import resisted
from exactdice.games.mage.rules.pools import Pool
from exactdice.games.mage.rules.rerolls import BestPlay
from exactdice.games.mage.rules.rolls import Roll, attacking, defending

KEEP, ONE, EVERY = "keep the dice", "reroll a ten, then play best", "reroll every ten"


@dataclass(frozen=True)
class Matchup:
    """The outcomes are the actor's, who is whoever is named first."""

    actor: Roll
    resister: Roll | None = None

    @property
    def is_defence(self) -> bool:
        return self.actor.defends_against(self.resister)

    def rolls(self) -> Iterator[Roll]:
        return filter(None, (self.actor, self.resister))

    def __str__(self) -> str:
        alone = self.resister is None and self.actor.kind == "willpower"
        rolls = [replace(self.actor, kind="pool")] if alone else self.rolls()
        return " against ".join(map(wording.canonical, rolls))

    def solve(self) -> Odds:
        return self.odds_with(self.actor.pool())

    def odds_with(self, mine: Pool, theirs: Pool | None = None) -> Odds:
        """The odds when these pools stand in for the actor's and the resister's own."""
        if self.resister is None:
            return mine.odds()
        if self.is_defence:
            return defending(theirs or self.resister.pool(), mine, self.actor)
        return attacking(mine, theirs or self.resister.pool(), self.resister)

    def played(self, way: str, odds: Odds) -> Odds:
        """The odds with this way of rerolling, which may be its own `odds`."""
        pool = self.actor.pool()
        return odds if way == pool.reroll else self.odds_with(replace(pool, reroll=way))

    def best_play(self) -> BestPlay | None:
        """How the actor does best, or None where that is just to reroll while short."""
        if self.resister is None or self.resister.kind == "anti":
            return None
        mine, theirs = replace(self.actor.pool(), reroll="best"), self.resister.pool()
        if self.is_defence:
            return mine.best(resisted.stopping(theirs))
        return mine.best(resisted.beating(theirs, mine.need))

    def wins(self, odds: Odds) -> Fraction:
        """The chance that the actor plays for. For a defence, a reflection is as good as a stop."""
        return odds.outcomes["success"] + (
            odds.outcomes.get("reflected", 0) if self.is_defence else 0
        )

    def result_name(self) -> str:
        if self.resister is None or self.resister.kind == "anti":
            return "net"
        return "caster's net" if self.actor.kind == "anti" else "net left"

    @cached_property
    def choices(self) -> Mapping[str, Odds]:
        """With a ten on the table, the odds for each thing that the player may do.

        Later rolls of a ritual are played best too, whatever is done with these dice.
        """
        best = replace(self.actor.pool(), reroll="best")
        if not best.rolled or not self.has_choice() or not best.can_reroll():
            return {}
        pools = {KEEP: replace(best, reroll="never"), EVERY: replace(best, reroll="always")}
        if self.best_is_open():
            pools |= {KEEP: replace(best, rerolls_now=False), ONE: replace(best, rerolls_now=True)}
            if self.actor.extended or any(roll.firearm for roll in self.rolls()):
                del pools[EVERY]
        return {name: self.odds_with(pools[name]) for name in (KEEP, ONE, EVERY) if name in pools}

    def does_better_to_keep(self) -> bool:
        """Than to reroll every ten on the table, where best play is not open."""
        choices = self.choices if self.actor.rolled and not self.best_is_open() else {}
        return bool(choices) and self.wins(choices[KEEP]) >= self.wins(choices[EVERY])

    def has_choice(self) -> bool:
        """Against best play the actor has none, since that play is made for the actor's habit."""
        other = self.resister
        return self.actor.may_reroll and not (other and other.reroll == "best")

    def best_is_open(self) -> bool:
        return self.resister is None or self.resister.pool().has_highest_result()
