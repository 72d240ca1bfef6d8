"""A pool of d10s: its net successes, its botches, and Willpower."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactdice.distribution.cases import sure
from exactdice.distribution.distribution import Distribution, as_roll
from exactdice.distribution.odds import Odds
from exactdice.errors import ExactDiceError
from exactdice.games.mage.rules import d10, rerolls
from exactdice.series import work

USUAL_DIFFICULTY = 6
EASIEST, HARDEST = 2, 10
BOTCH_RULES = ("classic", "revised")
TENS = ("single", "double")

Goal = Callable[[int], Fraction]
"""What best play aims at: the chance of success, given the net that the roll ends with."""


@dataclass(frozen=True)
class Pool:
    """The dice in a player's hand. With none, nothing is tried and no Willpower is spent."""

    dice: int
    difficulty: int = USUAL_DIFFICULTY
    reroll: str = "never"
    need: int = 1
    botch: str = "classic"
    willpower: bool = False
    tens: str = "single"
    rolled: tuple[int, ...] = ()
    """What the dice show, if they are already thrown."""
    rerolls_now: bool | None = None
    """With thrown dice, a first choice that best play must go on from."""
    then: tuple[int, ...] = ()
    """What each reroll has shown since."""

    @property
    def spends_willpower(self) -> bool:
        return self.willpower and self.dice > 0

    def faces(self) -> d10.Die:
        die = d10.altered(d10.FACES, 10, worth=2) if self.tens == "double" else d10.FACES
        return d10.altered(die, may_reroll=False) if self.reroll == "never" else die

    def die(self) -> Distribution:
        return d10.net(self.faces(), self.difficulty)

    def rerolled_die(self) -> Distribution:
        return self.die()

    def thrown(self) -> list[d10.Face]:
        faces = {face.shows: face for face in self.faces()}
        if len(self.rolled) != self.dice or not faces.keys() >= set(self.rolled):
            raise ExactDiceError('"rolled" takes one face, from 1 to 10, for each die of the pool.')
        return [faces[number] for number in self.rolled + self.then]

    def table(self) -> rerolls.Table:
        """Where the thrown dice stand."""
        net = sum(face.score(self.difficulty) for face in self.thrown())
        tens = sum(face.may_reroll for face in self.thrown())
        return rerolls.Table(net, max(tens - len(self.then), 0))

    def can_reroll(self) -> bool:
        return self.table().rerolls > 0 if self.rolled else self.reroll != "never" and self.dice > 0

    def has_highest_result(self) -> bool:
        return self.reroll == "never" or not self.can_reroll()

    def net(self, goal: Goal | None = None) -> Distribution:
        """Successes less ones. With no other goal, best play aims at `need`."""
        return self.with_willpower(self.best(goal).net if self.reroll == "best" else self._plain())

    def _plain(self) -> Distribution:
        if not self.rolled:
            return _summed(replace(self, need=1))
        return as_roll(self.table().net) + self.table().rerolls @ self.rerolled_die()

    def with_willpower(self, net: Distribution) -> Distribution:
        return net.clamp(0) + 1 if self.spends_willpower else net

    def final(self, net: int) -> int:
        """The same for one net."""
        return max(net, 0) + 1 if self.spends_willpower else net

    def best(self, goal: Goal | None = None) -> rerolls.BestPlay:
        def success_at(net: int) -> Fraction:
            return goal(self.final(net)) if goal else Fraction(self.final(net) >= self.need)

        return rerolls.best_rerolls(self.throw(), self.faces(), self.difficulty, success_at)

    def throw(self) -> rerolls.Tables:
        """What lies before the player when best play begins."""
        if not self.rolled:
            return rerolls.first_throw(self.dice, self.faces(), self.difficulty)
        if self.rerolls_now:
            return rerolls.after_one(self.table(), self.faces(), self.difficulty)
        return sure(self.table() if self.rerolls_now is None else self.table()._replace(rerolls=0))

    def botch_chance(self, net: Distribution) -> Fraction:
        """Classic: a net below zero. Revised: no die succeeds, and some die shows 1."""
        if self.botch == "classic" or self.spends_willpower:
            return net.at_most(-1)
        misses = [face for face in self.faces() if face.shows < self.difficulty]
        clean_misses = [face for face in misses if face.shows != 1]
        return self._chance_of_only(misses) - self._chance_of_only(clean_misses)

    def _chance_of_only(self, faces: Sequence[d10.Face]) -> Fraction:
        """Rerolls are included: with no success yet, best play takes every one of them too."""
        again = [face.may_reroll for face in faces]
        each = Fraction(again.count(False), len(self.faces()) - again.count(True))
        if not self.rolled:
            return each**self.dice
        return each ** self.table().rerolls if set(self.thrown()) <= set(faces) else Fraction(0)

    def odds(self) -> Odds:
        net = self.net()
        # The higher chance comes first, since a series is worked out from its lowest term up.
        short = net.at_most(self.need - 1)
        return Odds(outcomes(self.botch_chance(net), short), net)


@work.cached(32)
def _summed(pool: Pool) -> Distribution:
    """A grid asks about one pool in a whole row or column of cells."""
    return pool.dice @ pool.die()


def outcomes(botch: Fraction, short: Fraction) -> dict[str, Fraction]:
    """`short` is the chance of too few successes, botches included."""
    return {"botch": botch, "failure": short - botch, "success": 1 - short}
