"""House rule: choosing, six by six, between the +1 and the critical table."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import Distribution
from exactdice.games.tribe8.rules.criticals import PLUS, sixes_in_a_row, spent, table_roll
from exactdice.games.tribe8.rules.dice import SIX, Hand, gathered
from exactdice.series import work
from exactdice.solve.play import Play, Turn


class Position(NamedTuple):
    result: int
    """What the dice are worth so far."""
    hand: Hand
    running: bool = False

    @property
    def with_pluses(self) -> int:
        return self.result + PLUS * self.hand.extra_sixes


Worth = tuple[Fraction, ...]
"""The chance of success, and then that of a draw, which only breaks ties."""


class Plan(NamedTuple):
    result: Distribution
    """What the dice come to, given that there is an extra six."""
    first: Mapping[int, str]
    """For each number of extra sixes thrown, "plus" or "table" for the first of them."""
    later: Mapping[Position, str]
    """The later choices, wherever taking every +1 would not make success certain."""


@work.cached(4096)
def _options(at: Position) -> Mapping[str, Cases[Position]]:
    result, hand, running = at
    if running:
        on, out = Position(result + 1, hand, running), Position(result, hand)
        return {"run": Cases({on: 1, out: SIX - 1})}
    table = gathered(
        (Position(result + (row.bonus or 0), left, row.runs_on), chance)
        for row, left, chance in table_roll(hand)
    )
    return {"plus": sure(Position(result + PLUS, spent(hand))), "table": Cases.of(table)}


def best_plan(
    start: Mapping[Position, Fraction], worth: Callable[[int], Worth], forced: str | None = None
) -> Plan:
    """`worth` gives the chances of success and of a draw with a result. Success must reach 1.

    With `forced`, that is the choice for the first extra six, for better or worse.
    """
    worth = cache(worth)

    def turn(at: Position) -> Turn[Position, str] | None:
        only = forced if at in start else None
        if not only and (worth(at.with_pluses)[0] == 1 or not (at.hand.extra_sixes or at.running)):
            return None
        return Turn({only: _options(at)[only]} if only else _options(at))

    def tie_break(at: Position) -> Turn[Position, str] | None:
        """Only the options that are best for success."""
        if not (found := turn(at)) or len(options := found.options) == 1:
            return found
        best = max(chances := list(map(for_success.worth_of, options.values())))
        return Turn({k: options[k] for k, p in zip(options, chances, strict=True) if p == best})

    for_success = Play(Cases.of(start), turn, lambda end: worth(end.with_pluses)[0])
    play = Play(Cases.of(start), tie_break, lambda end: worth(end.with_pluses)[1])
    ends = play.endings.mapped(lambda end: (end.with_pluses, end.running))
    result = Distribution.mix(
        (sixes_in_a_row() + so_far if running else so_far, ways)
        for (so_far, running), ways in ends.ways.items()
    )
    first = {at.hand.extra_sixes: play.policy.get(at, "plus") for at in sorted(start)}
    later = {at: choice for at, choice in play.policy.items() if at not in start and not at.running}
    return Plan(result, first, later)
