"""Which roll each record of a log is: the query, the query filled in, or the one that it names."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache

from exactdice import limits
from exactdice.checker.expectation import as_reported, chances_of, likely, names_of
from exactdice.checker.record import OURS, NoRollError, NotTestableError, Record
from exactdice.checker.sample import Sample
from exactdice.distribution.odds import Odds
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import counted, listed_up_to, quoted
from exactdice.games import DIALECTS
from exactdice.query.game import SUCCESS
from exactdice.query.question import Question, solved
from exactdice.query.vocabulary import Vocabulary

COLUMN = re.compile(r"@(?:\{([^}]+)\}|(\w+))")

_ANY_NUMBER = range(-1000, 1001)
_COMPARED = 60
_NAMED = 5

Entry = tuple[Sample, Question | None]
"""Where a record is counted, and the roll by whose rules its dice fell, if the record names it."""


class Roster:
    """With no query, every formula is a roll of its own."""

    names: Collection[str] = (SUCCESS, "failure")
    likely = _ANY_NUMBER
    """With `names`, what results look like, for telling a table's columns apart."""
    asked: Sample | None = None
    left_out = 0
    """How many rolls were read, but are not the query's. It is known after `tested`."""

    def __init__(self, words: Vocabulary, floor: int | None) -> None:
        self.words, self._floor = words, floor
        self.our_words = words.for_logs(None)
        """For a canonical query, which is in no dialect."""
        self.samples: dict[str, Sample] = {}
        self._entry = lru_cache(2 * limits.DISTINCT_ROLLS)(self._entry_or_error)
        self.is_query = lru_cache(limits.DISTINCT_ROLLS)(self._parses)

    @cached_property
    def _first_words(self) -> set[str]:
        return {word for game in self.words.games() if game.tables for word in game.first_words}

    def opens_query(self, word: str) -> bool:
        return word.lower() in self._first_words

    def is_a_label(self, query: str) -> bool:
        """Beside a query of another kind, "dodge 3" or "Willpower 2" only says who did what."""
        first, *rest = query.lower().split()
        return bool(self.asked and not rest[1:] and not str(self.asked.question).startswith(first))

    def _parses(self, text: str) -> bool:
        with suppress(ExactDiceError):
            return bool(self.parsed(text))
        return False

    def entry_of(self, record: Record) -> Entry:
        found = self._entry(record.formula, record.dialect)
        if record.only_faces and (not record.formula or isinstance(found, NotTestableError)):
            # The dice that were thrown stand for the roll, whatever was made of them.
            dice = "+".join(f"{len(g.faces)}d{g.sides}" for g in record.dice if g.sides)
            found = self._entry(dice, OURS) if dice else found
        if isinstance(found, ExactDiceError):
            raise type(found)(*found.args)
        return found

    def _entry_or_error(self, formula: str, dialect: str | None) -> Entry | ExactDiceError:
        try:
            return self._new_entry(formula, dialect)
        except ExactDiceError as error:
            return error.with_traceback(None)

    def parsed(self, formula: str, dialect: str | None = None) -> Question:
        if dialect is None:
            return self.words.for_logs(self.words.dialect).parse(formula)
        return self.words.for_logs(dialect or None).parse_strictly(formula)

    def _require_room(self) -> None:
        limits.at_most(len(self.samples) + 1, limits.DISTINCT_ROLLS, "The number of formulas")

    def _sample(self, question: Question) -> Sample:
        if (query := str(question)) not in self.samples:
            self._require_room()
            self.samples[query] = Sample(question, solved(question), self._floor)
        return self.samples[query]

    def _new_entry(self, formula: str, dialect: str | None) -> Entry:
        if not formula:
            raise NotTestableError("it names no roll.")
        try:
            sample = self._sample(self.parsed(formula, dialect))
        except ExactDiceError as error:
            if isinstance(error, LimitError):
                self._require_room()
            raise NotTestableError(f"{quoted(formula)} cannot be worked out. {error}") from None
        roll = sample.odds.numbers
        if roll and not sample.odds.outcomes and roll.min_result == roll.max_result is not None:
            del self.samples[str(sample.question)]
            raise NoRollError("it rolls no dice.")
        if dialect is None:
            sample.formula = formula
        return sample, sample.question

    def other_readings(self, sample: Sample) -> Iterator[tuple[str, Question]]:
        """What its formula means in each dialect, where nothing says whose notation it is."""
        for dialect in DIALECTS if sample.formula and not self.words.dialect else ():
            with suppress(ExactDiceError):
                question = self.words.for_logs(dialect).parse_strictly(sample.formula)
                if str(question) != str(sample.question) and solved(question).numbers:
                    yield dialect, question

    def tested(self, notes: list[str]) -> list[Sample]:
        """Once the log is read: the samples to test, the largest first."""
        return sorted((s for s in self.samples.values() if s.rolls), key=lambda s: -s.rolls)


