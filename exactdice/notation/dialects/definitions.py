"""The names that a roller's roll needs in our language, for a part that is looked at twice."""

from collections import Counter

from exactdice.distribution.distribution import Distribution
from exactdice.notation.evaluate.solving import Solution
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    Call,
    Criterion,
    Definition,
    Expression,
    Name,
    Number,
    Program,
    walk,
)
from exactdice.series.work import Budget


class Definitions:
    def __init__(self) -> None:
        self._made: list[Definition] = []
        self._letters: Counter[str] = Counter()

    def _new_name(self, letter: str) -> str:
        self._letters[letter] += 1
        return letter if self._letters[letter] == 1 else f"{letter}{self._letters[letter]}"

    def named(self, roll: Expression, letter: str = "n") -> Expression:
        """What may be written twice and is still rolled once."""
        if isinstance(roll, Name | Number):
            return roll
        self._made.append(Definition(self._new_name(letter), None, roll))
        return Name(self._made[-1].name)

    def parameter(self) -> Name:
        return Name(self._new_name("r"))

    def rule(self, parameter: Name, body: Expression) -> Call:
        """A rule of one die's face, as each() takes it."""
        self._made.append(Definition(self._new_name("f"), (parameter.name,), body))
        return Call(self._made[-1].name, ())

    def program(
        self, result: Expression, target: Criterion | None = None, other: Expression | None = None
    ) -> Program:
        """The roll, after those definitions that it needs."""
        wanted = _names_in(result) | (_names_in(other) if other else set())
        for definition in reversed(self._made):
            if definition.name in wanted:
                wanted |= _names_in(definition.value)
        return Program(
            tuple(one for one in self._made if one.name in wanted), result, target, other
        )

    def distribution(self, roll: Expression) -> Distribution:
        with Budget():
            return Solution(Results(self.program(roll))).odds.distribution


def _names_in(roll: Expression) -> set[str]:
    return {node.name for node in walk(roll) if isinstance(node, Name | Call)}
