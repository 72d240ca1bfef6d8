"""Rules that call themselves. Their arguments are the states of a chain.

Where a call is the result, or is added to the rest of it, it stands in the cases as `Pending`, and
may come back to the same arguments. One step of `f(n) = if n = 0 then 0 else 1 + f(n - 1d2 + 1)`
from f(3) is "1 + f(3)" or "1 + f(2)", each in one way, and the solver takes it from there.

Any other call, as in `max(f(n-1), 1d6)`, must be worked out before the one that needs it. That one
is put aside on a stack of our own, so that a rule may go thousands of calls deep.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from operator import add
from typing import NamedTuple, cast

from exactdice import limits
from exactdice.distribution.cases import Cases, mixed, sure
from exactdice.distribution.rolled import Rolled, cases_of, distribution_of
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted
from exactdice.notation.evaluate.unrolling import UnendingError, Unrolling, unresolved
from exactdice.notation.evaluate.values import Pending, State, Use, Value
from exactdice.notation.syntax.tree import shown
from exactdice.pools.pool import Pool
from exactdice.series import work
from exactdice.solve.chains import NeverEndsError, endings
from exactdice.solve.totals import Move, Moves, total


class _Needs(Exception):
    def __init__(self, state: State) -> None:
        self.state = state


class _Job(NamedTuple):
    asker: State | None
    left: list[State]
    reached: set[State]


def _parted(value: Value) -> tuple[State | None, Value]:
    """Where it leads, and what it adds. Only best play looks inside a choice that it leads to."""
    return cast("tuple[State, Value]", value) if isinstance(value, Pending) else (None, value)


def by_state(cases: Cases[Value]) -> dict[State | None, Cases[Value]]:
    """What is added on the way to each state, and under None the results that need no more."""
    found = defaultdict[State | None, dict[Value, int]](dict)
    for value, ways in cases.ways.items():
        state, added = _parted(value)
        found[state][added] = ways
    return {state: Cases(ways) for state, ways in found.items()}


def moves_in(cases: Cases[Value]) -> Moves[State]:
    if isinstance(cases, Rolled):
        return Moves([Move(None, 1, cases.roll)], 1)
    moves = []
    for value, ways in cases.ways.items():
        after, added = _parted(value)
        moves.append(
            Move(after, ways, added if type(added) is int else distribution_of(sure(added)))
        )
    return Moves(moves, cases.all_ways)


class Recursion:
    def __init__(
        self,
        follow: Callable[[State], Cases[Value]],
        family: Mapping[Use, Hashable],
        unrolling: Unrolling | None,
    ) -> None:
        """Rules that can call each other are of one family."""
        self._follow, self._family, self._unrolling = follow, family, unrolling
        self._steps: dict[State, Cases[Value]] = {}
        self._solved: dict[State, Cases[Value]] = {}
        self._asking: dict[Hashable, State] = {}
        self._coming_back: set[tuple[State | None, State]] = set()
        self._most_states = limits.STATES * work.effort()

    def comes_back(self, state: State) -> bool:
        """Whether it has been found to lead back to the state that is being followed."""
        return (self._asking.get(self._family[state.use]), state) in self._coming_back

    def value(self, state: State) -> Cases[Value]:
        if state not in self._solved:
            if self.comes_back(state):
                if self._unrolling:
                    return self._unrolling.so_far(state)
                raise UnendingError(
                    f"The call {state} comes back to the same arguments, and may never end, or "
                    "ends too slowly to be followed. It is solved exactly if each path holds only "
                    "one such call, as the result or added to the rest of it."
                )
            if self._family[state.use] in self._asking:
                raise _Needs(state)
            try:
                self._solve(state)
            except NeverEndsError as error:
                stuck = _parted(cast(Value, error.state))[0] or error.state
                raise ExactDiceError(
                    f"This rule may never end: no roll leads out of {stuck}."
                ) from None
            finally:
                self._asking.pop(self._family[state.use], None)
        return self._solved[state]

    def step(self, state: State) -> Cases[Value]:
        if (found := self._steps.get(state)) is None:
            if len(self._steps) >= self._most_states:
                raise self._too_many(state)
            found = self._steps[state] = self._followed(state)
        return found

    def _followed(self, state: State) -> Cases[Value]:
        if not self._unrolling:
            return self._follow(state)
        cases = unresolved() if self._unrolling.is_too_deep(state) else self._follow(state)
        for value, ways in cases.ways.items() if Pending in cases.kinds else ():
            if later := _parted(value)[0]:
                self._unrolling.leads(state, later, cases.all_ways // ways)
        return cases

    def forget(self) -> None:
        self._steps.clear()

    def _solve(self, root: State) -> None:
        family, jobs = self._family[root.use], {root: _Job(None, [root], {root})}
        while jobs:
            wanted = next(reversed(jobs))
            _, left, reached = jobs[wanted]
            try:
                while left:
                    self._asking[family] = left[-1]
                    new = [state for state in self._next(left[-1]) if state not in reached]
                    left[-1:] = new
                    reached.update(new)
                    if len(reached) > self._most_states:
                        raise self._too_many(root)
            except _Needs as needs:
                if len(jobs) >= self._most_states:
                    raise self._too_many(root) from None
                if needs.state not in jobs:
                    if self._unrolling:
                        self._unrolling.leads(left[-1], needs.state)
                    jobs[needs.state] = _Job(left[-1], [needs.state], {needs.state})
                    continue
                # A cycle. Each call on it is marked, so that its asker can wait for it instead.
                self._coming_back.add((left[-1], needs.state))
                while next(reversed(jobs)) != needs.state:
                    state, job = jobs.popitem()
                    self._coming_back.add((job.asker, state))
                continue
            self._solved[wanted] = self._absorbed(wanted, reached)
            jobs.popitem()

    def _cases(self, state: State) -> Cases[Value]:
        return self._solved.get(state) or self.step(state)

    def _next(self, state: State) -> Mapping[State, None]:
        cases = self._cases(state)
        values = cases.ways if Pending in cases.kinds else ()
        later = {value.state: None for value in values if type(value) is Pending}
        return cast("Mapping[State, None]", later)

    def _absorbed(self, root: State, reached: set[State]) -> Cases[Value]:
        first = self._cases(root)
        if Pending not in first.kinds:
            return first
        parts = by_state(first)
        later = [self._solved.get(state) if state else sure(0) for state in parts]
        if all(found and found.kinds == {int} for found in (*later, *parts.values())):
            pairs = zip(parts.values(), filter(None, later), strict=True)
            sums = [(added.combined(add, found), added.all_ways) for added, found in pairs]
            return mixed(sums, first.all_ways)
        steps = (cases for cases in map(self._cases, reached) if Pending in cases.kinds)
        if any(type(v) is Pending and v.added != 0 for cases in steps for v in cases.ways):
            return self._total(root, reached)
        start: Cases[Value] = sure(Pending(root))
        return endings(start, lambda v: self._cases(at) if (at := _parted(v)[0]) else None)

    def _total(self, root: State, reached: set[State]) -> Cases[Value]:
        """An early round of unrolling leaves more unresolved than a Distribution may."""
        if self._unrolling and all(self._cases(state).kinds <= {Pending} for state in reached):
            return unresolved()
        cases: Cases[Value] = cases_of(total(root, lambda at: moves_in(self._cases(at))))
        return Cases(cases.ways, cases.all_ways) if self._unrolling and cases.lost else cases

    def _too_many(self, state: State) -> LimitError:
        advice = "Keep a running total out of its arguments: write 1 + f(), not f(n + 1)."
        if any(isinstance(argument, Pool) for argument in state.arguments):
            advice += " Give cards that it treats alike one face, as in {1:4, 0:48}."
        return UnendingError(
            f"The rule {quoted(shown(state.use.rule))} has more than {self._most_states:,} states, "
            f"or may never end. {advice} {work.excuse('It may just be large')}"
        )