class Template(Roster):
    """A query such as "1d20+@bonus", whose numbers come from each record."""

    def __init__(self, template: str, words: Vocabulary, floor: int | None) -> None:
        super().__init__(words, floor)
        self.template = template
        self.columns = list(dict.fromkeys(a or b for a, b in COLUMN.findall(template)))

    def filled(self, numbers: Mapping[str, int]) -> str:
        query = COLUMN.sub(lambda found: str(numbers[found[1] or found[2]]), self.template)
        return re.sub(r"([-+]) ?-", lambda signs: "-" if signs[1] == "+" else "+", query)

    def _new_entry(self, formula: str, dialect: str | None) -> Entry:
        return self._sample(self.words.parse(formula)), None


class OneQuery(Roster):
    """Records that name another roll are set aside, unless the whole log names that one."""

    asked: Sample

    def __init__(self, question: Question, words: Vocabulary, floor: int | None) -> None:
        super().__init__(words, floor)
        self.asked = Sample(question, solved(question), floor)
        self.names = names_of(self.asked.odds)
        self.likely = likely(as_reported(self.asked.odds, floor))

    def _new_entry(self, formula: str, dialect: str | None) -> Entry:
        asked = self.asked
        if not formula:
            return asked, None
        with suppress(ExactDiceError):
            question = self.parsed(formula, dialect)
            if str(question) == str(asked.question) or self._is_asked(solved(question)):
                return asked, question
            formula = str(question)
        if formula not in self.samples:
            self._require_room()
            self.samples[formula] = Sample(asked.question, asked.odds, self._floor)
            self.samples[formula].is_aside = True
        return self.samples[formula], None

    def _is_asked(self, odds: Odds) -> bool:
        """Not every roll can be compared whole, and exact chances never agree by luck."""
        if self.asked.odds.numbers is None or odds.numbers is None:
            return odds.outcomes == self.asked.odds.outcomes
        mine, theirs = (as_reported(either, self._floor) for either in (self.asked.odds, odds))
        spread = self.likely[:: len(self.likely) // _COMPARED + 1]
        results = {mine.distribution.quantile("1/2"), *spread}
        return chances_of(results, mine) == chances_of(results, theirs)

    def tested(self, notes: list[str]) -> list[Sample]:
        asked, others = self.asked, {name: s for name, s in self.samples.items() if s.rolls}
        names = sorted(others, key=lambda name: -others[name].rolls)
        listing = listed_up_to([quoted(name, 30) for name in names], _NAMED) if names else ""
        if asked.rolls and others:
            self.left_out = sum(other.rolls for other in others.values())
            rolls = counted(self.left_out, "other roll")
            notes.append(
                f"Tested only the rolls of the query, and left out {rolls}: {listing}. "
                "With no query, each is tested as what it is."
            )
        elif len(others) > 1 or any(o.counts.total() < o.rolls for o in others.values()):
            raise ExactDiceError(
                f'The log names its rolls, and "{asked.question}" is none of them: '
                f"{listing}. Name one of those, or give no query to test them all."
            )
        elif others:
            notes.append(f"The log calls its roll {listing}, and it is tested as the query.")
            return list(others.values())
        return [asked]
