"""Blocks of JSON text, parsed by ijson within the limits on nesting and on one record."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

from exactdice import limits
from exactdice.checker.logs.source import lines_of
from exactdice.checker.tally import Tally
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

Events = Iterator[tuple[str, str, Any]]
"""Each has a path, a kind and a value."""


class _Text:
    """A file of JSON that is measured on its way to the parser, which has no limits of its own."""

    def __init__(self, blocks: Iterable[str] = ()) -> None:
        self._chunks = _cut_at_commas(blocks)
        self._depth, self._is_in_string = 0, False
        self.length = self.values = 0
        """Of what the parser has taken since it last gave anything back."""

    def read(self, size: int) -> bytes:
        _require_small(self.length, self.values)
        # With a size of 0, the parser only asks whether this is text or bytes.
        data = next(self._chunks, b"") if size else b""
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


def parsed(blocks: Iterable[str], parser: str, *path: str, **options: bool) -> Iterator[list[Any]]:
    """What one of ijson's parsers, such as "items", finds in each block."""
    import ijson

    text, found = _Text(blocks), list[Any]()
    try:
        for item in getattr(ijson, parser)(text, *path, **options):
            if text.length:  # the parser has gone on to another block
                yield from [found] if found else []
                found, text.length, text.values = [], 0, 0
            found.append(item)
    except ijson.JSONError as error:
        cause = quoted(str(error).partition("(right here)")[0], 120)
        raise ExactDiceError(f"The log is not valid JSON, or is cut short: {cause}.") from None
    yield found


def items_among(events: Events, path: str) -> Any:
    """The values at this path, built from their events."""
    import ijson

    return ijson.items(_small_records(events, path), path)


def lines(blocks: Iterable[str], tally: Tally) -> Iterator[tuple[int, Any]]:
    """JSON Lines, numbered. Each is parsed alone, as a streaming parser stops at any damage."""
    for number, text in enumerate(lines_of(blocks, limits.MESSAGE_LENGTH), 1):
        try:
            yield from [(number, loads(text))] if text.strip() else []
        except ValueError:
            tally.unreadable(
                ExactDiceError("it is not valid JSON."), partial("Line {}".format, number)
            )


def loads(text: str) -> Any:
    """One record. Past a limit it raises a ValueError, as it does for damage."""
    if text.count("[") + text.count("{") > limits.LOG_NESTING:
        measured = _Text()
        measured.measure(text.encode(errors="replace"))
        _require_small(measured.length, measured.values)
    return json.loads(text)


def objects_in(value: object, keys: Sequence[str]) -> Iterator[dict[str, Any]]:
    """This object, and all that are reached from it through these keys and through lists."""
    if isinstance(value, dict):
        yield value
        value = [value[key] for key in keys if key in value]
    for inner in value if isinstance(value, list) else ():
        yield from objects_in(inner, keys)


def _require_small(length: int, values: int) -> None:
    if length > limits.MESSAGE_LENGTH or values > limits.RECORD_VALUES:
        raise LimitError(
            f"One record of the log is past the limit of {limits.MESSAGE_LENGTH:,} characters, or "
            f"of {limits.RECORD_VALUES:,} commas and brackets."
        )


def _small_records(events: Events, path: str) -> Events:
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
    for block, following in pairwise(chain(filter(None, blocks), [""])):
        text = waiting + block
        odd_backslash = (len(text) - len(text.rstrip("\\"))) % 2
        cut = text.rfind(",") if following and "," in block[1:] else len(text) - odd_backslash
        yield from [text[:cut].encode()] if cut else []
        waiting = text[cut:]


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
