"""Counting a log's records, and refusing or skipping whatever is not one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from exactdice import limits
from exactdice.checker.batches import Key, batches, remembered
from exactdice.checker.expectation import Result, result_in
from exactdice.checker.numerals import cleaned, count_of
from exactdice.checker.record import (
    MixedKindsError,
    NoRollError,
    NotTestableError,
    NotUnderstoodError,
    Record,
)
from exactdice.checker.roster import Roster, Template
from exactdice.checker.sample import Sample
from exactdice.doors import door
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted

TOTALS = ("total", "totals", "sum", "grand total", "total result", "all")

_REASONS = 8
_FAULTS = 20
_AMBIGUOUS_COUNT = re.compile(r"[1-9][0-9]{0,2}\.000")

PlaceOf = Callable[[int], str]
"""Names the place, such as "Line 12", of the item at an index."""
Reader = Callable[[Key], Iterable[Record]]
Rolled = tuple[Sample, Result]


@dataclass
class Tally:
    roster: Roster
    column: str | None = None
    are_counts: bool = False
    skip_unreadable: bool = False
    heading: str = ""
    """What the log calls its results."""
    of_log: str = ""
    """What follows each place to say which log it is in, where there are several."""
    notes: list[str] = field(default_factory=list)
    """How the log was read."""
    skipped: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """By the reason, and by whether such a record holds a roll."""
    first_skipped: dict[str, str] = field(default_factory=dict)
    """The first place of each reason."""
    not_understood: int = 0
    """Rolls whose result may be the reason why they were skipped."""
    faults: list[tuple[str, Sample, str]] = field(default_factory=list)
    """The first few rolls that contradict themselves: where, which and how."""
    sequence: list[Rolled] = field(default_factory=list)
    """The first rolls, in their order. A table of counts has none."""
    _faults_kept: Counter[bool] = field(default_factory=Counter)
    _since_total: int = 0

    def result(self, cell: str) -> Result | None:
        return result_in(cell, self.roster.names)

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def add(self, items: Sequence[Key], read: Reader[Key], place_of: PlaceOf) -> None:
        """Each different item, such as a line, is read only once."""
        rolled: dict[Key, list[Rolled]] = {}
        faults: dict[Key, list[tuple[Sample, str]]] = {}

        def first_place(item: Key) -> str:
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
                    self.faults.append((place_of(index) + self.of_log, sample, fault))

    def add_cells(self, cells: Sequence[str | int], place_of: PlaceOf) -> None:
        self.add(cells, lambda cell: [Record(str(cell))], place_of)

    def add_all(self, placed: Iterable[tuple[str, Key]], read: Reader[Key]) -> None:
        """Any number of items, each after its place."""
        read = remembered(read)
        for batch in batches(placed):
            places, items = zip(*batch, strict=True)
            self.add(items, read, places.__getitem__)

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
                raise NotUnderstoodError(f"{quoted(record.text)} is not understood.")
            sample, named = self.roster.entry_of(record)
            reading = sample.read(record, named)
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
        if is_a_roll and reason not in self.first_skipped and len(self.skipped) >= _REASONS:
            reason = "it cannot be read either, for other reasons."
        if reason not in self.first_skipped:
            self.first_skipped[reason] = place() + self.of_log
        self.skipped[reason, is_a_roll] += times
        self.not_understood += times if isinstance(error, NotUnderstoodError) else 0

    def lacking(self, column: str | None, instead: str) -> ExactDiceError:
        """The error for a log without a column that is needed."""
        if column is None and isinstance(self.roster, Template):
            column = self.roster.columns[0]
        if column is not None:
            return ExactDiceError(f"The log has no column {quoted(column)}. {instead}")
        return ExactDiceError(f"The log does not say what was rolled: {door().name_the_roll()}.")
