"""Everything that a log holds of one roll."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from exactdice import limits
from exactdice.checker.expectation import Result, as_reported, required_result
from exactdice.checker.record import NotTestableError, Record
from exactdice.distribution.odds import Odds
from exactdice.query.game import SUCCESS
from exactdice.query.printed import Printed, Working
from exactdice.query.question import Question

_PLACED = 200
_EXAMPLES = 30
_PERCENTILE = 100
_ONE_ODD_PRINT_IN = 10
_ROLLS_A_SQUARED_GAP = 10


class Roller(NamedTuple):
    """Whose rules turn a record's dice into its total."""

    question: Question
    is_its_own: bool
    """The record names this roll. If not, it may well print its dice in some other way."""


class Reading(NamedTuple):
    result: Result | None
    dice: tuple[Printed, ...]
    working: Working | None
    fault: str
    is_assumed: bool
    """The record does not name the roll by whose rules its dice were read."""
    has_total: bool


def _faces_of(record: Record) -> Reading:
    throws = [(f"1d{group.sides}", group.faces) for group in record.dice if group.sides]
    if not any(faces for _, faces in throws):
        raise NotTestableError("a game system rolled it in its own way, and it shows no dice.")
    return Reading(None, (), Working(throws=throws), "", is_assumed=False, has_total=True)


class Sample:
    def __init__(
        self, question: Question, odds: Odds, floor: int | None, *, is_aside: bool = False
    ) -> None:
        self.question, self.odds, self.floor = question, odds, floor
        self.is_aside = is_aside
        """Its records name another roll than the query, and may never be tested."""
        self.formula = ""
        """As it was written, if nothing says whose notation that is."""
        self.outcome = SUCCESS
        """What "true" stands for."""
        self.rolls = self.without_total = 0
        self.counts: Counter[Result] = Counter()
        self.first_seen: dict[Result, str] = {}
        self.faces: defaultdict[str, Counter[Result]] = defaultdict(Counter)
        self.unfollowed = 0
        """Rolls whose printed dice could not be matched to the rules."""
        self.unfollowed_with_faces = 0
        """Those of them whose faces are counted all the same, since the log gives their sides."""
        self._assumed = self._assumed_and_followed = 0
        self.faults = 0
        self.sound: list[Reading] = []
        self.faulty: list[Reading] = []
        """A few of each, to try a suspect on."""

    def reported(self, odds: Odds | None = None) -> Odds:
        return as_reported(odds or self.odds, self.floor, self.counts, self.outcome)

    def read(self, record: Record, roller: Roller) -> Reading:
        if record.only_faces:
            return _faces_of(record)
        result = None
        if record.total is not None:
            # Of a d100 and of a tens die, 00 is the highest face.
            is_top = record.total.strip() == "00" and self.odds.numbers is not None
            is_top = is_top and self.odds.distribution.max_result == _PERCENTILE
            result = (
                _PERCENTILE if is_top else required_result(record.total, self.odds, self.counts)
            )
        working = roller.question.worked(record.dice) if record.dice else None
        if working and working.miscounted and not roller.is_its_own:
            working = None
        if working and working.miscounted and record.text and result is None:
            raise NotTestableError("its dice are not its formula's, which may be shown in part.")
        if result is None and working and len(working.totals) == 1 and not working.fault:
            (result,) = self._floored(working)
        if result is None and not (self.is_aside or working):
            raise NotTestableError("it has no total, and none follows from its dice.")
        fault, has_total = self.fault_in(working, result), record.total is not None
        if roller.is_its_own and isinstance(result, int) and (record.text or record.is_doubtful):
            self._require_certain(record, result, working, fault)
        return Reading(result, record.dice, working, fault, not roller.is_its_own, has_total)

    def _require_certain(
        self, record: Record, total: int, working: Working | None, fault: str
    ) -> None:
        """A total that is wrong for some reason in the record is no fault of the roller's."""
        low, high = self.odds.distribution.min_result, self.odds.distribution.max_result
        is_low = low is not None and total < low
        is_wrong = fault or is_low or (high is not None and total > high)
        if record.is_doubtful and (is_wrong or (record.dice and not working)):
            raise NotTestableError("something beside its formula may have changed its total.")
        if total > 0 and record.text.endswith(f" {total}") and (fault or is_low):
            right = working.totals if working else range(max(low or 0, 10 * total), 10 * total + 10)
            if any(str(n).startswith(str(total)) and total < n <= (high or n) for n in right):
                raise NotTestableError("its total seems to be cut short.")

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
        self.rolls += times
        self.without_total += 0 if reading.has_total else times
        if (result := reading.result) is not None:
            if result not in self.counts:
                most = limits.DISTINCT_RESULTS
                limits.at_most(len(self.counts) + 1, most, "The number of different results")
                self.first_seen[result] = place() if len(self.counts) < _PLACED else ""
            self.counts[result] += times
        if reading.is_assumed:
            self._assumed += times
            self._assumed_and_followed += times if reading.working else 0
        if reading.working is None:
            self.unfollowed += times if reading.dice else 0
            if reading.dice and all(group.sides for group in reading.dice):
                self.unfollowed_with_faces += times
                for group in reading.dice:
                    self.faces[f"1d{group.sides}"].update(group.faces * times)
            return
        for die, faces in reading.working.throws:
            thrown = self.faces[die]
            for face in faces:
                thrown[face] += times
        self.faults += times if reading.fault else 0
        examples = self.faulty if reading.fault else self.sound
        if reading.dice and len(examples) < _EXAMPLES:
            examples.append(reading)

    def drop_unfair_evidence(self) -> None:
        """Totals that follow from only some rolls' dice are no fair sample.

        Nor are the rolls in which a roller that prints only its hits seems to print every die. If
        many others do not fit, those contradict nothing either.
        """
        # A few that are missing are lost in the spread of the rest.
        if _ROLLS_A_SQUARED_GAP * (self.rolls - self.counts.total()) ** 2 > self.rolls:
            self.counts.clear()
        unfit = self._assumed - self._assumed_and_followed
        if self._assumed_and_followed:
            self.unfollowed = max(self.unfollowed, unfit)
        if self._assumed == self.rolls and unfit * _ONE_ODD_PRINT_IN > self.rolls:
            self.faults, self.sound, self.faulty = 0, [], []
