"""The shape of a log made of lines, from its start: how lines are cut, and where data begins."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from exactdice.checker.expectation import YES_OR_NO, Result, result_in
from exactdice.checker.logs import histograms, roller_lines
from exactdice.checker.logs.notation import DICE
from exactdice.checker.numerals import cleaned, whole_number
from exactdice.checker.record import Record
from exactdice.checker.roster import Roster, Template
from exactdice.checker.tally import Tally

TABLE, HISTOGRAM, PLAIN = "table", "histogram", "one result a line"
ROLLER, CHAT = "a roll on every line", "rolls among other lines"
FORMULA_NAMES = r"(.*[. _])?(formula|query|notation|expression)"

_DELIMITERS = ("\t", ";", ",", "|", ":", " ")
_DETECTION_LINES = 200
_TITLE_LINES = 30
_UNDERLINE = re.compile(r"[-=:| \t]*(--|==)[-=:| \t]*")
_TWO_CELLS = re.compile(r"[-0-9]+,(?!0+$)[-0-9]*")
_BROKEN_NUMBER = re.compile(r"[-+.]?[0-9]\S*|nan|-?inf|null|none|undefined")
_FORMULA = re.compile(r"\W*([/!]r\w* )?([a-z]*\(|[0-9]+ ?[-+*] ?)*" + DICE.pattern, re.IGNORECASE)
_CHATTER = 3
_NEARLY_ALL = 20


class Layout(NamedTuple):
    form: str
    first: int
    """The index of the first line past any title and header."""
    delimiter: str = ""


def layout_of(lines: Sequence[str], tally: Tally) -> Layout:
    sample = _sample(lines)
    if tally.column is None and all(line.removeprefix("-").isdigit() for line in sample):
        return Layout(PLAIN, 0)
    if layout := formula_table(lines, tally.roster):
        return layout
    if tally.column is None and not isinstance(tally.roster, Template):
        if not tally.roster.asked:
            is_chat = any(
                r.formula for line in lines for r in roller_lines.records(line, tally.roster)
            )
            return Layout(CHAT if is_chat else PLAIN, 0)
        if _mostly(map(histograms.is_decorated, sample)):
            counted = (index for index, line in enumerate(lines) if _is_counted(line, tally))
            return Layout(HISTOGRAM, next(counted, 0))
        if layout := _own_lines(lines, tally.roster):
            return layout
    delimiter = _delimiter_of(lines, tally, prefer_table=tally.column is not None)
    form = TABLE if delimiter else ROLLER if _are_rollers(lines) else PLAIN
    return Layout(form, _first_data_line(lines, delimiter, tally), delimiter)


def _is_counted(line: str, tally: Tally) -> bool:
    row = histograms.row(line)
    return row is not None and tally.result(row[0]) is not None


def _own_lines(lines: Sequence[str], roster: Roster) -> Layout | None:
    """Lines that name their rolls. With talk among them, a line with no roll is no fault."""
    sample = _sample(lines)
    found = [roller_lines.records(line, roster) for line in sample]
    rolls = [any(record.formula for record in records) for records in found]
    if 5 * sum(rolls) <= len(rolls):
        with_dice = [any(record.dice for record in records) for records in found]
        if not _mostly(with_dice) or _end_in_results(sample, roster):
            return None
        return Layout(ROLLER, lines.index(sample[with_dice.index(True)]))
    first = rolls.index(True)
    others = [line for line, is_roll in zip(sample, rolls, strict=True) if not is_roll][first:]
    if sum(not DICE.match(line) and "=" not in line for line in others) >= _CHATTER:
        return Layout(CHAT, 0)
    return None if _end_in_results(sample, roster) else Layout(ROLLER, lines.index(sample[first]))


def rolls_among_talk(lines: Sequence[str], roster: Roster) -> Callable[[Record], bool]:
    """Talk names dice too, as in "2d6 = 7 on average". A roll looks as the log's others do."""

    def has_number(record: Record) -> bool:
        return record.total is None or whole_number(record.total) is not None

    found = (r for line in lines for r in roller_lines.records(line, roster) if r.formula)
    sample = list(islice(found, _DETECTION_LINES))
    need_dice = _nearly_all(bool(record.dice) for record in sample)
    need_numbers = _nearly_all(map(has_number, sample))

    def is_a_roll(record: Record) -> bool:
        is_like_the_rest = not need_dice and (has_number(record) or not need_numbers)
        return bool(record.formula and (record.dice or is_like_the_rest))

    return is_a_roll


def _end_in_results(sample: Sequence[str], roster: Roster) -> bool:
    """Such lines are told from their titles as any others are."""
    endings = (roller_lines.ending(line) or "" for line in sample)
    return _mostly(result_in(ending, roster.names) is not None for ending in endings)


