"""Counting a log's records, and refusing or skipping whatever is not one."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from exactdice import limits
from exactdice.checker.expectation import Result, result_in
from exactdice.checker.numerals import cleaned, count_of
from exactdice.checker.record import MixedKindsError, NoRollError, NotTestableError, Record
from exactdice.checker.roster import Roster
from exactdice.checker.sample import Sample
from exactdice.doors import door
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted

BATCH = 2000
REMEMBERED = 4096
"""How many different records a reader keeps, so as not to read them again."""
TOTALS = ("total", "totals", "sum", "grand total", "total result", "all")

_REASONS = 8
_FAULTS = 20
_QUOTED = 60
_AMBIGUOUS_COUNT = re.compile(r"[1-9][0-9]{0,2}\.000")

Item = TypeVar("Item", bound=Hashable)
PlaceOf = Callable[[int], str]
"""Names the place, such as "Line 12", of the item at an index."""
Rolled = tuple[Sample, Result]


class Fault(NamedTuple):
    place: str
    sample: Sample
    description: str


@dataclass
class Skipped:
    first_place: str
    is_a_roll: bool
    records: int = 0


class Tally:
    def __init__(
        self,
        roster: Roster,
        column: str | None = None,
        *,
        are_counts: bool = False,
        skip_unreadable: bool = False,
    ) -> None:
        self.roster, self.column = roster, column
        self.are_counts, self.skip_unreadable = are_counts, skip_unreadable
        self.heading = ""
        """What the log calls its results."""
        self.of_log = ""
        """What follows each place to say which log it is in, where there are several."""
        self.notes: list[str] = []
        """How the log was read."""
        self.skipped: dict[str, Skipped] = {}
        """By the reason."""
        self.not_understood = 0
        """Lines of free text, where how a roll is printed may depend on its result."""
        self.faults: list[Fault] = []
        """The first few rolls that contradict themselves."""
        self.sequence: list[Rolled] = []
        """The first rolls, in their order. A table of counts has none."""
        self._faults_kept: Counter[bool] = Counter()
        self._since_total = 0

    def result(self, cell: str) -> Result | None:
        return result_in(cell, self.roster.names)

    @property
    def unread(self) -> int:
        """How many records hold a roll that could not be read or tested."""
        return sum(reason.records for reason in self.skipped.values() if reason.is_a_roll)

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def add(
        self, items: Sequence[Item], read: Callable[[Item], Iterable[Record]], place_of: PlaceOf
    ) -> None:
        """Each different item, such as a line, is read only once."""
        rolled: dict[Item, list[Rolled]] = {}
        faults: dict[Item, list[tuple[Sample, str]]] = {}

        def first_place(item: Item) -> str:
            return place_of(items.index(item))

        for item, times in Counter(items).items():
            place, rolled[item] = partial(first_place, item), []
            try:
                records = read(item)
            except ExactDiceError as error:
                self.unreadable(error, place, times)
                continue
            for record in records:
                if added := self._add(record, times, place):
                    sample, result, fault = added
                    if result is not None:
                        rolled[item].append((sample, result))
                    if fault:
                        faults.setdefault(item, []).append((sample, fault))
        if room := limits.ORDERED_ROLLS - len(self.sequence):
            self.sequence += islice(chain.from_iterable(map(rolled.__getitem__, items)), room)
        for index, item in enumerate(items) if faults else ():
            for sample, fault in faults.get(item, ()):
                if self._faults_kept[sample.is_aside] < _FAULTS:
                    self._faults_kept[sample.is_aside] += 1
                    self.faults.append(Fault(place_of(index) + self.of_log, sample, fault))

    def add_cells(self, cells: Sequence[str], place_of: PlaceOf) -> None:
        self.add(cells, lambda cell: [Record(cell)], place_of)

    def add_all(
        self,
        numbered: Iterator[tuple[int, Item]],
        read: Callable[[Item], Iterable[Record]],
        place: PlaceOf,
    ) -> None:
        """Any number of items, each with the number that names its place."""
        while batch := list(islice(numbered, BATCH)):
            self.add([item for _, item in batch], read, lambda index: place(batch[index][0]))

    def add_counted(self, record: Record, count_cell: str, place: str) -> None:
        label, text, count = cleaned(record.total or ""), cleaned(count_cell), count_of(count_cell)
        if _AMBIGUOUS_COUNT.fullmatch(text):
            raise ExactDiceError(
                f"{place}: the count {quoted(text)} could be {text[:-4]} or {text[:-4]}000. "
                "Write it without the point."
            )
        if label == "(blank)" and not count:
            return
        if count is None:
            problem = f"the count {quoted(count_cell)} is not a whole number, 0 or more."
            self.unreadable(ExactDiceError(problem), lambda: place)
        elif label not in TOTALS or self.result(label) is not None:
            self._since_total += count
            self._add(record, count, lambda: place)
        elif count == self._since_total:
            self._since_total = 0
            self.note("The total under the counts agrees with them.")
        else:
            problem = f"the total is {count:,}, and the counts above it make {self._since_total:,}."
            self.unreadable(ExactDiceError(problem), lambda: place)

    def _add(
        self, record: Record, times: int, place: Callable[[], str]
    ) -> tuple[Sample, Result | None, str] | None:
        if "." in record.formula:
            record = record.without_tiebreaker()
        try:
            if not record.is_understood:
                self.not_understood += times
                raise NotTestableError(f"{quoted(record.text, _QUOTED)} is not understood.")
            sample, roller = self.roster.entry_of(record)
            reading = sample.read(record, roller)
        except ExactDiceError as error:
            # Anything may be said in a chat, so nothing there stops a check.
            is_talk = record.text and not isinstance(error, LimitError | NotTestableError)
            self.unreadable(NotTestableError(error) if is_talk else error, place, times)
            return None
        if times:
            sample.add(reading, times, lambda: place() + self.of_log)
        return sample, reading.result, reading.fault

    def unreadable(self, error: ExactDiceError, place: Callable[[], str], times: int = 1) -> None:
        if isinstance(error, LimitError) and not self.skip_unreadable:
            raise error.at(place()) from None
        if not (self.skip_unreadable or isinstance(error, NotTestableError)):
            skipping = door().option("skip_unreadable")
            hint = "" if isinstance(error, MixedKindsError) else f" {skipping} passes over it."
            raise ExactDiceError(f"{place()}: {error}{hint}") from None
        is_a_roll, reason = not isinstance(error, NoRollError), str(error)
        if is_a_roll and reason not in self.skipped and len(self.skipped) >= _REASONS:
            reason = "it cannot be read either, for other reasons."
        if reason not in self.skipped:
            self.skipped[reason] = Skipped(place() + self.of_log, is_a_roll)
        self.skipped[reason].records += times
