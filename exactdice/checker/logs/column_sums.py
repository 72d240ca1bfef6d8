"""Telling which of a table's columns its totals are made of: the dice, and what is added."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, combinations
from typing import NamedTuple

from exactdice.checker.logs.columns import Column, Roles, Rows
from exactdice.checker.logs.notation import printed
from exactdice.checker.logs.rows import ADDED, MODIFIERS, TAKEN, amount, shows_numbers
from exactdice.checker.numerals import whole_number
from exactdice.checker.roster import Roster
from exactdice.errors import ExactDiceError
from exactdice.query.question import solved

MODIFIER_NAMES = r"(.*[\W_])?(mod|modifier|bonus)(e?s)?( ?\(.*\))?|\+ ?/ ?-|\+|±"

_PENALTY_NAMES = r"(.*\b)?(penalty|penalties)"
_TRAIT_NAMES = (
    r"adj\w*|prof\w*|skill|attr\w*|ability|stat|str(ength)?|dex(terity)?|con(stitution)?"
    r"|int(elligence)?|wis(dom)?|cha(risma)?"
)
_DICE_NAMES = r"(.*[. _])?(dice|faces|rolls|results|values)( rolled)?"
_LIST = re.compile(r"\s*(\[[-0-9, ]+\]\s*|[\[(]?-?[0-9]+([,; +]+-?[0-9]+)+[\])]?\s*)+")
_ROWS, _MOST_COLUMNS = 400, 5
_TELLING = 5
"""So many rows must speak for a reading that no heading suggests."""


class _Row(NamedTuple):
    cells: Sequence[str]
    total: int
    mean: float
    modifier: int
    """These two are its formula's."""

    def number(self, column: Column) -> int:
        return whole_number(self.cells[column.place]) or 0

    def added(self, parts: Sequence[tuple[str, Column]]) -> int:
        return sum(amount(role, self.number(c), bool(self.modifier)) for role, c in parts)


def parts(cells: Rows, roles: Roles, spare: Sequence[Column], roster: Roster) -> Roles:
    """The dice and the modifiers, by their roles."""
    lists = (c for c in spare if 2 * sum(map(bool, map(_LIST.fullmatch, c.cells))) > len(c.cells))
    dice = next((column for column in lists if column.named(_DICE_NAMES)), None)
    names = f"{MODIFIER_NAMES}|{_PENALTY_NAMES}|{_TRAIT_NAMES}"
    rows = _rows(cells, roles, roster) if spare else []
    ways = [(_role(c, rows), c) for c in spare if c.named(names)][:_MOST_COLUMNS] if rows else []

    def misfit(chosen: Sequence[tuple[str, Column]]) -> float:
        return sum((row.total - row.added(chosen) - row.mean) ** 2 for row in rows)

    # A column may only give information. Where the sample cannot tell, a later row may.
    choices = chain.from_iterable(combinations(ways, size) for size in range(len(ways), -1, -1))
    added = min(choices, key=misfit)
    if "formulas" not in roles:
        # Beside a column of totals, the results are the bare dice.
        is_bare = any(column.named("total|final") for column in spare)
        for way in () if is_bare else added:
            if any(row.added([way]) for row in rows):
                raise way[1].unused()
        return {"dice": dice} if dice else {}
    if roles["results"].named("total|final"):
        added = (*added, *(w for w in ways if w not in added and w[1].named("mod|modifier")))
    dice = dice or next((column for column in spare if _adds_up(column, rows, added)), None)
    found = {f"{role} {column.place}": column for role, column in added}
    return found | {"dice": dice} if dice else found


def _rows(cells: Rows, roles: Roles, roster: Roster) -> list[_Row]:
    @cache
    def mean_and_modifier(formula: str) -> tuple[float, int] | None:
        with suppress(ExactDiceError):
            question = roster.parsed(formula)
            return float(solved(question).distribution.mean()), question.without_modifier()[1]
        return None

    query, formulas = str(roster.asked.question) if roster.asked else "", roles.get("formulas")
    return [
        _Row(row, total, *found)
        for row in cells[:_ROWS]
        if (total := whole_number(row[roles["results"].place])) is not None
        if (found := mean_and_modifier(row[formulas.place].strip() if formulas else query))
    ]


def _role(column: Column, rows: Sequence[_Row]) -> str:
    """A column that repeats the formula's own modifier is never added to it again."""
    both = (row for row in rows if row.modifier and row.cells[column.place].strip())
    repeats = [row.number(column) == row.modifier for row in both]
    if column.named(_PENALTY_NAMES):
        return TAKEN
    return MODIFIERS if 10 * sum(repeats) >= 9 * len(repeats) else ADDED


def _adds_up(column: Column, rows: Sequence[_Row], added: Sequence[tuple[str, Column]]) -> bool:
    shown = [(row, row.cells[column.place]) for row in rows if row.cells[column.place].strip()]
    right = [
        (row, faces)
        for row, cell in shown
        if shows_numbers(cell) and (faces := printed(cell).faces)
        if sum(faces) + row.modifier + row.added(added) == row.total
    ]
    # A copy of the totals agrees with them too, wherever nothing is added.
    telling = sum(faces != (row.total,) for row, faces in right)
    return telling >= _TELLING and 10 * len(right) >= 6 * len(shown)
