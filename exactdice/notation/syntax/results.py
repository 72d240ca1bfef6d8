"""What can stand as the result of an expression, seen through names, rules and branches."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from exactdice.notation.syntax.bounds import is_one_die
from exactdice.notation.syntax.tree import (
    Arithmetic,
    Block,
    Call,
    Comparison,
    Copies,
    Dice,
    Expression,
    Fields,
    Function,
    Group,
    If,
    Logic,
    Name,
    Number,
    Pick,
    Program,
    Text,
    is_choice,
    is_function,
    walk,
)
from exactdice.pools.steps import Count


class Results:
    """A program, with one survey of its tree that the traps, the words and the solver share."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.definitions = {found.name: found for found in (*program.kept, *program.definitions)}
        self.reached: list[Expression] = []
        """Every node of the program, and of the kept rules that it calls."""
        self._functions: set[str] = set()
        calls, roots = [], list(program.parts())
        unseen = {rule.name: rule for rule in program.kept}
        for node in chain.from_iterable(map(walk, roots)):
            self.reached.append(node)
            if isinstance(node, Function):
                self._functions.add(node.name)
            elif isinstance(node, Block):
                self.definitions.update({found.name: found for found in node.definitions})
            elif isinstance(node, Call):
                calls.append(node)
                roots += [unseen.pop(node.name).value] if node.name in unseen else []
        self._arguments: dict[str, list[Expression]] = {}
        for call in calls:
            parameters = self.definitions[call.name].parameters or ()
            for name, argument in zip(parameters, call.operands, strict=False):
                self._arguments.setdefault(name, []).append(argument)

    def uses(self, *functions: str) -> bool:
        return not self._functions.isdisjoint(functions)

    @cached_property
    def has_choices(self) -> bool:
        """Whether a choice of any kind is written in it, for either side."""
        return any(map(is_choice, self.reached))

    def of(self, node: Expression, *, in_play: bool = False) -> Iterator[Expression]:
        """Each in the order in which it is met. A choice comes before its options.

        `in_play` looks where a choice could stand: in the terms of a sum, and not behind a name.
        """
        left = [node]
        seen: set[str] = set()
        while left:
            match found := left.pop():
                case Block(_, result):
                    left.append(result)
                case If(arms, otherwise):
                    left += [otherwise, *(then for _, then in reversed(arms))]
                case Function("choose" | "oppose", options):
                    left += reversed(options)
                    yield found
                case Pick(body=body):
                    left.append(body)
                    yield found
                case Arithmetic("+" | "-", operands) if in_play:
                    left += reversed(operands)
                case Name(name) | Call(name) if name in seen:
                    continue
                case Call(name):
                    seen.add(name)
                    left.append(self.definitions[name].value)
                case Name(name) if not in_play and name in self.definitions:
                    seen.add(name)
                    left.append(self.definitions[name].value)
                case Name(name) if not in_play and name in self._arguments:
                    seen.add(name)
                    left += reversed(self._arguments[name])
                case _:
                    yield found

    def behind(self, node: Expression, *, through_names: bool = False) -> Iterator[Expression]:
        """All that it holds, and all that the rules which it calls do."""
        roots, seen = [node], set[str]()
        for found in chain.from_iterable(map(walk, roots)):
            yield found
            if isinstance(found, Call) or (through_names and isinstance(found, Name)):
                if found.name in self.definitions and found.name not in seen:
                    roots.append(self.definitions[found.name].value)
                seen.add(found.name)

    def rolls(self, node: Expression, *, through_names: bool = False) -> bool:
        """Whether it throws dice or draws."""
        parts = self.behind(node, through_names=through_names)
        return any(isinstance(part, Dice) or is_function(part, "draw") for part in parts)

    def fields(self, node: Expression) -> Fields | None:
        """Its several results, if it has them."""
        first = next(self.of(node), None)
        return first if isinstance(first, Fields) else None

    def values(self, node: Expression) -> list[Expression]:
        return [found for found in self.of(node) if not is_choice(found)]

    def names(self, node: Expression) -> list[str]:
        """The named outcomes."""
        return list(dict.fromkeys(found.text for found in self.of(node) if isinstance(found, Text)))

    def is_test(self, node: Expression) -> bool:
        values = self.values(node)
        return bool(values) and all(map(_is_test, values))

    def shows_symbols(self, node: Expression) -> bool:
        faces = (found.faces for found in self.values(node) if isinstance(found, Dice))
        has_symbols = any(isinstance(face, str) for die in faces for face in die[:1])
        return has_symbols or (self._has_tokens and self.is_one_draw(node))

    @cached_property
    def _has_tokens(self) -> bool:
        """Whether some group has a symbol among its members."""
        members = (m for node in self.reached if isinstance(node, Group) for m in node.members)
        return any(isinstance(m.member if isinstance(m, Copies) else m, Text) for m in members)

    def is_one_draw(self, node: Expression) -> bool:
        """Whether it is a single card or token, as in draw(1, bag)."""
        values = self.values(node)
        draws = [v.operands[0] for v in values if isinstance(v, Function) and v.name == "draw"]
        return bool(values) and draws == [Number(1)] * len(values)

    def chooses(self, node: Expression) -> bool:
        return self.has_choices and any(map(is_choice, self.of(node, in_play=True)))


def _is_test(node: Expression) -> bool:
    """One counted die, as in 1d20>=15, is a test too."""
    match node:
        case Dice(steps=(*_, Count(failure=None))) | Group(steps=(*_, Count(failure=None))):
            return is_one_die(node)
    return isinstance(node, Comparison | Logic)
