"""Telling a table's modifiers and dice by how they add up to its totals."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from exactdice.checker.logs.columns import Column, shows_numbers
from exactdice.checker.logs.notation import ONE_GROUP, printed
from exactdice.checker.numerals import whole_number

TOTAL_NAMES = r"(.*\b)?(total|result|net|value|sum|successes|outcome)\b.*"
MODIFIER_NAMES = r"(.*\b)?(mod|modifier|bonus)s?"

_DICE_NAMES = r"(.*[. _])?(dice|faces|rolls|results|values)( rolled)?"
_LIST = re.compile(r"\s*(\[[-0-9, ]+\]\s*|[\[(]?-?[0-9]+([,; +]+-?[0-9]+)+[\])]?\s*)+")
_ROWS = 400
_MOST_COLUMNS = 8
_TELLING = 5
"""So many rows must speak for a reading that no heading suggests."""


class _Sum(NamedTuple):
    """A row whose formula is one plain group of dice, with or without a modifier."""

    cells: Sequence[str]
    dice: int
    sides: int
    modifier: int | None
    total: int

    def number(self, column: Column) -> int:
        return whole_number(self.cells[column.place]) or 0

    def of_dice(self, modifiers: Sequence[Column]) -> int:
        added = sum(map(self.number, modifiers)) if self.modifier is None else self.modifier
        return self.total - added

    def is_possible(self, modifiers: Sequence[Column]) -> bool:
        return self.dice <= self.of_dice(modifiers) <= self.dice * self.sides


class Sums:
    def __init__(self, rows: Sequence[Sequence[str]], formulas: Column | None, results: Column):
        self._results = results
        self._sums = list(self._read(rows[:_ROWS], formulas)) if formulas else []

    def _read(self, rows: Sequence[Sequence[str]], formulas: Column) -> Iterator[_Sum]:
        width = max(map(len, rows))
        for cells in ([*row, *[""] * (width - len(row))] for row in rows):
            found = ONE_GROUP.fullmatch(cells[formulas.place].strip())
            total = whole_number(cells[self._results.place])
            if found and total is not None:
                modifier = int(found["sign"] + found["added"]) if found["added"] else None
                yield _Sum(cells, int(found["dice"] or 1), int(found["sides"]), modifier, total)

    def modifiers(self, columns: Sequence[Column]) -> Sequence[Column]:
        """Those that the totals include."""
        bare = [one for one in self._sums if one.modifier is None]

        def impossible(modifiers: Sequence[Column]) -> int:
            return sum(not one.is_possible(modifiers) for one in bare)

        named = sorted((c for c in columns if c.named(MODIFIER_NAMES)), key=lambda c: len(c.label))
        lead = impossible([]) - impossible(named[:1])
        is_likely = self._results.named(TOTAL_NAMES) and lead > -max(len(bare), 1) // 20
        usual = named[:1] if lead > 0 or is_likely else []
        if impossible(usual) < _TELLING:
            return usual
        # Columns such as "str" and "prof" must make every total possible. So may the die itself,
        # which is larger, or by luck a number that never changes.
        varying = [c for c in columns if len(set(c.values)) > 1][:_MOST_COLUMNS]
        tries = (chosen for size in (1, 2, 3) for chosen in combinations(varying, size))
        return min(
            (chosen for chosen in tries if all(one.is_possible(chosen) for one in bare)),
            key=lambda chosen: sum(abs(one.number(c)) for one in bare for c in chosen),
            default=usual,
        )

    def dice(self, columns: Sequence[Column], modifiers: Sequence[Column]) -> Column | None:
        def by_heading(column: Column) -> bool:
            several = [one.cells[column.place] for one in self._sums if one.dice > 1]
            return column.named(_DICE_NAMES) and any(
                2 * sum(bool(_LIST.fullmatch(cell)) for cell in cells) > len(cells)
                for cells in (column.cells, several)
            )

        def by_sums(column: Column) -> bool:
            shown = [(one, one.cells[column.place]) for one in self._sums]
            shown = [(one, cell) for one, cell in shown if cell.strip()]
            faces = [(one, printed(cell).faces) for one, cell in shown if shows_numbers(cell)]
            right = [one for one, numbers in faces if sum(numbers) == one.of_dice(modifiers)]
            # A copy of the totals agrees with them too, wherever nothing is added.
            telling = sum(one.of_dice(modifiers) != one.total for one in right)
            is_list = sum(len(numbers) > 1 for _, numbers in faces) >= _TELLING
            return (telling >= _TELLING or is_list) and 10 * len(right) >= 9 * len(shown)

        for test in (by_heading, by_sums):
            if found := list(filter(test, columns)):
                return found[0] if len(found) == 1 or test is by_sums else None
        return None
