"""Writing to whatever console there is."""

import os
import sys

_ASCII = {"█": "#", "–": "-", "−": "-", "≈": "~", "±": "+/-"}


def open_closed_streams() -> None:
    """A stream that the shell closed, as with `>&-`, is read and written as the null device."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def discard(descriptor: int) -> None:
    """Give up on a stream. Python flushes as it exits, and would meet the same fault again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def can_draw(text: str) -> bool:
    encoding = sys.stdout.encoding or "utf-8"
    return all(mark.encode(encoding, errors="ignore") for mark in text)


def say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    if not text.isascii():
        for mark, plain in _ASCII.items():
            if not can_draw(mark):
                text = text.replace(mark, plain)
        text = text.encode(encoding, errors="replace").decode(encoding)
    print(text, flush=True)


def complain(message: str) -> None:
    line = "".join(letter if letter.isprintable() else " " for letter in message)
    try:
        print(f"exactdice: {line}", file=sys.stderr)
    except OSError:
        discard(sys.stderr.fileno())
