"""An .xlsx workbook: its longest sheet of rolls, and the others that have a column of formulas."""

import csv
import io
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO

from exactdice import limits
from exactdice.checker.batches import batches
from exactdice.checker.logs import line_logs, shape
from exactdice.checker.logs.source import if_damaged
from exactdice.checker.logs.workbook import sheets_of
from exactdice.checker.tally import Tally
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import listed_up_to, quoted

_NAMED = 5
_SHORT = 50


def read(stream: io.BufferedReader, tally: Tally) -> None:
    file: IO[bytes] = stream
    if not stream.seekable():
        file = io.BytesIO(stream.read(limits.UPLOAD_BYTES))
        if stream.peek():
            raise LimitError(f"A piped workbook is past the limit: {limits.UPLOAD_BYTES:,} bytes.")
    damage = "The log is not text, nor a sound .xlsx workbook. Unpack it, or save it as CSV."
    with if_damaged(ExactDiceError(damage)):
        _read_sheets(sheets_of(file), tally)


def _read_sheets(workbook: Mapping[str, Iterator[list[str]]], tally: Tally) -> None:
    sheets = {title: _as_csv(rows) for title, rows in workbook.items()}
    starts = {title: next(blocks, "") for title, blocks in sheets.items()}
    filled = [title for title, start in starts.items() if start.strip(',"\n')]
    lines = {title: starts[title].split("\n") for title in filled}
    tables = {title: shape.formula_table(lines[title], tally.roster) for title in filled}
    rolls = [title for title in filled if tables[title] or tally.roster.asked] or filled
    main = max(rolls, key=lambda title: len(lines[title]), default="")

    def header(title: str) -> str:
        layout = tables[title]
        return lines[title][layout.first - 1].lower() if layout else title

    # A short table under other headings is a summary or a list of weapons.
    long_tables = [title for title in filled if tables[title] and len(lines[title]) - 1 > _SHORT]
    chosen = [title for title in filled if header(title) == header(main) or title in long_tables]
    for title in chosen:
        line_logs.read(starts[title], sheets[title], tally, partial(_row, title))
    if others := [quoted(title) for title in filled if title not in chosen]:
        tally.note(f"Of the workbook's sheets, {listed_up_to(others, _NAMED)} went unread.")


def _row(title: str, number: int) -> str:
    return f"Row {number} of {quoted(title)}"


def _as_csv(rows: Iterator[list[str]]) -> Iterator[str]:
    """One line for each row, so that a sheet is read as any other table is."""
    width = 0
    for batch in batches(rows):
        width, text = max(width, *map(len, batch)), io.StringIO()
        padded = (row and row + [""] * (width - len(row)) for row in batch)
        csv.writer(text, lineterminator="\n").writerows(padded)
        yield text.getvalue()
