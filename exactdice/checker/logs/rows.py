"""One row of a table as a record, once it is known what each column holds."""

import re
from collections.abc import Sequence
from functools import partial

from exactdice.checker.logs.columns import FLAG_NAMES, Roles, Rows
from exactdice.checker.logs.notation import DICE, KEEPS, printed, without_modifier
from exactdice.checker.logs.remarks import may_change
from exactdice.checker.numerals import cleaned, whole_number
from exactdice.checker.record import NoRollError, NotUnderstoodError, Record
from exactdice.checker.roster import Template
from exactdice.checker.tally import PlaceOf, Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import quoted

_HAS_MODIFIER = re.compile(r"[-+] ?[0-9]+(?![0-9d])|^[0-9]+ ?\+", re.IGNORECASE)
MODIFIERS, ADDED, TAKEN = "modifiers", "bonuses", "penalties"
"""Modifiers are added only to a formula that has none of its own, and the others to any."""

_NOTHING = ("", "-", "no", "n", "false", "0", "none", "normal", "straight", "flat")
_TICKS = ("yes", "y", "true", "1", "x")
_MODES = {"a": "adv"} | dict.fromkeys(["d", "dis", "-1"], "disadvantage")
_MAY_ADD = re.compile(r"\b(is.?)?(crit|explod)", re.IGNORECASE)
_TYPING = re.compile(r"^[/!]r\w* | *#.*|: .*")


class RowReader:
    """Turns the rows of a table into records."""

    def __init__(self, roles: Roles, tally: Tally) -> None:
        self._roles, self._tally = roles, tally
        self.places = [column.place for column in roles.values()]
        self.has_counts, self.has_formulas = "counts" in roles, "formulas" in roles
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
                count = row[list(self._roles).index("counts")]
                self._tally.add_counted(record, count, place_of(index))

    def _records(self, row: Sequence[str]) -> list[Record]:
        cells = dict(zip(self._roles, row, strict=True))
        formula, roster = cells.get("formulas", "").strip(), self._tally.roster
        is_blank = not cells["results"].strip() or (self._names_every_roll and roster.asked)
        if self.has_formulas and not formula and is_blank:
            raise NoRollError("it holds no roll.")

        def every(*roles: str) -> list[tuple[str, str]]:
            return [(role, cell) for role, cell in cells.items() if role.startswith(roles)]

        remarks = " ".join(self._said(*found) for found in every("remarks")).strip()
        if typed := _TYPING.findall(formula):
            remarks = " ".join([remarks, *typed]).strip()
            formula = formula if roster.is_query(formula) else _TYPING.sub("", formula)
        if cells.get("targets", "").strip() and not DICE.search(formula):
            formula += "" if " vs " in formula else f" vs {_number(cells['targets'])}"
        if isinstance(roster, Template):
            formula = roster.filled({name: _number(cells[f"@{name}"]) for name in roster.columns})
        if mode := " ".join(self._said(*found) for found in every("advantage")).strip():
            formula = formula or (str(roster.asked.question) if roster.asked else "")
            formula += "" if KEEPS.search(formula) else f" {_MODES.get(mode, mode)}"
        if added := every(MODIFIERS, ADDED, TAKEN):
            formula += _added_to(formula, added)
        if remarks and may_change(formula, remarks):
            raise NotUnderstoodError(f"{quoted(remarks)} may have changed the roll.")
        single = " ".join(cell for _, cell in every("die "))
        groups = re.split(r"\]\W*\[", cells.get("dice", single))
        dice = tuple(map(printed, groups)) if all(map(shows_numbers, groups)) else ()
        dice = without_modifier(formula, dice, None)
        total = cells["results"]
        if "units" in cells:
            total = str(_number(total) % 100 + _number(cells["units"]) % 10 or 100)
        return [Record(total, formula, dice, is_doubtful=bool(_MAY_ADD.search(remarks)))]

    def _said(self, role: str, cell: str) -> str:
        """The words that a cell stands for. A tick stands for its heading."""
        text, heading = cleaned(cell), cleaned(self._roles[role].name or "").replace("_", " ")
        is_tick = text in _TICKS or self._roles[role].named(FLAG_NAMES)
        return "" if text in _NOTHING else heading if is_tick else text


def amount(role: str, number: int, has_own_modifier: bool) -> int:
    if role.startswith(TAKEN):
        return -abs(number)
    return 0 if role.startswith(MODIFIERS) and has_own_modifier else number


def _added_to(formula: str, cells: Sequence[tuple[str, str]]) -> str:
    """A dash stands for nothing, and a bonus may be dice."""
    dice, total, has_own = "", 0, bool(_HAS_MODIFIER.search(formula))
    for role, cell in cells:
        if DICE.fullmatch(text := cleaned(cell).removeprefix("+")):
            dice += "" if text in formula else f"{'-' if role.startswith(TAKEN) else '+'}{text}"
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
