"""Arguments in, text out. Nothing is computed here."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from exactdice.cli import arguments, console
from exactdice.cli.commands import COMMANDS
from exactdice.errors import ExactDiceError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except ExactDiceError as error:
        console.complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Python flushes again as it exits, and would report the same fault a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        console.complain(f"Cannot go on: {error.strerror or error}.")
        return BAD_INPUT


def _run(argv: Sequence[str]) -> int:
    try:
        command, options = arguments.parse(argv)
    except SystemExit as finished:
        sys.stdout.flush()
        return int(finished.code or 0)
    module = import_module(f"exactdice.cli.{COMMANDS[command].module}")
    status: int | None = getattr(module, command)(options)
    return status or 0
