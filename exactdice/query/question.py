"""What every game's questions have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import is_dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from exactdice import limits
from exactdice.distribution.odds import Odds, Opposed
from exactdice.errors import ExactDiceError
from exactdice.figures import capitalized, percent, quoted
from exactdice.report.page import Block
from exactdice.series import work

if TYPE_CHECKING:
    from exactdice.query.printed import Printed, Working


class Suspect(NamedTuple):
    """What a simulator would be rolling if it made these mistakes."""

    mistakes: Sequence[str]
    solve: Callable[[], Odds]
    query: str | None


class Question(ABC):
    """A frozen query. `str()` gives its canonical words, which ask the same again."""

    captions: ClassVar[Mapping[str, str]] = {}
    """What a grid calls an outcome or a fact, where its name will not do."""
    goals: ClassVar[Sequence[str]] = ()
    """Chances besides success that the roller wants high."""
    means: ClassVar[Sequence[str]] = ()
    """The facts whose Fraction is a mean."""
    mishap: ClassVar[str] = ""
    """The outcome that is worse than a failure, if it has one."""
    allowance: ClassVar[int] = limits.QUERY_WORK
    """The work that solving it may take."""

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def title(self) -> str:
        """The question said back in words."""

    @abstractmethod
    def solve(self) -> Odds: ...

    def anew(self) -> Self:
        """The same question, without what its cached properties have worked out."""
        return replace(self) if is_dataclass(self) else self

    def result_name(self) -> str:
        """What the distribution is of."""
        return "result"

    def wants_high_result(self) -> bool:
        return True

    def rulings(self) -> Sequence[str]:
        return ()

    def rule_title(self) -> str:
        """What a file calls the rule that it rolls. In a grid, this stands for the rule's words."""
        return ""

    def grid_rulings(self) -> Sequence[str]:
        return self.rulings()

    def policy(self) -> Sequence[str]:
        """What the player is taken to do, which an answer gives among its rulings."""
        return ()

    def facts(self, odds: Odds) -> Mapping[str, int | Fraction]:
        """Further figures by name: an int is a count and a Fraction is a chance, or in `means`."""
        return {}

    def data(self, odds: Odds) -> Mapping[str, object]:
        """The keys that it adds to an answer's JSON."""
        return {}

    def lead(self, odds: Odds) -> Iterable[str]:
        """What the reader needs before all else, even the title."""
        return ()

    def stakes(self, odds: Odds) -> Iterable[str]:
        """What a screen sets beside the chance of success, in a line or two."""
        chances = [
            f"{self.captions.get(name, name).removeprefix('chance of ')} {percent(value)}"
            for name, value in self.facts(odds).items()
            if isinstance(value, Fraction) and name not in self.means
        ]
        return [capitalized(", ".join(chances).replace("_", " "))] if chances else []

    def details(self, odds: Odds) -> Iterable[Block]:
        """The tables and sentences that a reader wants beside the outcomes."""
        return ()

    def advice(self, odds: Odds) -> Iterable[str]:
        return ()

    def by_the_book(self) -> "Question":
        """The same with the house rules off."""
        raise ExactDiceError(f"{quoted(str(self))} has no house rule to turn off.")

    def opponent(self) -> Hashable:
        """The roll that it is set against, if any."""
        return None

    def opposed(self) -> Opposed:
        """For a group whose opponent rolls once."""
        raise ExactDiceError(f'For a group in {quoted(str(self))}, give a target with "vs".')

    def require_repeatable(self, *, with_opponent: bool) -> None:
        """Refuse to be one of a group's rolls, or a try, for which the opponent rolls again too."""
        return

    def suspects(self) -> Iterable[Suspect]:
        """The usual mistakes in simulating this roll, the fewest first."""
        return ()

    def worked(self, dice: Sequence["Printed"]) -> "Working | None":
        """What a roller's printed dice come to. None if they cannot be matched to this roll."""
        return None

    def without_modifier(self) -> tuple["Question", int]:
        """The roll less any constant that is simply added to its result, and that constant."""
        return self, 0

    def with_every_number(self) -> str:
        """The query, with any number that it leaves out as 0 written in for `check` to vary."""
        return str(self)


def solved(question: Question) -> Odds:
    """A question's odds, within the work that one query is allowed."""
    with work.Budget(question.allowance), working_out(question):
        return question.solve()


@contextmanager
def working_out(question: Question, advice: str = "") -> Iterator[None]:
    """Name the whole question in a refusal for work that names no part of it."""
    try:
        yield
    except work.WorkError:
        # A grid has thousands of questions, so their words are made only when they are needed.
        with work.doing(quoted(str(question)), advice):
            raise


def titled(question: Question, game: str) -> str:
    return f"{question.title()} ({game})" if game else question.title()
