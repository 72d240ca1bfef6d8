"""Every way to cover a question's tokens with the phrases of one table, leaving none over.

"7 dice 2 soak" has just one cover, [7 dice] [2 soak], since [7] is no phrase. "vs 5 willpower" has
two, [vs 5] [willpower] and [vs] [5 willpower]. Which of them are questions is for the game to say.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from exactdice.query.characters import Name, Party, is_wound_key, longest_at, trait_at
from exactdice.query.filler import PEOPLE
from exactdice.query.lexicon import DENIALS, IDLE, LIGHT, VS, WHO, Element, Fill, Row, Table
from exactdice.query.tokens import Line

Cover = tuple[Fill, ...]

_WHO = Row(WHO)
_BEFORE_A_ROLL = frozenset([*VS.split("|"), "at", "against"])
_ROLLS = frozenset(["pool", "dodge", "willpower", "skill", "attack", "defense", "sense"])
_AFTER_A_ROLL = _BEFORE_A_ROLL | {"", ",", ";", "and", "then"}
_BETWEEN_NUMBERS = frozenset([",", "/", "-", "and", "a", "an"])
_NOT_OPTIONS = (IDLE, "against", "latter")
_LONGEST_NAME = 3


class Known(NamedTuple):
    """What a question may name, beside the words of a table."""

    party: Party
    names: Mapping[Name, str]
    is_free: Callable[[str], bool]
    """Whether a word may be part of a trait's name that no table has."""


