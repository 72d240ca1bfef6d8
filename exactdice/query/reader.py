"""The one reader of a game's words. Every token fills a slot or is filler, or the line is refused.

Each game's table covers the line in every way that it can, each option is put on every side that
it may belong to, and the game makes a question of each such reading, or rejects it. If just one
question is left, that is the answer. Between several, only these decide:

1. In one game, the plain form comes first. Then comes the reading with the fewest unknown names,
   and then that with the fewest phrases: "+1 willpower" is one, and not "+1" and "willpower".
2. Between games, the one whose players talk like that, or which knows more of the names.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from itertools import islice, pairwise, product
from typing import Generic, Literal, NamedTuple, TypeVar

from exactdice import limits
from exactdice.errors import ExactDiceError, require_whole
from exactdice.figures import quoted
from exactdice.query.asked import Asked, Axis
from exactdice.query.characters import Name, Party
from exactdice.query.covering import Cover, Covering, Known
from exactdice.query.filler import SCENERY
from exactdice.query.lexicon import AGAINST, IDLE, Fill, IncompleteError, Row, Side, Table
from exactdice.query.tokens import Line

Made = TypeVar("Made", covariant=True)
Speech = Literal["any", "stored", "plain"]
"""In a stored file, the plain form of one game beats speech in another. A log has no speech."""

_MOST_READINGS, _MOST_COVERS = 400, 800
_PAUSE = Row(AGAINST)


class Reading(NamedTuple, Generic[Made]):
    game: str
    table: Table[Made]
    cover: Cover
    sides: Sequence[Side]
    made: Made | None = None
    """Its first cell, once that has been made."""

    @property
    def is_plain(self) -> bool:
        return all(fill.is_plain for fill in self.cover)

    @property
    def rank(self) -> tuple[bool, bool, int, int]:
        is_parted_unsaid = any(fill.row is _PAUSE for fill in self.cover)
        return not self.is_plain, is_parted_unsaid, self.free_words, len(self.cover)

    @property
    def free_words(self) -> int:
        return sum(len(fill.name.split()) for fill in self.cover if fill.is_free)

    def leans(self) -> bool:
        return self.table.leans(self.sides)

    def asked(self) -> Asked[Made]:
        return Asked(self.game, self.axes(), self.at, rollers=self.sides[:1])

    def axes(self) -> list[Axis]:
        opposing = self.sides[-1].fills if self.sides[1:] else ()
        return [
            Axis("opposing " * (fill in opposing) + self.table.title(fill, place), values)
            for fill in self.cover
            for place, values in fill.ranges
        ]

    def at(self, values: Sequence[int]) -> Made:
        if self.made is not None and not values:
            return self.made
        left = iter(values)
        given = {f.line: self._checked(f, [next(left) for _ in f.ranges]) for f in self.cover}
        return self.table.make([Side([given[f.line] for f in side.fills]) for side in self.sides])

    def _checked(self, fill: Fill, values: Sequence[int]) -> Fill:
        numbers = list(fill.numbers)
        for (place, _), value in zip(fill.ranges, values, strict=True):
            numbers[place] = value
        low, high = fill.row.low, fill.row.high
        for place, number in enumerate(numbers):
            if (low is not None and number < low) or abs(number) > high:
                title = f"In {quoted(fill.line.text)}, the {self.table.title(fill, place)}"
                try:
                    require_whole(number, title, low, high if low and high < limits.BONUS else None)
                    limits.at_most(number, high, title)
                except ExactDiceError as error:
                    error.span = fill.line.error("").span
                    raise
        return fill._replace(numbers=tuple(numbers)) if values else fill

    def first(self) -> Made:
        return self.asked().first()

    def query(self) -> str:
        return self.asked().written()


class Tried(NamedTuple, Generic[Made]):
    """All that the tables make of a line."""

    line: Line
    best: Sequence[Reading[Made]]
    """One for each question that is left."""
    rejected: Sequence[tuple[Reading[Made], ExactDiceError]]
    """The likeliest first."""
    reach: int
    """How many tokens one table or another can cover."""


class Reader(Generic[Made]):
    def __init__(
        self,
        tables: Mapping[str, Table[Made]],
        reserved: Collection[str],
        party: Party,
        names: Mapping[Name, str],
        speech: Speech,
    ) -> None:
        """No trait may be named by a `reserved` word, its beginning, or a slip away from it."""
        self.tables, self.party, self._reserved, self._speech = tables, party, reserved, speech
        self._known = Known(party, names, cache(self._is_free))

    def of(self, game: str) -> "Reader[Made]":
        """With that game's table alone. The other games' words stay reserved."""
        other = copy(self)
        other.tables = {game: self.tables[game]}
        return other

    @cached_property
    def words(self) -> set[str]:
        """Those that mean something."""
        found = {
            word for table in self.tables.values() for word in table.words if table.words[word]
        }
        return {*found, *self._reserved, *(word for name in self.party for word in name)}

    @property
    def trait_words(self) -> set[str]:
        """Those in the name of any trait, of a game's or of a character's."""
        names = [name for table in self.tables.values() for name in table.names]
        return set().union(*names, *(name for who in self.party.values() for name in who.spellings))

    def _is_free(self, word: str) -> bool:
        tables = self.tables.values()
        if not word.isalpha() or len(word) < 2 or any(word in table.words for table in tables):
            return False
        if word in self._reserved or any(word in name for name in self.party):
            return False
        traits = {name[0] for table in tables for name in table.names if not name[1:]}
        if word in traits or word.removesuffix("s") in traits or word in SCENERY.split():
            return True
        if any(ours.startswith(word) for ours in self.words):
            return False
        from difflib import get_close_matches

        near = [ours for ours in self.words if len(ours) > 3 and abs(len(ours) - len(word)) < 2]
        return not (
            get_close_matches(word, near, 1, 0.8) or get_close_matches(word, traits, 1, 0.87)
        )

    def tried(self, line: Line) -> Tried[Made]:
        coverings = {g: Covering(line, g, table, self._known) for g, table in self.tables.items()}
        covers = [(g, v) for g, c in coverings.items() for v in islice(c.covers(), _MOST_COVERS)]
        every = (reading for game, cover in covers for reading in self.readings(game, cover))
        readings = list(islice(every, _MOST_READINGS + 1)) if len(covers) < _MOST_COVERS else None
        if readings is None or len(readings) > _MOST_READINGS:
            raise line.error(f"{quoted(line.text)} has too many readings. Say it in fewer words.")
        made: dict[str, list[Reading[Made]]] = {}
        rejected = []
        for reading in sorted(readings, key=lambda reading: reading.rank):
            earlier = made.get(reading.game)
            is_barred = self._speech == "plain" and not reading.is_plain
            if not (is_barred or (earlier and earlier[0].rank < reading.rank)):
                try:
                    whole = reading._replace(made=reading.first())
                    made.setdefault(reading.game, []).append(whole)
                except ExactDiceError as error:
                    rejected.append((reading, error))
        rejected.sort(key=lambda pair: (pair[0].free_words, not pair[0].leans()))
        rivals = [r for r, e in rejected if isinstance(e, IncompleteError) and r.game not in made]
        games = self._likeliest([*(some[0] for some in made.values()), *rivals[:1]])
        best = [reading for game in games for reading in made.get(game, ())]
        if not games <= made.keys():
            best, rejected = [], sorted(rejected, key=lambda pair: pair[0] is not rivals[0])
        if best[1:]:
            best = list({(r.game, r.query()): r for r in reversed(best)}.values())
            best.sort(key=lambda reading: readings.index(reading._replace(made=None)))
        return Tried(line, best, rejected, max(covering.reach for covering in coverings.values()))

    def _likeliest(self, readings: Sequence[Reading[Made]]) -> set[str]:
        """Of one reading for each game."""
        if readings[1:] and self._speech == "stored":
            readings = [reading for reading in readings if reading.is_plain] or readings
        most = max([reading.free_words for reading in readings], default=0)
        leaning = [r for r in readings if readings[1:] and (r.free_words < most or r.leans())]
        return {reading.game for reading in leaning or readings}

    def readings(self, game: str, cover: Cover) -> Iterator[Reading[Made]]:
        table, fills = self.tables[game], [fill for fill in cover if fill.slot != IDLE]
        breaks = [place for place, fill in enumerate(fills) if fill.slot == AGAINST]
        sides = [Side(fills[start:stop]) for start, stop in pairwise([0, *breaks, len(fills)])]
        if not all(map(table.admits, sides)):
            return
        for place, fill in enumerate(cover) if len(sides) == 1 else ():
            if fill.slot == IDLE and fill.says(",", ".", ";", "and") and fill.follows:
                parted = (
                    *cover[:place],
                    fill._replace(row=_PAUSE, is_plain=False),
                    *cover[place + 1 :],
                )
                yield from (r for r in self.readings(game, parted) if table.parts_unsaid(r.sides))
        if len(sides) != 2:
            yield from [Reading(game, table, cover, sides)] if len(sides) == 1 else []
            return
        placed = [(fill, place) for place, side in enumerate(sides) for fill in side.fills]
        for owners in product(*(table.owners(fill, place, sides) for fill, place in placed)):
            pairs = [(fill, owner) for (fill, _), owner in zip(placed, owners, strict=True)]
            both = [Side([fill for fill, owner in pairs if owner == side]) for side in (0, 1)]
            yield Reading(game, table, cover, both)
