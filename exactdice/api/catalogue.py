"""What the games offer a page before any question: their forms, examples, guides and decks."""

import tomllib
from collections.abc import Iterator
from importlib import import_module
from importlib.resources import files
from typing import Any

from exactdice.api.rules import Guide, rules
from exactdice.decks.deck_file import BUILT_IN
from exactdice.games import NAMES, vocabulary

__all__ = ["Guide", "forms", "guides"]


def forms() -> Iterator[dict[str, Any]]:
    """Each game's name and title, with the keys of its form.toml if it has one."""
    words = vocabulary()
    for name, folder, game in zip(NAMES, words.folders, words.games(), strict=False):
        file = files(folder) / "form.toml"
        keys = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
        keys["spellings"] = import_module(game.characters).SPELLINGS if game.characters else {}
        yield {"name": name, "title": game.name, "has_deck": name in BUILT_IN, **keys}


def guides() -> list[Guide]:
    return list(rules().guides.values())