class Covering:
    def __init__(self, line: Line, game: str, table: Table[object], known: Known) -> None:
        self._line, self._tokens, self._table, self._known = line, line.tokens, table, known
        self._party = {name: who for name, who in known.party.items() if who.game == game}
        self._traits = table.names
        for character in self._party.values():
            self._traits = {**character.spellings, **self._traits}
        self._steps, self._can_end = cache(self._steps_from), cache(self._leads_to_the_end)
        self.reach = 0
        """How many tokens the longest beginning of a cover holds."""

    def covers(self, place: int = 0, before: str = "") -> Iterator[Cover]:
        if place == len(self._tokens):
            yield ()
        for fill, end in self._steps(place):
            # In "Sol attack, dodge", her attack is no filler.
            is_hers = (before, fill.slot) == (WHO, IDLE) and self._names_a_roll(fill, end)
            if self._can_end(end) and not is_hers:
                is_between = fill.slot == IDLE and fill.says("(", ")")
                for rest in self.covers(end, before if is_between else fill.slot):
                    yield fill._replace(follows="" if before == IDLE else before), *rest

    def _names_a_roll(self, fill: Fill, end: int) -> bool:
        is_a_trait = any(fill.line.words in who.spellings for who in self._party.values())
        after = self._word(end)
        return (is_a_trait and after == "+") or (fill.says(*_ROLLS) and after in _AFTER_A_ROLL)

    def _leads_to_the_end(self, place: int) -> bool:
        self.reach = max(self.reach, place)
        ends = [self._can_end(end) for _, end in self._steps(place)]
        return place == len(self._tokens) or any(ends)

    def _steps_from(self, place: int) -> list[tuple[Fill, int]]:
        if place == len(self._tokens):
            return []
        if found := longest_at(self._party, self._tokens, place):
            who, end = found
            named = Fill(_WHO, self._line.part(place, end), False, name=who.name, character=who)
            # A longer trait, such as "hand to hand", is not lost to a character who is named Hand.
            steps = [step for step in self.phrases_at(place) if step[1] > end and step[0].name]
            return [(named, end), *steps]
        said = self._line.part(place, place + 2)
        is_a_name = said.text[0].isupper() and said.words[0] in PEOPLE.split()
        # Neither the other game's Thug nor a group is filler.
        if is_a_name and said.words[:1] in self._known.party:
            return []
        steps = self.phrases_at(place)
        if self._tokens[place].is_blank or said.words in (("any", "of"), ("someone", "of")):
            return [step for step in steps if step[0].slot != IDLE]
        if self._tokens[place].text in DENIALS:
            # In "no bonus +2", the number is denied too.
            steps = [s for s in steps if s[0].slot != IDLE or self._word(s[1]) not in ("+", "-")]
            later = place + 1
            while (word := self._word(later)) in LIGHT or word in ("using", "being"):
                later += 1
            for fill, end in self.phrases_at(later):
                # In "without willpower and specialty", the second may be denied too.
                listed = self.phrases_at(end + 1) if self._word(end) == "and" else []
                if not any(self._denied(other, place, end) for other, _ in listed):
                    steps += self._denied(fill, place, end)
        for fill, end in tuple(steps):
            end += self._word(end) == ":"
            if self._word(end) in ("no", "none") and self._word(end + 1) in ("", ",", ".", ";"):
                steps += self._denied(fill, place, end + 1)
        return steps

    def _denied(self, fill: Fill, start: int, end: int) -> list[tuple[Fill, int]]:
        if fill.numbers or fill.name or fill.value or fill.is_denied or fill.slot in _NOT_OPTIONS:
            return []
        return [
            (fill._replace(line=self._line.part(start, end), is_denied=True, is_plain=False), end)
        ]

    def _word(self, place: int) -> str:
        return self._tokens[place].text if place < len(self._tokens) else ""

    def _is_number(self, place: int) -> bool:
        tokens = self._tokens[place : place + 1]
        return any(token.number is not None or token.text in "+-" for token in tokens)

    def phrases_at(self, place: int) -> list[tuple[Fill, int]]:
        phrases, found = self._table.phrases, dict[object, tuple[Fill, int]]()
        word = self._word(place)
        is_number = self._is_number(place) or trait_at(self._known.party, self._tokens, place)
        is_name = any(token.written.strip().isalpha() for token in self._tokens[place : place + 1])
        starts = {word: word not in ("#", "@"), "#": is_number, "@": is_name}
        starting = [phrase for key in starts if starts[key] for phrase in phrases.get(key, ())]
        for row, elements, is_plain in starting:
            for fill, end in self._matches(
                elements, Fill(row, self._line, is_plain, among=self._tokens), place, place
            ):
                found.setdefault((row, end, fill.numbers, fill.name), (fill, end))
        return list(found.values())

    def _matches(
        self, elements: Sequence[Element], fill: Fill, start: int, place: int
    ) -> Iterator[tuple[Fill, int]]:
        if not elements:
            if place > start:
                yield fill._replace(line=self._line.part(start, place)), place
            return
        element, rest = elements[0], elements[1:]
        if element.is_optional:
            yield from self._matches(rest, fill, start, place)
        while place < len(self._tokens):
            if element.sign:
                for more, end in self._filled(element.sign, fill, place):
                    yield from self._matches(rest, more, start, end)
            elif self._word(place) in element.words:
                yield from self._matches(rest, fill, start, place + 1)
            if place == start or self._word(place) not in LIGHT:
                return
            place += 1

    def _filled(self, sign: str, fill: Fill, place: int) -> Iterator[tuple[Fill, int]]:
        if sign == ">":
            yield from [(fill, place)] * self._word(place).isalpha()
        elif sign in "^_":
            for end in range(place + 1, min(place + _LONGEST_NAME, len(self._tokens)) + 1):
                word = self._line.part(end - 1, end)
                if not self._known.is_free(*word.words) or (
                    sign == "^" and not word.text.istitle()
                ):
                    break
                if sign == "_" or word.words not in self._traits:
                    yield fill, end
        elif sign in "@*&":
            names = self._known.names if sign == "&" else self._traits
            if found := longest_at(names, self._tokens, place):
                is_plain = fill.is_plain and (sign == "&" or found[0] in self._table.plain_traits)
                yield fill._replace(name=found[0], is_plain=is_plain), found[1]
            if sign == "*":
                yield from self._free_names(fill, place)
        elif number := self._number(sign, fill, place):
            fill, place = number
            while sign == "##":
                later = place
                while self._word(later) in _BETWEEN_NUMBERS:
                    later += 1
                if not (number := self._number("#", fill, later)):
                    break
                if later > place:
                    yield fill, place
                fill, place = number
            yield fill, place

    def _free_names(self, fill: Fill, place: int) -> Iterator[tuple[Fill, int]]:
        """Such a name may hold a known trait, as "computer hacking" does, but no other word."""
        words: list[str] = []
        is_free = False
        for token in self._tokens[place : place + _LONGEST_NAME]:
            is_trait = (token.text,) in self._traits and token.text not in self._table.plain_traits
            if not (is_trait or self._known.is_free(token.text)):
                return
            words.append(token.text)
            if is_free := is_free or not is_trait:
                named = fill._replace(name=" ".join(words), is_free=True, is_plain=False)
                yield named, place + len(words)

    def _number(self, sign: str, fill: Fill, place: int) -> tuple[Fill, int] | None:
        start = place
        while self._word(place) in ("+", "-"):
            place += 1
        if place == len(self._tokens) or sign in (("#", "##") if place > start else ("+#",)):
            return None
        token = self._tokens[place]
        factor = (-1) ** self._line.part(start, place).words.count("-")
        if token.number is None:
            found = self._characters_number(place) if self._known.party else None
            return found and (fill._replace(numbers=(*fill.numbers, factor * found[0])), found[1])
        first, ranges = factor * token.number, fill.ranges
        if token.is_blank:
            low = -fill.row.high if fill.row.low is None or factor < 0 else fill.row.low
            ranges = *ranges, (len(fill.numbers), range(low, fill.row.high * (factor > 0) + 1))
        elif token.last is not None:
            ranges = *ranges, (len(fill.numbers), self._line.part(start, place + 1).span(first))
        return fill._replace(numbers=(*fill.numbers, first), ranges=ranges), place + 1

    def _characters_number(self, place: int) -> tuple[int, int] | None:
        """As in "soak Bo stamina". After "vs" she rolls, as she must if her wounds are to count."""
        found = trait_at(self._known.party, self._tokens, place)
        if not found or not place or self._word(place - 1) in _BEFORE_A_ROLL:
            return None
        total, end = found
        who = longest_at(self._known.party, self._tokens, place)
        if who and self._word(place - 1) in _ROLLS and any(map(is_wound_key, who[0].traits)):
            return None
        while who and self._word(end) == "+":
            if not (more := longest_at(who[0].spellings, self._tokens, end + 1)):
                break
            total, end = total + who[0].traits[more[0]], more[1]
        return total, end
