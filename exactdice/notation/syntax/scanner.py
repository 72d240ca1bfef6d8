"""A cursor over dice notation, in which words and numbers run together."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import get_args

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.figures import did_you_mean, quoted
from exactdice.notation.syntax.source import QUOTE, Source
from exactdice.notation.syntax.tree import Operator
from exactdice.pools.steps import Sign
from exactdice.query.asked import Axis
from exactdice.query.characters import Character, Name, Party, longest_at, trait_at
from exactdice.query.tokens import Token, tokenized

NUMBER = r"[0-9]*\.?[0-9]+"
_SIGNED_NUMBER = rf"(?:[+-] ?)*{NUMBER}"
NAME = r"[^\W\d_]\w*"
DICE_FOLLOW = r" ?d(?![a-eg-z])"
BARE_PLUS = r"\+(?= ?(?:$|[,?]|on |with ))"
"""As in "3d6 10+"."""
_LONGEST_PHRASE = 200
SIGNS = r">=|<=|<>|!=|==|[=<>]"

compiled: Callable[[str], re.Pattern[str]] = lru_cache(maxsize=256)(re.compile)
OPERATORS: Mapping[str, Operator] = {sign: sign for sign in get_args(Operator)}
SPELLINGS: Mapping[str, Sign] = {"!=": "<>", "==": "=", **{s: s for s in get_args(Sign)}}


class Scanner:
    def __init__(
        self,
        source: Source,
        party: Party,
        phrases: Mapping[Name, str],
        cell: Sequence[int],
        *,
        is_program: bool,
    ) -> None:
        """`cell` has a value for each range. Without it, each is at its first value."""
        self.source, self.text, self.is_program = source, source.text, is_program
        self.phrases, self._party = phrases, party
        self.character: Character | None = None
        """The last who was named."""
        self._cell = dict(zip(source.ranges, cell, strict=False))
        self.axes: dict[int, Axis] = {}
        """The ranges that have been read, by their places."""
        self._subtracted: set[int] = set()
        self.move_past(0)

    def move_past(self, end: int) -> None:
        """Carry on, or go back, to what follows a thing that ends there."""
        self.end_of_last = end
        self.place = place = end + self.text.startswith(" ", end)
        """Where the next thing starts."""
        self.next = self.text[place : place + 1]
        """Its first character, and "" at the end."""

    def after_space(self) -> bool:
        return self.place > self.end_of_last

    def sees(self, pattern: str) -> str:
        found = compiled(pattern).match(self.text, self.place)
        return found[0] if found else ""

    def accept(self, pattern: str) -> str:
        """Take what matches here, after any space. Gives "" if nothing does."""
        found = compiled(pattern).match(self.text, self.place)
        if not found or not found[0]:
            return ""
        self.move_past(found.end())
        return found[0]

    def skip(self, letter: str) -> bool:
        """Take this one character, if it is next."""
        if found := self.next == letter:
            self.move_past(self.place + 1)
        return found

    def accept_word(self, word: str) -> bool:
        return self.text.startswith(word, self.place) and bool(self.accept(rf"{word}(?!\w)"))

    def at_sign(self) -> bool:
        return self.next in {"<", "=", ">", "!"} and bool(self.sees(SIGNS))

    def sign(self) -> Sign | None:
        return SPELLINGS.get(self.accept(SIGNS)) if self.next in {"<", "=", ">", "!"} else None

    def named(self) -> str | None:
        place = self.place
        return self.source.named[place] if self.skip(QUOTE) else None

    def optional_number(self, name: str, axis: str = "", *, signed: bool = False) -> int | None:
        """`axis` is what a grid calls it, should it be a range."""
        digits = self.accept(_SIGNED_NUMBER if signed else NUMBER)
        if "." in digits:
            raise ExactDiceError(f"{name} must be a whole number, not {quoted(digits)}.")
        if not digits:
            return self._numeral()
        limits.at_most(len(digits), limits.QUERY_LENGTH, "The length of a number")
        bare, minuses = digits.lstrip("+- "), digits.count("-")
        place, value = self.end_of_last - len(bare), int(bare)
        if place in self.source.ranges:
            is_negative = self.has_own_minus(place)
            values = self.source.ranges[place].values(is_negative=is_negative, is_signed=signed)
            found = self.axes[place] = Axis(axis or "number", values)
            value = self._cell.get(place, found.samples()[0])
            minuses = max(minuses - is_negative, 0)
        return limits.at_most(-value if minuses % 2 else value, limits.NUMBER, name)

    def number(self, name: str, axis: str = "", *, signed: bool = False) -> int:
        value = self.optional_number(name, axis, signed=signed)
        if value is None:
            raise self.error(f"{name} is missing")
        return value

    # Ranges

    def has_own_minus(self, place: int, *, follows_a_term: bool = False) -> bool:
        """Whether a range stands there, and a minus before it is the sign of its first value."""
        found = self.source.ranges.get(place)
        if not found or not self.text.endswith(("-", "- "), 0, place):
            return False
        counts_dice = bool(compiled(f"[0-9]+{DICE_FOLLOW}").match(self.text, place))
        if found.is_taken_away(follows_a_term=follows_a_term, counts_dice=counts_dice):
            self._subtracted.add(place)
        return place not in self._subtracted

    def name_axis(self, start: int, name: str) -> None:
        """If all that has been read since `start` is one range."""
        for place, axis in self.axes.items():
            if start <= place and self.text[start : self.end_of_last].strip("+-() ").isdigit():
                self.axes[place] = axis._replace(name=name)

    # Words

    def _tokens(self) -> Sequence[Token]:
        """Their places count from here."""
        ahead = self.text[self.place : self.place + _LONGEST_PHRASE]
        return tokenized(ahead.partition(QUOTE)[0]).tokens

    def _take(self, tokens: Sequence[Token], count: int) -> None:
        self.move_past(self.place + tokens[count - 1].end)

    def sees_numeral(self) -> bool:
        return bool(self.phrases) and any(t.number is not None for t in self._tokens()[:1])

    def _numeral(self) -> int | None:
        if not self.sees_numeral():
            return None
        self._take(tokens := self._tokens(), 1)
        return tokens[0].number

    def accept_phrase(self, *meanings: str) -> str:
        """Take the longest phrase that comes next, if it has one of these meanings."""
        tokens = self._tokens() if self.phrases else ()
        meaning, count = longest_at(self.phrases, tokens, 0) or ("", 0)
        if meaning not in meanings or trait_at(self._party, tokens, 0):
            return ""
        self._take(tokens, count)
        return meaning

    def sees_target(self) -> bool:
        """Whether words that follow the next number make it a target, as in "10 or more"."""
        if not self.phrases:
            return False
        tokens = self._tokens()[self.next == "-" :]
        meaning, _ = longest_at(self.phrases, tokens, 1) or ("", 0)
        is_number = bool(tokens) and tokens[0].number is not None
        return is_number and (meaning.startswith("or ") or bool(self.sees(NUMBER + BARE_PLUS)))

    def trait(self) -> int | None:
        """The number that "Ines dex" stands for, and from then on a bare "wits"."""
        tokens = self._tokens() if self._party else ()
        named, found = longest_at(self._party, tokens, 0), trait_at(self._party, tokens, 0)
        if named and found:
            self.character = named[0]
        elif self.character and (bare := longest_at(self.character.spellings, tokens, 0)):
            found = self.character.traits[bare[0]], bare[1]
        elif named:
            self._take(tokens, named[1])
            self.accept_word("s")
            if not (word := self.sees(NAME)):
                raise self.error(f"One of {named[0].name}'s traits is missing")
            raise self.error("Unknown trait", str(named[0].lacks(word)))
        if found:
            self._take(tokens, found[1])
        return found and found[0]

    # Faults

    def error(self, problem: str, advice: str = "", start: int | None = None) -> ExactDiceError:
        """A fault in the next thing, or in what has been read since `start`."""
        if start is None or start >= self.end_of_last:
            start, end = self.place, self.place + len(self.sees(r"\w+|."))
        else:
            end = self.end_of_last
        return self.between(start, end, problem, advice)

    def between(self, start: int, end: int, problem: str, advice: str = "") -> ExactDiceError:
        starts = self.source.starts
        typed = self.source.typed[starts[start] : starts[end]].rstrip()
        return self.source.error(problem, starts[start], starts[start] + len(typed), advice)

    def unexpected(self, wanted: str, words: tuple[str, ...]) -> ExactDiceError:
        word, typed = self.sees(r"[a-z]{2,}"), self.source.typed
        for known in words:
            if word.startswith(known) and self.sees(rf"{known}d[0-9%f]"):
                start, end = (self.source.starts[self.place + n] for n in (0, len(known)))
                spaced = quoted(f"{typed[:start]} {typed[start:end]} {typed[end:]}", 200)
                return self.error("A space is missing", f"Write {spaced}.").as_ambiguous()
        is_talk = word and not self.is_program
        problem = f"{quoted(word)} is not understood" if is_talk else f"Expected {wanted}"
        return self.error(problem, did_you_mean(word, words).strip())
