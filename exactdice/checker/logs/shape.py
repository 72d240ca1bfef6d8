"""The shape of a log made of lines, from its start: how lines are cut, and where data begins."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from exactdice.checker.expectation import YES_OR_NO, Result, result_in
from exactdice.checker.logs import histograms, roller_lines
from exactdice.checker.logs.notation import DICE
from exactdice.checker.numerals import cleaned, whole_number
from exactdice.checker.roster import Roster, Template
from exactdice.checker.tally import Tally

TABLE, HISTOGRAM, PLAIN = "table", "histogram", "one result a line"
ROLLER, CHAT = "a roll on every line", "rolls among other lines"
FORMULA_NAMES = r"(.*[. _])?(formula|query|notation|expression)"

_DICE_LIST = re.compile(r"[\[(]\W*[0-9\]]")
"""A list of dice, which may be empty."""

_DELIMITERS = ("\t", ";", ",", "|", ":", " ")
_DETECTION_LINES = 200
_TITLE_LINES = 30
_UNDERLINE = re.compile(r"[-=:| \t]*(--|==)[-=:| \t]*")
_TWO_CELLS = re.compile(r"[-0-9]+,(?!0+$)[-0-9]*")
_BROKEN_NUMBER = re.compile(r"[-+.]?[0-9]\S*|nan|-?inf|null|none|undefined")
_FORMULA = re.compile(r"\W*([/!]r\w* )?([a-z]*\(|[0-9]+ ?[-+*] ?)*" + DICE.pattern, re.IGNORECASE)


class Layout(NamedTuple):
    form: str
    first: int
    """The index of the first line past any title and header."""
    delimiter: str = ""


def layout_of(lines: Sequence[str], tally: Tally) -> Layout:
    sample, roster = _sample(lines), tally.roster
    if tally.column is None and all(line.removeprefix("-").isdigit() for line in sample):
        return Layout(PLAIN, 0)
    if layout := formula_table(lines, roster):
        return layout
    if tally.column is None and not isinstance(roster, Template):
        if not roster.asked:
            return Layout(CHAT if any(_names_rolls(line, roster) for line in lines) else PLAIN, 0)
        if _mostly(map(histograms.is_decorated, sample)):
            rows = (histograms.row(line) or ("", "") for line in lines)
            counted = (i for i, (result, _) in enumerate(rows) if tally.result(result) is not None)
            return Layout(HISTOGRAM, next(counted, 0))
        found = [roller_lines.records(line, roster, in_prose=True) for line in sample]
        named = sum(any(record.text and record.formula for record in rolls) for rolls in found)
        if named and 10 * named >= len(sample):
            return Layout(CHAT, 0)
        if _mostly(any(record.dice for record in rolls) for rolls in found):
            return Layout(
                ROLLER, next(i for i, line in enumerate(lines) if _DICE_LIST.search(line))
            )
    delimiter = _delimiter_of(lines, tally)
    if delimiter in ("", " ", ":") and tally.column is None and _mostly("=" in s for s in sample):
        return Layout(ROLLER, next(index for index, line in enumerate(lines) if "=" in line))
    return Layout(
        TABLE if delimiter else PLAIN, _first_data_line(lines, delimiter, tally), delimiter
    )


def _names_rolls(line: str, roster: Roster) -> bool:
    return any(record.text for record in roller_lines.records(line, roster))


def is_formula(cell: str, roster: Roster) -> bool:
    """It is a query alone, and not a roll with its dice or total."""
    opens = _FORMULA.match(cell) or (" " in cell and roster.opens_query(cell.split(" ")[0]))
    return bool(opens) and not roller_lines.records(cell, roster)


def formula_table(lines: Sequence[str], roster: Roster) -> Layout | None:
    """A table with a column of formulas, which may have rows that hold only a note."""
    for delimiter in _DELIMITERS[:4]:
        rows = _rows(lines, delimiter)
        numbered = [i for i, row in rows.items() if any(whole_number(c) is not None for c in row)]
        headers = [
            i
            for i, row in islice(rows.items(), _TITLE_LINES)
            if row[1:] and any(re.fullmatch(FORMULA_NAMES, cleaned(cell)) for cell in row)
        ]
        if not (headers and numbered and headers[0] < numbered[-1]):
            rolls = [i for i in numbered if _is_a_row_of_a_roll(rows[i], roster)]
            if 2 * len(rolls) <= len(numbered) or 5 * len(rolls) <= len(rows):
                continue
            above = [i for i in rows if i < rolls[0] and i not in numbered]
            headers = [max(above, key=lambda i: sum(map(bool, rows[i])), default=-1)]
        return Layout(TABLE, next((i for i in rows if i > headers[0]), 0), delimiter)
    return None


def _is_a_row_of_a_roll(row: Sequence[str], roster: Roster) -> bool:
    """Where a cell holds dice with their total, the line is a roller's and no table's."""
    if not _are_cells(row) or not any(is_formula(cell, roster) for cell in row):
        return False
    found = (record for cell in row for record in roller_lines.records(cell, roster))
    return not any(record.dice and record.total for record in found)


def _are_cells(row: Sequence[str]) -> bool:
    """A comma inside "3d6: [1, 4, 1]" parts no cells."""
    return all(c.count("(") + c.count("[") <= c.count(")") + c.count("]") for c in row)


def _rows(lines: Sequence[str], delimiter: str) -> dict[int, list[str]]:
    """The first rows that hold something, by the index of their lines."""
    filled = (i for i, line in enumerate(lines) if not (is_blank(line) or is_underline(line)))
    return {index: cells_of(lines[index], delimiter) for index in islice(filled, _DETECTION_LINES)}


def cells_of(line: str, delimiter: str) -> list[str]:
    if not delimiter:
        return [line]
    try:
        return next(rows_of([line], delimiter), [])
    except csv.Error:
        return line.split(delimiter)


def rows_of(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        return map(str.split, lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _delimiter_of(lines: Sequence[str], tally: Tally) -> str:
    """The way of cutting lines that finds a result in most of them. Empty for no cutting."""
    sample, prefer_table = _sample(lines), tally.column is not None
    if _mostly(
        all(tally.result(c) is not None for c in line.partition("=")[::2]) for line in sample
    ):
        return "="

    def score(delimiter: str) -> int:
        rows = [cells_of(line, delimiter) for line in sample]
        if not delimiter and any(_TWO_CELLS.fullmatch(row[0]) for row in rows):
            # Then "17,0" is two cells as well, and not a number with a decimal comma.
            rows = [row for row in rows if "," not in row[0]]
        rows = rows if prefer_table or not delimiter else list(filter(_are_cells, rows))
        widths = Counter(len(r) for r in rows if any(tally.result(cell) is not None for cell in r))
        return max((n for width, n in widths.items() if width > 1 or not delimiter), default=0)

    scores = {delimiter: score(delimiter) for delimiter in ("", *_DELIMITERS)}
    best = max(scores.values())
    order = (*_DELIMITERS[:4], "", *_DELIMITERS[4:]) if prefer_table else scores
    # A title or one bad line must not tip the choice toward a looser way of cutting.
    return next(delimiter for delimiter in order if 5 * scores[delimiter] >= 3 * best)


def is_blank(line: str) -> bool:
    return not line.strip(" \t\n,;")


def is_underline(line: str) -> bool:
    return bool(_UNDERLINE.fullmatch(line))


def _first_data_line(lines: Sequence[str], delimiter: str, tally: Tally) -> int:
    """Past any title and header. A line that looks like damaged data is never passed over."""
    rows = _rows(lines, delimiter)
    width = max(Counter(map(len, rows.values())).most_common(1), default=(0, 0))[0]
    # Above a column of numbers, or of true and false, "success" is a heading.
    nameless = _mostly(any(_nameless(c) is not None for c in row) for row in rows.values())
    read = _nameless if nameless else tally.result

    def is_data(row: Sequence[str]) -> bool:
        if not delimiter:
            return read(row[0]) is not None or bool(_BROKEN_NUMBER.fullmatch(cleaned(row[0])))
        if row[1:] and row == ["", *map(str, range(len(row) - 1))]:
            return False  # pandas heads unnamed columns with numbers
        return any(read(cell) is not None for cell in (row if len(row) == width else row[:1]))

    first = next((i for i, row in islice(rows.items(), _TITLE_LINES) if is_data(row)), None)
    if first is None:
        return len(lines) if len(rows) == 1 else 0
    above = [index for index in rows if index < first]
    headers = [index for index in above if len(rows[index]) == width]
    strays = [index for index in above if headers and index > headers[-1]]
    return min(strays, default=first)


def _nameless(cell: str) -> Result | None:
    return result_in(cell, YES_OR_NO)


def _sample(lines: Sequence[str]) -> list[str]:
    return list(islice((line for line in lines if not is_blank(line)), _DETECTION_LINES))


def _mostly(findings: Iterable[bool]) -> bool:
    counts = Counter(findings)
    return counts[True] > counts[False]
