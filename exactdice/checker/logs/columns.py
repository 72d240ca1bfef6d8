"""What each column of a table holds: results, their counts, formulas, dice or a query's numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from exactdice.checker.meanings import LONG_RUN
from exactdice.checker.numerals import cleaned, count_of
from exactdice.checker.tally import Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import quoted

COUNT_NAMES = r"counts?|freq|frequency|occurrences|tally|counta? (of|-) .*"
INDEX_NAMES = r"#|i|id|idx|index|no\.?|row|line|trial|run"
FLAG_NAMES = r"(is.)?(crit\w*|halved|doubled|resist\w*|reroll\w*|explod\w*)\??"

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
