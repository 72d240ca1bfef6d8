"""Reading the [character.NAME] tables of a deck file."""

import re
from collections.abc import Sequence
from importlib import import_module

from exactdice import limits
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import did_you_mean, listed, quoted
from exactdice.query.characters import Character, Party, is_wound_key, key, name_of
from exactdice.query.game import Game
from exactdice.query.spelling import VERSUS
from exactdice.query.toml_keys import one_line

_RESPELT = "defence armour dexterity modifier needs countermagick unweaving"


def joined(party: Party, tables: object, games: Sequence[Game]) -> Party:
    """The party with these characters in it too. The same file may be given twice."""
    if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
        raise ExactDiceError("Each character has a heading with a name, as in [character.Ines].")
    characters = dict(party)
    limits.at_most(len(tables), limits.FIGHTERS, "The number of characters")
    for name, table in tables.items():
        with prefixed(f"character {quoted(name)}"):
            character = _character(one_line(name, "name"), table, games)
        known_as = name_of(character.name)
        if key(characters.get(known_as, character).name) != key(character.name):
            known_as = (key(character.name),)
        if characters.setdefault(known_as, character) != character:
            raise ExactDiceError(f"Two characters are named {quoted(name)}.")
    return characters


def _character(name: str, table: dict[str, object], games: Sequence[Game]) -> Character:
    _require_free(name, games)
    game = _game(next((table[word] for word in table if key(word) == "game"), None), games)
    rules = import_module(str(game.characters))
    limits.at_most(len(table), limits.TRAITS, "The number of traits")
    written: dict[str, str] = {}
    traits, texts, rolls = {}, {}, []
    for word, value in table.items():
        trait = rules.SPELLINGS.get(key(word), key(word))
        if not trait[:1].isalpha():
            raise ExactDiceError(f"A trait's name starts with a letter, unlike {quoted(word)}.")
        is_state = is_wound_key(trait)
        if trait == "rolls" and isinstance(value, list):
            limits.at_most(len(value), limits.TRAITS, "The number of rolls")
            rolls = [one_line(roll, word) for roll in value]
        elif isinstance(value, str) and (trait in rules.TEXTS or is_state):
            if trait in texts:
                raise ExactDiceError(f"{quoted(word)} is given twice, in two spellings.")
            texts[trait] = " ".join(value.split())
        elif isinstance(value, int) and (type(value) is int or is_state):
            if trait in traits:
                raise ExactDiceError(f"{quoted(written[trait])} and {quoted(word)} are one trait.")
            traits[trait] = limits.at_most(int(value), limits.NUMBER, quoted(word))
            written[trait] = one_line(word, "trait").replace("_", " ")
        elif trait != "game":
            kinds = {"rolls": "a list", **dict.fromkeys(rules.TEXTS, "text in quotes")}
            kind = kinds.get(trait, "a whole number, with no quotes")
            aside = ' To keep a note, put "#" before its line.' if trait not in kinds else ""
            hint = did_you_mean(trait, kinds) or aside
            raise ExactDiceError(f"{quoted(word)} must be {kind}.{hint}")
    names = {**rules.SPELLINGS, **{trait: trait for trait in traits}}
    spellings = {
        name_of(spelling): usual
        for spelling, usual in names.items()
        if usual in traits and not is_wound_key(usual)
    }
    return Character(name, game.name, traits, written, spellings, texts, rolls)


def _game(name: object, games: Sequence[Game]) -> Game:
    """A game goes by its folder's name, or by its own."""
    known = {game.characters.split(".")[-2]: game for game in games if game.characters}
    wanted = key(name).replace(" ", "") if isinstance(name, str) else ""
    if wanted not in known:
        choices = listed((f'game = "{folder}"' for folder in known), "or")
        raise ExactDiceError(f"It needs {choices}.")
    return known[wanted]


def _require_free(name: str, games: Sequence[Game]) -> None:
    """A name must not change the meaning of a query that works without it."""
    word = key(name)
    if not word[:1].isalpha() or "=" in word:
        raise ExactDiceError('A name starts with a letter, and has no "=".')
    taken = {our for game in games for our in (game.name, *game.first_words, *game.other_words)}
    taken |= {*VERSUS, *_RESPELT.split()}
    if word in taken or re.fullmatch(r"d(f|[0-9].*)", word):
        raise ExactDiceError(f'That is a query word. Add to the name, as in "{name} One".')
