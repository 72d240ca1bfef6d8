"""A game's table of words, and the slots that a question fills from it.

A row names a slot and lists the phrases that fill it. Their order never matters.

    Row("need", "need #", "needing #, # successes", title="number of successes needed", low=1)
    Row("reroll=never", "reroll never", "no rerolls")

The first list is the plain form, which every answer's `query` is in, and the second is speech.

| In a phrase | Stands for |
|---|---|
| `a|b`, `a?` | either word, and a word that may be left out. `?` serves for the signs below too. |
| `#`, `+#`, `~#` | a number or a range: with no sign, with one, and either way |
| `##` | several numbers |
| `@`, `*` | a trait of the table's or of a character's, and that or any name at all |
| `^`, `_` | a capitalised name that is on no sheet, and a few words that mean nothing to any game |
| `>` | nothing, where a word comes next |
| `&` | one of the further names that the reader is given, such as an enemy's |

Articles, "of", brackets and the like may stand inside a phrase, but a comma may not. "No", "not"
or "without" turns off a slot that takes no value, and so does "no" after it and before a pause.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.figures import quoted
from exactdice.query.characters import Character, Name, name_of
from exactdice.query.filler import FILLER, OTHERS, PEOPLE, SCENERY
from exactdice.query.tokens import Line, Token

Made = TypeVar("Made", covariant=True)

IDLE, WHO, AGAINST = "idle", "who", "against"
"""The slots of filler, of a character's name, and of what parts two rolls."""
GROUP = "group"
VS = "vs|v|versus"
_LIGHT = "a an the of is was are s his her their my our its your ( ) : = ."
LIGHT = frozenset(_LIGHT.split())
DENIALS = frozenset(["no", "not", "without", "never", "non"])
SIGNS = ("#", "+#", "~#", "##", "@", "*", "&", "^", "_", ">")


class Row(NamedTuple):
    slot: str
    """Perhaps with "=" and the value that it is given."""
    plain: str = ""
    spoken: str = ""
    title: str = ""
    """What errors and grids call its number. For several numbers, "/" parts their titles.
    A row with no title takes the title and the bounds of the slot's row before it."""
    low: int | None = 0
    high: int = limits.NUMBER
    value: str = ""


def either(words: str) -> str:
    return "|".join(words.split())


COMMON = (
    Row(IDLE, ",, .", either(f"{_LIGHT} {FILLER} {PEOPLE} ; ! ? %")),
    Row(f"{IDLE}=scenery", "", either(SCENERY)),
    Row(IDLE, "", f"from {either(PEOPLE)}, at >, at all, expect from, want|wants to"),
    Row(IDLE, "", "raw odds|chance|chances|probability|roll"),
    Row(IDLE, "", "the|my|our|a|an|this ^, ^ has|is|s|rolls|casts|throws|tries|with"),
    Row(IDLE, "", "pull|pulling|pulls it? off, get|gets|getting through, come|comes out on top"),
    Row(IDLE, "", "with|using|under house rules"),
    Row(IDLE, "", "succeeds|succeed|success|fails|fail|failure|failing or >"),
    Row(AGAINST, "against", f"{VS}, opposed|resisted|contested by|with|{VS}|against"),
    Row(AGAINST, "", "resists|resisting with|using"),
    Row("latter", "", "latter|who"),
)

_HEADS = "people|players|characters|pcs|guards|thugs|us|them?"
_TRIES = "tries|attempts|try|attempt"
_SHARE = "number who must succeed/size of the group"
GROUPS = (
    Row(f"{GROUP}=any", "any of #", "", "size of the group", 1, limits.GROUP),
    Row(f"{GROUP}=any", "", f"any|anyone|anybody|someone|somebody out? of # {_HEADS}"),
    Row(f"{GROUP}=all", "all of #", f"all|each|everyone|everybody of # {_HEADS}, all # {_HEADS}"),
    Row(f"{GROUP}=all", "", "# times in row"),
    Row(f"{GROUP}=some", "# of #", "", _SHARE, 1, limits.GROUP),
    Row(f"{GROUP}=some", "", f"at? least? # out? of # {_HEADS}, # or more out? of # {_HEADS}"),
    Row(f"{GROUP}=more", "", f"more than # out? of # {_HEADS}"),
    Row(f"{GROUP}=other", "", f"exactly # of # {_HEADS}, at most # of #, none of # {_HEADS}"),
    Row(f"{GROUP}=tries", "tries #", "", "number of tries", 1, limits.GROUP),
    Row(f"{GROUP}=tries", "", f"within|given? # separate? {_TRIES}, up to # separate? {_TRIES}"),
    Row(f"{GROUP}=tries", "", f"{_TRIES}|trying # times, at? least? once in # {_TRIES}"),
)
"""For a game whose questions groups.py may wrap."""
BOOK = Row(
    "book", "book", "by book, no|without house rules, house rules off, rules as written, raw"
)

