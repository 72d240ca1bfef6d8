"""Testing a roller's log."""

import io
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from exactdice import progress
from exactdice.checker.logs import read_log
from exactdice.checker.logs.several import NamedLogs
from exactdice.checker.logs.source import Source
from exactdice.checker.meanings import LONG_RUN
from exactdice.checker.record import Record
from exactdice.checker.report import Check
from exactdice.checker.roster import COLUMN, OneQuery, Roster, Template
from exactdice.checker.simulator import as_cell, unwrapped
from exactdice.checker.tally import Tally
from exactdice.checker.verdict import ALPHA, weighed
from exactdice.errors import ExactDiceError
from exactdice.games import Files, vocabulary
from exactdice.query.totals import Roll, asked_of
from exactdice.series import work


@work.metered
def check(
    log: Source | Iterable[object],
    query: Roll | None = None,
    *,
    vs: int | None = None,
    column: str | None = None,
    floor: int | None = None,
    alpha: float = ALPHA,
    skip_unreadable: bool = False,
    order: bool = False,
    counts: bool = False,
    with_: Files = (),
    dialect: str | None = None,
    effort: int = 1,
) -> Check:
    """Test a file, "-" for standard input, an iterable of results or a mapping of their counts.

    With no query, each record of the file names its own roll.
    """
    if not isinstance(alpha, float | Fraction) or not 0 < alpha < 1:
        raise ExactDiceError(f"Alpha must be between 0 and 1, not {alpha}.")
    # The query is settled first, so that a bad one is found before a long read.
    roster = _roster(query, unwrapped(vs), unwrapped(floor), with_, dialect)
    column = None if column is None else str(column)
    tally = Tally(roster, column, are_counts=counts, skip_unreadable=skip_unreadable)
    with work.doing("the chances of this log's results"):
        _read(log, tally)
        return Check(weighed(tally, float(alpha), with_order=order))


def _roster(
    query: Roll | None, vs: int | None, floor: int | None, with_: Files, dialect: str | None
) -> Roster:
    words = vocabulary(with_, dialect)
    if query is None or (isinstance(query, str) and not query.strip()):
        if vs is not None:
            raise ExactDiceError('"vs" needs a query.')
        return Roster(words, floor)
    if isinstance(query, str) and COLUMN.search(query):
        return Template(query if vs is None else f"{query} vs {vs}", words, floor)
    return OneQuery(asked_of(query, words, vs).only(), words, floor)


def _read(log: object, tally: Tally) -> None:
    if isinstance(log, str | os.PathLike):
        with progress.counting(os.path.getsize(log) if os.path.isfile(log) else None, "B"):
            read_log(log, tally)
    elif isinstance(log, NamedLogs):
        log.read(tally)
    elif isinstance(log, io.BufferedIOBase | io.RawIOBase):
        read_log(log, tally)  # type: ignore[arg-type]
    elif not isinstance(log, Iterable) or isinstance(log, bytes):
        raise ExactDiceError("A log is a file, a sequence of results or a mapping of counts.")
    elif not tally.roster.asked:
        raise ExactDiceError("Results that come from Python need a query, with no @ in it.")
    elif isinstance(log, Mapping) or (hasattr(log, "keys") and _is_series_of_counts(log, tally)):
        for result, count in dict(log).items():
            tally.add_counted(Record(as_cell(result)), as_cell(count), "In the counts")
    else:
        cells = ((f"Result {number}", as_cell(value)) for number, value in enumerate(log, 1))
        tally.add_all(cells, lambda cell: [Record(cell)])


def _is_series_of_counts(series: Any, tally: Tally) -> bool:
    """pandas names what `value_counts` gives "count", but a column of results may be named so."""
    if tally.are_counts or getattr(series, "name", None) != "count":
        return tally.are_counts
    keys = [tally.result(as_cell(key)) for key in dict(series)]
    rows = [key for key in keys if isinstance(key, int)]
    return len(rows) < LONG_RUN or rows != sorted(rows) or rows[-1] in tally.roster.likely
