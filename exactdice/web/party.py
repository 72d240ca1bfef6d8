"""Changing a party's TOML, and keeping its comments, rules and cards as they are."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import ModuleType
from typing import Any

import tomlkit

from exactdice import api
from exactdice.api.in_memory import TABLES, Character, key, keys_of, learned
from exactdice.errors import ExactDiceError, require_choice
from exactdice.figures import printable, quoted
from exactdice.web import sections


def described(text: str) -> dict[str, object]:
    """What the page keeps, so that it can draw the party with no engine."""
    characters = [_character(*entry) for entry in _entries(text, "character").items()]
    sheets = _sheets(text) or {}
    for character in (one for one in characters if printable(one["name"]) in sheets):
        who, game = sheets[printable(character["name"])]
        try:
            character["wounds"] = game.wounds(who) if hasattr(game, "wounds") else 0
        except ExactDiceError as error:
            character["problem"] = str(error)
    rules = [
        {"name": name, "title": "", "takes": [], **_plain(rule, (str, list))}
        for name, rule in _entries(text, "rule").items()
    ]
    has_cards = "card" in keys_of(text)
    return {"text": text, "characters": characters, "rules": rules, "hasCards": has_cards}


def edited(
    text: str, action: str, table: str, name: str, rename: str, keys: Mapping[str, object]
) -> str:
    """The party with one character or rule put in, edited or removed."""
    names = _entries(text, require_choice(table, "The table", TABLES))
    if action != "put":
        _entry(text, table, name)
    if (name if action == "put" else rename != name and rename) in names:
        raise ExactDiceError(f"Two {table}s are named {quoted(rename or name)}.")
    if _plain(keys, (int, str, list, type(None))) != keys:
        raise ExactDiceError("A key holds a whole number, text, a list, true or false.")
    parts = sections.split(sections.with_headings(text, table))
    if action == "put":
        sections.append(parts, sections.new((table, name), {}))
    section = next(part for part in parts if part.path == (table, name))
    section.set(keys)
    if action == "remove":
        section.clear()
    elif rename not in ("", name):
        section.rename((table, rename))
    return _checked(sections.joined(parts), text)


def wounded(text: str, name: str, by: int) -> str:
    """The party with a character's wounds raised or lowered, however her keys spelt them."""
    spelt = {key(word): word for word in _entry(text, "character", name)}
    who, game = (_sheets(text) or learned(text))[printable(name)]
    keys = game.with_wounds(who, max(0, game.wounds(who) + by))
    return edited(text, "edit", "character", name, "", {spelt.get(w, w): keys[w] for w in keys})


def loaded(text: str, other: str, *, replaces: bool) -> str:
    """Added, the other's characters and rules take the place of those with their names."""
    learned(other)
    is_whole = replaces or not text.strip()
    if not any(map(keys_of(other).get, (*TABLES, "card") if is_whole else TABLES)):
        raise ExactDiceError("That file has no characters and no rules.")
    if is_whole:
        return other
    result = text
    for table in (table for table in TABLES if _entries(other, table)):
        ours, theirs = _entries(result, table), _entries(other, table)
        parts = sections.split(sections.with_headings(result, table))
        for part in sections.split(sections.with_headings(other, table)):
            if part.path[1:] and part.path[0] == table:
                name = next((name for name in ours if key(name) == key(part.path[1])), "")
                if ours.get(name) != theirs[part.path[1]]:
                    for old in (old for old in parts if old.path == (table, name)):
                        old.clear()
                    sections.append(parts, part)
        result = sections.joined(parts)
    return _checked(result, text)


def losses(text: str, after: str) -> list[str]:
    """What one party has and the next has not, or has otherwise."""
    lost = [
        name if table == "character" else f"the rule {name}"
        for table in TABLES
        for kept in [_entries(after, table)]
        for name, entry in _entries(text, table).items()
        if kept.get(name) != entry
    ]
    old, new = keys_of(text), keys_of(after)
    others = (word for word in old if word not in TABLES and old[word] != new.get(word))
    lost += ["the cards" if word == "card" else f"the {word}" for word in others]
    if any(note.strip() not in after for note in re.findall(r"(?m)(?:^|\s)#.*", text)):
        lost.append("comments")
    return lost


def _checked(text: str, before: str) -> str:
    """A party that an older version stored with faults can be mended one fault at a time."""
    if _sheets(text) is None and _sheets(before) is not None:
        learned(text)
    return text


@lru_cache(maxsize=2)
def _sheets(text: str) -> dict[str, tuple[Character, ModuleType]] | None:
    """None if the party has a fault. One tap asks about the same two texts several times."""
    try:
        return learned(text)
    except ExactDiceError:
        return None


def _entries(text: str, table: str) -> dict[str, dict[str, Any]]:
    entries = keys_of(text).get(table, {})
    if not (isinstance(entries, dict) and _plain(entries, (dict,)) == entries):
        raise ExactDiceError(f"Each {table} has a heading with a name, as in [{table}.NAME].")
    return entries


def _entry(text: str, table: str, name: str) -> dict[str, Any]:
    if (entry := _entries(text, table).get(name)) is None:
        raise ExactDiceError(f"{quoted(name)} is no longer in the party.")
    return entry


def _plain(keys: Mapping[str, object], kinds: tuple[type, ...]) -> dict[str, object]:
    return {word: value for word, value in keys.items() if isinstance(value, kinds)}


def _character(name: str, table: Mapping[str, Any]) -> dict[str, Any]:
    """A list, such as of the rolls on a card, is kept in the file and not edited on the page."""
    given = "".join(key(str(value)) for word, value in table.items() if key(word) == "game")
    game = next((game for game in api.GAMES if game == given.replace(" ", "")), "")
    traits = {w: v for w, v in _plain(table, (int, str)).items() if key(w) != "game"}
    return {"name": name, "game": game, "traits": traits}


def excerpt(text: str, queries: Sequence[str]) -> str:
    """Only the characters and rules that the queries name, and the rules that those call."""
    learned(text)
    said = list(queries)

    def is_named(name: str) -> bool:
        pattern = re.compile(rf"(?<!\w){re.escape(key(name))}(?!\w)")
        return any(pattern.search(key(line)) for words in said for line in words.split("\n"))

    found = {"character": {n: t for n, t in _entries(text, "character").items() if is_named(n)}}
    found["rule"] = {}
    while new := {
        name: rule
        for name, rule in _entries(text, "rule").items()
        if name not in found["rule"] and is_named(name)
    }:
        found["rule"] |= new
        said += [rule["roll"] for rule in new.values()]
    return tomlkit.dumps({name: tables for name, tables in found.items() if tables})
