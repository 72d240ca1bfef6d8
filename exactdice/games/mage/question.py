"""A question about one Mage roll, alone or resisted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from exactdice.distribution.odds import Odds, Opposed
from exactdice.figures import rounded
from exactdice.games.mage import allowed, commentary, rulings, wording
from exactdice.games.mage.matchup import Matchup
from exactdice.games.mage.rules.rolls import Roll, opposed
from exactdice.query.question import Question, Suspect
from exactdice.report.page import Block
from exactdice.report.result_table import results, shows_every, summary

if TYPE_CHECKING:
    from exactdice.games.mage.working import Worker
    from exactdice.query.printed import Printed, Working


class RollQuestion(Matchup, Question):
    captions: ClassVar[Mapping[str, str]] = {
        "reflected": "chance of reflection",
        "lost": "dice lost",
        "mean_paradox": "mean Paradox",
    }
    means: ClassVar[Sequence[str]] = ("mean_paradox",)
    mishap: ClassVar = "botch"
    result_is_net: ClassVar[bool] = True

    def title(self) -> str:
        between = ", defending against " if self.is_defence else ", against "
        return between.join(wording.title(r, is_second=r is not self.actor) for r in self.rolls())

    def wants_high_result(self) -> bool:
        return not (self.is_defence and self.actor.kind == "anti")

    def rulings(self) -> Sequence[str]:
        return list(dict.fromkeys(rulings.of_rolls(self.actor, self.resister)))

    def facts(self, odds: Odds) -> Mapping[str, int | Fraction]:
        pool, effect = self.actor.pool(), self.actor.effect
        facts: dict[str, int | Fraction] = {
            "dice": pool.dice,
            "lost": self.actor.dice - pool.dice,
            "difficulty": pool.difficulty,
        }
        if effect:
            mean = effect.mean_paradox(odds.outcomes["botch"]) if pool.dice else Fraction(0)
            facts |= {"paradox": effect.paradox, "mean_paradox": mean}
        return facts

    def lead(self, odds: Odds) -> Iterable[str]:
        return commentary.what_to_do(self, odds) if self.actor.rolled else ()

    def stakes(self, odds: Odds) -> Iterable[str]:
        yield from rulings.warnings(self.actor)
        if (effect := self.actor.effect) and odds.outcomes["botch"]:
            yield f"A botch costs {effect.paradox} Paradox."

    def details(self, odds: Odds) -> Iterable[Block]:
        if self.actor.rolled:
            yield from commentary.either_way(self)
        facts = RollQuestion.facts(self, odds)
        if mean := facts.get("mean_paradox"):
            cost = f"A botch costs {facts['paradox']} Paradox. " if odds.outcomes["botch"] else ""
            yield f"{cost}The mean Paradox is {rounded(mean)}."
        yield from self.spread(odds)

    def spread(self, odds: Odds) -> Iterable[Block]:
        """What the distribution tells."""
        yield from (commentary.let_through if self.is_defence else commentary.at_least)(self, odds)
        if shows_every.get():
            yield from results(odds.distribution, "net")
        elif not self.is_defence and not self.actor.rolled:
            yield summary(odds.distribution, "net")

    def advice(self, odds: Odds) -> Iterable[str]:
        return commentary.advice(self, odds)

    def by_the_book(self) -> Question:
        other = self.resister and self.resister.by_the_book()
        return replace(self, actor=self.actor.by_the_book(), resister=other)

    def opponent(self) -> Roll | None:
        return self.resister

    def opposed(self) -> Opposed:
        assert self.resister
        return opposed(self.actor, self.resister)

    def require_repeatable(self, *, with_opponent: bool) -> None:
        allowed.require_repeatable(self.actor, self.resister, with_opponent=with_opponent)

    @cached_property
    def _worker(self) -> "Worker":
        from exactdice.games.mage.working import Worker

        return Worker(self.actor.pool())

    def worked(self, dice: Sequence["Printed"]) -> "Working | None":
        if self.resister or self.actor.rolled or len(dice) != 1 or not self.result_is_net:
            return None
        return self._worker.worked(dice[0].faces)

    def suspects(self) -> Iterable[Suspect]:
        from exactdice.games.mage.suspects import suspects

        return suspects(self)
