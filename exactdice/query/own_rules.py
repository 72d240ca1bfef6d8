"""A Python function as a query word: `wild 4 6 vs 2` asks about wild(4, 6)."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from exactdice import limits
from exactdice.distribution.distribution import Distribution
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import printable, quoted
from exactdice.query import python_files
from exactdice.query.asked import Asked, Axis
from exactdice.query.characters import Party, name_of
from exactdice.query.game import Game, Grammar
from exactdice.query.question import Question
from exactdice.query.spelling import VERSUS, plain
from exactdice.query.tokens import Line, tokenized
from exactdice.query.totals import Total, TotalQuestion, as_distribution, total_in
from exactdice.query.vocabulary import Vocabulary

MARK = "is_exactdice_rule"

Function = Callable[..., object]


class OwnRule:
    def __init__(self, function: Function, words: Vocabulary) -> None:
        self._function, self._vocabulary = function, words
        self.name = plain(function.__name__)
        self._parameters = [
            parameter
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        ]
        self._usage = " ".join([self.name, *(p.name.upper() for p in self._parameters)])

    def game(self) -> Game:
        grammar = Grammar(self._claims, self._asked)
        return Game(self.name, [], ["vs"], [f"odds {self._usage}"], grammar=grammar)

    def _claims(self, query: str) -> bool:
        return bool(re.match(rf"{re.escape(self.name)}(?!\w)", plain(query)))

    def _asked(self, query: str, _: Party, __: bool, has_blanks: bool) -> Asked[Question]:
        line = tokenized(query, has_blanks).part(len(name_of(self.name)))
        against = line.words.index("against") if "against" in line.words else len(line.tokens)
        slots = self._slots(line.part(0, against), may_have_target=against == len(line.tokens))
        other = self._opponent(line, against) if line.tokens[against:] else None
        axes = [Axis(name, value) for name, value in slots if isinstance(value, range)]

        def at(values: Sequence[int]) -> Question:
            left = iter(values)
            numbers = [next(left) if isinstance(value, range) else value for _, value in slots]
            target = numbers.pop() if slots and not slots[-1][0] else None
            return TotalQuestion(
                self._total(numbers), target, other and total_in(other.at([*left]))
            )

        theirs = [Axis(f"opposing {name}", values) for name, values in other.axes] if other else []
        return Asked(self.name, [*(Axis(n or "target", v) for n, v in axes), *theirs], at)

    def _slots(self, line: Line, *, may_have_target: bool) -> list[tuple[str, int | range]]:
        """Each number or range, with the name of its parameter. The target has none."""
        slots: list[tuple[str, int | range]] = []
        names, sign = [parameter.name for parameter in self._parameters], 1
        for place, token in enumerate(line.tokens):
            is_followed = place + 1 < len(line.tokens)
            if token.number is not None and names:
                value = _value(sign * token.number, line.part(place, place + 1))
                slots.append((names.pop(0), value))
                sign, may_have_target = 1, may_have_target and bool(slots[-1][0])
            elif token.text in VERSUS and may_have_target and is_followed:
                names = [""]
            elif token.text in ("+", "-") and is_followed:
                sign *= -1 if token.text == "-" else 1
            elif token.text not in ("(", ")", ",", "."):
                stray = line.part(place, place + 1)
                problem = f"{quoted(stray.text)} does not belong in {quoted(line.typed)}."
                raise stray.error(f'{problem} Write "{self._usage} vs TARGET".')
        for parameter in self._parameters[sum(bool(name) for name, _ in slots) :]:
            if parameter.default is parameter.empty:
                raise ExactDiceError(f'"{parameter.name}" is missing: write "{self._usage}".')
        return slots

    def _opponent(self, line: Line, against: int) -> Asked[Question]:
        """It may be in any game."""
        start = line.tokens[against].end
        has_blanks = any(token.is_blank for token in line.tokens)
        try:
            return self._vocabulary.asked(line.typed[start:], has_blanks=has_blanks)
        except ExactDiceError as error:
            error.span = error.span and (error.span[0] + start, error.span[1] + start)
            raise

    def _total(self, numbers: list[int]) -> Total:
        call = inspect.signature(self._function).bind_partial(*numbers)
        call.apply_defaults()
        given = ", ".join(f"{p.name} {call.arguments[p.name]}" for p in self._parameters)
        about = (inspect.getdoc(self._function) or "your rule").split("\n")[0].rstrip(".")
        words = printable(f"{about} ({given})" if given else about)
        query = " ".join([self.name, *map(str, numbers)])
        return Total(query, words, partial(self._roll, numbers))

    def _roll(self, numbers: list[int]) -> Distribution:
        with prefixed(f"The rule {quoted(self.name)}"):
            try:
                return as_distribution(self._function(*numbers))
            except ExactDiceError:
                raise
            except Exception as error:
                file = inspect.getfile(inspect.unwrap(self._function))
                raise ExactDiceError(f"It raised {python_files.raised(error, file)}.") from error


def _value(first: int, line: Line) -> int | range:
    """Of a line of one token."""
    (token,) = line.tokens
    limits.at_most(max(abs(first), abs(token.last or 0)), limits.NUMBER, "A number")
    if token.is_blank:
        return range(-limits.NUMBER, limits.NUMBER + 1)
    return first if token.last is None else line.span(first)


def require_free(function: Function, words: Vocabulary) -> None:
    """A rule must not change the meaning of any query that works without it."""
    name = plain(getattr(function, "__name__", ""))
    if not callable(function) or not re.fullmatch(r"[a-z]\w*", name):
        raise ExactDiceError("A rule is a function whose name starts with a letter from a to z.")
    if name in VERSUS or name in words.taken() or re.match(r"d(f?$|[0-9])", name):
        raise ExactDiceError(f"A rule cannot be named {quoted(name)}, which is a query word.")


def add_rules(words: Vocabulary, marked: Iterable[Function], files: Iterable[Path]) -> None:
    """Add the program's rules and the files' to the vocabulary. A file's rule goes first."""
    loaded: dict[str, Function] = {}
    for file in files:
        for function in _rules_in(file):
            if loaded.setdefault(plain(function.__name__), function) is not function:
                raise ExactDiceError(f"Two rules are named {quoted(function.__name__)}.")
    functions = {plain(function.__name__): function for function in marked} | loaded
    words.own += [OwnRule(function, words).game() for function in functions.values()]


def _rules_in(file: Path) -> list[Function]:
    python_files.require_file(file)
    try:
        # What the file prints must not get into an answer's JSON.
        with redirect_stdout(sys.stderr):
            module = python_files.load(file)
    except (Exception, SystemExit) as error:
        raised = python_files.raised(error, str(file))
        raise ExactDiceError(f"Loading {file} raised {raised}.") from error
    found = [value for value in vars(module).values() if getattr(value, MARK, None) is True]
    if not found:
        raise ExactDiceError(f"{file} has no function that is marked with @exactdice.rule.")
    return found
