"""Best play of a program's choices for one goal: its worth, its results and its decisions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import Distribution, deferred
from exactdice.distribution.rolled import Rolled, cases_of, distribution_of
from exactdice.distribution.tails import Numeric, Open, Tangled
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted
from exactdice.notation.evaluate.recursion import moves_in
from exactdice.notation.evaluate.values import Choice, Option, Pending, Seen, State, Value
from exactdice.notation.syntax.canonical import canonical
from exactdice.series import work
from exactdice.solve.chains import NeverEndsError, endings
from exactdice.solve.play import Play, Turn
from exactdice.solve.totals import Moves, total


class Goal(NamedTuple):
    worth: Callable[[Value], Numeric]
    """Of a result: its chance to pass the test, or its mean."""
    sign: int
    """-1 if the player wants that low."""
    is_mean: bool
    draws: Callable[[Value], Fraction] | None = None
    """In a contest, a result's chance of a draw."""


class Decision(NamedTuple):
    choice: Choice
    option: Option


class Unlisted(Rolled):
    """A program's whole result, which is handed on without so much as a look at its ends."""

    def __init__(self, roll: Distribution) -> None:
        self.roll, self._faint, self.kinds = roll, None, {int}
        self.share = Fraction(1)
        """Of all throws, that of those which are not ruled out."""


class Strategy:
    def __init__(
        self, start: Cases[Value], step: Callable[[State], Cases[Value]], goal: Goal, seen: Seen
    ) -> None:
        self._start, self._step, self._goal = start, step, goal
        self.is_put_off = False
        self.seen = seen
        """What the goal depends on."""
        self._payoffs: dict[Value, Fraction] = {}
        """Of each result, and of each amount that is added on the way."""
        self._gains: set[Pending] = set()
        try:
            self._play = Play(start, self._turn, self._payoff)
        except NeverEndsError as error:
            state = cast(Pending, error.state).state
            where = state if isinstance(state, State) else quoted(canonical(state.node))
            raise ExactDiceError(
                f"This rule may never end: some way of playing comes back to {where} for ever. "
                "Count the tries, or give such an option a result of its own."
            ) from None
        self.worth = goal.sign * self._play.worth

    def _turn(self, value: Value) -> Turn[Value, Option] | None:
        if type(value) is not Pending:
            return None
        state, added = value
        if added != 0:
            self._gains.add(value)
            return Turn({0: sure(Pending(state))}, gain=self._payoff(added))
        if isinstance(state, Choice):
            return Turn(state.options, state.is_opposed)
        return Turn({0: self._step(state)})

    def _payoff(self, value: Value) -> Fraction:
        if value not in self._payoffs:
            if isinstance(worth := self._goal.worth(value), Open):
                raise Tangled
            self._payoffs[value] = Fraction(self._goal.sign * worth)
        return self._payoffs[value]

    def results(self) -> Cases[Value]:
        if self._gains:
            return cases_of(self._total())
        if len(self._payoffs) == len(set(self._payoffs.values())) == 2 and self._play.is_whole:
            # The worth lies between those of the two endings, and says how likely each is.
            (one, low), (other, high) = self._payoffs.items()
            chance = (self._play.worth - low) / (high - low)
            return Cases.of({one: 1 - chance, other: chance})
        return self._play.endings

    def verdicts(self) -> Cases[Value]:
        """Whether the test is passed. That needs no results, unless some ways are lost."""
        followed = 1 if self._play.is_whole else sum(self._play.endings.chances().values())
        return Cases.of({1: self.worth, 0: followed - self.worth})

    def outcomes(self) -> dict[str, Fraction]:
        """Those of a game in which no ways are lost, without its results."""
        draw = {"draw": self._play.worth_by(draws)} if (draws := self._goal.draws) else {}
        return {"failure": 1 - self.worth - sum(draw.values()), **draw, "success": self.worth}

    def put_off(self, listed: Callable[[], Cases[Value]]) -> Cases[Value]:
        """What is listed only when it is asked for, if the worth is exact without it."""

        def exact_roll() -> Distribution:
            if (roll := distribution_of(listed())).unresolved:
                raise LimitError("The chances of the results are out of reach, but not their mean.")
            return roll

        if set(map(type, self._payoffs)) != {int} or not self._play.is_whole:
            return listed()
        if len({cast(int, gain.added) > 0 for gain in self._gains}) > 1:
            # A loop that adds both up and down may have only bounds, which must be known at once.
            with suppress(LimitError), work.Share(work.left() // work.effort() // 2):
                return listed()
        self.is_put_off = True
        return Unlisted(deferred(exact_roll, self.worth if self._goal.is_mean else None))

    def _total(self) -> Distribution:
        """All that lies between two gains is one move, so that few states carry a total."""
        stops = self._gains | {Pending(gain.state) for gain in self._gains}

        def onward(value: Value) -> Cases[Value] | None:
            return None if value in stops else self._play.step(value)

        def moves(state: State) -> Moves[State]:
            cases = self._start if state is first else self._play.step(Pending(state))
            return moves_in(endings(cast(Cases[Value], cases), onward))

        return total(first := cast(State, object()), moves)

    def decisions(self) -> Iterator[Decision]:
        """Those that best play reaches, the earliest first."""
        for value, option in self._play.policy.items():
            if choice := _choice_at(value):
                yield Decision(choice, option)

    @cached_property
    def first_decisions(self) -> dict[Decision, Fraction]:
        """Each that can be the first, with the chance of that."""
        firsts = endings(self._start, lambda at: None if _choice_at(at) else self._play.step(at))
        return {
            Decision(choice, chosen[0]): chance
            for value, chance in firsts.chances().items()
            if (choice := _choice_at(value)) and (chosen := self._play.chosen(value))
        }

    def ranking(self) -> list[tuple[Option, Fraction]]:
        """The options of a choice that is sure to come first, the best first, and their worths."""
        if list(self.first_decisions.values()) != [1]:
            return []
        ((choice, best),) = self.first_decisions
        worths = {option: self._play.worth_of(cases) for option, cases in choice.options.items()}
        order = sorted(worths, key=worths.__getitem__, reverse=not choice.is_opposed)
        return [(o, self.worth + self._goal.sign * (worths[o] - worths[best])) for o in order]


def _choice_at(value: Value) -> Choice | None:
    is_reached = isinstance(value, Pending) and value.added == 0
    return state if is_reached and isinstance(state := cast(Pending, value).state, Choice) else None