_PLAIN = [row._replace(spoken="") for row in COMMON]


class Element(NamedTuple):
    words: frozenset[str]
    sign: str
    is_optional: bool


class Phrase(NamedTuple):
    row: Row
    elements: tuple[Element, ...]
    is_plain: bool


class Fill(NamedTuple):
    """A slot, as some words of the question fill it."""

    row: Row
    line: Line
    is_plain: bool
    numbers: tuple[int, ...] = ()
    ranges: tuple[tuple[int, range], ...] = ()
    """Those of the numbers that are ranges, each by its place among them."""
    name: str = ""
    """The trait or the further name in it."""
    is_free: bool = False
    """Whether the name is in no table and on no sheet."""
    is_denied: bool = False
    follows: str = ""
    """The slot of the words right before it, if there is no pause between."""
    character: Character | None = None
    among: Sequence[Token] = ()
    """Those of the whole question."""

    @property
    def slot(self) -> str:
        return self.row.slot

    @property
    def value(self) -> str:
        return self.row.value

    @property
    def is_tight(self) -> bool:
        """Whether it is typed with no space before it, as the +1 is in 2+1."""
        return self.line.typed[: self.line.tokens[0].start][-1:].isalnum()

    @property
    def before(self) -> tuple[str, ...]:
        """The question's words before it."""
        return tuple([t.text for t in self.among if t.end <= self.line.tokens[0].start])

    @property
    def after(self) -> str:
        """The next word."""
        return next((t.text for t in self.among if t.start >= self.line.tokens[-1].end), "")

    @property
    def is_anothers(self) -> bool:
        """As in "the target is wounded" and "to hit a wounded guard"."""
        before = ["", *(word for word in self.before if word not in {*LIGHT, "has"})][-1]
        return before in OTHERS.split() or (before != "for" and self.after in PEOPLE.split())

    def says(self, *words: str) -> bool:
        return not set(words).isdisjoint(self.line.words)

    def error(self, problem: str) -> ExactDiceError:
        """The problem is said of its words, as they were typed."""
        return self.line.error(f"{quoted(self.line.text)} {problem}")


class Side:
    """The fills of one roll, in the order in which they were typed."""

    def __init__(self, fills: Sequence[Fill]) -> None:
        self.fills, self._slots = fills, {fill.slot for fill in fills}

    def __str__(self) -> str:
        return " ".join(word for fill in self.fills for word in fill.line.words)

    def every(self, *slots: str) -> list[Fill]:
        if self._slots.isdisjoint(slots):
            return []
        return [fill for fill in self.fills if fill.slot in slots and not fill.is_denied]

    def one(self, slot: str) -> Fill | None:
        """A slot may be said again, but only with no number and to the same end."""
        if slot not in self._slots:
            return None
        fills = [fill for fill in self.fills if fill.slot == slot]
        first = fills[0]
        for other in fills[1:]:
            meanings = {(f.value, f.is_denied, f.name) for f in (first, other)}
            if len(meanings) > 1 or (first.numbers and other.numbers):
                raise other.error(f"and {quoted(first.line.text)} cannot both hold for one roll.")
            first = other if other.numbers else first
        return None if first.is_denied else first

    def has(self, slot: str) -> bool:
        return slot in self._slots and self.one(slot) is not None

    def require_own(self, *slots: str) -> None:
        """On the first side, these must not be said of whoever the roll is aimed at."""
        for fill in () if self.has(AGAINST) else Side(self.fills[1:]).every(*slots):
            if fill.is_anothers:
                raise fill.error("is said of someone who does not make this roll.")

    def denies(self, slot: str) -> bool:
        return not self.has(slot) and slot in self._slots

    def value(self, slot: str, otherwise: str = "") -> str:
        return fill.value if (fill := self.one(slot)) else otherwise

    def numbers(self, slot: str) -> tuple[int, ...]:
        return fill.numbers if (fill := self.one(slot)) else ()

    def number(self, slot: str) -> int | None:
        return next(iter(self.numbers(slot)), None)

    @property
    def character(self) -> Character | None:
        return fill.character if (fill := self.one(WHO)) else None


class IncompleteError(ExactDiceError):
    """The words are this game's, but a part that it needs is not among them."""


def alone(sides: Sequence[Side]) -> Side:
    if sides[1:]:
        raise ExactDiceError('"against" has no place in the figures of one character.')
    return sides[0]


