"""One side's roll, and the total that it comes to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from exactdice.distribution.distribution import Distribution
from exactdice.games.tribe8.rules import criticals, taking
from exactdice.games.tribe8.rules.critical_choice import Plan, Position, Worth, best_plan
from exactdice.games.tribe8.rules.dice import SIX, UNSKILLED_DICE, Dice, Hand, Throw, gathered
from exactdice.series import work

ATTRIBUTE_DICE = 2
COMBAT_KINDS = ("attack", "defense", "sense")


class Totals(NamedTuple):
    automatic_failure: Fraction
    otherwise: Distribution
    """The total, given that there is no automatic failure."""
    failed_total: int = 0
    plan: Plan | None = None

    def distribution(self) -> Distribution:
        failure = self.automatic_failure
        return Distribution.mix([(self.failed_total, failure), (self.otherwise, 1 - failure)])


@dataclass(frozen=True)
class Roll(Dice):
    kind: str = "skill"
    """skill, attribute, attack, defense or sense."""
    skill: int = 0
    attribute: int = 0
    modifier: int = 0
    crit: str = "plus"
    take: str | None = None
    bare: bool = False
    combat: bool = False
    synthesis: bool = False
    fumble: str = "die"
    psy: int = 0
    rolled: tuple[int, ...] = ()
    """The first throw, if it lies on the table."""
    then: tuple[int, ...] = ()
    """The dice thrown since, for the critical table."""
    first: str | None = None
    """A choice for the first extra six, after which best play takes over."""
    left_out: str = field(default="", compare=False)
    """The usual attribute of a character's skill, if she has it and it was not named."""

    @property
    def in_combat(self) -> bool:
        return self.combat or self.kind in COMBAT_KINDS

    @property
    def level(self) -> int:
        """An attribute test is rolled like skill 2, though in a tie its skill is 0."""
        return ATTRIBUTE_DICE if self.kind == "attribute" else self.skill

    @property
    def dice(self) -> int:
        return self.level or UNSKILLED_DICE

    @property
    def bonus(self) -> int:
        return 0 if self.bare else self.attribute + self.modifier

    def throws(self) -> list[tuple[Throw, Fraction]]:
        if self.rolled:
            return [(self.read(self.rolled, self.level), Fraction(1))]
        return list(self.every_throw(self.level))

    def progress(self) -> criticals.Progress:
        hand = self.read(self.rolled, self.level).hand if self.rolled else Hand()
        return reduce(criticals.Progress.after, self.then, criticals.Progress(hand))

    def hands(self) -> dict[Hand, Fraction]:
        """The chance of each hand that has an extra six to spend."""
        thrown = ((throw.hand, chance) for throw, chance in self.throws())
        every = self.progress().hands().items() if self.then else thrown
        return gathered((hand, chance) for hand, chance in every if hand.extra_sixes)

    def rows_seen(self) -> Mapping[criticals.Row, Fraction]:
        if self.crit != "table" or self.take:
            return {}
        return criticals.row_chances(self.hands()) | dict.fromkeys(
            self.progress().rows, Fraction(1)
        )

    def total_of(self, result: int) -> int:
        total = result + self.bonus
        return total if self.lowest_total is None else max(total, self.lowest_total)

    def total_with_pluses(self, throw: Throw) -> int:
        if throw.fails:
            return self._failed_total()
        return self.total_of(throw.kept + criticals.PLUS * throw.hand.extra_sixes)

    def _failed_total(self) -> int:
        return self.total_of(0) if self.failure_gets_bonus else 0

    def totals(self, worth: Callable[[int], Worth] | None = None) -> Totals:
        """Best play needs `worth`: the chances of success and of a draw with each total."""
        return _with_pluses(self) if self.crit == "plus" else self._totals(worth)

    def _totals(self, worth: Callable[[int], Worth] | None = None) -> Totals:
        if self.take:
            total = self.total_of(taking.taken(self.take, self.level))
            return Totals(Fraction(0), Distribution([total]))
        if self.then:
            result, plan = self._spending(self.progress().hands(), worth)
            return Totals(Fraction(0), result, plan=plan)
        hands = {} if self.crit == "plus" else self.hands()
        failure = sum((p for throw, p in self.throws() if throw.fails), Fraction(0))
        plain = gathered(
            (self.total_with_pluses(throw), chance)
            for throw, chance in self.throws()
            if not throw.fails and throw.hand not in hands
        )
        totals, plan = Distribution(plain or [0]), None
        if hands:
            spent, plan = self._spending(hands, worth)
            totals = Distribution.mix([(totals, sum(plain.values())), (spent, sum(hands.values()))])
        return Totals(failure, totals, self._failed_total(), plan)

    def _spending(
        self, hands: Mapping[Hand, Fraction], worth: Callable[[int], Worth] | None
    ) -> tuple[Distribution, Plan | None]:
        """The total, given a six and one of these hands, and the plan if it is played best."""
        so_far, plan = self.progress(), None
        if self.crit == "best" and worth and self.hands():
            start = {Position(SIX + so_far.gained, h, so_far.is_running): hands[h] for h in hands}
            plan = best_plan(start, lambda result: worth(self.total_of(result)), self.first)
            result = plan.result
        elif self.crit == "plus":
            pluses = gathered((criticals.PLUS * h.extra_sixes, p) for h, p in hands.items())
            result = SIX + so_far.bonus() + Distribution(pluses)
        else:
            result = SIX + so_far.bonus() + criticals.table_bonus(frozenset(hands.items()))
        return (result + self.bonus).clamp(self.lowest_total), plan


_with_pluses = work.cached(256)(Roll._totals)
"""A grid meets the same roll in many cells."""
