"""Calling a rule, and adding to a call that may come back."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import cast

from exactdice.distribution.cases import Cases, mixed, pay_for, sure
from exactdice.distribution.tails import Numeric, Open, Tangled
from exactdice.limits import RESULT
from exactdice.notation.evaluate.arithmetic import OF_VALUES
from exactdice.notation.evaluate.choosing import Player
from exactdice.notation.evaluate.code import (
    Code,
    Coder,
    Names,
    Place,
    Random,
    Sure,
    applied,
    bound,
    calculated,
    remembering,
    sure_values,
)
from exactdice.notation.evaluate.lowering import Body
from exactdice.notation.evaluate.pool_functions import PoolFunctions
from exactdice.notation.evaluate.recursion import Recursion, by_state
from exactdice.notation.evaluate.scope import is_free, is_held
from exactdice.notation.evaluate.terms import (
    Argument,
    Choose,
    ChooseFrom,
    Invoke,
    Let,
    Operation,
    Settle,
    Term,
    Throw,
    Variable,
    sunk,
)
from exactdice.notation.evaluate.unrolling import Unrolling
from exactdice.notation.evaluate.values import (
    Choice,
    Pending,
    State,
    Use,
    Value,
    are_seen,
    checked,
    made_choice,
)
from exactdice.pools.listing import throws_of
from exactdice.pools.pool import Pool, Shown, Thrown, simplified, sources
from exactdice.pools.steps import Explode
from exactdice.solve.graph import components

_CALL_STEPS = 40
_MOST_OPEN_CALLS = 30
_MOST_LISTED = 2000


class Calls:
    def __init__(
        self,
        main: Term,
        bodies: Mapping[Use, Body],
        code: Coder,
        pools: PoolFunctions,
        unrolling: Unrolling | None,
    ) -> None:
        self._bodies, self._code = bodies, code
        self._namer, self._reader = pools.namer, pools.reader
        self._results: dict[State, Cases[Value]] = {}
        self._naming_bodies: dict[Use, Body] = {}
        self._open_calls = 0
        self._family: dict[Use, int] = {}
        self._choosing: set[Use] = set()
        terms = {use: list(body.term.walk()) for use, body in bodies.items()}
        calls = {use: [t.use for t in terms[use] if isinstance(t, Invoke)] for use in terms}
        for number, group in enumerate(components(calls, calls.__getitem__)):
            chooses = any(isinstance(term, Choose) for use in group for term in terms[use])
            if chooses or any(self._choosing.intersection(calls[use]) for use in group):
                self._choosing.update(group)
            if len(group) > 1 or group[0] in calls[group[0]]:
                self._family.update(dict.fromkeys(group, number))
        self.recursion = Recursion(self._follow, self._family, unrolling)
        self.player = Player(self.recursion)
        self._may_be_endless = bool(self._family) and self._has_tails(main, terms)

    def _has_tails(self, main: Term, terms: Mapping[Use, list[Term]]) -> bool:
        """Whether dice explode, or what one loop gives may be handed to another."""
        entries = 0
        owned = [(self._family.get(use), inside) for use, inside in terms.items()]
        for own, inside in [(None, [*main.walk()]), *owned]:
            for term in inside:
                if isinstance(term, Throw) and any(isinstance(s, Explode) for s in term.steps):
                    return True
                entries += isinstance(term, Invoke) and self._family.get(term.use, own) != own
        return entries > 1

    def forget(self) -> None:
        self._results.clear()
        self.recursion.forget()

    def code(self, term: Invoke, arguments: list[Code], place: Place) -> Code:
        use, values = term.use, sure_values(arguments)
        is_recursive = use in self._family
        may_wait = is_recursive and (place.family == self._family[use] or use in self._choosing)
        body = None if is_recursive else self._code(self._bodies[use].term)
        if values is not None and isinstance(body, Sure):
            return Sure(applied(remembering(partial(_computed, self._bodies[use], body)), values))
        has_pools = any(part.is_pool for part in term.parts)
        if values is not None and may_wait and not (has_pools or self._may_be_endless):
            return Sure(applied(partial(_waiting, use), values))
        call = partial(self.call, term, may_wait)
        if values is not None:
            return Random(applied(call, values))

        def rolled(*parts: Cases[Value]) -> Cases[Value]:
            if may_wait and all(part.kinds == {int} for part in parts):
                found: Cases[tuple[Value, ...]] = sure(())
                for part in parts:
                    found = found.combined(lambda earlier, value: (*earlier, value), part)
                return found.mapped(lambda given: _waiting(use, *given), 15)
            return bound(self._namer, term, parts, call, holds_pools=False)

        return Random(applied(rolled, [code.cases for code in arguments]))

    def call(self, term: Invoke, may_wait: bool, *values: Value) -> Cases[Value]:
        """If it may wait, the call can stand among the cases as it is."""
        if term.use not in self._family:
            state = State(term.use, values)
            if (found := self._results.get(state)) is None:
                found = self._namer.at(term, self._follow, state)
                if _is_a_state(*values):
                    self._results[state] = found
            return found
        state = State(term.use, tuple(map(self._argument, values)))
        if _is_a_state(*state.arguments):
            return sure(Pending(state)) if may_wait else self.recursion.value(state)
        # What is unseen is no state, but the rule may well end without ever seeing all of it.
        if self._open_calls >= _MOST_OPEN_CALLS:
            raise Tangled
        self._open_calls += 1
        try:
            cases = self._namer.at(term, self._follow, state)
        finally:
            self._open_calls -= 1
        return cases if may_wait else self._worked_out(cases)

    def _argument(self, value: Value) -> Value:
        """Of a pool, the named dice are listed if they are few, and new dice stay unthrown."""
        if not isinstance(value, Pool):
            return value if isinstance(value, str) else checked(value)
        if isinstance(value, Shown) or is_free(value):
            return value
        if not is_held(value):
            return simplified(
                value.with_parts([cast(Pool, self._argument(p)) for p in value.parts])
            )
        is_endless = any(dice.is_endless for dice in sources(value))
        is_last_chance = self._open_calls == _MOST_OPEN_CALLS
        if is_last_chance or (
            not is_endless and throws_of(value, self._reader.faces) <= _MOST_LISTED
        ):
            return self._namer.seen(value)
        return value

    def _follow(self, state: State) -> Cases[Value]:
        is_seen = are_seen(state.arguments)
        parameters, term = self._bodies[state.use] if is_seen else self._naming_pools(state.use)
        pay_for(1, _CALL_STEPS + term.length)
        body = self._code(term, Place(self._family.get(state.use))).cases
        names = dict(zip(parameters, state.arguments, strict=True))
        # Only a state is the same each time that the rule is followed again.
        site = state if is_seen or _is_a_state(*state.arguments) else None
        return self._namer.at(site, body, names)

    def _naming_pools(self, use: Use) -> Body:
        """The rule, as if it named each pool that it is handed: as late and briefly as can be.

        Where dice are picked, it is named first, so that all the rest is followed once per throw.
        """
        if use not in self._naming_bodies:
            parameters, term = self._bodies[use]
            pools = {t.name for t in term.walk() if isinstance(t, Variable) and t.is_pool}
            handed = tuple(f"{name}#handed" if name in pools else name for name in parameters)
            named = Let if any(isinstance(t, ChooseFrom) for t in term.walk()) else sunk
            for name, given in zip(parameters, handed, strict=True):
                term = named(name, Argument(given), term) if name in pools else term
            self._naming_bodies[use] = Body(handed, term)
        return self._naming_bodies[use]

    def _worked_out(self, cases: Cases[Value]) -> Cases[Value]:
        def result(state: State | None, added: Cases[Value]) -> Cases[Value]:
            if state is None:
                return added
            value = self.recursion.value(state)
            is_alone = added.ways.keys() == {0}
            return value if is_alone else calculated(self._namer, "+", state, value, added)

        if Pending not in cases.kinds:
            return cases
        parts = [(result(state, added), added.all_ways) for state, added in by_state(cases).items()]
        return mixed(parts, cases.all_ways)

    def plain_rule(self, use: Use) -> Body | None:
        """The rule, unless it can call itself."""
        return None if use in self._family else self._bodies[use]

    def comes_round(self, term: Term, family: Hashable) -> bool:
        """Whether it calls a rule of that family."""
        calls = (t for t in term.walk() if isinstance(t, Invoke))
        return family is not None and any(self._family.get(t.use) == family for t in calls)

    def chooses(self, term: Term) -> bool:
        """Whether it leaves a choice to be made."""
        terms = list(term.walk())
        return not any(isinstance(t, Settle) for t in terms) and any(
            isinstance(t, Choose) or (isinstance(t, Invoke) and t.use in self._choosing)
            for t in terms
        )

    def added(self, term: Operation, left: Code, right: Code, family: Hashable) -> Code:
        """Either side may hold a choice, and one side a call that comes back."""
        plus = partial(_plus, OF_VALUES[term.name])
        calls = [self.comes_round(part, family) for part in term.parts]
        choices = list(map(self.chooses, term.parts))
        if (values := sure_values([left, right])) and not (all(calls) or all(choices)):
            return Sure(applied(plus, values))
        first, second = left.cases, right.cases

        def run(names: Names) -> Cases[Value]:
            waiting, other = first(names), second(names)
            if Pending in other.kinds and choices[1]:
                if is_first := Pending not in waiting.kinds or (calls[1] and not calls[0]):
                    waiting, other = other, waiting
                other = self.player.apart(other, is_first) if Pending in other.kinds else other
            elif Pending in other.kinds:
                states = by_state(waiting) if Pending in waiting.kinds else ()
                if not any(map(self.recursion.comes_back, filter(None, states))):
                    waiting, other = other, waiting
                other = self._worked_out(other)
            if Pending not in waiting.kinds:
                return calculated(self._namer, term.name, term, waiting, other)
            if other.kinds == {int} and waiting.kinds == {Pending}:
                return waiting.combined(plus, other)
            found: list[tuple[Cases[Value], int]] = []
            for state, added in by_state(waiting).items():
                total = calculated(self._namer, term.name, term, added, other)
                if state:
                    total = total.mapped(partial(_pending, state))
                found.append((total, added.all_ways))
            return mixed(found, waiting.all_ways)

        return Random(run)


def _computed(rule: Body, body: Sure, *values: Value) -> Value:
    """A rule that rolls nothing is a plain function."""
    pay_for(1, _CALL_STEPS + rule.term.length)
    return body.value(dict(zip(rule.parameters, values, strict=True)))


def _is_a_state(*values: Value) -> bool:
    """Whether they depend on nothing that is named and unseen."""
    return are_seen(values) or all(
        _is_unnamed(value) if isinstance(value, Pool) else type(value) is not Open
        for value in values
    )


def _is_unnamed(pool: Pool) -> bool:
    if pool.parts:
        return pool.is_plain and all(map(_is_unnamed, pool.parts))
    return pool.is_plain and not (isinstance(pool, Thrown) and pool.is_held)


def _waiting(use: Use, *values: Value) -> Pending:
    for value in values:
        if type(value) is not int or not -RESULT <= value <= RESULT:
            if isinstance(value, Open):
                raise Tangled
            if not isinstance(value, str):
                checked(value)
    return Pending(State(use, values))


def _pending(state: State | Choice, added: Value) -> Pending:
    """A tail that is added to a choice already made must meet that tail within its option."""
    if isinstance(added, Open) and (made := made_choice(state)):
        option, cases = made
        cases = cases.mapped(partial(_plus, OF_VALUES["+"], added))
        return Pending(replace(cast(Choice, state), options={option: cases}))
    return Pending(state, cast(Numeric, added))


def _plus(rule: Callable[..., Value], left: Value, right: Value) -> Value:
    if type(left) is Pending:
        return _pending(left.state, rule(left.added, right))
    if type(right) is Pending:
        return _pending(right.state, rule(left, right.added))
    return rule(left, right)
