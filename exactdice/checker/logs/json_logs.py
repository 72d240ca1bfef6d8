"""JSON logs: an array, an object of counts, either inside an object, or JSON Lines."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, islice, takewhile
from typing import Any

from exactdice.checker.logs import column_choice, columns, json_source
from exactdice.checker.logs.source import batch_of, line, lines_of
from exactdice.checker.meanings import only_row_numbers
from exactdice.checker.record import Record
from exactdice.checker.tally import BATCH, Tally
from exactdice.doors import door
from exactdice.errors import ExactDiceError
from exactdice.figures import listed, quoted

_OTHER_KEYS = 100
_LATER_BATCH = 5000
_SECOND_OBJECT = re.compile(r'\}\s*\{\s*"')
_WHOLE_LINE = re.compile(r"\s*\{.*\}\s*\n\s*\{")

Events = Iterator[tuple[str, str, Any]]


def read(start: str, rest: Iterable[str], tally: Tally) -> None:
    blocks = chain([start], rest)
    file, column = json_source.file_of(blocks), tally.column
    with json_source.parser() as ijson:
        if start.lstrip().startswith("["):
            _add_values(ijson.items(file, "item"), tally, column)
        elif tally.skip_unreadable and _WHOLE_LINE.match(start):
            _add_values(_sound_lines(blocks, tally), tally, column)
        elif _SECOND_OBJECT.search(start):
            _add_values(ijson.items(file, "", multiple_values=True), tally, column)
        else:
            events = ijson.parse(file)
            _add_object(events, next(events)[0], tally, column)
            next(events, None)  # the parser refuses whatever follows


def _sound_lines(blocks: Iterable[str], tally: Tally) -> Iterator[object]:
    """A streaming parser cannot go on past damage, so each line is parsed alone."""
    for number, text in enumerate(lines_of(blocks), 1):
        with suppress(ValueError):
            yield from [json_source.loads(text, parse_float=str)] if text.strip() else []
            continue
        tally.unreadable(ExactDiceError("it is not valid JSON."), partial(line, number))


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
            with json_source.parser() as ijson:
                values = ijson.items(_inside(events, inner_path), f"{inner_path}.item")
                _add_values(values, tally, inner_column)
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
        raise columns.lacking(tally, None, "It holds only counts.")
    if only_row_numbers([tally.result(key) for key, _ in sample], tally.roster.likely):
        tally.note("Read the keys as row numbers, and their values as results.")
        _add_values((cell for _, cell in chain(sample, members)), tally, None)
    else:
        for key, cell in chain(sample, members):
            tally.add_counted(Record(key), cell, f"Key {quoted(key)}")
    return bool(sample)


def _add_values(values: Iterator[object], tally: Tally, column: str | None) -> None:
    """Results, or records whose keys or places are columns."""
    batch, number = batch_of(values, BATCH, lambda value: len(str(value))), 1
    later = _LATER_BATCH if len(batch) == BATCH else len(batch)
    keys = list(dict.fromkeys(key for record in batch for key in _fields(record)))
    chosen = None
    if keys and isinstance(batch[0], dict | list):
        header = list(map(str, keys)) if isinstance(batch[0], dict) else None
        chosen = column_choice.choose(
            header, list(zip(*_cells(batch, keys), strict=True)), tally, column
        )
    elif batch and (column is not None or not tally.roster.asked):
        raise columns.lacking(tally, column, "It is a plain list.")
    while batch:
        place = partial(_record, number)
        if chosen:
            chosen.add_columns(_cells(batch, [keys[index] for index in chosen.places]), place)
        elif set(map(type, batch)) == {int}:
            tally.add(batch, lambda number: [Record(str(number))], place)
        else:
            tally.add_cells(list(map(str, batch)), place)
        batch, number = list(islice(values, later)), number + len(batch)


def _record(first: int, index: int) -> str:
    return json_source.record(first + index)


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
