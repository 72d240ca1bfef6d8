"""Roll20's chat archive: the page as it is shown, or the data that a script in it shows."""

import base64
import binascii
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html.parser import HTMLParser
from itertools import chain, pairwise
from typing import Any

from exactdice import limits
from exactdice.checker.logs import json_source
from exactdice.checker.logs.notation import UNIT
from exactdice.checker.record import Record
from exactdice.checker.tally import REMEMBERED, Tally
from exactdice.errors import ExactDiceError
from exactdice.query.printed import Printed

DIALECT = "roll20"

# Cut here, a roll holds no message's name or time. Equal rolls are then parsed only once.
_CUT = re.compile(r"<(?:div|span)\b[^<>]*?\bclass=[\"'](message\b|inlinerollresult\b|formula[\"'])")
_DATA = re.compile(r"\bmsgdata\s*=\s*[\"']")
_FORMULA = re.compile(r"\s*rolling\s+(.*?)\s*(?:= .*)?", re.IGNORECASE | re.DOTALL)
_MESSAGES = 10**9
_FUDGE = {"+": "1", "-": "-1"}


def read(blocks: Iterator[str], tally: Tally) -> None:
    """A saved page may hold both forms, so only the one that comes first is read."""
    tally.note("Read as Roll20's chat archive.")
    text, number = "", 1
    for block in blocks:
        text = text[-100:] + block
        data, cut = _DATA.search(text), _CUT.search(text)
        if data and not (cut and cut.start() < data.start()):
            file = json_source.file_of(_decoded(chain([text[data.end() :]], blocks)))
            with json_source.parser() as ijson:
                rolls = _stored_rolls(ijson.kvitems(file, "item"))
                tally.add_all(rolls, _stored, "Message {}".format)
            return
        if cut:
            tally.add_all(_shown_rolls(chain([text], blocks), number), _shown, _place)
            return
        number += text[:-100].count("\n")
    raise ExactDiceError(
        "The log is a web page, but not Roll20's chat archive. Export a Discord channel as CSV, "
        "text or JSON."
    )


def _place(number: int) -> str:
    return "Line {}, message {}".format(*divmod(number, _MESSAGES))


def _shown_rolls(blocks: Iterable[str], line: int) -> Iterator[tuple[int, str]]:
    """An archive may be one long line, so a roll's place is its line and its message."""
    text, message = "", 0
    for block in chain(blocks, ['<div class="message"']):
        text = text + block
        cuts = list(_CUT.finditer(text))
        line += text.count("\n", 0, cuts[0].start())
        for cut, following in pairwise(cuts):
            piece = text[cut.start() : following.start()]
            if cut[1] == "message":
                message += 1
            else:
                yield line * _MESSAGES + message, piece
            line += piece.count("\n")
        text = text[cuts[-1].start() :]
        limits.at_most(len(text), limits.MESSAGE_LENGTH, "The length of a message")


class _Roll(HTMLParser):
    """A roll result, an inline roll, or the tooltip that holds an inline roll's working."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.texts = {"formula": "", "total": "", "tooltip": ""}
        self.groups: list[list[str]] = []
        self._part = "formula"
        self._is_new_group = True
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        classes = named.get("class", "").split()
        if "inlinerollresult" in classes:
            self._part = "total"
            self.texts["tooltip"] = named.get("title") or named.get("original-title", "")
        elif "rolled" in classes:
            self._part = "total"
        elif "didroll" in classes or "basicdiceroll" in classes:
            self._part = "die"

    def handle_endtag(self, tag: str) -> None:
        self._part = "working"

    def handle_data(self, data: str) -> None:
        if self._part == "die":
            self.groups += [[]] if self._is_new_group else []
            self.groups[-1].append(_FUDGE.get(data.strip(), data.strip()))
            self._is_new_group = False
        elif self._part in self.texts:
            self.texts[self._part] += data
        elif ")" in data:
            self._is_new_group = True


@lru_cache(REMEMBERED)
def _shown(html: str) -> list[Record]:
    roll = _Roll(html)
    working = _Roll(roll.texts["tooltip"]) if roll.texts["tooltip"] else roll
    if not working.texts["formula"].strip() and not roll.texts["total"]:
        return []
    formula = _FORMULA.fullmatch(" ".join(working.texts["formula"].split()))
    try:
        dice = tuple(Printed(tuple(map(int, group)), complete=True) for group in working.groups)
    except ValueError:
        dice = ()
    return [
        Record(UNIT.sub("", roll.texts["total"]), formula[1] if formula else "?", dice, DIALECT)
    ]


def _decoded(blocks: Iterable[str]) -> Iterator[str]:
    """Base64, up to its closing quote. A formula needs no more than ASCII."""
    waiting = ""
    for block in blocks:
        digits, *after = re.split(r"[\"']", waiting + block, maxsplit=1)
        whole = len(digits) // 4 * 4
        try:
            yield base64.b64decode(digits[:whole]).decode("latin-1")
        except (binascii.Error, ValueError):
            raise ExactDiceError("The archive's messages are damaged.") from None
        if after:
            return
        waiting = digits[whole:]


def _stored_rolls(messages: Iterable[tuple[str, Any]]) -> Iterator[tuple[int, tuple[str, str]]]:
    """The data is a list of objects, each of which holds messages by name."""
    for number, (_, message) in enumerate(messages, 1):
        if not isinstance(message, dict):
            continue
        if "origRoll" in message:
            yield number, (str(message["origRoll"]), str(message.get("content")))
        for inline in message.get("inlinerolls") or ():
            if isinstance(inline, dict):
                results = json.dumps(inline.get("results"), default=float)
                yield number, (str(inline.get("expression")), results)


def _stored(roll: tuple[str, str]) -> list[Record]:
    try:
        results = json.loads(roll[1])
        dice = tuple(_stored_dice(results.get("rolls", ())))
        return [Record(str(results["total"]), roll[0], dice, DIALECT)]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ExactDiceError("its roll is damaged.") from None


def _stored_dice(parts: Iterable[Any]) -> Iterator[Printed]:
    for part in parts:
        if part["type"] == "R":
            yield Printed(tuple(int(die["v"]) for die in part.get("results", ())), complete=True)
        elif part["type"] == "G":
            yield from _stored_dice(chain.from_iterable(part["rolls"]))
