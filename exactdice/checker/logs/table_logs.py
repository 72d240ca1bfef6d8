"""Logs that are delimited tables."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, islice
from operator import itemgetter

from exactdice.checker.batches import BATCH
from exactdice.checker.logs import column_choice, shape
from exactdice.checker.logs.rows import RowReader
from exactdice.checker.numerals import cleaned
from exactdice.checker.tally import TOTALS, PlaceOf, Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import counted, quoted

_SUMMARIES = (*TOTALS, "mean", "average")

Rows = list[tuple[str, ...]]


def read(
    blocks: Iterable[str], delimiter: str, headings: Sequence[str], tally: Tally, place: PlaceOf
) -> None:
    rows = shape.rows_of(chain.from_iterable(map(io.StringIO, blocks)), delimiter)
    start, width, chosen = 0, 0, None
    while True:
        batch: Rows = []
        place_of, damage = partial(_place, place, start, batch), None
        try:
            # The garbage collector soon leaves tuples of text alone, and lists never.
            batch.extend(map(tuple, islice(rows, BATCH)))
        except csv.Error as error:
            damage = ExactDiceError(f"it cannot be read as a row: {error}.")
        if chosen is None and (filled := [row for row in batch if _has_text(row)]):
            width = Counter(map(len, filled)).most_common(1)[0][0]
            header = _header(headings, delimiter, width)
            chosen = column_choice.choose(
                header, [row[:width] for row in filled], tally, tally.column
            )
            width = max(width, len(header or ()))
        if chosen:
            _add(batch, width, chosen, tally, place_of)
        if damage:
            tally.unreadable(damage, partial(place_of, len(batch)))
        elif not batch:
            return
        # A quoted cell may span lines, and only the CSV reader knows how many.
        start = rows.line_num if hasattr(rows, "line_num") else start + len(batch)


def _has_text(cells: Iterable[str]) -> bool:
    return any(cell.strip(" \t\x1a") for cell in cells)


def _header(headings: Sequence[str], delimiter: str, width: int) -> list[str] | None:
    """The line above the data, unless it is only a title."""
    if not headings:
        return None
    cells = shape.cells_of(headings[-1], delimiter)
    if len(cells) == width - 1 and (width > 2 or headings[-1].startswith('"')):
        return ["", *cells]  # R gives no heading to its row numbers
    return cells if len(cells) >= width and (delimiter != " " or len(cells) == width) else None


def _place(place: PlaceOf, start: int, batch: Rows, index: int) -> str:
    return place(start + index + "".join(chain.from_iterable(batch[:index])).count("\n"))


def _add(batch: Rows, width: int, chosen: RowReader, tally: Tally, place: PlaceOf) -> None:
    last = range(0 if chosen.has_counts else len(batch))[-5:]
    summaries = [index for index in last if _is_summary(batch[index], batch)]
    if set(map(len, batch)) == {width} and not summaries:
        cells = [list(map(itemgetter(index), batch)) for index in chosen.places]
        if all(map(str.strip, set(cells[0]))):
            chosen.add_columns(cells, place)
            return
    kept = []
    for index, row in enumerate(batch):
        if not _has_text(row):
            continue
        if index in summaries:
            tally.note(f"Passed over the row headed {quoted(row[0])}.")
        elif (len(row) <= max(chosen.places) and not chosen.has_formulas) or _has_text(row[width:]):
            problem = f"it has {counted(len(row), 'cell')}, and the table has {width}."
            tally.unreadable(ExactDiceError(problem), partial(place, index))
        else:
            kept.append(index)
    cells = [["".join(batch[row][index : index + 1]) for row in kept] for index in chosen.places]
    chosen.add_columns(cells, lambda at: place(kept[at]))


def _is_summary(row: Sequence[str], batch: Rows) -> bool:
    """A row such as "Total,10543", where no other row is so labelled."""
    return cleaned("".join(row[:1])) in _SUMMARIES and sum(r[:1] == row[:1] for r in batch) == 1
