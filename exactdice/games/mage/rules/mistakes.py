"""The mistakes that Mage dice rollers make: each alters one thing in the die or the pool."""

from dataclasses import dataclass

from exactdice.distribution.distribution import Distribution
from exactdice.distribution.mistakes import Mistake
from exactdice.errors import ExactDiceError
from exactdice.games.mage.rules import d10
from exactdice.games.mage.rules.pools import EASIEST, HARDEST, Pool
from exactdice.games.mage.rules.rerolls import Tables
from exactdice.games.mage.rules.rolls import Roll


@dataclass(frozen=True)
class FaultyPool(Pool):
    one_reroll: bool = False
    ones_ignored: bool = False
    rerolls: str = "fair"
    counts_from_zero: bool = False
    floored: bool = False

    def has_odd_dice(self) -> bool:
        odd = (self.one_reroll, self.ones_ignored, self.counts_from_zero)
        return any(odd) or self.rerolls != "fair" or not EASIEST <= self.difficulty <= HARDEST

    def faces(self) -> d10.Die:
        die = (d10.Face(0), *super().faces()[:-1]) if self.counts_from_zero else super().faces()
        return d10.altered(die, cancels=0) if self.ones_ignored else die

    def rerolled_die(self) -> Distribution:
        die = d10.altered(self.faces(), may_reroll=False) if self.one_reroll else self.faces()
        if self.rerolls != "fair":
            die = d10.altered(die, cancels=0)
        return d10.net(die, 0 if self.rerolls == "always succeed" else self.difficulty)

    def die(self) -> Distribution:
        again = self.rerolled_die()
        scores = [(face.score(self.difficulty), face.may_reroll) for face in self.faces()]
        return Distribution.mix((again + score if more else score, 1) for score, more in scores)

    def throw(self) -> Tables:
        if self.dice < 0 or self.has_odd_dice():
            raise ExactDiceError("No roller makes this mistake with this pool.")
        return super().throw()

    def with_willpower(self, net: Distribution) -> Distribution:
        return super().with_willpower(net.clamp(0) if self.floored else net)

    def final(self, net: int) -> int:
        return super().final(max(net, 0) if self.floored else net)


MISTAKES: tuple[Mistake[FaultyPool], ...] = (
    Mistake("tens are never rerolled", "reroll", lambda _: "never"),
    Mistake(
        "every ten is rerolled, though the query does not ask for it", "reroll", lambda _: "always"
    ),
    Mistake("only one reroll: a rerolled ten is not rerolled again", "one_reroll", lambda _: True),
    Mistake("ones do not cancel successes", "ones_ignored", lambda _: True),
    Mistake("ones on rerolls do not cancel", "rerolls", lambda _: "never cancel"),
    Mistake("rerolled dice always succeed", "rerolls", lambda _: "always succeed"),
    Mistake("tens count double", "tens", lambda _: "double"),
    Mistake("tens count once", "tens", lambda _: "single"),
    Mistake(
        "the difficulty is one too high, or > stands for >=",
        "difficulty",
        lambda pool: pool.difficulty + 1,
    ),
    Mistake("the difficulty is one too low", "difficulty", lambda pool: pool.difficulty - 1),
    Mistake("the pool has one die too many", "dice", lambda pool: pool.dice + 1),
    Mistake("the pool has one die too few", "dice", lambda pool: pool.dice - 1),
    Mistake("the die runs from 0 to 9", "counts_from_zero", lambda _: True),
    Mistake("the net has a floor at zero", "floored", lambda _: True),
    Mistake(
        "botches follow the other edition's rule",
        "botch",
        lambda pool: "classic" if pool.botch == "revised" else "revised",
    ),
)

MISREADINGS: tuple[Mistake[Roll], ...] = (
    Mistake("the modifier has the wrong sign", "mod", lambda roll: -roll.mod),
    Mistake("Willpower adds no success", "willpower", lambda _: False),
    Mistake("wounds take no dice", "wound", lambda _: None),
    Mistake(
        "the difficulty does not rise after a roll that gains nothing",
        "steady",
        lambda roll: roll.extended,
    ),
    Mistake("the difficulty rises after a roll that gains nothing", "steady", lambda _: False),
    Mistake("one roll too many is allowed", "rolls", lambda roll: roll.rolls and roll.rolls + 1),
    Mistake(
        "one roll too few is allowed", "rolls", lambda roll: roll.rolls and max(roll.rolls - 1, 1)
    ),
    Mistake(
        "the ritual needs one success too many", "need", lambda roll: roll.need + int(roll.extended)
    ),
    Mistake("successes left add no dice of damage", "firearm", lambda _: False),
    Mistake(
        "successes left add dice of damage",
        "firearm",
        lambda roll: roll.kind == "pool" and roll.damage is not None,
    ),
    Mistake("there is no soak", "soak", lambda _: None),
    Mistake(
        "Forces adds no success",
        "effect",
        lambda roll: (
            roll.effect._replace(named=())
            if roll.effect and roll.damage is not None
            else roll.effect
        ),
    ),
)
"""Mistakes in the rules around the pool."""
