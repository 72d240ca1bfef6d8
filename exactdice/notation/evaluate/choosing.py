"""The choices of the player and the opponent, made for the goal that the question sets.

A choice stands among the cases as `Pending`, as a call does, until the whole result is known. Then
the calls and choices are the states of a game for `solve.play`. In `2 + choose(a, f(3))`, the 2 is
a gain on the way to the choice, and so the choice is one state however many points came before it.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction

from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.rolled import distribution_of
from exactdice.distribution.tails import Numeric, Open, Tangled
from exactdice.errors import ExactDiceError
from exactdice.notation.evaluate.code import one_of
from exactdice.notation.evaluate.recursion import Recursion
from exactdice.notation.evaluate.strategy import Goal, Strategy, Unlisted
from exactdice.notation.evaluate.values import (
    RULED_OUT,
    Choice,
    Pending,
    Seen,
    State,
    Value,
    checked,
    made_choice,
    tails_in,
    values_in,
)

_BOTH_COME_BACK = (
    "Two calls that choose are added, and one comes back to the same arguments. "
    "A choice in a loop is solved if each path holds only one such call."
)


def mean_of(value: Value) -> Numeric:
    """What is still unrolled counts at its mean, and what the player has seen stays as it is."""
    if not isinstance(value, Open):
        return checked(value)
    total: Numeric = value.constant
    for atom, times in value.terms.items():
        part = Open(0, {atom: 1})
        held = {tail.is_held for tail in part.tails()}
        if len(held) > 1:
            raise Tangled
        total += times * (part if True in held else distribution_of(sure(part)).mean())
    return total


class Player:
    def __init__(self, recursion: Recursion) -> None:
        self._recursion = recursion
        self._apart: dict[Hashable, Cases[Value]] = {}
        self._open_calls: set[State] = set()
        self.goal = Goal(mean_of, 1, is_mean=True)
        self.has_judged_early = False
        """Whether a choice was made out of its turn."""
        self.strategies: list[Strategy] = []
        """One for each goal that was played for."""
        self.side_strategies: list[Strategy] = []
        """One for each choice that was added to another."""
        self._has_skipped_ahead = False

    @property
    def whole_strategy(self) -> Strategy | None:
        """The one that begins where the program does, if there is such a one."""
        is_whole = len(self.strategies) == 1 and not self._has_skipped_ahead
        return self.strategies[0] if is_whole else None

    def facing(self, choice: Choice) -> Choice:
        """With an endless roll in view, the choice is made now, for all of its tail at once."""
        options = choice.options
        values = (v for o in options.values() if o.kinds & {Open, Pending} for v in values_in(o))
        if not any(tail.is_held for tail in tails_in(*values)):
            return choice
        self.has_judged_early = True
        worths = {option: self._expected(cases) for option, cases in options.items()}
        wants_low = choice.is_opposed == (self.goal.sign > 0)
        best = (min if wants_low else max)(worths, key=worths.__getitem__)
        return replace(choice, options={best: options[best]})

    def _expected(self, cases: Cases[Value]) -> Numeric:
        def worth(value: Value) -> Numeric:
            if not isinstance(value, Pending):
                return self.goal.worth(value)
            if made := made_choice(value.state):
                return self._expected(made[1]) + mean_of(value.added)
            later = self._inner_strategy(sure(Pending(value.state)), Tangled())
            return later.worth + mean_of(value.added)

        return sum([worth(value) * chance for value, chance in cases.chances().items()], Fraction())

    def settled(
        self, cases: Cases[Value], seen: Seen, report: Callable[[Strategy], Cases[Value]]
    ) -> Cases[Value]:
        """What best play gives. The throws that are not ruled out are all one game."""
        ruled_out = cases.given(lambda value: value is RULED_OUT).all_ways
        ways = cases.given(lambda value: value is not RULED_OUT).ways
        held = Cases(ways, cases.all_ways - ruled_out)
        if not held.ways:
            return cases
        self.strategies.append(strategy := Strategy(held, self._recursion.step, self.goal, seen))
        if isinstance(found := report(strategy), Unlisted):
            found.share = Fraction(held.all_ways, cases.all_ways)
        elif ruled_out:
            return one_of([(found, held.all_ways), (sure(RULED_OUT), ruled_out)], cases.all_ways)
        return found

    def apart(self, cases: Cases[Value], comes_first: bool) -> Cases[Value]:
        """The results of a choice that is added to another. For a mean, it is a game of its own."""
        self._has_skipped_ahead |= comes_first
        key = frozenset(cases.ways.items()), cases.all_ways
        if key not in self._apart:
            strategy = self._inner_strategy(cases, ExactDiceError(_BOTH_COME_BACK))
            self.side_strategies.append(strategy)
            self._apart[key] = strategy.results()
        return self._apart[key]

    def _inner_strategy(self, cases: Cases[Value], if_circular: Exception) -> Strategy:
        """For a game that must be solved in the middle of a call, which it may itself need."""

        def step(state: State) -> Cases[Value]:
            if state in self._open_calls:
                raise if_circular
            self._open_calls.add(state)
            try:
                return self._recursion.step(state)
            finally:
                self._open_calls.remove(state)

        return Strategy(cases, step, self.goal, ())
