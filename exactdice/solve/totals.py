"""The distribution of all that a chain adds up on its way to the end."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import Generic, NamedTuple

from exactdice.distribution.cases import Cases
from exactdice.distribution.closed import Closed, checked
from exactdice.distribution.distribution import Distribution, _form_of, _held_as, truncated
from exactdice.distribution.form import Bounds, Envelope, Finite, constant
from exactdice.distribution.recipe import Estimated, Recipe, UnknownTailError
from exactdice.errors import LimitError
from exactdice.series import work
from exactdice.series.weights import Weights
from exactdice.solve.chains import NeverEndsError, require_an_end
from exactdice.solve.closed_form import generating_function
from exactdice.solve.graph import State, components
from exactdice.solve.listing import Sweep, followed
from exactdice.solve.moments import Moments
from exactdice.solve.scored_chain import END, START, Edge, ScoredChain

_EDGE = 1000


class Move(NamedTuple, Generic[State]):
    after: State | None
    """None is the end."""
    ways: int
    added: int | Distribution


class Moves(NamedTuple, Generic[State]):
    """Their ways add up to less than `all_ways` where a faint tail was not followed."""

    moves: Sequence[Move[State]]
    all_ways: int


def total(start: State, step: Callable[[State], Moves[State]]) -> Distribution:
    """All that is added from the start to the end, worked out only as far as it is asked.

    It has bounds in place of exact chances if a move has, or if a loop adds both up and down.
    """
    scored = _explored(start, step)
    if any(row.lost for row in scored.rows.values()) or any(r.known < 1 for r in scored.rolls):
        stand_in, known = followed(scored)
        return truncated(_held_as(stand_in), known)
    roll = Total(scored)
    if roll.ends == (None, None):
        return _held_as(work.attempt(roll.closed) or Estimated(roll, *followed(scored)))
    return _held_as(roll if None in roll.ends else work.if_quick(roll.listed) or roll)


def _explored(start: State, step: Callable[[State], Moves[State]]) -> ScoredChain:
    states, numbers = {START: start}, {None: END, start: START}
    edges: dict[int, list[Edge]] = {}
    rows: dict[int, Cases[int]] = {}
    number_form = cache(constant)

    def following(number: int) -> Iterable[int]:
        moves, all_ways = step(states[number])
        work.spend(_EDGE * len(moves))
        edges[number], reached = [], defaultdict[int, int](int)
        for after, ways, added in moves:
            if ways:
                if (place := numbers.get(after)) is None:
                    assert after is not None
                    place = numbers[after] = len(numbers)
                    states[place] = after
                form = _form_of(added) if isinstance(added, Distribution) else number_form(added)
                edges[number].append(Edge(place, ways, form))
                reached[place] += ways
        rows[number] = Cases(dict(reached), all_ways)
        return filter(None, reached)

    order = components([START], following)
    try:
        require_an_end([START], order, rows)
    except NeverEndsError as stuck:
        raise NeverEndsError(next(s for n, s in states.items() if n == stuck.state)) from None
    return ScoredChain(edges, rows, order)


class Total(Recipe):
    """A total whose mean, windows and closed form are each found without the others."""

    has_mean_of_parts = True

    def __init__(self, scored: ScoredChain) -> None:
        super().__init__(*scored.rolls, settings=scored)
        self._scored, self._moments = scored, Moments(scored)
        self._swept: Sweep | None = None

    def _find_ends(self) -> tuple[int | None, int | None]:
        low, high = (self._scored.floors[sign].least.get(START) for sign in (1, -1))
        return low, None if high is None else -high

    def _sweep(self, low: int, high: int) -> Sweep:
        """From the nearer end. One that is refused halfway is spoilt, so none is kept meanwhile."""
        rises = self.low is not None and (self.high is None or high - self.low <= self.high - low)
        sign, last = (1, high) if rises else (-1, low)
        swept, self._swept = self._swept, None
        return swept if swept and swept.extend(sign, last) else Sweep(self._scored, sign, last)

    def _find_window(self, low: int, high: int) -> Finite:
        return self._sweep(low, high).window()

    def _as_cheap(self, low: int, high: int) -> tuple[int, int]:
        if self.high is None and self.low is not None:
            return self.low, high
        return (low, self.high) if self.low is None and self.high is not None else (low, high)

    def _cheapest(self, low: int, high: int) -> Finite | Closed:
        """The cost of a sweep can be foreseen, so the closed form may first try for less."""
        closed_this_far = partial(self._closed_over, low, high)
        # A sweep has to list each roll that is added, which a closed form takes as it is.
        is_promising = self._closed or not all(isinstance(part, Finite) for part in self.parts)
        if is_promising and (quick := work.if_quick(closed_this_far)):
            return quick
        try:
            with work.Share(work.left() // 4 // work.effort()):
                sweep = self._sweep(low, high)
                cost = sweep.forecast()
        except LimitError:
            return work.either(closed_this_far, lambda: self._find_window(low, high))
        allowance = cost // 4 if cost < 2 * work.left() else cost
        with suppress(LimitError), work.Share(allowance // work.effort()):
            return closed_this_far()
        work.expect(cost // 2)
        window, self._swept = sweep.window(), sweep
        return window

    def _find_weights(self) -> Weights:
        if self._scored.floors[1].sinking & self._scored.floors[-1].sinking:
            raise LimitError("A loop that adds both up and down has no closed form.")
        return checked(generating_function(self._scored))

    def mean(self) -> Fraction:
        return self._moments.mean

    def variance(self) -> Fraction:
        return self._moments.mean_square - self.mean() ** 2

    def _find_mean(self, slack: Fraction) -> Bounds:
        return self.mean(), self.mean()

    def envelope(self, share: Fraction) -> Envelope:
        if self.ends == (None, None):
            raise UnknownTailError
        low, high = self.quantile(share / 2), self.quantile(1 - share / 2)
        window = self.window(low - 1, high + 1)
        inside = window.ways_in(range(low, high + 1))
        return Envelope.beyond(
            max(-low, high, 1), inside, window.all_ways, self._moments.mean_square
        )
