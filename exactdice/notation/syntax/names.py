"""The names and rules that are in view as a program is read."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from exactdice.figures import quoted
from exactdice.notation.syntax.scanner import NAME
from exactdice.notation.syntax.tree import FUNCTIONS

KEYWORDS = ("if", "then", "else", "and", "or", "not", "against", "vs", "v", "versus")
_DICE = r"d(?:(?:f|[0-9]+)(?:(?:k[hl]?|d[hl]?|ro?|uo?|s[ad]?|c[sf]|min|max)[0-9]*)*)?"


class Rule(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    is_kept: bool = False
    """A kept rule's numbers may follow its name without parentheses."""


class Names:
    def __init__(self, kept: Mapping[str, Rule], suffix: str) -> None:
        """The suffix keeps the names inside one kept rule apart from all others."""
        self.values: dict[str, str] = {}
        self.rules = dict(kept)
        self._outer: list[tuple[dict[str, str], dict[str, Rule]]] = []
        self._uses, self._suffix = dict.fromkeys(kept, 1), suffix

    def enter(self, parameters: Sequence[str] = ()) -> tuple[str, ...]:
        """Open a block or a rule's body. Gives the parameters' unique names."""
        self._outer.append((self.values, self.rules))
        own = {word: self.unique(word) for word in parameters}
        self.values, self.rules = self.values | own, self.rules.copy()
        return tuple(own.values())

    def leave(self) -> None:
        self.values, self.rules = self._outer.pop()

    def unique(self, name: str) -> str:
        uses = self._uses[name] = self._uses.get(name, 0) + 1
        return f"{name}#{uses}{self._suffix}" if uses > 1 or self._suffix else name


def objection(name: str, takes: Sequence[str], defined: Collection[str] = ()) -> str:
    """Why a definition cannot have this name and these parameters, if it cannot."""
    for word in (name, *takes):
        reasons = {
            "it is a word of the language": word in KEYWORDS,
            "it is a function": word in FUNCTIONS and word != "oppose",
            "a name is letters, digits and _, and starts with a letter": not re.fullmatch(
                NAME, word
            ),
            "it reads as dice": word.startswith("d") and re.fullmatch(_DICE, word),
            "it is already defined": name in defined,
            "it is taken twice": takes.count(word) > 1,
        }
        for reason in filter(reasons.get, reasons):
            return f"{quoted(word)} cannot be a name, since {reason}"
    return ""
