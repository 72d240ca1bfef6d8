"""What is typed on the page: a query, or one of the commands that need no file."""

import re
import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from exactdice import api
from exactdice.errors import ExactDiceError
from exactdice.figures import listed, quoted

_ABOUT_ROLLS = {
    "odds": ("dialect",),
    "table": ("dialect", "show"),
    "compare": ("dialect", "show"),
    "tune": ("dialect", "want"),
    "formula": ("dialect",),
}
_NEED_FILES = ("cards", "check", "verify", "rules", "web")
_OPENING = re.compile(r"\s*(exactdice\s+)?([a-z]+)(?!\S)(?!\s*=)\s*(.*)", re.I | re.S)
# A command's name may be a skill's too, and then a number follows it.
_RATING = re.compile(r"[-+]?[0-9]|\(")
_EFFORT = re.compile(r"\s--effort(?:=|\s+|$)(\S*)")
_CURLY = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")


class Line(NamedTuple):
    command: str
    """Empty for a bare query."""
    words: Sequence[str]
    options: dict[str, Any]


def flags() -> dict[str, Sequence[str]]:
    """Every command that the page runs, with all the flags that it may be given there."""
    own = {name: tuple(command.numbers) for name, command in api.game_commands().items()}
    return {**_ABOUT_ROLLS, "initiative": (), "duel": (), "melee": (), **own}


def effort_of(text: str) -> tuple[str, int]:
    """The text without its --effort, which even a bare query may have, and that effort."""
    efforts = [_number("effort", value) for value in _EFFORT.findall(text)]
    return _EFFORT.sub("", text), efforts[-1] if efforts else 1


def read(text: str) -> Line:
    opening = _OPENING.fullmatch(text)
    if not opening:
        return Line("", [text], {})
    prefix, command, rest = opening[1], opening[2].lower(), opening[3]
    is_rated = not prefix and command not in _ABOUT_ROLLS and _RATING.match(rest)
    if is_rated or command not in {*flags(), *_NEED_FILES}:
        return Line("", [text], {})
    if command in _NEED_FILES:
        raise ExactDiceError(
            f"{quoted(command)} cannot be typed here. This box takes a query, or "
            f"{listed(flags(), 'or')}."
        )
    options: dict[str, Any] = {}
    words, arguments = [], iter(_split(rest))
    for argument in arguments:
        if re.match("--[a-z]|-o$", argument):
            name, _, value = argument.removeprefix("--").partition("=")
            option = _option(command, name, value or next(arguments, ""))
            options[name] = [*options.get(name, ()), option] if name == "want" else option
        else:
            words.append(argument)
    takes_one = command in _ABOUT_ROLLS and command != "compare"
    return Line(command, [" ".join(words)] if takes_one else words, options)


def _split(text: str) -> list[str]:
    # A phone's keyboard curls its quotes.
    straight = text if re.search("[\"']", text) else text.translate(_CURLY)
    try:
        return shlex.split(straight.replace("\\\n", " "))
    except ValueError:
        raise ExactDiceError("A quotation mark is not closed.") from None


def _option(command: str, name: str, value: str) -> str | int:
    if name not in flags()[command]:
        flag = name if name.startswith("-") else f"--{name}"
        raise ExactDiceError(f"On this page, {command} does not take {quoted(flag)}.")
    if command in _ABOUT_ROLLS:
        return value.lower()
    return _number(name, value)


def _number(name: str, value: str) -> int:
    if not re.fullmatch("-?[0-9]{1,9}", value):
        raise ExactDiceError(f"--{name} takes a whole number, not {quoted(value)}.")
    return int(value)
