"""Terms compiled to closures, each from the values of names to the cases of the result."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial
from operator import itemgetter
from typing import TypeVar, cast

from exactdice.distribution.cases import Cases, pay_for, sure
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.rolled import Rolled
from exactdice.distribution.tails import Open
from exactdice.figures import quoted
from exactdice.notation.evaluate.arithmetic import OF_VALUES, stretch_starts, stretches
from exactdice.notation.evaluate.calls import Calls
from exactdice.notation.evaluate.choosing import mean_of
from exactdice.notation.evaluate.code import (
    INSIDE,
    Code,
    Names,
    Place,
    Random,
    Sure,
    applied,
    bound,
    calculated,
    one_of,
    remembering,
    sure_values,
)
from exactdice.notation.evaluate.in_view import in_view
from exactdice.notation.evaluate.linear import LinearForms
from exactdice.notation.evaluate.lowering import Body
from exactdice.notation.evaluate.naming import is_long
from exactdice.notation.evaluate.picks import members_of, parts_of, single_members
from exactdice.notation.evaluate.pool_functions import PoolFunctions, as_pool, as_pools
from exactdice.notation.evaluate.scope import REUSED
from exactdice.notation.evaluate.strategy import Goal, Strategy
from exactdice.notation.evaluate.symmetry import ignores_faces, once_per_shape, rerolls, terms_of
from exactdice.notation.evaluate.terms import (
    Argument,
    Branch,
    Choose,
    ChooseFrom,
    Constant,
    Each,
    Invoke,
    Let,
    Make,
    Operation,
    Pattern,
    Repeat,
    Settle,
    Tally,
    Term,
    Throw,
    Variable,
)
from exactdice.notation.evaluate.unrolling import Unrolling, needed, needing
from exactdice.notation.evaluate.values import (
    Choice,
    Members,
    Option,
    Pending,
    State,
    Use,
    Value,
    are_seen,
    has_pools,
    tails_in,
)
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.tree import Expression, Pick, is_function
from exactdice.pools.pool import Pool, is_only_joined
from exactdice.pools.steps import COMPARISONS, Select
from exactdice.series import work

Found = TypeVar("Found")
Options = tuple[Mapping[Option, Cases[Value]], Members | None]
"""Those of a choice, and the pool that they are picked from."""


class Evaluator:
    def __init__(
        self,
        main: Term,
        bodies: Mapping[Use, Body],
        faint: Fraction | None = None,
        unrolling: Unrolling | None = None,
    ) -> None:
        self._main, self._pools = main, PoolFunctions(faint)
        self._namer, self._unrolls = self._pools.namer, unrolling is not None
        self._chooses = chooses = any(isinstance(term, Settle) for term in main.walk())
        self._calls = Calls(main, bodies, self._code, self._pools, unrolling)
        self._codes: dict[tuple[Term, Place], Code] = {}
        self._forgetters: list[Callable[[], None]] = [self._calls.forget]
        self._sure_option = cache(sure)
        self._allowance = work.left()
        self._ignores_faces = ignores_faces(main, bodies)
        picks = chooses and any(isinstance(t, ChooseFrom) for t in terms_of(main, bodies))
        self._namer.lists_at_once = picks or (self._ignores_faces and rerolls(main, bodies))
        # Advice on a choice names the values that the player sees, so those are read whole.
        self._linear = LinearForms(self._code, self._calls, self._pools, tests=not chooses)
        self.player = self._calls.player

    def result(self) -> Cases[Value]:
        return self._blamed(self._main, self._code(self._main).cases)({})

    def call(self, state: State) -> Cases[Value]:
        """What it gives. A pool that picks dice is listed, so that picks of picks don't pile up."""

        def flattened(value: Value) -> Cases[Value]:
            picks = isinstance(value, Pool) and not is_only_joined(value)
            return self._namer.throws(as_pool(value)) if picks else sure(value)

        cases = self._calls.recursion.value(state)
        return cases.then(flattened) if has_pools(cases) else cases

    def _code(self, term: Term, place: Place = INSIDE) -> Code:
        if (term, place) not in self._codes:
            code = self._made(term, place)
            is_partial = self._unrolls and isinstance(code, Random)
            self._codes[term, place] = Random(needing(code.cases)) if is_partial else code
        return self._codes[term, place]

    def _part(self, term: Term, in_use: frozenset[str], place: Place = INSIDE) -> Code:
        """A part that uses fewer names than are in use round it remembers its answers."""
        code = self._code(term, place)
        if isinstance(code, Sure) or (term.names and term.names == in_use):
            return code
        run, used = self._blamed(term, code.cases), sorted(term.names)
        memo: dict[tuple[Value, ...], Cases[Value]] = {}
        self._forgetters.append(memo.clear)

        def remembered(names: Names) -> Cases[Value]:
            key = tuple([names[name] for name in used])
            found = memo.get(key)
            if found is None:
                found = run(names)
                if are_seen(key):
                    memo[key] = found
            return found

        return Random(remembered)

    def _parts(self, term: Term) -> list[Code]:
        return [self._operand(part, term.names) for part in term.parts]

    def _operand(self, term: Term, in_use: frozenset[str], place: Place = INSIDE) -> Code:
        code = self._part(term, in_use, place)
        return Random(needed(code.cases)) if self._unrolls and isinstance(code, Random) else code

    def _blamed(self, term: Term, run: Callable[..., Found]) -> Callable[..., Found]:
        """A refusal for work names the innermost term that would take half of all of it."""

        def watched(*given: object) -> Found:
            before = work.left()
            try:
                return run(*given)
            except work.WorkError as error:
                is_costly = 2 * (before - work.left() + error.steps) >= self._allowance
                if is_costly and term.node and not error.step:
                    error.step = quoted(canonical(term.node))
                raise

        return watched

    def _reused(self, run: Callable[..., Cases[Value]], *arguments: object) -> Cases[Value]:
        return self._namer.at(REUSED, run, *arguments)

    def _made(self, term: Term, place: Place) -> Code:
        match term:
            case Constant(value=value):
                return Sure(lambda _: value)
            case Variable(name=name):
                return Sure(itemgetter(name))
            case Argument(name=name):
                return Random(Sure(itemgetter(name)).cases)
            case Let():
                return self._let(term, place)
            case Branch():
                return self._branch(term, place)
            case Operation():
                return self._operation(term, place)
            case Each():
                return self._each(term)
            case Invoke():
                return self._calls.code(term, self._parts(term), place)
            case Throw() | Repeat():
                return self._thrown(term)
            case Make():
                return self._make(term)
            case Tally():
                return self._tally(term)
            case Pattern():
                return self._pattern(term)
            case ChooseFrom():
                return self._choose_from(term)
            case Choose():
                return self._choose(term)
        return self._settle(cast(Settle, term))

    def _let(self, term: Let, place: Place) -> Code:
        name, (first, second) = term.name, term.parts
        value = self._operand(first, term.names)
        inside = place._replace(last=(*place.last, name))
        body = self._by_shape(second, self._part(second, term.names | {name}, inside))

        def named(run: Callable[[Names], Found], names: Names, found: Value) -> Found:
            names[name] = found
            return run(names)

        if isinstance(value, Sure):
            given = value.value
            if isinstance(body, Sure):
                return Sure(lambda names: named(body.value, names, given(names)))
            return Random(lambda names: named(body.cases, names, given(names)))
        rest, cuts = body.cases, _cuts(name, second)

        def rolled(names: Names) -> Cases[Value]:
            cases = value.cases(names)
            if cuts and (isinstance(cases, Rolled) or cases.kinds == {int}):
                cases = _coarsened(cases, cuts)
            is_unseen = Open in cases.kinds or has_pools(cases) or is_long(cases)
            if isinstance(body, Sure) and not is_unseen:
                return cases.mapped(partial(named, body.value, names), second.length)
            if isinstance(body, Sure) and (throws := self._namer.few_throws(cases)):
                return throws.mapped(partial(named, body.value, names), second.length)
            earlier = place.last if Open in cases.kinds else ()
            last = [tail for n in earlier for tail in tails_in(names[n]) if tail.name == n]
            return self._namer.bind(cases, partial(named, rest, names), name, second.length, last)

        return Random(rolled)

    def _by_shape(self, term: Term, code: Code) -> Code:
        if term.is_pool or not self._ignores_faces:
            return code
        if isinstance(code, Sure):
            return Sure(once_per_shape(code.value, term.names))
        return Random(once_per_shape(code.cases, term.names))

    def _branch(self, term: Branch, place: Place) -> Code:
        test = self._operand(term.parts[0], term.names)
        then, otherwise = (self._part(part, term.names, place) for part in term.parts[1:])
        first, second = then.cases, otherwise.cases
        if isinstance(test, Sure):
            is_tally = isinstance(term.parts[0], Tally)
            fused = is_tally and self._linear.fused(Operation("truth", term.parts[0]), test)
            holds = (fused or test).value
            if isinstance(then, Sure) and isinstance(otherwise, Sure):
                yes, no = then.value, otherwise.value
                return Sure(lambda names: yes(names) if holds(names) else no(names))
            return Random(lambda names: first(names) if holds(names) else second(names))

        def branched(names: Names) -> Cases[Value]:
            truths = calculated(self._namer, "truth", term, test.cases(names))
            parts = [((first if truth else second)(names), n) for truth, n in truths.ways.items()]
            return one_of(parts, truths.all_ways)

        return Random(branched)

    def _operation(self, term: Operation, place: Place) -> Code:
        added = {"+": 2, "-": 1}.get(term.name, 0)
        chooses = added and self._chooses and self._calls.chooses(term)
        if place.family is None and not chooses:
            added = 0
        if self._unrolls and all(self._calls.comes_round(p, place.family) for p in term.parts):
            added = 0  # Both are given what is known so far, which is quicker than a chain.
        parts = [
            self._operand(part, term.names, Place(place.family) if index < added else INSIDE)
            for index, part in enumerate(term.parts)
        ]
        if added and (chooses or self._calls.comes_round(term, place.family)):
            return self._calls.added(term, parts[0], parts[1], place.family)
        if (values := sure_values(parts)) is None:
            calculate = partial(calculated, self._namer, term.name, term)
            return Random(applied(calculate, [part.cases for part in parts]))
        plain = Sure(applied(OF_VALUES[term.name], values))
        fused = self._linear.fused(term, plain) if term.reads_a_pool else None
        return Sure(self._blamed(term, fused.value)) if fused else plain

    def _thrown(self, term: Throw | Repeat) -> Code:
        count, *others = (code.cases for code in self._parts(term))
        if isinstance(term, Repeat):
            # No rolls at all need nothing of the member.
            others = [self._part(term.parts[1], term.names).cases]

        def rolled(names: Names, number: Value, *sides: Value) -> Cases[Value]:
            amount: Value | Distribution = number
            if isinstance(number, Open):
                amount = self._namer.spent(number, term)
            if isinstance(term, Repeat):
                return self._pools.repeated(amount, partial(self._reused, others[0], names))
            return self._pools.thrown(term, amount, *sides)

        def run(names: Names) -> Cases[Value]:
            sides = [run(names) for run in others if isinstance(term, Throw)]
            return bound(self._namer, term, [count(names), *sides], partial(rolled, names))

        return Random(run)

    def _make(self, term: Make) -> Code:
        make, parts = partial(self._pools.made, term), self._parts(term)
        if term.how != "draw" and (values := sure_values(parts)) is not None:
            return Sure(applied(remembering(make), values))

        def run(*operands: Cases[Value]) -> Cases[Value]:
            pools, numbers = list(map(as_pools, operands[: term.pools])), operands[term.pools :]
            looks = isinstance(term.how, Select) or term.how in ("draw", "copies")
            looks = looks or any(Open in n.kinds for n in numbers)
            return bound(self._namer, term, [*pools, *numbers], lambda *v: sure(make(*v)), looks)

        return Random(applied(run, [part.cases for part in parts]))

    def _tally(self, term: Tally) -> Code:
        request, parts = partial(self._pools.tallied, term), self._parts(term)

        def read(*values: Value) -> Value:
            if term.how == "sum" and not isinstance(values[0], Pool):
                return values[0]
            return self._pools.reader.total([(1, *request(*values))])

        if (values := sure_values(parts)) is not None:
            return Sure(applied(remembering(self._blamed(term, read)), values))

        def total(*values: Value) -> Cases[Value]:
            if term.how == "sum" and not isinstance(values[-1], Pool):
                return sure(values[-1])
            return self._pools.total(*request(values[-1], *values[:-1]), term)

        def run(pool: Cases[Value], *numbers: Cases[Value]) -> Cases[Value]:
            if term.how == "sum" and not has_pools(pool):
                return pool
            if any(Open in number.kinds for number in numbers):
                return bound(
                    self._namer, term, [as_pools(pool), *numbers], lambda *v: sure(read(*v))
                )
            # With the pool rolled first, its readings for all these numbers would be joined.
            return bound(self._namer, term, [*numbers, as_pools(pool)], total, False)

        return Random(applied(run, [part.cases for part in parts]))

    def _pattern(self, term: Pattern) -> Code:
        def read(*values: Value) -> Value:
            return self._pools.reader.pattern(term.name, *map(as_pool, values))

        def run(*pools: Cases[Value]) -> Cases[Value]:
            return bound(self._namer, term, list(map(as_pools, pools)), lambda *v: sure(read(*v)))

        parts = self._parts(term)
        if (values := sure_values(parts)) is not None:
            return Sure(applied(remembering(self._blamed(term, read)), values))
        return Random(applied(run, [part.cases for part in parts]))

    def _each(self, term: Each) -> Code:
        def scored(pool: Cases[Value], *outer: Value) -> Cases[Value]:
            def rule(face: Value) -> Cases[Value]:
                return self._reused(self._calls.call, term, False, face, *outer)

            return self._pools.each(pool, rule, term)

        def run(pool: Cases[Value], *outer: Cases[Value]) -> Cases[Value]:
            return bound(self._namer, term, outer, partial(scored, as_pools(pool)))

        return Random(applied(run, [part.cases for part in self._parts(term)]))

    def _choose(self, term: Choose) -> Code:
        parts = self._parts(term)
        runs = list(enumerate(map(self._option, parts), 1))

        def options(names: Names) -> Options:
            return {number: run(names) for number, run in runs}, None

        if sure_values(parts):
            return self._facing(term, options)
        return Random(self._facing(term, partial(self._namer.at, REUSED, options)).cases)

    def _option(self, code: Code) -> Callable[[Names], Cases[Value]]:
        """Many choices may offer one call or number, and it is valued once for them all."""
        return applied(self._sure_option, [code.value]) if isinstance(code, Sure) else code.cases

    def _choose_from(self, term: ChooseFrom) -> Code:
        """Many pools have a part in common, and the body is followed once for each part."""
        (pool, body), name = term.parts, term.pick.name
        run, used = self._blamed(body, self._option(self._code(body))), sorted(body.names - {name})
        given, reader = cast(Sure, self._code(pool)).value, self._pools.reader
        picks_of = single_members if term.pick.how == "one" else parts_of
        picks = cache(lambda shown: (members := members_of(shown), picks_of(members)))
        memos: dict[tuple[Value, ...], dict[Option, Cases[Value]]] = {}
        self._forgetters.append(memos.clear)

        def options(names: Names) -> Options:
            members, picked = picks(reader.listed(as_pool(given(names))))
            key = tuple([names[other] for other in used])
            known = memos.setdefault(key, {}) if are_seen(key) else {}
            work.spend(work.PAIR * len(picked))
            for option, value in picked.items():
                if option not in known:
                    pay_for(1, body.length)
                    names[name] = value
                    known[option] = run(names)
            return {option: known[option] for option in picked}, members

        return Random(self._facing(term, partial(self._namer.at, REUSED, options)).cases)

    def _facing(self, term: Choose, options: Callable[[Names], Options]) -> Sure:
        node, used = cast(Expression, term.node), sorted(term.names)
        is_opposed = node.is_opposed if isinstance(node, Pick) else is_function(node, "oppose")
        view = in_view(term.parts, term.names, self._code)

        def run(names: Names) -> Value:
            found = options(names)
            values = tuple([names[name] for name in used])
            if are_seen(values):
                return Pending(Choice(node, is_opposed, partial(view, values), *found))
            seen = view(values)  # What has been read of a pool is known only while it is held.
            choice = Choice(node, is_opposed, lambda: seen, *found)
            return Pending(self.player.facing(choice))

        return Sure(run)

    def _settle(self, term: Settle) -> Code:
        result, *goal = (part.cases for part in self._parts(term))
        used = sorted({name for part in term.parts[1:] for name in part.names})
        view = in_view(term.parts[1:], frozenset(used), self._code)

        def chance(test: str, targets: list[Cases[Value]], value: Value) -> Fraction:
            truths = calculated(self._namer, test, term, sure(value), *targets)
            return Fraction(truths.ways.get(1, 0), truths.all_ways)

        def report(targets: list[Cases[Value]], strategy: Strategy) -> Cases[Value]:
            def lead() -> Cases[Value]:
                return calculated(self._namer, "-", term, strategy.results(), *targets)

            if term.gives == "verdict":
                return strategy.verdicts()
            listed = lead if term.gives == "lead" else strategy.results
            may_wait = term is self._main and not any(target.lost for target in targets)
            return strategy.put_off(listed) if may_wait else listed()

        def run(names: Names) -> Cases[Value]:
            if self.player.has_judged_early:
                # What was remembered holds choices that were made for another goal.
                for forget in self._forgetters:
                    forget()
            targets = [self._reused(target, names) for target in goal]
            worth = partial(chance, term.test, targets) if term.test else mean_of
            draws = partial(chance, "=", targets) if term.gives == "lead" else None
            self.player.goal = Goal(worth, -1 if term.wants_low else 1, not term.test, draws)
            start, seen = result(names), view(tuple([names[name] for name in used]))
            return self.player.settled(start, seen, partial(report, targets))

        return Random(run)


def _cuts(name: str, body: Term) -> list[int]:
    """The plain numbers that a name is compared with, if that is all that is done with it."""
    cuts = []
    for term in body.walk():
        if isinstance(term, Choose | Settle) and name in term.names:
            return []
        if any(isinstance(part, Variable) and part.name == name for part in term.parts):
            values = [part.value for part in term.parts if isinstance(part, Constant)]
            is_test = isinstance(term, Operation) and term.name in COMPARISONS
            if not (is_test and values and isinstance(values[0], int)):
                return []
            cuts.append(values[0])
    return cuts


def _coarsened(cases: Cases[Value], cuts: list[int]) -> Cases[Value]:
    """One value stands for all that fare alike."""
    starts = stretch_starts(cuts)
    if isinstance(cases, Rolled):
        return Cases.of(stretches(cases.roll, starts))
    starts.insert(0, starts[0] - 1)
    return cases.mapped(lambda value: starts[max(bisect_right(starts, cast(int, value)) - 1, 0)])
