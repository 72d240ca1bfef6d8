"""One public function for each job, each in the module of its name."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from exactdice import games
from exactdice.query.game import Command
from exactdice.report import formats
from exactdice.report.report import Report
from exactdice.series import work

GAMES, FORMATS, PAPERS = games.NAMES, tuple(formats.EXTENSIONS), formats.PAPERS
DIALECTS = games.DIALECTS
call = work.call


def function(name: str) -> Callable[..., Report]:
    """The job or the game's own command of this name."""
    homes = [__name__, *games.vocabulary().folders]
    module = next(filter(find_spec, (f"{home}.{name}" for home in homes)))
    found: Callable[..., Report] = getattr(import_module(module), name)
    return found


def game_commands() -> dict[str, Command]:
    return {name: one for game in games.vocabulary().games() for name, one in game.commands.items()}


def examples(command: str) -> list[str]:
    return [line for game in games.vocabulary().games() for line in game.examples_of(command)]


def begins_query(word: str) -> bool:
    return word[:1].isdigit() or any(word in g.first_words for g in games.vocabulary().games())
