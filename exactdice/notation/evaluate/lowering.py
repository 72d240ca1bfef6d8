"""From a program's tree to its terms. Dice stay a pool only where something reads them as one."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from exactdice.errors import ExactDiceError
from exactdice.figures import quoted
from exactdice.notation.evaluate.terms import (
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
    Tally,
    Term,
    Throw,
    Variable,
    sunk,
)
from exactdice.notation.evaluate.values import RULED_OUT, Named, Use
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    POOL_MAKERS,
    Arithmetic,
    Block,
    Call,
    Comparison,
    Copies,
    Criterion,
    Definition,
    Dice,
    Expression,
    Fields,
    Function,
    Group,
    If,
    Logic,
    Name,
    Negative,
    Number,
    Pick,
    Text,
    addends,
    is_counted,
    role,
    shown,
)
from exactdice.pools.steps import Count, Keep, Select


class Body(NamedTuple):
    parameters: tuple[str, ...]
    term: Term


class Lowering:
    def __init__(self, results: Results, *, is_eager: bool) -> None:
        """If it is eager, every roll that is compared is named, and as early as it is written."""
        self._program, self._results, self._is_eager = results.program, results, is_eager
        self._outer: dict[Use, tuple[str, ...]] = {}
        self._taken: dict[Use, set[tuple[str, ...]]] = {}
        """The outer names that this pass has handed to each rule."""
        self._fresh = count()
        self._pool_names: set[str] = set()
        self.bodies: dict[Use, Body] = {}

    def whole(self, ending: Callable[[], Term]) -> Term:
        """A pass may find more names that are pools, or that a rule uses, and need another."""
        while True:
            pools, self._taken = set(self._pool_names), {}
            self.bodies = {}
            main = self._defined(self._program.definitions, ending())
            while use := next((use for use in self._taken if use not in self.bodies), None):
                _, parameters, value = self._results.definitions[use.rule]
                body = self.term(value, as_pool=use.as_pool)
                self._outer[use] = tuple(sorted(body.names.difference(parameters or ())))
                self.bodies[use] = Body((*(parameters or ()), *self._outer[use]), body)
            is_whole = all(taken == {self._outer[use]} for use, taken in self._taken.items())
            if is_whole and pools == self._pool_names:
                break
        for name in main.names:
            raise ExactDiceError(
                f"A rule is called before {quoted(shown(name))}, which it uses, is rolled."
            )
        return main

    def term(self, node: Expression, *, as_pool: bool = False) -> Term:
        term = self._term(node, as_pool)
        term.node = term.node or node
        if term.is_pool and not as_pool:
            term = Tally("sum", term)
            term.node = node if isinstance(node, Dice | Group) else Function("sum", (node,))
        return term

    def _term(self, node: Expression, as_pool: bool) -> Term:
        match node:
            case Number(value):
                return Constant(value)
            case Text(text):
                return Constant(Named(text))
            case Name(name):
                self._pool_names.update([name] if as_pool else [])
                return self._name(name)
            case Dice(number, _, steps, sides):
                parts = [self.term(part) for part in (number, sides) if part]
                return _counted(Throw(node, *parts), steps)
            case Arithmetic(sign, operands):
                return _chained(sign, list(map(self.term, operands)))
            case Negative(operand):
                return Operation("negative", self.term(operand))
            case Comparison("=" | "<>" as sign, left, right) if self._are_tokens(left, right):
                alike = Function("matches", (Function("join", (left, right)),))
                return self.term(Comparison(sign, alike, Number(2)))
            case Comparison(sign, left, right):
                return self.compared(sign, self.term(left), self.term(right))
            case Logic(word, operands):
                return self._logic(word, list(map(self.term, operands)))
            case If(arms, otherwise):
                term = self.term(otherwise, as_pool=as_pool)
                for test, then in reversed(arms):
                    term = self._branch(self.term(test), self.term(then, as_pool=as_pool), term)
                return term
            case Block(definitions, result):
                return self._defined(definitions, self.term(result, as_pool=as_pool))
            case Call(name, operands):
                takes = self._results.definitions[name].parameters or ()
                given = [self._value(*pair) for pair in zip(takes, operands, strict=True)]
                return Invoke(Use(name, as_pool), *given, *self._outer_names(Use(name, as_pool)))
            case Copies(member, number):
                return Make("copies", 1, self._member(member), self.term(number))
            case Fields(_, values):
                return Operation("fields", *map(self.term, values))
            case Group():
                return self._group(node, as_pool)
            case Pick():
                return self._pick(node)
        assert isinstance(node, Function)
        return self._function(node)

    def _are_tokens(self, *sides: Expression) -> bool:
        """Whether a drawn token is compared with a symbol, or with another that may be one."""
        draws = [side for side in sides if not isinstance(side, Text)]
        are_symbols = len(draws) == 1 or any(map(self._results.shows_symbols, draws))
        return are_symbols and all(map(self._results.is_one_draw, draws))

    def _pick(self, node: Pick) -> Term:
        """The pool is named, so that like throws share one choice wherever they come from."""
        self._pool_names.update([node.name] if node.how == "some" else [])
        name = f"#{next(self._fresh)}"
        choice = ChooseFrom(node, Variable(name, is_pool=True), self.term(node.body))
        return Let(name, self.term(node.pool, as_pool=True), choice)

    def _name(self, name: str) -> Term:
        return Variable(name, name in self._pool_names)

    def _value(self, name: str, node: Expression) -> Term:
        return self.term(node, as_pool=name in self._pool_names)

    def _defined(self, definitions: Sequence[Definition], body: Term) -> Term:
        for name, parameters, value in reversed(definitions):
            if parameters is None and name in body.names:
                body = (Let if self._is_eager else sunk)(name, self._value(name, value), body)
        return body

    def _outer_names(self, use: Use) -> list[Term]:
        self._taken.setdefault(use, set()).add(self._outer.setdefault(use, ()))
        return list(map(self._name, self._outer[use]))

    def _branch(self, test: Term, then: Term, otherwise: Term) -> Term:
        if self._is_eager and isinstance(test, Let):
            return Let(test.name, test.parts[0], self._branch(test.parts[1], then, otherwise))
        return Branch(test, then, otherwise)

    def given(self, term: Term) -> Term:
        """With the throws ruled out that fail the program's test, if it has one."""
        test = self._program.given
        return self._branch(self.term(test), term, Constant(RULED_OUT)) if test else term

    def _logic(self, word: str, tests: Sequence[Term]) -> Term:
        """As branches, so that a later test is made only where it matters."""
        true, false = Constant(1), Constant(0)
        if word == "not":
            return self._branch(tests[0], false, true)
        term: Term = true if word == "and" else false
        for test in reversed(tests):
            term = self._branch(test, *((term, false) if word == "and" else (true, term)))
        return term

    def compared(self, test: str, *sides: Term) -> Term:
        if not self._is_eager:
            return Operation(test, *sides)
        names = [f"#{next(self._fresh)}" for _ in sides]
        term: Term = Operation(test, *map(Variable, names))
        for name, side in reversed(list(zip(names, sides, strict=True))):
            term = Let(name, side, term)
        return term

    def _function(self, node: Function) -> Term:
        name, operands = node.name, node.operands
        match name, operands:
            case "floor", (Arithmetic("/", (top, bottom)),):
                return Operation("//", self.term(top), self.term(bottom))
            case "ceil", (Arithmetic("/", (top, bottom)),):
                down = Operation("//", self.term(Negative(top)), self.term(bottom))
                return Operation("negative", down)
            case "sum", (pool,):
                return self.term(pool)
            case "each", (pool, Call(rule)):
                dice = self.term(pool, as_pool=True)
                return Each(Use(rule, False), dice, *self._outer_names(Use(rule, False)))
            case "count" | "only", (pool, Criterion(sign, values)):
                parts = [self.term(pool, as_pool=True), *map(self.term, values)]
                if name == "only":
                    return Make(name, 1, *parts, sign=sign)
                return Tally("count", *parts, sign=sign)
            case "repeat", (number, member):
                return Repeat(self.term(number), self._member(member))
            case "draw", (number, Dice(Number(1), faces, (), sides), *copies):
                numbers = [number, *(copies or [Number(1)]), *([sides] if sides else [])]
                return Make(name, 0, *map(self.term, numbers), faces=faces)
            case "draw", (number, pool):
                return Make(name, 1, self.term(pool, as_pool=True), self.term(number))
            case "draw", _:
                raise ExactDiceError(
                    "draw() takes copies only after one plain die, as in draw(5, d13, 4). "
                    "A pool has its own counts, as in draw(2, {1:4, 10:16})."
                )
        are_pools = [role(name, place) == "pool" for place in range(len(operands))]
        parts = [
            self.term(n, as_pool=wanted) for n, wanted in zip(operands, are_pools, strict=True)
        ]
        if name in POOL_MAKERS:
            return Make(name, sum(are_pools), *parts)
        if name in ("size", "nth"):
            return Tally("size" if name == "size" else "nth", *parts)
        if name in ("choose", "oppose"):
            return Choose(*parts)
        if any(are_pools):
            return Pattern(name, *parts)
        return _chained(name, parts) if len(parts) > 1 else Operation(name, *parts)

    def _member(self, node: Expression) -> Term:
        """A member of a pool is a total, but dice with symbols have none, and go in as they are."""
        as_pool = isinstance(node, Copies) or self._results.shows_symbols(node)
        return self.term(node, as_pool=as_pool)

    def _group(self, node: Group, as_pool: bool) -> Term:
        first, *others = node.members
        if not (as_pool or node.steps):
            return _chained("+", list(map(self.term, node.members)))
        selections = [step for step in node.steps if isinstance(step, Keep | Select)]
        added = [] if others else addends(first)
        dice = [addend for sign, addend in added if sign > 0 and _may_be_dice(addend)]
        bonuses = [sign * addend.value for sign, addend in added if isinstance(addend, Number)]
        if dice and len(dice) == len(added):
            members = [self.term(addend, as_pool=True) for addend in dice]
        elif others or not selections or len(added) == 1:
            members = list(map(self._member, node.members))
        elif dice and len(dice) + len(bonuses) == len(added) and not is_counted(node):
            kept = Group((Arithmetic("+", tuple(dice)),), node.steps)
            return Operation("+", self.term(kept), Constant(sum(bonuses)))
        else:
            raise ExactDiceError("A group of one keeps dice that are added up, as in {3d6+2d8}kh3.")
        pool: Term = Make("join", len(members), *members)
        for step in selections:
            pool = Make(step, 1, pool)
        return _counted(pool, node.steps)


def _counted(pool: Term, steps: Sequence[object]) -> Term:
    return Tally(steps[-1], pool) if steps and isinstance(steps[-1], Count) else pool


def _chained(name: str, parts: Sequence[Term]) -> Term:
    """In pairs, and no deeper than it must be."""
    if len(parts) == 1:
        return parts[0]
    if name == "-":
        return Operation(name, parts[0], _chained("+", parts[1:]))
    half = (len(parts) + 1) // 2
    return Operation(name, _chained(name, parts[:half]), _chained(name, parts[half:]))


def _may_be_dice(node: Expression) -> bool:
    if isinstance(node, Function):
        return node.name in POOL_MAKERS
    return isinstance(node, Dice | Group | If | Name | Call | Block)