def is_formula(cell: str, roster: Roster) -> bool:
    """It is a query alone, and not a roll with its dice or total."""
    if _FORMULA.match(cell):
        return not roller_lines.records(cell, roster)
    found = roster.query_in(cell)
    return bool(found and cell.strip().startswith(found[0][:4]) and not found[1].strip(" )"))


def formula_table(lines: Sequence[str], roster: Roster) -> Layout | None:
    """A table with a column of formulas, which may have rows that hold only a note."""
    indices = list(
        islice((i for i, line in enumerate(lines) if not is_blank(line)), _DETECTION_LINES)
    )
    for delimiter in _DELIMITERS[:4]:
        rows = {index: cells_of(lines[index], delimiter) for index in indices}
        numbered = [i for i, row in rows.items() if any(whole_number(c) is not None for c in row)]
        rolls = [i for i in numbered if _names_a_roll(rows[i], roster)]
        named = [
            i
            for i, row in islice(rows.items(), _TITLE_LINES)
            if row[1:] and any(re.fullmatch(FORMULA_NAMES, cleaned(cell)) for cell in row)
        ]
        if named and numbered and named[0] < numbered[-1]:
            return _table_under(named[0], lines, delimiter)
        if 2 * len(rolls) > len(numbered) and 5 * len(rolls) > len(rows):
            above = [i for i in rows if i < rolls[0] and i not in numbered]
            above = [i for i in above if not is_underline(lines[i])]
            header = max(above, key=lambda i: sum(map(bool, rows[i])), default=-1)
            return _table_under(header, lines, delimiter)
    return None


def _table_under(header: int, lines: Sequence[str], delimiter: str) -> Layout:
    is_underlined = header + 1 < len(lines) and is_underline(lines[header + 1])
    return Layout(TABLE, header + 1 + is_underlined, delimiter)


def _names_a_roll(row: Sequence[str], roster: Roster) -> bool:
    """Where a cell holds dice with their total, the line is a roller's and no table's."""
    if not _are_cells(row) or not any(is_formula(cell, roster) for cell in row):
        return False
    found = (record for cell in row for record in roller_lines.records(cell, roster))
    return not any(record.dice and record.total for record in found)


def _are_cells(row: Sequence[str]) -> bool:
    """A comma inside "3d6: [1, 4, 1]" parts no cells."""
    return all(c.count("(") + c.count("[") <= c.count(")") + c.count("]") for c in row)


def cells_of(line: str, delimiter: str) -> list[str]:
    if not delimiter:
        return [roller_lines.ending(line) or line]
    try:
        return next(rows_of([line], delimiter), [])
    except csv.Error:
        return line.split(delimiter)


def rows_of(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        return map(str.split, lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _delimiter_of(lines: Sequence[str], tally: Tally, *, prefer_table: bool) -> str:
    """The way of cutting lines that finds a result in most of them. Empty for no cutting."""
    sample = _sample(lines)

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
    filled = (index for index, line in enumerate(lines) if not is_blank(line))
    rows = {index: cells_of(lines[index], delimiter) for index in islice(filled, _DETECTION_LINES)}
    if not delimiter and not _are_rollers(lines):
        rows = {index: [lines[index]] for index in rows}
    elif not delimiter and show_dice(lines):
        # Above lines that show their dice, "Rolls = 2000" is a title.
        rows = {i: row if shows_dice(lines[i]) else [lines[i]] for i, row in rows.items()}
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
    above = [index for index in rows if index < first and not is_underline(lines[index])]
    headers = [index for index in above if len(rows[index]) == width]
    strays = [index for index in above if headers and index > headers[-1]]
    return min(strays, default=first)


def _nameless(cell: str) -> Result | None:
    return result_in(cell, YES_OR_NO)


def _are_rollers(lines: Sequence[str]) -> bool:
    return _mostly(roller_lines.ending(line) is not None for line in _sample(lines))


def show_dice(lines: Sequence[str]) -> bool:
    return _mostly(map(shows_dice, _sample(lines)))


def _sample(lines: Sequence[str]) -> list[str]:
    return list(islice((line for line in lines if not is_blank(line)), _DETECTION_LINES))


def shows_dice(line: str) -> bool:
    """An empty list is what a roller that shows only its hits prints for none."""
    working = line.rpartition("=")[0]
    return any(map(str.isdigit, working)) or "[]" in working


def _mostly(findings: Iterable[bool]) -> bool:
    counts = Counter(findings)
    return counts[True] > counts[False]


def _nearly_all(findings: Iterable[bool]) -> bool:
    counts = Counter(findings)
    return counts[True] >= _NEARLY_ALL * max(counts[False], 1)
