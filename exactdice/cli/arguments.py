"""Reading the command line."""

import re
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from typing import Any, NoReturn

from exactdice import api
from exactdice.cli.commands import COMMANDS, Command, every_command
from exactdice.errors import ExactDiceError
from exactdice.figures import capitalized, did_you_mean, quoted
from exactdice.version import VERSION

# In "3 -1", "-2..2" and "1d20 -d4", the minus is part of the query.
_NEGATIVE = re.compile(r"-([0-9(.]|d[0-9%fF{])")
_FIRST_STEPS = ("odds", "table", "tune", "cards", "check", "rules", "web")
_OF_NO_GAME = {"web": ["web", "web --host 0.0.0.0", "web --export site"]}


class _Parser(ArgumentParser):
    def __init__(self, prog: str, shown: Sequence[str] = (), **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        settings |= {"allow_abbrev": False, "formatter_class": RawDescriptionHelpFormatter}
        super().__init__(prog, **settings)
        self._shown = shown

    def format_help(self) -> str:
        # The examples are the games' own, and only help should wait for every game to load.
        each = None if len(self._shown) == 1 else 2
        examples = (_OF_NO_GAME.get(command) or api.examples(command) for command in self._shown)
        lines = [line for found in examples for line in found[:each]]
        self.epilog = "\n  exactdice ".join(["examples:", *lines]) if lines else None
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise ExactDiceError(f'{capitalized(message)}. See "{self.prog} --help".')


def _fill(parser: ArgumentParser, command: Command) -> ArgumentParser:
    for names, settings in command.arguments:
        parser.add_argument(*names, **settings)
    return parser


def _whole_parser() -> ArgumentParser:
    about = 'Exact odds for tabletop dice. "exactdice COMMAND --help" says more.'
    parser = _Parser("exactdice", _FIRST_STEPS, description=about)
    parser.add_argument("--version", action="version", version=f"exactdice {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in every_command().items():
        _fill(commands.add_parser(name, help=command.summary), command)
    return parser


def completion(shell: str) -> str:
    import shtab

    return shtab.complete(_whole_parser(), shell)


def parse(argv: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The command and what it was given. Flags may stand anywhere, even inside the query."""
    commands = COMMANDS if argv and argv[0] in COMMANDS else every_command()
    name = next((argument for argument in argv if argument.lower() in commands), None)
    first = next((argument for argument in argv if not argument.startswith("-")), None)
    if name is None or (name != argv[0] and first == argv[0] != "help"):
        if first not in (None, "help"):
            raise _unknown_command(first or "", argv)
        _whole_parser().parse_args([a for a in argv if a != "help"] or ["--help"])
        raise ExactDiceError('A command is missing. See "exactdice --help".')
    rest = [f" {argument}" if _NEGATIVE.match(argument) else argument for argument in argv]
    rest.remove(name)
    name = name.lower()
    return name, _options(name, commands[name], ["--help"] if rest == ["help"] else rest)


def _options(name: str, command: Command, argv: Sequence[str]) -> dict[str, Any]:
    about = f"{capitalized(command.summary)}."
    parser = _fill(_Parser(f"exactdice {name}", [name], description=about), command)
    given, unknown = parser.parse_known_intermixed_args(argv)
    if unknown:
        flags = [flag for names, _ in command.arguments for flag in names if flag.startswith("--")]
        hint = did_you_mean(unknown[0], flags) or f' See "{parser.prog} --help".'
        raise ExactDiceError(f"{parser.prog} does not take {quoted(unknown[0])}.{hint}")
    options = {key: value for key, value in vars(given).items() if value is not None}
    if "query" in options:
        options["query"] = " ".join(options["query"])
    return options


def _unknown_command(word: str, argv: Sequence[str]) -> ExactDiceError:
    opening = word.lower().partition(" ")[0]
    if api.begins_query(opening):
        hint = f" Did you mean {quoted('exactdice odds ' + ' '.join(argv))}?"
    else:
        hint = did_you_mean(opening, every_command()) or ' See "exactdice --help".'
    return ExactDiceError(f"{quoted(word)} is not a command.{hint}")
