"""A range, which stands wherever a whole number can."""

import re
from typing import NamedTuple

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.query.spelling import BLANK

RANGE = re.compile(
    r"(?<![.0-9])([0-9]+)(?: ?\.{2,3} ?| to (?![0-9]+ ?d[0-9%f]))([+-]?[0-9]+)(?!\.*[0-9])"
)


def pattern(has_blanks: bool) -> re.Pattern[str]:
    """What finds each range. A blank matches with no ends."""
    return re.compile(f"{RANGE.pattern}|{BLANK}") if has_blanks else RANGE


class Range(NamedTuple):
    """Its ends as they are written. The first has no sign, since a minus may be a subtraction's."""

    first: str
    last: str
    """A blank has neither."""

    def is_taken_away(self, *, follows_a_term: bool, counts_dice: bool) -> bool:
        """After a minus: 1d20-1..3 takes away 1 to 3, but 1d20-2..2 adds -2 to 2."""
        if not self.last:
            return True
        rises = int(self.last) > int(self.first)
        return self.last.isdigit() and (counts_dice or (follows_a_term and rises))

    def values(self, *, is_negative: bool, is_signed: bool) -> range:
        """`is_signed` says whether its place may hold a number below 0."""
        if not self.last:
            return range(-limits.NUMBER * is_signed, limits.NUMBER + 1)
        written = f"{'-' * is_negative}{self.first}..{self.last}"
        first, last = int(self.first) * (-1) ** is_negative, int(self.last)
        if is_negative and not first and self.last.isdigit():
            raise ExactDiceError(f"The range {written} is unclear: write -{last}..0 or 0..{last}.")
        if first > last:
            raise ExactDiceError(f"The range {written} runs backwards: write {last}..{first}.")
        limits.at_most(last - first + 1, limits.GRID_SIDE, f"The length of {written}")
        return range(first, last + 1)
