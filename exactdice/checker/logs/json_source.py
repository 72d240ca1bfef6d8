"""Blocks of JSON text, parsed by ijson within the limits on nesting and on one record."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate, chain, compress, count
from typing import Any, TypeVar

from exactdice import limits
from exactdice.errors import ExactDiceError, LimitError
from exactdice.figures import quoted

_ALL_NINES = bytes.maketrans(b"012345678", b"999999999")
_REPAIRS = (
    ([b"NaN", b"Infinity"], re.compile(rb"NaN|-?Infinity"), b"null"),
    ([b",]", b",}"], re.compile(rb",\s*(?=[\]}])"), b""),
    ([b"9" * 100], re.compile(rb"[0-9]{100,}"), b"9" * 99),
)
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},'))
_DEEPER = dict.fromkeys(b"[{", 1) | dict.fromkeys(b"]}", -1)

Event = tuple[str, str, Any]
Item = TypeVar("Item")


class Text:
    """JSON that is measured on its way to the parser, which has no limits of its own."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._chunks = _cut_at_commas(blocks)
        self._depth, self._is_in_string = 0, False
        self._ticks, self._tick = count(1), 0
        """One for each read and for each item, which is quicker than a call for each item."""
        self.length = self.values = 0
        """Of what the parser has taken since it last gave anything back."""

    def read(self, size: int = -1) -> bytes:
        if not size:  # the parser asks whether this is text or bytes
            return b""
        last, self._tick = self._tick, next(self._ticks)
        if self._tick > last + 1:
            self.length = self.values = 0
        _require_small(self.length, self.values)
        data = next(self._chunks, b"")
        self.measure(data)
        return _strict(data) or (data and b" ")

    def measure(self, data: bytes) -> None:
        unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data
        pieces = unescaped.translate(None, _NOT_PUNCTUATION).replace(b'""', b"").split(b'"')
        outside = b"".join(pieces[self._is_in_string :: 2])
        self._is_in_string ^= len(pieces) % 2 == 0
        brackets = outside.translate(None, b",").replace(b"{}", b"")  # most records are flat
        depths = list(accumulate(map(_DEEPER.__getitem__, brackets), initial=self._depth))
        if max(depths) > limits.LOG_NESTING:
            raise LimitError(f"The log's JSON nests past the limit of {limits.LOG_NESTING}.")
        self._depth = depths[-1]
        self.length, self.values = self.length + len(data), self.values + len(outside)

    def one_by_one(self, items: Iterable[Item]) -> Iterator[Item]:
        return compress(items, self._ticks)


class Parser:
    """Those of ijson's functions that logs need."""

    def __init__(self, ijson: Any) -> None:
        self._ijson = ijson

    def parse(self, text: Text) -> Iterator[Event]:
        return text.one_by_one(self._ijson.parse(text))

    def kvitems(self, text: Text, path: str) -> Iterator[tuple[str, Any]]:
        return text.one_by_one(self._ijson.kvitems(text, path))

    def items(self, source: Text | Iterator[Event], path: str, **options: bool) -> Iterator[Any]:
        if isinstance(source, Text):
            return source.one_by_one(self._ijson.items(source, path, **options))
        items: Iterator[Any] = self._ijson.items(_small_records(source, path), path)
        return items


@contextmanager
def parser() -> Iterator[Parser]:
    """Within it, ijson's errors become ours."""
    import ijson

    try:
        yield Parser(ijson)
    except ijson.JSONError as error:
        cause = quoted(str(error).partition("(right here)")[0], 120)
        raise ExactDiceError(f"The log is not valid JSON, or is cut short: {cause}.") from None


def file_of(blocks: Iterable[str]) -> Text:
    return Text(blocks)


def loads(text: str, **options: Any) -> Any:
    """One record. Past a limit it raises a ValueError, as it does for damage."""
    if text.count("[") + text.count("{") > limits.LOG_NESTING:
        measured = Text(())
        measured.measure(text.encode(errors="replace"))
        _require_small(measured.length, measured.values)
    return json.loads(text, **options)


def record(number: int) -> str:
    return f"Record {number}"


def _require_small(length: int, values: int) -> None:
    if length > limits.MESSAGE_LENGTH or values > limits.RECORD_VALUES:
        raise LimitError(
            f"One record of the log is past the limit of {limits.MESSAGE_LENGTH:,} characters, or "
            f"of {limits.RECORD_VALUES:,} commas and brackets."
        )


def _small_records(events: Iterator[Event], path: str) -> Iterator[Event]:
    length = values = 0
    for event in events:
        if event[0] == path and event[1] != "map_key":
            length = values = 0
        else:
            length, values = length + len(str(event[2])), values + 1
            _require_small(length, values)
        yield event


def _cut_at_commas(blocks: Iterable[str]) -> Iterator[bytes]:
    """So that no word or escape is cut in two."""
    waiting = ""
    for block in chain(blocks, [""]):
        text = waiting + block
        odd_backslash = (len(text) - len(text.rstrip("\\"))) % 2
        cut = text.rfind(",") if "," in block[1:] else len(text) - odd_backslash
        data, waiting = text[:cut].encode(), text[cut:]
        if data:
            yield data


def _strict(data: bytes) -> bytes:
    """Python writes NaN, and a loop prints a comma too many. The parser takes neither.

    A number of thousands of digits would crash it, and is no result either.
    """
    # Looking for a sign in this outline is several times quicker than any search by pattern.
    outline = data.translate(_ALL_NINES, b" \t\n")
    for signs, pattern, replacement in _REPAIRS:
        if any(sign in outline for sign in signs):
            data = pattern.sub(replacement, data)
    return data
