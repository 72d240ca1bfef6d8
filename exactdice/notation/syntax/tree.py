"""The tree of a roll or a program, which our parser and every dialect build.

Dice that are written twice in it are rolled twice. Every name in a tree is unique: where the text
uses one twice, the later has a "#" and a number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from exactdice.pools.steps import Count, Sign, Step
from exactdice.record import Record

FUNCTIONS = {
    "max": ("number", "number", "..."),
    "min": ("number", "number", "..."),
    "floor": ("number",),
    "ceil": ("number",),
    "round": ("number",),
    "abs": ("number",),
    "choose": ("option", "option", "..."),
    "oppose": ("option", "option", "..."),
    "join": ("pool", "..."),
    "repeat": ("number", "roll"),
    "draw": ("number", "pool", "number?"),
    "each": ("pool", "rule"),
    "only": ("pool", "condition"),
    "highest": ("pool", "number?"),
    "lowest": ("pool", "number?"),
    "cancel": ("pool", "pool"),
    "without": ("pool", "pool"),
    "sets": ("pool", "number"),
    "sum": ("pool",),
    "size": ("pool",),
    "count": ("pool", "condition"),
    "nth": ("pool", "number"),
    "matches": ("pool",),
    "run": ("pool",),
    "wins": ("pool", "pool"),
}
"""What each function takes. "..." is any more of the same, and "?" may be left out."""

POOL_MAKERS = frozenset(
    ["join", "repeat", "draw", "each", "only", "highest", "lowest", "cancel", "without", "sets"]
)

Operator = Literal["+", "-", "*", "/", "%", "^"]
Faces = tuple[int, ...] | tuple[str, ...]
"""Numbers are in rising order."""


class Number(Record):
    value: int


class Text(Record):
    """A named outcome, or a symbol."""

    text: str


class Name(Record):
    name: str


class Negative(Record):
    operand: Expression


class Arithmetic(Record):
    """A run of +, - or * is one node, so that a long sum is not a deep one. Others take two."""

    sign: Operator
    operands: tuple[Expression, ...]


class Comparison(Record):
    """Of two totals. It is worth 1 or 0."""

    sign: Sign
    left: Expression
    right: Expression


class Logic(Record):
    word: Literal["and", "or", "not"]
    operands: tuple[Expression, ...]


class If(Record):
    arms: tuple[tuple[Expression, Expression], ...]
    """Each test with its branch."""
    otherwise: Expression


class Dice(Record):
    number: Expression
    faces: Faces
    """None are listed where the number of sides is worked out."""
    steps: tuple[Step, ...] = ()
    sides: Expression | None = None


class Group(Record):
    """{A, B} has a member for each total. A group of one sum of dice holds the dice themselves.

    Its steps are keeps, selections and a count.
    """

    members: tuple[Expression, ...]
    steps: tuple[Step, ...] = ()


class Copies(Record):
    """A counted member of a group, as in {10:16}. Neither part has dice in it."""

    member: Expression
    count: Expression


class Fields(Record):
    """Several results of one throw, each with its name."""

    names: tuple[str, ...]
    values: tuple[Expression, ...]


class Criterion(Record):
    """What a target, count() or only() asks of a value, as in >=8 or ={5, 6}.

    Several values go only with = (any of them) and <> (none of them).
    """

    sign: Sign
    values: tuple[Expression, ...]


class Function(Record):
    """One of FUNCTIONS. Its "condition" is a Criterion, and its "rule" a Call with no operands."""

    name: str
    operands: tuple[Expression, ...]


class Call(Record):
    name: str
    operands: tuple[Expression, ...]

    def is_by_number(self) -> bool:
        return all(isinstance(operand, Number) for operand in self.operands)


class Pick(Record):
    """A choice of one member of a pool, or of any part of it, which the body sees by name."""

    is_opposed: bool
    how: Literal["one", "some"]
    name: str
    pool: Expression
    body: Expression


class Definition(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    """None for a roll that is made once."""
    value: Expression

    def rewritten(self, change: Callable[[Expression], Expression]) -> Definition:
        return self._replace(value=rewritten(self.value, change))


class Block(Record):
    definitions: tuple[Definition, ...]
    result: Expression


Expression = (
    Number
    | Text
    | Name
    | Negative
    | Arithmetic
    | Comparison
    | Logic
    | If
    | Dice
    | Group
    | Copies
    | Fields
    | Criterion
    | Function
    | Call
    | Pick
    | Block
)
_LEAVES = Number, Text, Name


class Program(NamedTuple):
    definitions: tuple[Definition, ...]
    result: Expression
    target: Criterion | None = None
    other: Expression | None = None
    """What it is rolled against."""
    kept: tuple[Definition, ...] = ()
    """The rules from files that it may call."""
    minimize: bool = False
    """Whether the player seeks the lowest mean."""
    given: Expression | None = None
    """Only the throws for which this test holds are counted."""

    def parts(self) -> Iterator[Expression]:
        """What is written in it."""
        yield from (definition.value for definition in self.definitions)
        yield from filter(None, (self.result, self.target, self.other, self.given))

    def rewritten(self, change: Callable[[Expression], Expression]) -> Program:
        """With every node of its rolls changed. Its target and the kept rules stay as they are."""
        return self._replace(
            definitions=tuple(rule.rewritten(change) for rule in self.definitions),
            result=rewritten(self.result, change),
            other=self.other and rewritten(self.other, change),
            given=self.given and rewritten(self.given, change),
        )


def shown(name: str) -> str:
    """A name as it was written."""
    return name.partition("#")[0]


def children(node: Expression) -> tuple[Expression, ...]:
    """In the order in which they are written."""
    if isinstance(node, _LEAVES):
        return ()
    match node:
        case Dice():
            return (node.number, node.sides) if node.sides else (node.number,)
        case Comparison():
            return node.left, node.right
        case Arithmetic() | Function() | Call() | Logic():
            return node.operands
        case Negative(operand):
            return (operand,)
        case If(arms, otherwise):
            return (*(part for arm in arms for part in arm), otherwise)
        case Group(members) | Criterion(_, members) | Fields(_, members):
            return members
        case Copies():
            return node.member, node.count
        case Pick():
            return node.pool, node.body
    return (*(definition.value for definition in node.definitions), node.result)


def rewritten(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The tree with every node changed, in the order of writing, and the inner before the outer."""
    return change(with_children(node, tuple([rewritten(part, change) for part in children(node)])))


