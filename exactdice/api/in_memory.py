"""Decks and tables that come from no file and go to none."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType

from exactdice.api.cards import cards
from exactdice.api.table import GridTable
from exactdice.decks.deck_file import BUILT_IN
from exactdice.errors import ExactDiceError, require_choice
from exactdice.games import vocabulary
from exactdice.query import toml_text, with_files
from exactdice.query.characters import Character, key
from exactdice.query.toml_text import DeckText, keys_of
from exactdice.query.with_files import TABLES
from exactdice.report import formats
from exactdice.report.deck import Deck, legend
from exactdice.report.report import Report

__all__ = ["TABLES", "Character", "key", "keys_of"]

_LONGEST_NAME = 80

Made = tuple[str, bytes]
"""A file's name and its content."""


def deck_text(content: bytes) -> str:
    return toml_text.decoded(content, DeckText.name)[0].strip("\ufeff\x1a")


def with_(text: str) -> Sequence[DeckText]:
    """What gives a public function this deck's characters and rules, if it has any."""
    keys = keys_of(text)
    return [DeckText(text)] if any(map(keys.get, TABLES)) else []


def learned(text: str) -> dict[str, tuple[Character, ModuleType]]:
    """Each character, with her game's module for characters. It refuses what no query could use."""
    words = vocabulary()
    with_files.learn(words, keys_of(text), toml_text.Lines(text))
    modules = {game.name: str(game.characters) for game in words.games()}
    return {who.name: (who, import_module(modules[who.game])) for who in words.party.values()}


def log_of(files: Sequence[Made]) -> Iterable[object]:
    """What `check` takes. Files that are alike count once."""
    from exactdice.checker.logs.several import NamedLogs

    names = {content: name for name, content in files}
    logs = [(name, io.BytesIO(content)) for content, name in names.items()]
    return logs[0][1] if len(logs) == 1 else NamedLogs(logs)


def file_of_cards(built_in: str, text: str, format: str, paper: str) -> Made:
    """A built-in deck, or with no name, the deck in the text."""
    source = require_choice(built_in, "The deck", BUILT_IN) if built_in else DeckText(text)
    (deck,) = cards(source, format=format, paper=paper).decks
    return _made(built_in or "party", deck, format, paper)


def file_of_table(report: Report, format: str) -> Made:
    if not isinstance(report, GridTable):
        raise ExactDiceError("Only a query with a range makes a table.")
    (card,) = report.deck.cards
    about = f"{legend(card.grids[0])}: {card.queries()}"
    name = "-".join(re.findall(r"[\w+!=]+", about.replace("..", " to ")))[:_LONGEST_NAME]
    # Under its query alone, a grid's file would not say which figure it holds.
    return _made(name, replace(report.deck, title=about), format, formats.PAPERS[0])


def _made(name: str, deck: Deck, format: str, paper: str) -> Made:
    extension = formats.EXTENSIONS[require_choice(format, "The format", formats.EXTENSIONS)]
    return name + extension, formats.render(deck, format, paper)
