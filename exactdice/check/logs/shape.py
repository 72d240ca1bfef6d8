"""The shape of a log made of lines, from its start: how lines are cut, and where data begins."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from exactdice.check.tally import Tally, cleaned, roller_ending, whole_number

_DELIMITERS = ("\t", ";", ",", "|", ":", " ")
_DETECTION_LINES = 200
_TITLE_LINES = 30
_BROKEN_NUMBER = re.compile(r"[-+.]?[0-9]\S*|nan|-?inf|null|none|undefined")


def cells_of(line: str, delimiter: str) -> list[str]:
    if not delimiter:
        return [roller_ending(line) or line]
    try:
        return next(rows_of([line], delimiter), [])
    except csv.Error:
        return line.split(delimiter)


def rows_of(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        return map(str.split, lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def delimiter_of(lines: Sequence[str], tally: Tally, *, prefer_table: bool) -> str:
    """The way of cutting lines that finds a result in most of them. Empty for no cutting."""
    sample = list(islice((line for line in lines if line.strip()), _DETECTION_LINES))

    def score(delimiter: str) -> int:
        rows = [cells_of(line, delimiter) for line in sample]
        widths = Counter(len(r) for r in rows if any(tally.result(cell) is not None for cell in r))
        return max((n for width, n in widths.items() if width > 1 or not delimiter), default=0)

    scores = {delimiter: score(delimiter) for delimiter in ("", *_DELIMITERS)}
    best = max(scores.values())
    order = (*_DELIMITERS[:4], "", *_DELIMITERS[4:]) if prefer_table else scores
    # A title or one bad line must not tip the choice toward a looser way of cutting.
    return next(delimiter for delimiter in order if 5 * scores[delimiter] >= 3 * best)


def first_data_line(lines: Sequence[str], delimiter: str, tally: Tally) -> int:
    """Past any title and header. A line that looks like damaged data is never passed over."""
    filled = list(
        islice((i for i, line in enumerate(lines) if line.strip(" \t,;")), _DETECTION_LINES)
    )
    rows = {index: cells_of(lines[index], delimiter) for index in filled}
    results = {index: [tally.result(cell) for cell in row] for index, row in rows.items()}
    numeric = sum(any(isinstance(r, int) for r in found) for found in results.values())
    kind = int if 2 * numeric > len(filled) else (int, str)
    width = Counter(map(len, rows.values())).most_common(1)[0][0] if rows else 0
    rollers = not delimiter and 2 * sum(roller_ending(lines[i]) is not None for i in filled) > len(
        filled
    )

    def is_data(index: int) -> bool:
        row = rows[index]
        if not delimiter and not rollers:
            row = [lines[index]]
        if (
            delimiter
            and row[1:]
            and not row[0]
            and row[1:] == [str(n) for n in range(len(row) - 1)]
        ):
            return False  # pandas heads unnamed columns with numbers
        if delimiter and len(row) != width and tally.result(row[0]) is None:
            return False
        broken = any(_BROKEN_NUMBER.fullmatch(cleaned(cell)) for cell in row)
        found = any(isinstance(tally.result(cell), kind) for cell in row)
        return found or (broken and (not delimiter or whole_number(row[0]) is not None))

    return next(
        (i for i in filled[:_TITLE_LINES] if is_data(i)), filled[-1] + 1 if len(filled) == 1 else 0
    )
