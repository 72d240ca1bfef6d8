"""Roll20's chat archive: the page as it is shown, or the data that a script in it shows."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from exactdice.checker.logs import web_pages
from exactdice.checker.logs.json_source import loads, objects_in, parsed
from exactdice.checker.logs.notation import UNIT
from exactdice.checker.logs.source import if_damaged
from exactdice.checker.record import NotTestableError, Record
from exactdice.checker.tally import Tally
from exactdice.errors import ExactDiceError
from exactdice.query.printed import Printed

DIALECT = "roll20"

# Cut here, a roll holds no message's name or time. Equal rolls are then parsed only once.
_CUT = re.compile(
    r"<(?:div|span)\b[^<>]*?\bclass=[\"']"
    r"(message\b|inlinerollresult\b|rt-formula__evaluated-string\b|formula[\"'])"
)
_ANNOUNCES_A_ROLL = re.compile(r"class=[\"'][^\"']*(?:rollresult|advancedroll|--roll)\b")
_DATA = re.compile(r"\bmsgdata\s*=\s*[\"']")
_FORMULA = re.compile(r"(?:\([^()]*\) ?)?rolling\s+(.*?)\s*(?:= .*)?", re.IGNORECASE | re.DOTALL)
# A character sheet's script may show a number of its own making in place of a roll's total.
_SHEET = re.compile(r"sheet-rolltemplate-(?!default\b|darkmode\b)")
_FUDGE = {"+": "1", "-": "-1"}
# With any other, a die's number may not be the face that it fell on.
_LEAVE_FACES = {"keep", "drop", "reroll", "exploding", "success", "failure", "sort"}
_LEAVE_FACES |= {"customCrit", "customFumble"}


def read(blocks: Iterator[str], tally: Tally) -> None:
    """A saved page may hold both forms, so only the one that comes first is read."""
    tally.note("Read as Roll20's chat archive.")
    text, number = "", 1
    for block in blocks:
        text = text[-100:] + block
        data, cut = _DATA.search(text), _CUT.search(text)
        if data and not (cut and cut.start() < data.start()):
            stored = parsed(_decoded(chain([text[data.end() :]], blocks)), "kvitems", "item")
            return tally.add_all(_stored_rolls(chain.from_iterable(stored)), _stored)
        if cut:
            return tally.add_all(_shown_rolls(chain([text], blocks), number), _shown)
        number += text[:-100].count("\n")
    raise ExactDiceError(
        "The log is a web page, but not a chat log of Roll20, Fantasy Grounds or "
        "DiscordChatExporter."
    )


def _shown_rolls(blocks: Iterable[str], first_line: int) -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each with whether a sheet shows it. An archive may be one line, so messages are counted."""
    message, announced, is_in_sheet = 0, "", False
    for line, kind, html in web_pages.pieces(chain(blocks, ['<div class="message"']), _CUT):
        if kind == "message" and announced:
            yield announced, ("", False)
        message += kind == "message"
        place = f"Line {first_line - 1 + line}, message {message}"
        announced = place if kind == "message" and _ANNOUNCES_A_ROLL.search(html) else ""
        if kind != "message":
            yield place, (html, is_in_sheet)
        is_in_sheet = (is_in_sheet and kind != "message") or bool(_SHEET.search(html))


def _shown(piece: tuple[str, bool]) -> list[Record]:
    """A roll result, or an inline roll or a sheet's, whose working is in a tooltip."""
    html, is_in_sheet = piece
    runs = web_pages.runs(html)[1:]
    if not runs:
        raise NotTestableError("its dice are in a card that is not known here.")
    if runs[0].has_class("formula"):
        total = next((run.text for run in runs if run.has_class("rolled")), None)
        if total is None and not runs[0].text.strip():
            return []
    else:
        tooltip = runs[0].attributes.get("title") or runs[0].attributes.get("original-title", "")
        total, runs = runs[0].text, web_pages.runs(tooltip)
    heading = next((run.text for run in runs if run.text.strip()), "")
    if not (formula := _FORMULA.fullmatch(" ".join(heading.split()))):
        raise NotTestableError("it does not show its formula.")
    total = UNIT.sub("", total or "").strip()
    if total and not re.fullmatch(r"[-+]?[0-9.]+", total):
        raise NotTestableError("a character sheet shows something else in place of its total.")
    return [Record(total or None, formula[1], _shown_dice(runs), DIALECT, is_doubtful=is_in_sheet)]


def _shown_dice(runs: Iterable[web_pages.Run]) -> tuple[Printed, ...]:
    groups: list[list[str]] = [[]]
    for run in runs:
        if run.has_class("didroll", "basicdiceroll"):
            groups[-1].append(_FUDGE.get(run.text.strip(), run.text))
        elif ")" in run.text:
            groups.append([])
    try:
        return tuple(Printed(tuple(map(int, group)), complete=True) for group in groups if group)
    except ValueError:
        return ()


def _decoded(blocks: Iterable[str]) -> Iterator[str]:
    """Base64, up to its closing quote. A formula needs no more than ASCII."""
    waiting = ""
    for block in blocks:
        digits, *after = re.split(r"[\"']", waiting + block, maxsplit=1)
        whole = len(digits) // 4 * 4
        with if_damaged(ExactDiceError("The archive's messages are damaged.")):
            data = base64.b64decode(digits[:whole])
        yield data.decode("latin-1")
        if after:
            return
        waiting = digits[whole:]


def _stored_rolls(messages: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, tuple[str, str]]]:
    """The data is a list of objects, each of which holds messages by name."""
    for number, (_, message) in enumerate(messages, 1):
        if not isinstance(message, dict):
            continue
        if "origRoll" in message or str(message.get("type")).endswith("rollresult"):
            yield (
                f"Message {number}",
                (str(message.get("origRoll", "")), str(message.get("content"))),
            )
        # The 2024 sheet has its rolls by name, and they need not have a formula.
        named = message["rolls"].values() if isinstance(message.get("rolls"), dict) else ()
        for roll in (*named, *(message.get("inlinerolls") or ())):
            if isinstance(roll, dict):
                results = json.dumps(roll.get("results"), default=float)
                yield f"Message {number}", (str(roll.get("expression", "")), results)
        if not named and _ANNOUNCES_A_ROLL.search(str(message.get("content"))):
            yield f"Message {number}", ("", "{}")


def _stored(roll: tuple[str, str]) -> list[Record]:
    with if_damaged(NotTestableError("its roll is damaged.")):
        formula, results = roll[0], loads(roll[1])
        parts = objects_in(results.get("rolls"), ["rolls"])
        dice = tuple(_stored_dice(part) for part in parts if part["type"] == "R")
        if formula:
            return [Record(str(results["total"]), formula, dice, DIALECT)]
    return [Record(None, dice=dice, only_faces=True)]


def _stored_dice(part: dict[str, Any]) -> Printed:
    faces = tuple(int(die["v"]) for die in part.get("results", ()))
    is_plain = {*part.get("mods", ())} <= _LEAVE_FACES and not {"fate", "table"} & {*part}
    sides = int(part["sides"]) if is_plain and "sides" in part else None
    return Printed(faces, complete=True, sides=sides)
