"""A test against a Threshold or another roll, with the house rules for ties and fumbles."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from exactdice.distribution.distribution import Distribution, as_roll
from exactdice.distribution.odds import Odds, Opposed
from exactdice.errors import ExactDiceError
from exactdice.games.tribe8.rules import taking, ties
from exactdice.games.tribe8.rules.rolls import Roll, Totals
from exactdice.games.tribe8.rules.wounds import Damage

_BELOW_ANY_BAR = -2


def _or_failed(totals: Totals, score: Distribution) -> Distribution:
    return Totals(totals.automatic_failure, score, _BELOW_ANY_BAR).distribution()


@dataclass(frozen=True)
class Test:
    actor: Roll
    other: Roll | None = None
    threshold: int = 0
    tie_rule: str = "house"
    draws_win: bool = False
    """Against another roll, this touches only the PSY test."""
    need: int = 0
    """The margin that success takes, if one is asked. A smaller one fails."""
    damage: Damage | None = None
    book: bool = False
    """Whether the house rules are off, so that the table and a take are not even choices."""

    def __post_init__(self) -> None:
        if self.other and self.actor.kind == self.other.kind == "defense":
            raise ExactDiceError(
                "A defense is rolled against an attack, not against another defense."
            )
        for roll in self.rolls:
            if roll.take:
                combat = bool(self.damage) or any(side.in_combat for side in self.rolls)
                taking.require_allowed(roll.take, combat=combat, synthesis=roll.synthesis)

    @property
    def rolls(self) -> tuple[Roll, ...]:
        return (self.actor, self.other) if self.other else (self.actor,)

    def by_the_book(self) -> "Test":
        if any(roll.then for roll in self.rolls):
            raise ExactDiceError('The book has no critical table, so nothing comes after "then".')
        actor, *other = (replace(roll, crit="plus", take=None, bare=False) for roll in self.rolls)
        test = replace(self, actor=replace(actor, fumble="always", psy=0), book=True)
        return replace(test, other=other[0], tie_rule="standard") if other else test

    @property
    def wins_draws(self) -> bool:
        """With a Threshold, which for a defense is an attack that is already rolled."""
        return self.draws_win or self.actor.kind == "defense"

    @cached_property
    def theirs(self) -> Totals:
        if not self.other:
            return Totals(Fraction(0), Distribution([self.threshold]))
        if self.other.crit == "best":
            raise ExactDiceError("In an opposed test, best play is open to the actor alone.")
        return self.other.totals()

    @property
    def can_play_best(self) -> bool:
        return self.theirs.otherwise.max_result is not None

    @cached_property
    def mine(self) -> Totals:
        nothing_to_choose = self.actor.rolled and not self.actor.hands()
        if self.actor.crit == "best" and not self.can_play_best and not nothing_to_choose:
            raise ExactDiceError(
                "Best play is worked out only against a roll with a highest result, "
                'and the other side\'s critical table has none. Use "crit plus" or "crit table".'
            )
        return self.actor.totals(lambda total: self._success_and_draw(Distribution([total])))

    def _success_and_draw(self, total: Distribution) -> tuple[Fraction, Fraction]:
        """For an actor with no automatic failure."""
        if self.need:
            return (total - self.theirs.distribution()).at_least(self.need), Fraction(0)
        failure = self.theirs.automatic_failure
        _, tied, ahead = total.compare(self.theirs.otherwise)
        if not self.other:
            return (ahead + tied, Fraction(0)) if self.wins_draws else (ahead, tied)
        tie = ties.tie_outcome(self.actor, self.other, self.tie_rule)
        # Their automatic failure loses a tie at 0, except on defense.
        beats_failure = total.at_least(self.theirs.failed_total + (self.other.kind == "defense"))
        success = (1 - failure) * (ahead + tied if tie == "success" else ahead)
        draw = (1 - failure) * tied if tie == "draw" else Fraction(0)
        return success + failure * beats_failure, draw

    def _fumbling(self) -> Fraction:
        """An automatic failure is a fumble only if a second check goes badly too."""
        if self.actor.fumble != "psy":
            return Fraction(1, 6) if self.actor.fumble == "die" else Fraction(1)
        psy = Roll("attribute", attribute=self.actor.psy).totals()
        _, draw, success = psy.otherwise.compare(self.theirs.distribution())
        return 1 - (1 - psy.automatic_failure) * (success + draw if self.draws_win else success)

    def odds(self) -> Odds:
        automatic, total = self.mine.automatic_failure, self.mine.distribution()
        success, draw = (p * (1 - automatic) for p in self._success_and_draw(self.mine.otherwise))
        fumble = automatic * self._fumbling()
        failure = 1 - fumble - draw - success
        outcomes = {"fumble": fumble, "failure": failure, "draw": draw, "success": success}
        return Odds(outcomes, total - self.theirs.distribution() if self.other else total)

    def opposed(self) -> Opposed:
        """Totals are doubled, so that a tie can be lost by 1. Their automatic failure loses one."""
        assert self.other
        mine, theirs = self.mine, self.theirs
        failed = 0 if self.other.kind == "defense" else -1
        bar = theirs._replace(otherwise=2 * theirs.otherwise, failed_total=failed)
        loses_ties = ties.tie_outcome(self.actor, self.other, self.tie_rule) != "success"
        score = 2 * mine.otherwise - (2 * self.need or int(loses_ties))
        if self.actor.fumble == "psy":
            psy = Roll("attribute", attribute=self.actor.psy).totals()
            risk, save = Fraction(1), _or_failed(psy, 2 * psy.otherwise - 2 * (not self.draws_win))
        else:
            risk, save = self._fumbling(), as_roll(_BELOW_ANY_BAR)
        risk *= mine.automatic_failure
        return Opposed(_or_failed(mine, score), bar.distribution(), risk, save)

    def hits(self, odds: Odds) -> dict[str, Fraction]:
        """For a blow, the chance of each wound to the defender, who may be named first."""
        if not self.damage:
            return {}
        margin = odds.distribution - self.threshold
        of_attack = -margin if self.actor.kind == "defense" else margin
        return self.damage.hits(of_attack.at_least, self.need)
