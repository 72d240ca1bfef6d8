"""A file or standard input, perhaps gzipped and in any usual encoding, as blocks of text."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from exactdice import limits, progress
from exactdice.errors import ExactDiceError
from exactdice.files import encoding_of, mark_as_input, reason

BLOCK = 1 << 18
_GZIP = b"\x1f\x8b"

Source = str | os.PathLike[str] | IO[bytes]


@contextmanager
def opened(log: Source) -> Iterator[io.BufferedReader]:
    """A stream whose start can be looked at. What the caller opened stays open."""
    name = os.fspath(log) if isinstance(log, str | os.PathLike) else "the log"
    try:
        with ExitStack() as stack:
            file: Any = sys.stdin.buffer if log == "-" else log
            if isinstance(file, str | os.PathLike):
                mark_as_input(Path(file))
                file = stack.enter_context(open(file, "rb"))
            stream = io.BufferedReader(file, BLOCK)
            stack.callback(stream.detach)
            if stream.peek().startswith(_GZIP):
                stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), BLOCK)
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise ExactDiceError(f"Cannot read {name}: the gzip is damaged or cut short.") from None
    except OSError as error:
        raise ExactDiceError(f"Cannot read {name}: {reason(error)}.") from None


@contextmanager
def text_blocks(stream: io.BufferedReader) -> Iterator[Iterator[str]]:
    """Each ends where a line does, unless the line is past the limit."""

    def blocks() -> Iterator[str]:
        while block := text.read(BLOCK) + text.readline(limits.LINE_LENGTH + 1):
            progress.advance(len(block))
            yield block

    text = io.TextIOWrapper(stream, encoding_of(stream.peek()), errors="replace")
    try:
        yield blocks()
    finally:
        text.detach()


def require_short_lines(block: str) -> None:
    for line in (block.partition("\n")[0], block.removesuffix("\n").rpartition("\n")[2]):
        limits.at_most(len(line), limits.LINE_LENGTH, "The length of a line")


def lines_of(blocks: Iterable[str], longest: int = limits.LINE_LENGTH) -> Iterator[str]:
    """Each with its line break."""
    unfinished = ""
    for block in blocks:
        whole, newline, unfinished = (unfinished + block).rpartition("\n")
        limits.at_most(len(unfinished), longest, "The length of a line")
        yield from io.StringIO(whole + newline)
    if unfinished:
        yield unfinished


def placed_lines(lines: Iterable[str], first: int = 1) -> Iterator[tuple[str, str]]:
    return ((f"Line {number}", text) for number, text in enumerate(lines, first))


@contextmanager
def if_damaged(error: ExactDiceError) -> Iterator[None]:
    """Data that is not as its format says may fail in many ways, which all become this error."""
    try:
        yield
    except (ExactDiceError, MemoryError):
        raise
    except Exception:
        raise error from None
