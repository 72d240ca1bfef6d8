"""Foundry VTT: its databases of chat messages, and its exported chat log."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from exactdice.checker.logs import json_source
from exactdice.checker.logs.notation import DICE
from exactdice.checker.logs.source import if_damaged, lines_of, placed_lines
from exactdice.checker.record import NotTestableError, Record
from exactdice.checker.tally import Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import counted
from exactdice.query.printed import Printed

DIALECT = "foundry"

MESSAGE_SIGNS = re.compile(r'"speaker"\s*:\s*\{|"rolls?"\s*:\s*\[?\s*"\{')
EXPORT_SIGNS = re.compile(r"(?m)^\[[^\]\n]*[0-9]:[0-9][^\]\n]*\] .*\n(.*\n){0,40}?-{27} *$")
_EXPORTED_ROLL = re.compile(r"(\S.*?) = ([^=]+) = (-?[0-9][0-9.e-]*)[\s,\"]*")
_SIGN = re.compile(r" [-+] ")
_INLINE_ROLL = re.compile(r'data-roll="(%7B[^"]*)"')
_CARD = re.compile(
    r"class=[\"'][^\"']*(?:(?:di[c]?e|roll)[-_]*(?:total|result|roll)|\bdie[\"' ])", re.IGNORECASE
)
_CARD_ONLY = "its dice show only in a game system's chat card."
_TABLE_DRAW = "it is a draw from a table, which rolls again until it finds a result that is left."
_ROLLS_INSIDE = ("terms", "rolls", "roll", "operands", "term", "die")
_PLAIN_DICE, _OTHER_DICE = (None, "Die", "BasicDie", "D20Die"), ("FateDie", "Coin")
# The marks on a die, each with the modifiers that leave it.
_MARKS = {"rerolled": "r|min|max", "exploded": "x", "discarded": "[kd]"}
_DOUBLED_D20 = re.compile(r"\b[2-9](d20[r0-9<=]*(?:adv|dis))")
_OWN_TOTAL = re.compile(r"persistent|bleed|\b(?!1d)[0-9]+d[0-9r<=]+(?:adv|dis)")
_LEVELDB_KEY = b"!messages!"

Saves = Iterable[tuple[int, Any]]
"""Messages as they were written, numbered. A later save of the same message takes its place."""


def read_database(start: str, blocks: Iterable[str], tally: Tally, *, in_memory: bool) -> None:
    if start.lstrip().startswith('{"'):
        _add(json_source.lines(blocks, tally), tally, "Line", in_memory)
    else:
        path = "item" if start.lstrip().startswith("[") else ""
        messages = json_source.parsed(blocks, "items", path, multiple_values=True)
        _add(enumerate(chain.from_iterable(messages), 1), tally, "Record", in_memory)


def read_folder(folder: str | os.PathLike[str], tally: Tally) -> None:
    """Since version 11 the messages are a LevelDB. It is only read, so Foundry may be running."""
    from chromium_reader.leveldb import KeyState, RawLevelDb

    def saves() -> Saves:
        for entry in database.iterate_records_raw():
            if entry.user_key.startswith(_LEVELDB_KEY):
                name = entry.user_key.removeprefix(_LEVELDB_KEY).decode()
                gone = entry.state is KeyState.DELETED
                message = {"$$deleted": True} if gone else json_source.loads(entry.value.decode())
                yield entry.seq, message | {"_id": name}

    places = [Path(folder), Path(folder, "messages"), Path(folder, "data", "messages")]
    place = next((place for place in places if (place / "CURRENT").is_file()), None)
    if place is None:
        raise ExactDiceError(f"Cannot read {folder}: it is a folder with no Foundry messages.")
    damage = ExactDiceError(f"Cannot read {place}: the database is damaged.")
    with if_damaged(damage), RawLevelDb(place) as database:
        _add(saves(), tally, "Record")


def _add(saves: Saves, tally: Tally, unit: str, in_memory: bool = False) -> None:
    """SQLite finds each message's last save, and spills to disk in place of filling the memory.

    A log that is in memory already touches no file.
    """
    import sqlite3

    rows = (_row(number, message) for number, message in saves if isinstance(message, dict))
    with closing(sqlite3.connect(":memory:" if in_memory else "")) as store:
        if in_memory:
            store.execute("pragma temp_store = memory")
        store.execute("create table saves (id, number, time, rolls)")
        store.executemany("insert into saves values (?, ?, ?, ?)", rows)
        latest = "select max(number), time, rolls from saves group by id order by time, 1"
        rolls = (
            (f"{unit} {number}", roll)
            for number, _, joined in store.execute(latest)
            for roll in joined.decode().split("\0")
            if roll
        )
        tally.note("Read as Foundry's chat messages, each as it was last saved.")
        tally.add_all(rolls, _records)
        gone = store.execute("select count(*) from saves where time is null").fetchone()[0]
    if gone:
        tally.note(f"Left out {counted(gone, 'deleted message')}.")


def _row(number: int, message: dict[str, Any]) -> tuple[str, int, float | None, bytes]:
    rolls = message.get("rolls") or message.get("roll") or []
    rolls = rolls if isinstance(rolls, list) else [rolls]
    texts = [roll if isinstance(roll, str) else json.dumps(roll, default=float) for roll in rolls]
    content = str(message.get("content"))
    texts += [roll for roll in map(unquote, _INLINE_ROLL.findall(content)) if roll not in texts]
    if not texts and _CARD.search(content):
        texts = [_CARD_ONLY]
    elif "table-draw" in content:
        texts = [_TABLE_DRAW] * len(texts)
    time = message.get("timestamp")
    time = None if message.get("$$deleted") else float(time) if isinstance(time, int) else 0
    joined = "\0".join(texts).encode(errors="replace")
    return ascii(message.get("_id", number)), number, time, joined


def _records(text: str) -> list[Record]:
    if text in (_CARD_ONLY, _TABLE_DRAW):
        raise NotTestableError(text)
    with if_damaged(NotTestableError("its roll is damaged.")):
        roll = json_source.loads(text)
        # Dice stand in pools and parentheses too, and in the trees of Pathfinder's damage.
        parts = json_source.objects_in(roll, _ROLLS_INSIDE)
        # Before version 0.7 a roll has only `dice`. Later that holds the dice of parentheses.
        terms = [p for p in parts if "faces" in p and "die" not in p] or roll.get("dice", ())
        formula, total, dice = str(roll["formula"]), roll.get("total"), tuple(map(_printed, terms))
        is_plain = roll.get("class", "Roll") == "Roll" and all(_follows(t, formula) for t in terms)
        if total is None or not is_plain:
            return [Record(None, formula, dice, DIALECT, only_faces=True)]
        return [Record(str(total), formula, dice, DIALECT)]


def _thrown(term: dict[str, Any]) -> list[dict[str, Any]]:
    return term.get("results") or term.get("rolls") or []


def _follows(term: dict[str, Any], formula: str) -> bool:
    """Whether all that was done to these dice is what the formula says."""
    modifiers = "".join(term.get("modifiers") or ())
    made = (by for mark, by in _MARKS.items() if any(die.get(mark) for die in _thrown(term)))
    return (
        term.get("class") in (*_PLAIN_DICE, *_OTHER_DICE)
        and bool(re.search(rf"{re.escape(modifiers)}(?![0-9<>=])", formula, re.IGNORECASE))
        and all(re.search(by, modifiers or term.get("formula", "")) for by in made)
    )


def _printed(term: dict[str, Any]) -> Printed:
    faces = tuple(int(die["result"] if "result" in die else die["roll"]) for die in _thrown(term))
    kind, sides = term.get("class"), term["faces"]
    is_numbered = isinstance(sides, int) and kind not in _OTHER_DICE
    is_known = is_numbered and (kind in _PLAIN_DICE or all(0 < face <= sides for face in faces))
    return Printed(faces, complete=True, sides=sides if is_known and faces else None)


def read_export(blocks: Iterable[str], tally: Tally) -> None:
    tally.note(
        "Read as Foundry's exported chat log, which shows each group's value but no dice, and "
        "holds no roll that was made in a chat card."
    )
    lines = placed_lines(lines_of(blocks))
    tally.add_all((pair for pair in lines if " = " in pair[1]), _exported)


def _exported(text: str) -> list[Record]:
    """A roll is a line such as "1d8 + 2d6 + 3 = 5 + 9 + 3 = 17"."""
    found = _EXPORTED_ROLL.fullmatch(text)
    if not found and DICE.match(text.lstrip("({-+*/ 0123456789")):
        raise NotTestableError("it is cut short, or is no roll of Foundry's own.")
    if not found or not DICE.search(found[1]):
        return []
    # Once dnd5e has rolled 1d20adv, it calls that 2d20adv.
    formula = _DOUBLED_D20.sub(r"1\1", found[1])
    if _OWN_TOTAL.search(formula):
        raise NotTestableError("a game system makes its total in its own way.")
    terms, values = _SIGN.split(formula), _SIGN.split(found[2])
    rolled = [value for term, value in zip(terms, values, strict=False) if DICE.match(term)]
    is_a_sum = len(terms) == len(values) and all(re.fullmatch(r"-?[0-9]{1,9}", v) for v in rolled)
    dice = tuple(Printed(value=int(value)) for value in rolled) if is_a_sum else ()
    return [Record(found[3], formula, dice, DIALECT)]
