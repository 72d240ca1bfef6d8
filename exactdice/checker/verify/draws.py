"""Random draws that follow a script, and go their own way once it runs out."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NoReturn, TypeVar

LONGEST_RUN = 20_000
UNREPEATABLE = (
    "the same dice do not always give the same result, so it has a memory or a random source of "
    'its own. Use the one that it is given, or test its log with "exactdice check"'
)

# Unscripted draws follow an irregular pattern, so that "reroll until..." comes to an end.
_PATTERN = [Random(index).getrandbits(30) for index in range(509)]

Option = TypeVar("Option")


class Refused(BaseException):
    """Not an Exception, so that a simulator's own `except Exception` cannot swallow it."""


class Weighted(list[Option]):
    """Options whose chances differ. Any other sequence of options has equal chances."""

    def __init__(self, options: Sequence[tuple[Option, Fraction]]) -> None:
        total = sum(weight for _, weight in options)
        super().__init__(option for option, weight in options if weight)
        self.chances = [weight / total for _, weight in options if weight]


class Draws:
    def __init__(self) -> None:
        self.picks: list[int] = []
        self.options: list[Sequence[object]] = []
        """What each draw of this path chose among."""
        self.faces: dict[int, object] = {}
        """What a draw stood for, where its options were only places."""
        self.refusal = ""
        """Kept, since a bare `except` swallows even Refused."""
        self.uses_floats = False

    def play(self, script: Sequence[int]) -> None:
        self.picks, self.options, self.faces = list(script), [], {}

    def refuse(self, reason: str) -> NoReturn:
        self.refusal = self.refusal or reason
        raise Refused(reason)

    def draw(self, options: Sequence[Option]) -> Option:
        depth = len(self.options)
        self.options.append(options)
        try:
            return options[self.picks[depth]]
        except IndexError:
            pass
        if depth < len(self.picks):
            self.refuse(UNREPEATABLE)
        if depth > LONGEST_RUN:
            self.refuse(f"it drew {LONGEST_RUN:,} times for one roll, and may never return")
        self.picks.append(_PATTERN[depth % len(_PATTERN)] % len(options))
        return options[self.picks[-1]]

    def drawn(self) -> list[object]:
        """What the latest path has drawn."""
        pairs = enumerate(zip(self.options, self.picks, strict=False))
        return [self.faces.get(i, among[pick]) for i, (among, pick) in pairs if pick < len(among)]