def with_children(node: Expression, parts: tuple[Expression, ...]) -> Expression:
    match node:
        case Dice():
            node = replace(node, number=parts[0], sides=parts[1] if node.sides else None)
        case Comparison(sign):
            node = Comparison(sign, *parts)
        case Negative() | Copies():
            node = type(node)(*parts)
        case If():
            node = If(tuple(zip(parts[::2], parts[1::2], strict=False)), parts[-1])
        case Group(_, steps):
            node = Group(parts, steps)
        case Fields() | Criterion():
            node = replace(node, values=parts)
        case Pick():
            node = replace(node, pool=parts[0], body=parts[1])
        case Block(definitions):
            pairs = zip(definitions, parts, strict=False)
            node = Block(tuple(old._replace(value=new) for old, new in pairs), parts[-1])
        case Arithmetic() | Logic() | Function() | Call():
            node = replace(node, operands=parts)
    return node


def walk(node: Expression) -> Iterator[Expression]:
    """The node and all that it holds, in the order in which they are written."""
    left = [node]
    while left:
        yield left[-1]
        left += reversed(children(left.pop()))


def terms(roll: Expression) -> list[Expression]:
    """What a piece of arithmetic is done on."""
    if isinstance(roll, Arithmetic | Negative):
        return [term for operand in children(roll) for term in terms(operand)]
    return [roll]


def addends(roll: Expression, sign: int = 1) -> list[tuple[int, Expression]]:
    """What a sum adds up, each with 1 or -1."""
    match roll:
        case Negative(operand):
            return addends(operand, -sign)
        case Arithmetic("+" | "-", (first, *others)):
            later = sign if roll.sign == "+" else -sign
            return addends(first, sign) + [one for other in others for one in addends(other, later)]
    return [(sign, roll)]


def joined(sign: Operator, left: Expression, right: Expression) -> Arithmetic:
    """The two with the sign between them."""
    if isinstance(left, Arithmetic) and left.sign == sign and sign in "+-*":
        return Arithmetic(sign, (*left.operands, right))
    return Arithmetic(sign, (left, right))


def numbers_on(faces: Faces) -> tuple[int, ...]:
    """Nothing, for symbols."""
    return tuple([face for face in faces if isinstance(face, int)])


def is_function(node: Expression, *names: str) -> bool:
    return isinstance(node, Function) and node.name in names


def is_plain_die(node: Expression) -> bool:
    return isinstance(node, Dice) and node.number == Number(1) and not node.steps


def is_bag(node: Expression) -> bool:
    """Whether it is a group with a counted member."""
    return isinstance(node, Group) and any(isinstance(part, Copies) for part in node.members)


def is_choice(node: Expression) -> bool:
    """The player's or the opponent's."""
    return isinstance(node, Pick) or is_function(node, "choose", "oppose")


def is_counted(node: Expression) -> bool:
    """Whether it is dice or a group that comes to a number of successes, and is no pool."""
    return isinstance(node, Dice | Group) and any(isinstance(s, Count) for s in node.steps)


def role(function: str, place: int) -> str:
    """What a function takes in that place."""
    takes = [kind.rstrip("?") for kind in FUNCTIONS[function] if kind != "..."]
    return takes[min(place, len(takes) - 1)]
