"""What each column of a table holds: results, their counts, formulas, dice or a query's numbers."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from exactdice.checker.logs.notation import DICE, KEEPS, printed, without_modifier
from exactdice.checker.meanings import LONG_RUN
from exactdice.checker.numerals import cleaned, count_of, whole_number
from exactdice.checker.record import NoRollError, Record
from exactdice.checker.roster import Template
from exactdice.checker.tally import PlaceOf, Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import quoted

COUNT_NAMES = r"counts?|freq|frequency|occurrences|tally|counta? (of|-) .*"
INDEX_NAMES = r"#|i|id|idx|index|no\.?|row|line|trial|run"
_HAS_MODIFIER = re.compile(r"[-+] ?[0-9]+(?![0-9d])|^[0-9]+ ?\+", re.IGNORECASE)
MODIFIERS, ADDED, TAKEN = "modifiers", "bonuses", "penalties"
"""Modifiers are added only to a formula that has none of its own, and the others to any."""

_NOTHING = ("", "-", "no", "n", "false", "0", "none", "normal", "straight", "flat")
_TYPING = re.compile(r"^[/!]r\w* | *#.*|: .*")

Rows = Sequence[Sequence[str]]


class Column:
    """What a sample of the rows shows of one column."""

    def __init__(self, place: int, name: str | None, rows: Rows, tally: Tally) -> None:
        self.place, self.name = place, name
        self.label = quoted(name) if name else str(place + 1)
        self.cells = [row[place] for row in rows if place < len(row) and row[place].strip()]
        """Those that are not blank."""
        self.has_blanks = len(self.cells) < len(rows)
        self.values = [result for result in map(tally.result, self.cells) if result is not None]
        self.numbers = [value for value in self.values if isinstance(value, int)]
        self.counts = [count for count in map(count_of, self.cells) if count is not None]
        self.is_distinct = len(set(self.values)) == len(self.values)
        self.strays = sum(number not in tally.roster.likely for number in self.numbers)
        """How many of its numbers are no likely result."""

    def named(self, names: str) -> bool:
        return self.name is not None and bool(re.fullmatch(names, cleaned(self.name)))

    def unused(self) -> ExactDiceError:
        return ExactDiceError(
            f"Column {self.label} seems to change the roll from row to row. Put it in the query, "
            'as in "1d20+@bonus" or "@{pool}d10>=6", or add a column of formulas.'
        )

    def could_count(self, rows: int) -> bool:
        is_signed = min(self.numbers, default=0) < 0 and not self.named(COUNT_NAMES)
        return 2 * len(self.counts) > rows and not is_signed

    def are_percentages(self) -> bool:
        return bool(self.cells) and all(cell.rstrip(") ").endswith("%") for cell in self.cells)

    def numbers_rows(self) -> bool:
        """It counts up from 0 or 1, or it only rises or falls for longer than dice would."""
        numbers, steps = self.numbers, {b - a for a, b in pairwise(self.numbers)}
        if len(numbers) >= LONG_RUN:
            return min(steps) > 0 or max(steps) < 0
        return bool(numbers) and steps <= {1} and (numbers[0] in (0, 1) or self.named(INDEX_NAMES))


Roles = dict[str, Column]
"""The columns that are read, by what they hold. The results come first."""


class Columns:
    """Turns the rows of a table into records."""

    def __init__(self, roles: Roles, tally: Tally) -> None:
        self._roles, self._tally = roles, tally
        self.places = [column.place for column in roles.values()]
        self.has_counts, self.has_formulas = "counts" in roles, "formulas" in roles
        self._added = [role for role in roles if role.startswith((MODIFIERS, ADDED, TAKEN))]
        filled = len(roles["formulas"].cells) if self.has_formulas else 0
        self._names_every_roll = 10 * filled >= 9 * len(roles["results"].cells) and filled > 0

    def add_columns(self, cells: Rows, place_of: PlaceOf) -> None:
        """The cells of each of `places`."""
        if not cells[1:]:
            self._tally.add_cells(cells[0], place_of)
        elif not self.has_counts:
            self._tally.add(list(zip(*cells, strict=True)), self._records, place_of)
        for index, row in enumerate(zip(*cells, strict=True)) if self.has_counts else ():
            try:
                (record,) = self._records(row)
            except ExactDiceError as error:
                self._tally.unreadable(error, partial(place_of, index))
            else:
                self._tally.add_counted(
                    record, row[[*self._roles].index("counts")], place_of(index)
                )

    def _records(self, row: Sequence[str]) -> list[Record]:
        cells = dict(zip(self._roles, row, strict=True))
        formula, roster = cells.get("formulas", "").strip(), self._tally.roster
        is_blank = not cells["results"].strip() or (self._names_every_roll and roster.asked)
        if self.has_formulas and not formula and is_blank:
            raise NoRollError("it holds no roll.")
        if _TYPING.search(formula) and not roster.is_query(formula):
            formula = _TYPING.sub("", formula)
        if cells.get("targets", "").strip() and not DICE.search(formula):
            formula += "" if " vs " in formula else f" vs {_number(cells['targets'])}"
        if isinstance(roster, Template):
            formula = roster.filled({name: _number(cells[f"@{name}"]) for name in roster.columns})
        if mode := "advantage" in cells and _mode(self._roles["advantage"], cells["advantage"]):
            formula = formula or (str(roster.asked.question) if roster.asked else "")
            formula += "" if KEEPS.search(formula) else f" {mode}"
        if self._added:
            formula += _added_to(formula, [(r.split()[0], cells[r]) for r in self._added])
        single = " ".join(cell for role, cell in cells.items() if role.startswith("die "))
        groups = re.split(r"\]\W*\[", cells.get("dice", single))
        dice = tuple(map(printed, groups)) if all(map(shows_numbers, groups)) else ()
        dice = without_modifier(formula, dice, None)
        total = cells["results"]
        if "units" in cells:
            total = str(_number(total) % 100 + _number(cells["units"]) % 10 or 100)
        is_changed = cleaned(cells.get("changes", "")) not in _NOTHING
        return [Record(total, formula, dice, is_doubtful=is_changed)]


def _mode(column: Column, cell: str) -> str:
    """The words that the cell adds to the formula, whether or not the notation knows them."""
    if (text := cleaned(cell)) in _NOTHING:
        return ""
    word = cleaned(column.name or "") if text in ("yes", "y", "true", "1", "x") else text
    return {"a": "adv", "d": "dis", "-1": "dis"}.get(word, word)


def amount(role: str, number: int, has_own_modifier: bool) -> int:
    if role == TAKEN:
        return -abs(number)
    return 0 if role == MODIFIERS and has_own_modifier else number


def _added_to(formula: str, cells: Sequence[tuple[str, str]]) -> str:
    """A dash stands for nothing, and a bonus may be dice."""
    dice, total, has_own = "", 0, bool(_HAS_MODIFIER.search(formula))
    for role, cell in cells:
        if DICE.fullmatch(text := cleaned(cell).removeprefix("+")):
            dice += "" if text in formula else f"{'-' if role == TAKEN else '+'}{text}"
        elif text.strip("-—"):
            total += amount(role, _number(cell), has_own)
    # A list of dice may end with the modifier, even if that is 0.
    return f"{dice}{total:+}" if total or not (has_own or dice) else dice


def shows_numbers(text: str) -> bool:
    return bool(re.fullmatch(r"[-0-9,; +\[\]()]*[0-9][\]) ]*", text))


def _number(cell: str) -> int:
    number = whole_number(cell)
    if number is None:
        raise ExactDiceError(f"the roll needs a whole number, and gets {quoted(cell)}.")
    return number
