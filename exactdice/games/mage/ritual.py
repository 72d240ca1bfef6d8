"""A question about a ritual, or any other extended roll."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from exactdice import limits
from exactdice.distribution.odds import Odds
from exactdice.errors import LimitError
from exactdice.figures import percent, rounded, those
from exactdice.games.mage import commentary
from exactdice.games.mage.question import RollQuestion
from exactdice.games.mage.rules.pools import Pool
from exactdice.games.mage.rules.rerolls import BestPlay
from exactdice.games.mage.rules.rituals import Plan, Ritual
from exactdice.report.page import Block
from exactdice.report.result_table import results
from exactdice.series import work

_HABITS = {"always": "every ten", "never": "no tens"}
_QUICK_BEST_PLAY = 600
"""Up to this product of dice, need squared and rolls, advice works best play out unasked."""


class RitualQuestion(RollQuestion):
    result_is_net: ClassVar[bool] = False
    captions: ClassVar = {
        **RollQuestion.captions,
        "mean": "mean number of rolls",
        "failure": "chance of running out of rolls",
        "mean_rolls_to_succeed": "mean number of rolls, when it succeeds",
    }
    means: ClassVar = (*RollQuestion.means, "mean_rolls_to_succeed")
    allowance: ClassVar = limits.RITUAL_WORK

    def _ritual(self, pool: Pool) -> Ritual:
        return Ritual(pool, self.actor.rolls, self.actor.steady or not self.actor.rolls_arete)

    def odds_with(self, mine: Pool, theirs: Pool | None = None) -> Odds:
        is_planned = mine.dice and mine == replace(self.actor.pool(), reroll="best")
        return self._ritual(mine).odds(self._plan if is_planned else None)

    @cached_property
    def _plan(self) -> Plan:
        return self._ritual(replace(self.actor.pool(), reroll="best")).best_play()

    def best_play(self) -> BestPlay:
        return self._plan.first_roll

    def result_name(self) -> str:
        return "number of rolls"

    def wants_high_result(self) -> bool:
        return False

    def rulings(self) -> Sequence[str]:
        roll = self.actor
        applies = {
            "The nets add up, and a botch ends it all.": not roll.willpower,
            "The nets add up.": roll.willpower,
            "The mean number of rolls counts rituals that fail too.": roll.rolls
            or not roll.willpower,
            "Failure is running out of rolls.": roll.rolls,
            'It goes on for as long as it takes (for a limit, add "rolls").': not roll.rolls,
            "Each roll that gains nothing adds 1 to the difficulty from then on, up to 10 "
            '(to stop that, add "steady").': roll.rolls_arete
            and not (roll.steady or roll.willpower),
            "A net below zero that is no botch loses nothing.": roll.botch == "revised",
            "A Willpower point is spent on every roll.": roll.willpower,
            "Best play weighs each ten for the whole ritual.": roll.reroll == "best",
            "The dice on the table are the first roll.": roll.rolled,
            "Paradox is counted once for the whole ritual.": roll.effect,
        }
        return [*super().rulings(), *those(applies)]

    def facts(self, odds: Odds) -> Mapping[str, int | Fraction]:
        """The odds are not refused for want of the rolls that a success takes."""
        facts, pool = dict(super().facts(odds)), self.actor.pool()
        if odds.outcomes["success"]:
            with suppress(LimitError), work.Budget(self.allowance):
                plan = self._plan if pool.reroll == "best" else None
                facts["mean_rolls_to_succeed"] = self._ritual(pool).mean_rolls_to_succeed(
                    odds, plan
                )
        return facts

    def details(self, odds: Odds) -> Iterable[Block]:
        if mean := self.facts(odds).get("mean_rolls_to_succeed"):
            yield f"When it succeeds, it takes {rounded(mean)} rolls on average."
        yield from super().details(odds)

    def spread(self, odds: Odds) -> Iterable[Block]:
        with work.Budget(limits.LISTING_WORK):  # The rolls made are first listed here.
            return list(results(odds.distribution, self.result_name()))

    def advice(self, odds: Odds) -> Iterable[str]:
        """The way that was asked about comes first."""
        roll = self.actor
        if roll.pool().dice and roll.may_reroll and not roll.rolled:
            for way in dict.fromkeys([roll.reroll, *_HABITS, "best"]):
                yield from self._best_way(odds) if way == "best" else [self._habit(odds, way)]

    def _habit(self, odds: Odds, way: str) -> str:
        same = self.played(way, odds)
        return (
            f"Rerolling {_HABITS[way]}, success is {percent(same.outcomes['success'])} "
            f"and it ends after {rounded(same.distribution.mean())} rolls on average."
        )

    def _best_way(self, odds: Odds) -> Iterable[str]:
        roll, pool = self.actor, self.actor.pool()
        size = pool.dice * pool.need**2 * (roll.rolls or 1)
        if roll.reroll != "best" and size > _QUICK_BEST_PLAY:
            yield 'For best play, add "reroll best".'
        elif (best := commentary.chance(self, odds, "best")) > commentary.chance(
            self, odds, "never"
        ):
            how = commentary.policy(self.best_play(), pool)
            yield f"Best play gives {percent(best)}. On the first roll: {how[0].lower()}{how[1:]}."
            if roll.rolls != 1:
                yield 'Later, ask again with the "need", "rolls" and difficulty that you have then.'
