"""JSON logs: an array, an object of counts, either inside an object, or JSON Lines."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, takewhile
from typing import Any

from exactdice.checker.batches import BATCH, batches
from exactdice.checker.logs import column_choice
from exactdice.checker.logs.json_source import Events, items_among, lines, parsed
from exactdice.checker.logs.rows import RowReader
from exactdice.checker.meanings import only_row_numbers
from exactdice.checker.record import Record
from exactdice.checker.tally import Tally
from exactdice.doors import door
from exactdice.errors import ExactDiceError
from exactdice.figures import listed, quoted

_OTHER_KEYS = 100
_SECOND_OBJECT = re.compile(r'\}\s*\{\s*"')
_WHOLE_LINE = re.compile(r"\s*\{.*\}\s*\n\s*\{")


def read(start: str, rest: Iterable[str], tally: Tally) -> None:
    blocks, column = chain([start], rest), tally.column
    if start.lstrip().startswith("["):
        _add_values(parsed(blocks, "items", "item"), tally, column)
    elif tally.skip_unreadable and _WHOLE_LINE.match(start):
        _add_values(batches(value for _, value in lines(blocks, tally)), tally, column)
    elif _SECOND_OBJECT.search(start):
        _add_values(parsed(blocks, "items", "", multiple_values=True), tally, column)
    else:
        events = chain.from_iterable(parsed(blocks, "parse"))
        _add_object(events, next(events)[0], tally, column)
        next(events, None)  # the parser refuses whatever follows


def _inside(events: Events, path: str) -> Events:
    """The rest of the array or object that has just opened."""
    return takewhile(lambda event: event[0] != path or not event[1].startswith("end"), events)


def _add_object(events: Events, path: str, tally: Tally, column: str | None) -> None:
    """Counts by result, or else one list or object of results among other details."""
    holders: list[str] = []
    details: list[tuple[str, str]] = []

    def counts() -> Iterator[tuple[str, str]]:
        for _, _, key in _inside(events, path):
            inner_path, kind, value = next(events)
            if kind.startswith("start"):
                holders.append(key)
                add_holder(key, inner_path, kind)
            elif tally.result(key) is None and len(details) <= _OTHER_KEYS:
                details.append((key, str(value)))
            else:
                yield key, str(value)

    def add_holder(key: str, inner_path: str, kind: str) -> None:
        wanted, _, inner = (column or key).partition(".")
        inner_column = inner if column and key != column else None
        if key not in (wanted, column) or (column is None and len(holders) > 1):
            deque(_inside(events, inner_path), maxlen=0)
            return
        tally.heading = key
        if kind == "start_array":
            values = items_among(_inside(events, inner_path), f"{inner_path}.item")
            _add_values(batches(values), tally, inner_column)
        else:
            _add_object(events, inner_path, tally, inner_column)

    had_counts = _add_members(counts(), tally)
    if not holders:
        _add_members(iter(details), tally)
    elif column is None and (had_counts or len(holders) > 1):
        raise ExactDiceError(
            f"It is unclear whether {listed(map(quoted, holders), 'or')} holds the results. "
            f"Choose a key with {door().option('column')}."
        )
    elif column is not None and not {column, column.partition(".")[0]} & {*holders}:
        raise ExactDiceError(
            f"No results are under {quoted(column)}. The keys are {listed(map(quoted, holders))}, "
            f'and a column inside one is named like "{holders[0]}.{column}".'
        )
    elif details:
        tally.note(f"Passed over {listed(quoted(key) for key, _ in details)}.")


def _add_members(members: Iterator[tuple[str, str]], tally: Tally) -> bool:
    """Counts by result, or results by row number as pandas writes them. Were there any?"""
    sample = list(islice(members, BATCH))
    if sample and not tally.roster.asked:
        raise tally.lacking(None, "It holds only counts.")
    if only_row_numbers([tally.result(key) for key, _ in sample], tally.roster.likely):
        tally.note("Read the keys as row numbers, and their values as results.")
        _add_values(batches(cell for _, cell in chain(sample, members)), tally, None)
    else:
        for key, cell in chain(sample, members):
            tally.add_counted(Record(key), cell, f"Key {quoted(key)}")
    return bool(sample)


def _add_values(values: Iterator[list[Any]], tally: Tally, column: str | None) -> None:
    """Batches of results, or of records whose keys or places are columns."""
    first, chosen, done = next(values, []), None, 0
    sample, keys = first[:BATCH], list[object]()

    def choose() -> RowReader:
        keys[:] = dict.fromkeys([*keys, *chain.from_iterable(map(_fields, sample))])
        header = list(map(str, keys)) if isinstance(first[0], dict) else None
        rows = list(zip(*_cells(sample, keys), strict=True))
        return column_choice.choose(header, rows, tally, column)

    if any(map(_fields, sample)) and isinstance(first[0], dict | list):
        chosen = choose()
    elif first and (column is not None or not tally.roster.asked):
        raise tally.lacking(column, "It is a plain list.")

    def place(index: int) -> str:
        return f"Record {done + index + 1}"

    for batch in chain([first], values):
        # A key such as "modifier" may first come late in the log, and change its rolls.
        named = batch if chosen and chosen.has_formulas else []
        if late := [record for record in named if _fields(record).keys() - keys]:
            sample = late[:BATCH] + sample[:BATCH]
            chosen = choose()
        if chosen:
            chosen.add_columns(_cells(batch, [keys[index] for index in chosen.places]), place)
        else:
            # Whole numbers are counted before they are spelt. True is 1 to Python, and no number.
            tally.add_cells(batch if set(map(type, batch)) == {int} else [*map(str, batch)], place)
        done += len(batch)


def _cells(records: list[Any], keys: list[object]) -> list[list[str]]:
    """Column by column."""
    are_flat = set(map(type, records)) == {dict} and not any("." in str(key) for key in keys)
    flat = records if are_flat else list(map(_fields, records))
    return [["" if (v := fields.get(key)) is None else str(v) for fields in flat] for key in keys]


def _fields(record: object) -> Mapping[object, object]:
    """The members of an inner object are columns too, named like "roll.total"."""
    if not isinstance(record, dict):
        return dict(enumerate(record)) if isinstance(record, list) else {}
    if dict not in map(type, record.values()):
        return record
    inner = {key: value for key, value in record.items() if isinstance(value, dict)}
    flat = {f"{key}.{name}": v for key, value in inner.items() for name, v in value.items()}
    return {key: value for key, value in record.items() if key not in inner} | flat