def either_side(fill: Fill, place: int, sides: Sequence[Side]) -> Sequence[int]:
    """For an option that either roll could have. Only one that is spoken at the end is in doubt."""
    earlier = sides[place].fills[: sides[place].fills.index(fill)]
    if not place:
        return (0, 1) if earlier and fill.is_anothers else (0,)
    between = fill.line.typed[earlier[-1].line.tokens[-1].end : fill.line.tokens[0].start]
    is_plain = fill.is_plain and not any(map(str.isalpha, between))
    is_anchored = not earlier[1:] or any(other.slot == "latter" for other in earlier)
    is_taken = any(other.slot == fill.slot for other in sides[0].fills)
    return (1,) if is_plain or is_anchored or is_taken or fill.is_anothers else (0, 1)


@dataclass(frozen=True, eq=False)
class Table(Generic[Made]):
    rows: Sequence[Row]
    make: Callable[[Sequence[Side]], Made]
    """From one side, or two. A reading that the rules forbid raises ExactDiceError."""
    example: str
    traits: Mapping[str, str] = field(default_factory=dict)
    """Each spelling of a trait that the game knows, with its usual name."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """What errors and grids call a trait, where its usual name will not do."""
    plain_traits: Collection[str] = ()
    owners: Callable[[Fill, int, Sequence[Side]], Iterable[int]] = lambda _, place, __: [place]
    """The sides that a fill may belong to, given the one that it stands on."""
    leans: Callable[[Sequence[Side]], bool] = lambda _: False
    """Whether the words are put as this game's players put them, should another game fit too."""
    admits: Callable[[Side], bool] = lambda _: True
    """False drops a side with no error, where another cover of its words is the true one."""
    parts_unsaid: Callable[[Sequence[Side]], bool] = lambda _: False
    """Whether these are plainly two rolls, though only a pause stands between them."""
    common: Sequence[Row] = COMMON

    @cached_property
    def names(self) -> dict[Name, str]:
        return {name_of(spelling): usual for spelling, usual in self.traits.items()}

    @cached_property
    def plain(self) -> "Table[Made]":
        """With no spoken phrases."""
        rows = [row._replace(spoken="") for row in self.rows if row.plain or row.title]
        traits = {word: usual for word, usual in self.traits.items() if usual in self.plain_traits}
        return replace(self, rows=rows, traits=traits, common=_PLAIN)

    @cached_property
    def _phrases(self) -> list[Phrase]:
        return list(_phrases((*self.common, *self.rows)))

    @cached_property
    def phrases(self) -> dict[str, list[Phrase]]:
        """By each word that they can begin with, under "#" for a number, and "@" for a name."""
        found: dict[str, list[Phrase]] = {}
        for phrase in self._phrases:
            starts: set[str] = set()
            for element in phrase.elements:
                starts |= element.words or {"#" if "#" in element.sign else "@"}
                if not element.is_optional:
                    break
            for word in starts:
                found.setdefault(word, []).append(phrase)
        return found

    @cached_property
    def words(self) -> dict[str, bool]:
        """Each, with whether it is ever more than filler."""
        phrases = sorted(
            (p for p in self._phrases if p.row.value != "scenery"), key=lambda p: p.row.slot != IDLE
        )
        return {
            w: p.row.slot != IDLE and w not in LIGHT
            for p in phrases
            for e in p.elements
            for w in e.words
        }

    def has(self, word: str) -> bool:
        return word in self.words or any(word in name for name in self.names)

    def title(self, fill: Fill, place: int = 0) -> str:
        """Of one of a fill's numbers."""
        titles = (fill.row.title or self.titles.get(fill.name, fill.name) or fill.slot).split("/")
        return titles[min(place, len(titles) - 1)]


def _phrases(rows: Sequence[Row]) -> Iterator[Phrase]:
    titled: dict[str, Row] = {}
    for written in rows:
        slot, _, value = written.slot.partition("=")
        titled.update({slot: written} if written.title else {})
        numbers = titled.get(slot, written)
        row = numbers._replace(slot=slot, plain=written.plain, spoken=written.spoken, value=value)
        for phrases, is_plain in ((row.plain, True), (row.spoken, False)):
            for phrase in filter(None, phrases.split(", ")):
                yield Phrase(row, tuple(map(_element, phrase.split())), is_plain)


@cache
def _element(text: str) -> Element:
    is_optional = text.endswith("?") and not text.endswith("|?")
    text = text[:-1] if is_optional else text
    if text in SIGNS:
        return Element(frozenset(), text, is_optional)
    return Element(frozenset(text.split("|")), "", is_optional)
