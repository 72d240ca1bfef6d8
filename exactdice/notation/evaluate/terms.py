"""A program as it is worked out: each name is rolled as late, and kept as briefly, as it can be.

In `a = 1d6; b = 1d6; a*a + b`, `b` is used once and simply stands for its dice, and `a` is rolled
round `a*a` alone. So rolls that do not meet are never multiplied out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Literal

from exactdice import limits
from exactdice.notation.evaluate.values import Use, Value
from exactdice.notation.syntax.tree import Dice, Expression, Faces, Pick
from exactdice.pools.steps import Count, Keep, Select, Sign

Gives = Literal["result", "lead", "verdict"]

_LONGEST = 5000
_NO_NAMES = frozenset[str]()


class Term:
    is_pool = False
    node: Expression | None = None
    """What was written for it, for advice and errors."""

    def __init__(self, *parts: Term) -> None:
        self.parts = parts
        names, reads_a_pool, length, depth = _NO_NAMES, False, 1, 1
        for part in parts:
            names |= part.names
            reads_a_pool = reads_a_pool or part.is_pool or part.reads_a_pool
            length += part.length
            depth = depth if depth > part.depth else part.depth + 1
        self.names: frozenset[str] = names
        self.reads_a_pool: bool = reads_a_pool
        self.length: int = min(length, _LONGEST)
        self.depth: int = limits.at_most(depth, limits.STEP_DEPTH, "The depth of this rule's steps")

    def with_parts(self, parts: Sequence[Term]) -> Term:
        other = copy(self)
        Term.__init__(other, *parts)
        return other

    def walk(self) -> Iterator[Term]:
        seen, left = {self}, [self]
        while left:
            yield (term := left.pop())
            for part in term.parts:
                if part not in seen:
                    seen.add(part)
                    left.append(part)


class Constant(Term):
    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value


class Variable(Term):
    def __init__(self, name: str, is_pool: bool = False) -> None:
        super().__init__()
        self.name, self.names, self.is_pool = name, frozenset([name]), is_pool


class Argument(Term):
    """A pool that a rule is handed, and that nothing has named yet."""

    is_pool = True

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.names = name, frozenset([name])


class Let(Term):
    """The body, in which the name stands for one roll of the value."""

    def __init__(self, name: str, value: Term, body: Term) -> None:
        super().__init__(value, body)
        self.name, self.is_pool, self.node = name, body.is_pool, body.node
        self.names -= {name}

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Let(self.name, *parts)


class Branch(Term):
    def __init__(self, test: Term, then: Term, otherwise: Term) -> None:
        super().__init__(test, then, otherwise)
        self.is_pool = then.is_pool or otherwise.is_pool


class Operation(Term):
    """On numbers, by its name in `arithmetic.OF_VALUES`."""

    def __init__(self, name: str, *parts: Term) -> None:
        super().__init__(*parts)
        self.name = name


class Invoke(Term):
    """A call, which also hands over every outer name that the rule uses."""

    def __init__(self, use: Use, *parts: Term) -> None:
        super().__init__(*parts)
        self.use, self.is_pool = use, use.as_pool


class Each(Invoke):
    """The same for each die of the first part."""

    def __init__(self, use: Use, *parts: Term) -> None:
        super().__init__(use, *parts)
        self.is_pool = True


class Throw(Term):
    """Its parts are the number of dice, and perhaps their sides."""

    is_pool = True

    def __init__(self, dice: Dice, *parts: Term) -> None:
        super().__init__(*parts)
        self.faces = dice.faces
        self.steps = tuple(step for step in dice.steps if not isinstance(step, Count))


class Repeat(Term):
    is_pool = True


class Make(Term):
    """A function that makes a pool. Its first so many parts are pools, and the rest numbers."""

    is_pool = True

    def __init__(
        self,
        how: str | Keep | Select,
        pools: int,
        *parts: Term,
        sign: Sign = "=",
        faces: Faces = (),
    ) -> None:
        super().__init__(*parts)
        self.how, self.pools, self.sign, self.faces = how, pools, sign, faces


class Tally(Term):
    """A reading of the first part that adds something up die by die."""

    def __init__(
        self, how: Literal["sum", "size", "count", "nth"] | Count, *parts: Term, sign: Sign = "="
    ) -> None:
        super().__init__(*parts)
        self.how, self.sign = how, sign


class Pattern(Term):
    """A reading that tells equal dice from unequal ones: matches, run or wins."""

    def __init__(self, name: str, *parts: Term) -> None:
        super().__init__(*parts)
        self.name = name


class Choose(Term):
    """Its parts are the options. Its node says who chooses."""


class ChooseFrom(Choose):
    """The body, in which the name stands for what is picked from a named pool."""

    def __init__(self, pick: Pick, pool: Term, body: Term) -> None:
        super().__init__(pool, body)
        self.node = self.pick = pick
        self.names -= {pick.name}

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return ChooseFrom(self.pick, *parts)


class Settle(Term):
    """The first part with every choice made: to pass the test, or with none, for the best mean.

    It gives that result, or its lead over the second part, or whether it passes.
    """

    def __init__(self, gives: Gives, wants_low: bool, test: str, *parts: Term) -> None:
        super().__init__(*parts)
        self.gives, self.wants_low, self.test = gives, wants_low, test


def sunk(name: str, value: Term, body: Term) -> Term:
    """The name rolled round the smallest part of the body that holds all its uses."""
    done: dict[Term, Term] = {}

    def into(term: Term) -> Term:
        if name not in term.names:
            return term
        if term not in done:
            done[term] = value if isinstance(term, Variable) else further(term)
        return done[term]

    def further(term: Term) -> Term:
        if _can_enter(name, term):
            parts = [into(part) for part in term.parts]
            # A pool that left its name behind would have to carry all that was seen of it.
            if not any(p.is_pool and isinstance(p, Let) and p.name == name for p in parts):
                return term.with_parts(parts)
        return Let(name, value, term)

    return into(body)


def _can_enter(name: str, term: Term) -> bool:
    using = [place for place, part in enumerate(term.parts) if name in part.names]
    if isinstance(term, Choose):
        return False
    if isinstance(term, Repeat | Settle):
        return using == [0]
    return len(using) == 1 or (isinstance(term, Branch) and 0 not in using)
