"""A Discord channel as DiscordChatExporter saves it: HTML, CSV, text or JSON."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from exactdice.checker.batches import remembered
from exactdice.checker.logs import avrae, dice_maiden, roller_lines, web_pages
from exactdice.checker.logs.json_source import objects_in, parsed
from exactdice.checker.logs.notation import DICE
from exactdice.checker.logs.source import lines_of, placed_lines
from exactdice.checker.numerals import cleaned
from exactdice.checker.record import NotTestableError, Record
from exactdice.checker.roster import Roster
from exactdice.checker.tally import Tally
from exactdice.errors import ExactDiceError

CSV_HEADER = re.compile(
    r"^(?=.*\bcontent\b)(?=.*\bauthor).*?([,;\t])", re.MULTILINE | re.IGNORECASE
)
# Or those of a bot's messages that were copied out of a channel.
TEXT_SIGNS = re.compile(
    r"^Guild: .*\nChannel: |^\*\*Total\*\*: |Request: (?:`|.* Rolls?: )"
    r"|d[0-9]\w* \([^=\n]* = `|^(?:To Hit|Result): [^(\n]*d[0-9]\w* \(.*(?: = |\nTotal: )",
    re.MULTILINE,
)
JSON_SIGNS = re.compile(r'"messages"\s*:\s*\[\s*\{.*?"content"', re.DOTALL)
_CUT = re.compile(r"<(?:div|span)\b[^<>]*?\bclass=\"?chatlog__(?!markdown)([a-z-]+)")
_SAID = ("content", "embed-description", "embed-field-value")
_IS_BOT = {"author": False, "author-name": False}
_IS_BOT |= {"author-tag": True, "bot-label": True, "bot-tag": True}
_MARKDOWN = {"strong": "**", "b": "**", "s": "~~", "code": "`", "br": "\n", "div": "\n"}
_WHAT_FELL = re.compile(r"[(\[][*~]*[0-9]+\b|[^<>]=|->")
_OMITTED = re.compile(r"\[([0-9]{1,3}) results omitted")

Lines = Iterable[tuple[str, str]]
"""Each after its place."""


def read_page(blocks: Iterable[str], tally: Tally) -> None:
    def lines() -> Lines:
        is_bot, as_markdown = True, remembered(_as_markdown)
        for number, kind, html in web_pages.pieces(blocks, _CUT):
            is_bot = _IS_BOT.get(kind, is_bot)
            if is_bot and kind in _SAID:
                yield from ((f"Line {number}", text) for text in as_markdown(html).split("\n"))

    _add(lines(), tally)


def _as_markdown(html: str) -> str:
    return "".join(_MARKDOWN.get(r.tag.lstrip("/"), "") + r.text for r in web_pages.runs(html))


def read_text(blocks: Iterable[str], tally: Tally) -> None:
    _add(placed_lines(lines_of(blocks)), tally)


def read_csv(blocks: Iterable[str], delimiter: str, tally: Tally) -> None:
    def lines() -> Lines:
        rows = csv.reader(lines_of(blocks), delimiter=delimiter, skipinitialspace=True)
        headers = (names for row in rows if "content" in (names := list(map(cleaned, row))))
        try:
            content, number = next(headers, ["content"]).index("content"), rows.line_num + 1
            for row in rows:
                yield from placed_lines("".join(row[content : content + 1]).split("\n"), number)
                number = rows.line_num + 1
        except csv.Error as error:
            raise ExactDiceError(
                f"Line {rows.line_num} cannot be read as a row: {error}."
            ) from None

    tally.note(
        "Discord's CSV holds no embeds, where Avrae puts its attacks, checks and saves. To test "
        "those too, export the channel as HTML, JSON or text."
    )
    _add(lines(), tally)


def read_json(blocks: Iterable[str], tally: Tally) -> None:
    messages = enumerate(chain.from_iterable(parsed(blocks, "items", "messages.item")), 1)
    _add(((f"Message {n}", text) for n, message in messages for text in _said(message)), tally)


def _said(message: object) -> Iterator[str]:
    """The lines of a bot's message, of its embeds and of their fields."""
    if not any(part.get("isBot") is False for part in objects_in(message, ["author"])):
        for part in objects_in(message, ["embeds", "fields"]):
            for key in ("content", "description", "value"):
                yield from str(part[key]).split("\n") if key in part else ()


def _add(lines: Lines, tally: Tally) -> None:
    tally.note("Read as a Discord channel. Only a bot's answers are rolls, not what players typed.")
    tally.add_all(_with_context(lines), partial(_records, tally.roster))


def _with_context(lines: Lines) -> Iterator[tuple[str, tuple[str, str]]]:
    """The lines that may hold a roll, each after the earlier line that it goes on from, if any."""
    request = held_at = held = ""
    for place, text in chain(lines, [("", "")]):
        text = text.strip()
        if avrae.TOTAL_LINE.match(text) and " = " not in held:
            yield held_at, (held, text)
            text = ""
        elif _may_be_a_roll(held):
            yield held_at, ("", held)
        if request and dice_maiden.SET_LINE.match(text):
            yield place, (request, text)
            text = ""
        elif omitted := _OMITTED.match(text):
            yield from [(place, ("", text))] * int(omitted[1])
        elif text and not text.startswith("*Note"):
            request = text if "Request: " in text else ""
        # A player may quote a roll, or ask for one.
        held_at, held = place, "" if text.startswith((">", "!", "/")) else text


def _may_be_a_roll(text: str) -> bool:
    shows_a_result = (dice := DICE.search(text)) and _WHAT_FELL.search(text, dice.end() - 1)
    return bool(shows_a_result) or "Request: " in text or "Roll: `" in text


def _records(roster: Roster, lines: tuple[str, str]) -> list[Record]:
    earlier, text = lines
    if "Request: " in (earlier or text):
        return dice_maiden.records(earlier, text)
    if _OMITTED.match(text):
        raise NotTestableError("the bot left it out of a long answer.")
    if (found := avrae.records(earlier, text)) or avrae.TOTAL_LINE.match(text):
        return found
    found = roller_lines.records(text, roster)
    if not found or not all(record.formula and record.dice and record.total for record in found):
        raise NotTestableError(
            "it is no known bot's answer, and does not show a roll and its dice."
        )
    return found
