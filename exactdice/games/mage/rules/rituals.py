"""Extended rolls, as a Markov chain on the successes gathered and the difficulty."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import Distribution, as_roll, finite_of
from exactdice.distribution.odds import Odds
from exactdice.games.mage.rules.pools import HARDEST, Pool, outcomes
from exactdice.games.mage.rules.rerolls import BestPlay, Table, after_one
from exactdice.series import work
from exactdice.solve.chains import endings
from exactdice.solve.graph import each_component
from exactdice.solve.play import Play, Turn
from exactdice.solve.totals import Move, Moves, total

_ENDINGS = ("botch", "failure", "success")
_BITS_OF_A_DIE = 3
_MOVE = 100_000
"""One move from a stage, which is gone over for the chances, the mean, the table and the advice."""


class Stage(NamedTuple):
    """Where a ritual stands before a roll."""

    gathered: int
    difficulty: int
    rolls_left: int | None
    """Only best play depends on it, so only best play counts it."""
    is_thrown: bool = False


Step = Cases[Stage | str]
"""The ways to each stage or ending that one roll leads to."""
Place = Stage | Table | str


class Plan(NamedTuple):
    steps: Mapping[Stage, Step]
    first_roll: BestPlay


def _gains(pool: Pool) -> Cases[int | str]:
    """What one roll brings, up to all that is needed. A net below zero may be no botch."""
    net = pool.net()
    botch = pool.botch_chance(net)
    gains: dict[int | str, Fraction] = dict(net.clamp(0, pool.need).items())
    return Cases.of(gains | {0: gains.get(0, 0) - botch, "botch": botch})


class Ritual(NamedTuple):
    pool: Pool
    rolls: int | None
    steady: bool

    def start(self) -> Stage:
        counted = self.rolls if self.pool.reroll == "best" else None
        return Stage(0, self.pool.difficulty, counted, bool(self.pool.rolled))

    def pool_at(self, stage: Stage) -> Pool:
        pool = replace(self.pool, difficulty=stage.difficulty)
        return pool if stage.is_thrown else replace(pool, rolled=(), rerolls_now=None)

    def after(self, stage: Stage, net: int) -> Stage | str:
        """Where a roll that is no botch leads. One that gains nothing raises the difficulty."""
        gathered, difficulty, rolls_left, _ = stage
        if gathered + net >= self.pool.need:
            return "success"
        if rolls_left == 1:
            return "failure"
        if net <= 0 and not self.steady and difficulty < HARDEST:
            difficulty += 1
        return Stage(gathered + max(net, 0), difficulty, rolls_left and rolls_left - 1)

    def _stages(self) -> int:
        """About how many there are."""
        is_steady = self.steady or self.pool.spends_willpower
        levels = 1 if is_steady else max(HARDEST - self.pool.difficulty, 0) + 1
        if self.start().rolls_left is None or self.rolls is None:
            return self.pool.need * levels
        early = min(self.rolls - 1, levels)  # The difficulty takes so many rolls to reach its top.
        return 1 + self.pool.need * (early * (early + 1) // 2 + (self.rolls - 1 - early) * levels)

    def _expect_moves(self) -> None:
        """Refuse at once a ritual that is plainly too long, before any stage is held."""
        stages, dice, need = self._stages(), self.pool.dice, self.pool.need
        is_endless = self.pool.reroll != "never"
        moves = stages * (need // 2 + 1 if is_endless else min(need // 2, dice) + 2)
        bits = _BITS_OF_A_DIE * dice
        work.expect(_MOVE * moves + work.SLOT * stages * need)
        work.expect(work.products(4 * moves, stages * bits, bits))
        if self.rolls and not self.pool.spends_willpower:
            # Each roll allowed is one more term of a recurrence that has a term for each stage.
            work.expect(work.products(self.rolls * stages, self.rolls * bits, stages * bits // 3))

    def _expect_tables(self) -> None:
        """The same for best play. A stage that can repeat itself takes several tries."""
        dice, need = self.pool.dice, self.pool.need
        tables = self._stages() * dice * (need + dice) // 2
        each = (12_000 + 700 * need) if self.rolls else (45_000 + 1000 * need)
        # With Willpower, success is often certain already, and then there is nothing to choose.
        work.expect(tables * each // (30 if self.pool.spends_willpower else 1))

    def odds(self, plan: Plan | None = None) -> Odds:
        """The distribution is of the number of rolls made. `plan` is best play, if it is known."""
        if not self.pool.dice:
            return Odds(outcomes(Fraction(0), Fraction(1)), as_roll(0))
        step = self._steps(plan)
        if self.rolls and self.pool.reroll != "best":
            count, late = self._when_and_how(self.rolls), 2 * self.rolls + 2
            how = finite_of(count).mapped(lambda twice: 0 if twice == late else 1 - twice % 2 * 2)
            return Odds(outcomes(how.at(-1), how.up_to(0)), (count // 2).clamp(1, self.rolls))
        start: Step = sure(self.start())
        ends = endings(start, lambda at: step(at) if isinstance(at, Stage) else None).chances()
        return Odds({end: ends.get(end, Fraction(0)) for end in _ENDINGS}, self._counted(step, 1))

    def mean_rolls_to_succeed(self, odds: Odds, plan: Plan | None = None) -> Fraction:
        """Among those that succeed. `odds` are its own.

        With n rolls, and s = 1 for a success or else 0, (n + s)² = n² + 2ns + s.
        """
        success = odds.outcomes["success"]
        if self.rolls and self.pool.reroll != "best":
            ends = self._when_and_how(self.rolls).items(2, 2 * self.rolls)
            return sum(twice // 2 * chance for twice, chance in ends if not twice % 2) / success
        marked, rolls = self._counted(self._steps(plan), 1, "success"), odds.distribution
        after, before = (count.variance() + count.mean() ** 2 for count in (marked, rolls))
        return (after - before - success) / 2 / success

    @work.cached(4)
    def _when_and_how(self, rolls: int) -> Distribution:
        """Twice the rolls, and 1 more for a botch. To run out of rolls counts as one roll more."""
        return self._counted(self._steps(None), 2, "botch").clamp(2, 2 * rolls + 2)

    def _steps(self, plan: Plan | None) -> Callable[[Stage], Step]:
        best = (plan or self.best_play()).steps if self.pool.reroll == "best" else {}
        if not best:
            self._expect_moves()
        gains = cache(_gains)

        @cache
        def step(stage: Stage) -> Step:
            if best:
                return best[stage]
            found = gains(self.pool_at(stage))
            return found.mapped(lambda net: net if isinstance(net, str) else self.after(stage, net))

        return step

    def _counted(
        self, step: Callable[[Stage], Step], a_roll: int, marked: str = ""
    ) -> Distribution:
        """So much for each roll, and 1 more for the marked ending."""

        def moves(stage: Stage) -> Moves[Stage]:
            row = step(stage)
            onward = [
                Move(after if isinstance(after, Stage) else None, ways, a_roll + (after == marked))
                for after, ways in row.ways.items()
            ]
            return Moves(onward, row.all_ways)

        return total(self.start(), moves)

    def best_play(self) -> Plan:
        """Each stage is a game of its own, played for what the later ones are worth.

        One game of them all would hold every table of every stage at once.
        """
        self._expect_tables()
        worth: dict[Place, Fraction] = {end: Fraction(end == "success") for end in _ENDINGS}
        steps: dict[Stage, Step] = {}

        def following(stage: Stage) -> list[Stage]:
            work.spend(work.CASES * (self.pool.need - stage.gathered))
            afters = (self.after(stage, net) for net in range(self.pool.need - stage.gathered))
            return [after for after in afters if isinstance(after, Stage)]

        for (stage,) in each_component([self.start()], following):
            worth[stage], steps[stage] = self._best_roll(stage, worth)
        first = self.pool_at(stage).best(lambda net: worth[self._leads_to(stage, net)])
        return Plan(steps, first)

    def _leads_to(self, stage: Stage, net: int) -> Stage | str:
        return "botch" if net < 0 and self.pool.botch == "classic" else self.after(stage, net)

    def _best_roll(self, stage: Stage, worth: Mapping[Place, Fraction]) -> tuple[Fraction, Step]:
        """The stage's worth and its step. A roll that gains nothing may lead back to the throw."""
        pool = self.pool_at(stage)
        die, stopping = pool.faces(), cache(lambda net: self._leads_to(stage, pool.final(net)))

        @cache
        def place(table: Table) -> Place:
            is_open = table.rerolls and worth.get(stopping(table.net)) != 1
            return table if is_open else stopping(table.net)

        throw = pool.throw().mapped(place)
        if pool.botch == "revised" and not pool.spends_willpower:
            # Such a botch has no success, and so no ten to choose about.
            chances, botch = throw.chances(), pool.botch_chance(as_roll(0))
            nothing = chances.get(stopping(0), 0) - botch
            throw = Cases.of(chances | {stopping(0): nothing, "botch": botch})

        @cache
        def stop(net: int) -> Cases[Place]:
            return sure(stopping(net))

        def turn(at: Place) -> Turn[Place, str] | None:
            if not isinstance(at, Table):
                return Turn({"throw": throw}) if at == stage else None
            again = after_one(at, die, pool.difficulty).mapped(place)
            return Turn({"stop": stop(at.net), "reroll": again})

        start: Cases[Place] = sure(stage)
        play = Play(start, turn, worth.__getitem__)
        ends = endings(throw, lambda at: play.step(at) if isinstance(at, Table) else None)
        onward = {end: ways for end, ways in ends.ways.items() if not isinstance(end, Table)}
        return play.worth, Cases(onward)
