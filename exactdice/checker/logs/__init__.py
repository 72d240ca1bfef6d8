"""Telling a log's shape from its start, and handing it to the reader for that shape.

Each reader streams, and each library is imported only for the shape that needs it.
"""

import io
import os
import re
from collections.abc import Iterator
from itertools import chain

from exactdice.checker.logs import (
    discord,
    fantasy_grounds,
    foundry,
    json_logs,
    line_logs,
    python_logs,
    roll20,
)
from exactdice.checker.logs.source import Source, opened, text_blocks
from exactdice.checker.tally import Tally
from exactdice.doors import door
from exactdice.errors import ExactDiceError

_HEAD = 20_000
_ZIP = b"PK\x03\x04"
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
# A bracket may also open a time stamp, a title or a list of dice, which no JSON value follows.
_JSON_START = re.compile(
    r'\s*(\{\s*["}]|(?:\[\s*)++([{"\]]|([-0-9.eE+]+|null|NaN|-?Infinity|true|false)\s*[,\]]|$))'
)
_ROLLER_START = re.compile(r"\s*\[[^\n\"{]*\][^\n\"{]*(=|->)")
_HTML_START = re.compile(r"\s*<(!doctype|!--|html|head|body|div|meta|script)", re.IGNORECASE)


def read_log(log: Source, tally: Tally) -> None:
    if isinstance(log, str | os.PathLike) and os.path.isdir(log):
        foundry.read_folder(log, tally)
        return
    with opened(log) as stream:
        if stream.peek().startswith(_ZIP):
            from exactdice.checker.logs import spreadsheet

            spreadsheet.read(stream, tally)
            return
        with text_blocks(stream) as text:
            blocks = (_FENCE.sub("", block) if "```" in block else block for block in text)
            _read_text(next(blocks, ""), blocks, tally, isinstance(log, io.BytesIO))


def _read_text(start: str, rest: Iterator[str], tally: Tally, in_memory: bool) -> None:
    blocks, head = chain([start], rest), start[:_HEAD]
    is_json = _JSON_START.match(start) and not _ROLLER_START.match(start)
    if "\0" in start:
        raise ExactDiceError(
            "The log is not text. Save a spreadsheet as .xlsx or CSV, and for Foundry name the "
            f"whole folder data/messages{door().elsewhere}."
        )
    if not start.strip() and not tally.roster.asked:
        raise ExactDiceError("The log is empty.")
    if head.lstrip().startswith("<") and fantasy_grounds.SIGNS.search(head):
        fantasy_grounds.read(blocks, tally)
    elif _HTML_START.match(start):
        (discord.read_page if "chatlog__" in start else roll20.read)(blocks, tally)
    elif is_json and '"_id"' in start and foundry.MESSAGE_SIGNS.search(start):
        foundry.read_database(start, blocks, tally, in_memory=in_memory)
    elif is_json and not tally.column and discord.JSON_SIGNS.search(head):
        discord.read_json(blocks, tally)
    elif python_logs.START.match(start):
        json_logs.read(python_logs.as_json(start), map(python_logs.as_json, rest), tally)
    elif is_json:
        json_logs.read(start, rest, tally)
    elif foundry.EXPORT_SIGNS.search(head):
        foundry.read_export(blocks, tally)
    elif not tally.column and (header := discord.CSV_HEADER.search(head[:500])):
        discord.read_csv(blocks, header[1], tally)
    elif discord.TEXT_SIGNS.search(head):
        discord.read_text(blocks, tally)
    else:
        line_logs.read(start, rest, tally)
