"""The commands and their flags. A flag is the keyword of the same name in the public function."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exactdice import api
from exactdice.figures import listed

Argument = tuple[Sequence[str], Mapping[str, Any]]


class Command(NamedTuple):
    summary: str
    arguments: Sequence[Argument]


def _argument(*names: str, **settings: object) -> Argument:
    return names, settings


def _words(metavar: str, about: str, name: str = "words") -> Argument:
    return _argument(name, nargs="*", metavar=metavar, help=about)


def _number(flag: str, about: str, **settings: object) -> Argument:
    return _argument(flag, type=int, metavar="N", help=about, **settings)


def _choice(flag: str, choices: Sequence[str], about: str, **settings: object) -> Argument:
    return _argument(flag, choices=choices, type=str.lower, help=about, **settings)


def _switch(flag: str, about: str) -> Argument:
    return _argument(flag, action="store_true", help=about)


def _command(summary: str, *arguments: Argument) -> Command:
    return Command(summary, [*arguments, _WITH, _JSON, _EFFORT])


def _about_rolls(summary: str, *arguments: Argument) -> Command:
    return _command(summary, *arguments, _DIALECT)


_DIALECT = _choice("--dialect", api.DIALECTS, "read dice notation as this roller does")
_EFFORT = _number("--effort", "allow N times the usual work")
_JSON = _argument("--json", action="store_true", help="print exact fractions as JSON")
_WITH = _argument(
    "--with", dest="with_", action="append", metavar="FILE", help="use its characters and rules"
)
_QUERY = _words("QUERY", "the roll, in the game's own words", "query")
_PLOT = _argument("--plot", metavar="FILE", help="also write a chart, as .svg or .png")
_AT_LEAST = _switch("--at-least", "chart the chance of each result or more, as lines")
_TITLE = _argument("--title", help="a heading for the chart")
_EVERY = _switch("--every", "give every result a row of its own")
_SHOW = _argument(
    "--show",
    type=str.lower,
    metavar="OUTCOME",
    help="an outcome, several joined by +, mean, median or sd",
)
_FORMAT = _choice("--format", api.FORMATS, listed(api.FORMATS, "or"), metavar="F")
_PAPER = _choice("--paper", api.PAPERS, f"the paper size (default: {api.PAPERS[0]})")
_FLOOR = _number("--floor", "the roller reports anything lower as N")
_CHARACTERS = 'a roll or NAME=ROLL, in quotes or with commas or "vs" between; "3 NAME" is three'
_SIDES = _words(
    "FIGHTER",
    'the two sides, with "against" between; a fighter may begin with NAME=, a head count or a '
    'range of them such as 1..5, and add "target NAME"',
)
_WANT = "such as 50%%, failure=5%% or mean=7; several are met together"

COMMANDS = {
    "odds": _about_rolls("the odds of one roll", _QUERY, _PLOT, _AT_LEAST, _TITLE, _EVERY),
    "tune": _about_rolls(
        "the numbers that give the odds you want",
        _words("QUERY", 'a roll with up to three ranges, or "?" for any number', "query"),
        _argument("--want", action="append", metavar="W", help=_WANT),
    ),
    "initiative": _command("who acts first", _words("CHARACTER", _CHARACTERS)),
    "duel": _command(
        "a fight between two, for one round and to the finish",
        _words("FIGHTER", 'two, each perhaps as NAME=FIGHTER, in quotes or with "vs" between'),
    ),
    "melee": _command("a fight between two sides, or the fairest of several", _SIDES),
    "table": _about_rolls(
        "a grid, from a query with one or two ranges",
        _QUERY,
        _SHOW,
        _FORMAT,
        _argument("-o", "--output", metavar="FILE", help="write here, in its extension's format"),
        _argument("--title", help="a heading, in place of the query"),
        _PLOT,
        _PAPER,
    ),
    "cards": _about_rolls(
        "reference cards to print",
        _words("DECK", "a game, a .toml file, or party with --copy (default: every game)"),
        _argument("-o", "--output", metavar="DIR", default=".", help="a folder, or - to print"),
        _FORMAT,
        _PAPER,
        _argument("--copy", action="store_true", help="write the deck's .toml file, to edit"),
    ),
    "check": _about_rolls(
        "test a simulator's log, and name its bug",
        _argument("log", metavar="LOG", help='a log of rolls, or "-" for standard input'),
        _words("QUERY", "the roll, unless each record names its own; @NAME is a column", "query"),
        _argument("--column", metavar="NAME", help="the column of results, by name or number"),
        _FLOOR,
        _argument("--alpha", type=float, metavar="A", help="the false-alarm rate (default: 0.001)"),
        _switch("--skip-unreadable", "count and pass over what cannot be read"),
        _switch("--order", "count dependence between neighbouring rolls as a fault"),
        _switch("--counts", "the numbers say how often each result came"),
    ),
    "verify": _about_rolls(
        "run a Python simulator down every path",
        _argument("simulator", metavar="FILE.py:FUNCTION", help="the function that rolls once"),
        _QUERY,
        _number("--paths", "the most paths to follow"),
        _FLOOR,
    ),
    "formula": _about_rolls(
        "the closed form of a roll",
        _QUERY,
        _choice("--format", ["text", "latex", "json"], "how to print it"),
    ),
    "compare": _about_rolls(
        "rules side by side",
        _words(
            "QUERY", 'two or more, in quotes or with commas or "or" between; NAME=QUERY names one'
        ),
        _switch("--book", "compare one query with itself, with the house rules off"),
        _SHOW,
        _PLOT,
        _AT_LEAST,
        _TITLE,
        _EVERY,
    ),
    "rules": _command(
        "the query words and rulings, with examples",
        _choice("game", api.GAMES, "one game (default: all)", nargs="?"),
    ),
    "web": Command(
        "the web page, served from here or written as static files",
        [
            _number("--port", "listen on this port, or with 0 on any that is free"),
            _argument("--host", metavar="H", help="listen here; 0.0.0.0 serves the table's phones"),
            _argument("--no-open", action="store_true", help="do not open the browser"),
            _argument("--export", metavar="DIR", help="write the page for any web host"),
            _argument("--pyodide", metavar="DIR", help="export this Pyodide, and fetch none"),
            _EFFORT,
        ],
    ),
    "completion": Command(
        "print a script that completes commands in your shell",
        [_choice("shell", ["bash", "zsh", "tcsh"], "your shell")],
    ),
}


def every_command() -> dict[str, Command]:
    """With the games' own commands, which takes loading every game."""
    commands = dict(COMMANDS)
    for name, (summary, words, numbers) in api.game_commands().items():
        flags = [_number(f"--{flag}", about) for flag, about in numbers.items()]
        commands[name] = _command(summary, _words(*words), *flags)
    return commands
