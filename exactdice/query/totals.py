"""Questions about a roll that is only a total: alone, against a target, or against another."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from exactdice.distribution.distribution import Distribution
from exactdice.distribution.odds import Odds, against_target, contest
from exactdice.errors import ExactDiceError, require_whole
from exactdice.query.asked import Asked
from exactdice.query.question import Question
from exactdice.query.vocabulary import Vocabulary
from exactdice.report.page import Block
from exactdice.report.result_table import results


class IcepoolDie(Protocol):
    """Told by its shape, since icepool is slow to import."""

    def denominator(self) -> int: ...


Roll = str | int | Distribution | IcepoolDie


@dataclass(frozen=True)
class Total:
    query: str
    words: str
    distribution: Callable[[], Distribution] = field(compare=False)
    rulings: Sequence[str] = ()


class RollQuestion(Question):
    @abstractmethod
    def total(self) -> Total | None:
        """None if it has a target, or is set against another roll."""


@dataclass(frozen=True)
class TotalQuestion(RollQuestion):
    roll: Total
    target: int | None = None
    other: Total | None = None

    def total(self) -> Total | None:
        return self.roll if self.target is None and not self.other else None

    def opponent(self) -> Total | None:
        return self.other

    def __str__(self) -> str:
        if self.other:
            return f"{self.roll.query} against {self.other.query}"
        return self.roll.query if self.target is None else f"{self.roll.query} vs {self.target}"

    def title(self) -> str:
        words = self.roll.words
        if self.other:
            words += f"; against {self.other.words}; the higher wins"
        elif self.target is not None:
            words += f"; a success on {self.target} or more"
        return f"{self}: {words}"

    def solve(self) -> Odds:
        result = self.roll.distribution()
        if self.other:
            return contest(result - self.other.distribution())
        return Odds({}, result) if self.target is None else against_target(result, self.target)

    def result_name(self) -> str:
        return "difference" if self.other else "result"

    def rulings(self) -> Sequence[str]:
        rolls = filter(None, (self.roll, self.other))
        return list(dict.fromkeys(ruling for roll in rolls for ruling in roll.rulings))

    def details(self, odds: Odds) -> Iterable[Block]:
        return results(odds.distribution, self.result_name())


def as_distribution(value: object) -> Distribution:
    if isinstance(value, Distribution):
        return value
    if not hasattr(value, "denominator"):
        raise ExactDiceError(
            f"A roll is a query, a Distribution or an icepool.Die, not {type(value).__name__}."
        )
    return Distribution([value]) if isinstance(value, int) else Distribution.from_icepool(value)


def total_of(roll: Roll, words: Vocabulary) -> Total:
    if not isinstance(roll, str):
        given = as_distribution(roll)
        return Total(repr(given), "a roll made in Python", lambda: given)
    return total_in(words.parse(roll))


def total_in(question: Question) -> Total:
    total = question.total() if isinstance(question, RollQuestion) else None
    if not total:
        raise ExactDiceError(f'"{question}" has outcomes of its own, and a plain total is needed.')
    return total


def _gap(query: str) -> str:
    """A line break ends a comment."""
    return "\n" if "#" in query or "//" in query else " "


def asked_of(
    roll: Roll, words: Vocabulary, vs: int | None = None, against: Roll | None = None
) -> Asked[Question]:
    """What a Python caller asks. A roll that was made in Python is of no game."""
    if vs is not None and against is not None:
        raise ExactDiceError('Give "vs" or "against", not both.')
    target = None if vs is None else require_whole(vs, "The target")
    if isinstance(roll, str) and against is None:
        return words.asked(roll if target is None else f"{roll}{_gap(roll)}vs {target}")
    if isinstance(roll, str) and isinstance(against, str):
        return words.asked(f"{roll}{_gap(roll)}against {against}")
    other = None if against is None else total_of(against, words)
    question = TotalQuestion(total_of(roll, words), target, other)
    return Asked("", (), lambda _: question)
