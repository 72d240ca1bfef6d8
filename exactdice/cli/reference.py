"""Commands that describe the tool: rules and completion."""

from argparse import Namespace

from exactdice.cli import arguments, console
from exactdice.query.games import NAMES
from exactdice.query.guide import guide
from exactdice.report import guide as report


def rules(options: Namespace) -> None:
    console.answer(
        options, report, {name: guide(name) for name in ([options.game] if options.game else NAMES)}
    )


def completion(options: Namespace) -> None:
    import shtab

    console.say(shtab.complete(arguments.whole_parser(), options.shell))
