"""Best play in a game of chance, for one player or against an opponent.

A player may take 4, or roll a d6 that pays its face. The roll is worth 21/6, and the choice is
worth the better of the two. That is backward induction: each state is valued after all that it
leads to. States that lead to each other are valued together, by `policy_iteration`.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from exactdice.distribution.cases import Cases
from exactdice.series import work
from exactdice.solve.chains import NeverEndsError, endings
from exactdice.solve.garbage import uncollected
from exactdice.solve.graph import State, components, each_component
from exactdice.solve.policy_iteration import Node, Pick, Roll, endless_part, solve_loop
from exactdice.solve.values import Value, first_best, weighted

Label = TypeVar("Label", bound=Hashable)


class Turn(NamedTuple, Generic[State, Label]):
    """Where each option leads. There is at least one, and a plain roll is a turn with just one."""

    options: Mapping[Label, Cases[State]]
    is_opponent: bool = False
    """The opponent wants the worth low."""
    gain: Fraction | None = None
    """What a plain roll adds to the payoff."""


class Play(Generic[State, Label]):
    """The play that makes the expected payoff greatest. A state with no turn is an ending.

    Of equal options the first is taken. Ways that are lost pay 0. Every way of playing must be
    sure to end. Options that are one and the same `Cases` are valued only once.
    """

    @uncollected()
    def __init__(
        self,
        start: Cases[State],
        turn: Callable[[State], Turn[State, Label] | None],
        payoff: Callable[[State], Fraction],
    ) -> None:
        self._start, self._turn, self._payoff = start, turn, payoff
        self._numbers: dict[State | Cases[State], int] = {}
        self._places: list[State | Cases[State]] = []
        """Each state, and each option that is left to chance, by the number of its node.

        What is gained at a node has the node ~number."""
        self._options: dict[int, Mapping[Label, Cases[State]]] = {}
        self._unsolved: dict[int, Node] = {}
        self._values: dict[int, Value] = {}
        self._picked: dict[int, int] = {}
        self.is_whole = True
        """Whether no ways are lost, however it is played."""
        for component in each_component(self._numbered(start.ways), self._following):
            self._solve(component)
        self.worth = self.worth_of(start)

    def worth_of(self, option: Cases[State]) -> Fraction:
        """What any mixture of the states in reach is worth, with best play after it."""
        return work.fraction(*self._expected(self._roll(option)))

    def chosen(self, state: State) -> tuple[Label, Cases[State]] | None:
        """The best option and where it leads, or None at an ending."""
        number = self._numbers[state]
        options, picked = self._options.get(number, {}).items(), self._picked.get(number)
        return next((o for o in options if picked is None or self._numbers[o[1]] == picked), None)

    def step(self, state: State) -> Cases[State] | None:
        choice = self.chosen(state)
        return choice[1] if choice else None

    def worth_by(self, payoff: Callable[[State], Fraction]) -> Fraction:
        """What this same play is worth by another payoff, with no gains."""

        def turn(state: State) -> Turn[State, int] | None:
            return Turn({0: row}) if (row := self.step(state)) else None

        return Play(self._start, turn, payoff).worth

    @cached_property
    def policy(self) -> Mapping[State, Label]:
        """The option taken in each state that best play reaches, the earliest first."""
        order = components(self._start.ways, lambda s: row.ways if (row := self.step(s)) else ())
        reached = (state for component in reversed(order) for state in component)
        return {state: choice[0] for state in reached if (choice := self.chosen(state))}

    @cached_property
    def endings(self) -> Cases[State]:
        return endings(self._start, self.step)

    def _numbered(self, places: Iterable[State | Cases[State]]) -> list[int]:
        numbers, known, found = self._numbers, self._places, []
        for place in places:
            found.append(number := numbers.setdefault(place, len(known)))
            if number == len(known):
                known.append(place)
        return found

    def _node(self, option: Cases[State]) -> int:
        """An option that leaves nothing to chance is the state that it leads to."""
        is_sure = option.all_ways == 1 == len(option.ways)
        (self._numbers[option],) = self._numbered(option.ways if is_sure else [option])
        return self._numbers[option]

    def _following(self, number: int) -> Sequence[int]:
        place = self._places[number]
        if isinstance(place, Cases):
            node: Node = self._roll(place)
        elif (turn := self._turn(place)) is None:
            work.spend(work.MOVE)
            self._values[number] = self._payoff(place).as_integer_ratio()
            return ()
        else:
            self._options[number] = options = turn.options
            if len(options) > 1:
                known = self._numbers.get
                node = Pick([known(o) or self._node(o) for o in options.values()], turn.is_opponent)
            elif turn.gain:
                node = self._roll(*options.values())._replace(gain=~number)
                self._values[~number] = turn.gain.as_integer_ratio()
            else:
                node = self._roll(*options.values())
        work.spend(work.MOVE + 2 * work.PAIR * len(node.afters))
        self._unsolved[number] = node
        return node.afters

    def _roll(self, row: Cases[State]) -> Roll:
        self.is_whole = self.is_whole and not row.lost
        return Roll(self._numbered(row.ways), row.ways.values(), row.all_ways)

    def _solve(self, component: Sequence[int]) -> None:
        """All that the component leads to is solved."""
        number, values = component[0], self._values
        if number in values:
            return
        if len(component) > 1 or number in self._unsolved[number].afters:
            self._solve_loop({number: self._unsolved.pop(number) for number in component})
            return
        node = self._unsolved.pop(number)
        if isinstance(node, Roll):
            values[number] = self._expected(node)
        else:
            best = node.afters[first_best([values[n] for n in node.afters], node.is_opponent)]
            values[number], self._picked[number] = values[best], best

    def _expected(self, roll: Roll) -> Value:
        value = weighted(roll.ways, [self._values[after] for after in roll.afters], roll.all_ways)
        return value if roll.gain is None else weighted([1, 1], [value, self._values[roll.gain]], 1)

    def _solve_loop(self, nodes: Mapping[int, Node]) -> None:
        for number in sorted(endless_part(nodes)):
            if not isinstance(self._places[number], Cases):
                raise NeverEndsError(self._places[number])
        outside = {after for node in nodes.values() for after in node.afters} - nodes.keys()
        outside.update([~number for number in nodes if ~number in self._values])
        exits = {number: self._values[number] for number in outside}
        values, picked = solve_loop(nodes, exits or {len(self._places): (0, 1)})
        self._values |= values
        self._picked |= picked
