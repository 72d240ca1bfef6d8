"""Everything that a log holds of one roll."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from exactdice import limits
from exactdice.checker.expectation import Result, as_reported, required_result
from exactdice.checker.record import NotTestableError, NotUnderstoodError, Record
from exactdice.distribution.odds import Odds
from exactdice.query.game import SUCCESS
from exactdice.query.printed import Working
from exactdice.query.question import Question

_PLACED = 200
_EXAMPLES = 30
_PERCENTILE = 100
_ONE_ODD_PRINT_IN = 10
_ROLLS_A_SQUARED_GAP = 10


class Reading(NamedTuple):
    record: Record
    result: Result | None
    working: Working | None
    fault: str = ""
    is_assumed: bool = False
    """The record does not name the roll by whose rules its dice were read."""


def _throws(record: Record) -> list[tuple[str, tuple[int, ...]]]:
    """Those whose sides the log gives, which need no formula."""
    return [(f"1d{group.sides}", group.faces) for group in record.dice if group.sides]


class Sample:
    def __init__(self, question: Question, odds: Odds, floor: int | None) -> None:
        self.question, self.odds, self.floor = question, odds, floor
        self.is_aside = False
        """Its records name another roll than the query, and may never be tested."""
        self.formula = ""
        """As it was written, if nothing says whose notation that is."""
        self.outcome = SUCCESS
        """What "true" stands for."""
        self.rolls = self.without_total = self.faults = 0
        self.counts: Counter[Result] = Counter()
        self.first_seen: dict[Result, str] = {}
        self.faces: defaultdict[str, Counter[Result]] = defaultdict(Counter)
        self.is_unfollowed = False
        """The printed dice of some rolls could not be matched to the rules."""
        self._lacks_faces = False
        self._assumed = self._assumed_and_unfit = 0
        self.sound: list[Reading] = []
        self.faulty: list[Reading] = []
        """A few of each, to try a suspect on."""

    def reported(self, odds: Odds | None = None) -> Odds:
        return as_reported(odds or self.odds, self.floor, self.counts, self.outcome)

    def read(self, record: Record, named: Question | None) -> Reading:
        """A record that names no roll may well print its dice in some other way than this one."""
        if record.only_faces and not any(faces for _, faces in _throws(record)):
            raise NotTestableError("a game system rolled it in its own way, and it shows no dice.")
        if record.only_faces:
            return Reading(record, None, Working(throws=_throws(record)))
        result = None if record.total is None else self._result(record.total)
        working = (named or self.question).worked(record.dice) if record.dice else None
        if working and working.miscounted and not named:
            working = None
        if working and working.miscounted and record.text and result is None:
            raise NotTestableError("its dice are not its formula's, which may be shown in part.")
        if result is None and working and len(working.totals) == 1 and not working.fault:
            (result,) = self._floored(working)
        if result is None and not (self.is_aside or working):
            raise NotTestableError("it has no total, and none follows from its dice.")
        reading = Reading(record, result, working, self.fault_in(working, result), not named)
        if isinstance(result, int) and (record.text or record.is_doubtful) and not self.is_aside:
            self._require_certain(reading, result)
        return reading

    def _result(self, total: str) -> Result:
        """Of a d100 and of a tens die, 00 is the highest face."""
        roll = self.odds.numbers
        is_top = total.strip() == "00" and roll is not None and roll.max_result == _PERCENTILE
        return _PERCENTILE if is_top else required_result(total, self.odds, self.counts)

    def _require_certain(self, reading: Reading, total: int) -> None:
        """A total that is wrong for some reason in the record is no fault of the roller's."""
        record, _, working, fault, _ = reading
        low, high = self.odds.distribution.min_result, self.odds.distribution.max_result
        is_low = low is not None and total < low
        is_wrong = fault or is_low or (high is not None and total > high)
        if record.is_doubtful and (is_wrong or (record.dice and not working)):
            raise NotUnderstoodError("something beside its formula may have changed its total.")
        if total > 0 and record.text.endswith(f" {total}") and (fault or is_low):
            right = working.totals if working else range(max(low or 0, 10 * total), 10 * total + 10)
            if any(str(n).startswith(str(total)) and total < n <= (high or n) for n in right):
                raise NotUnderstoodError("its total seems to be cut short.")

    def _floored(self, working: Working) -> set[int]:
        return {total if self.floor is None else max(total, self.floor) for total in working.totals}

    def fault_in(self, working: Working | None, result: Result | None) -> str:
        if working is None or working.fault:
            return working.fault if working else ""
        totals = self._floored(working)
        if isinstance(result, int) and totals and result not in totals:
            return f"the dice make {' or '.join(map(str, sorted(totals)))}, not {result}"
        return ""

    def add(self, reading: Reading, times: int, place: Callable[[], str]) -> None:
        record, result, working, fault, is_assumed = reading
        self.rolls += times
        self.without_total += times if record.total is None and not record.only_faces else 0
        if result is not None:
            if result not in self.counts:
                most = limits.DISTINCT_RESULTS
                limits.at_most(len(self.counts) + 1, most, "The number of different results")
                self.first_seen[result] = place() if len(self.counts) < _PLACED else ""
            self.counts[result] += times
        if is_assumed:
            self._assumed += times
            self._assumed_and_unfit += 0 if working else times
        for die, faces in working.throws if working else _throws(record):
            thrown = self.faces[die]
            for face in faces:
                thrown[face] += times
        self.faults += times if fault else 0
        examples = self.faulty if fault else self.sound
        if record.dice and not working:
            self.is_unfollowed = True
            self._lacks_faces |= not all(group.sides for group in record.dice)
        elif record.dice and not record.only_faces and len(examples) < _EXAMPLES:
            examples.append(reading)

    def drop_unfair_evidence(self) -> None:
        """The faces of only some rolls are no fair sample, nor the totals that follow from them.

        Nor are the rolls in which a roller that prints only its hits seems to print every die. If
        many others do not fit, those contradict nothing either.
        """
        # A few that are missing are lost in the spread of the rest.
        if _ROLLS_A_SQUARED_GAP * (self.rolls - self.counts.total()) ** 2 > self.rolls:
            self.counts.clear()
        unfit = self._assumed_and_unfit
        if 0 < unfit < self._assumed:
            self.is_unfollowed = self._lacks_faces = True
        if self._lacks_faces:
            self.faces.clear()
        if self._assumed == self.rolls and unfit * _ONE_ODD_PRINT_IN > self.rolls:
            self.faults, self.sound, self.faulty = 0, [], []
