"""A Discord channel as DiscordChatExporter saves it: HTML, CSV, text or JSON."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain

from exactdice.checker.logs import avrae, dice_maiden, json_source, roller_lines, web_pages
from exactdice.checker.logs.notation import DICE
from exactdice.checker.logs.source import line, lines_of
from exactdice.checker.numerals import cleaned
from exactdice.checker.record import NotTestableError, Record
from exactdice.checker.roster import Roster
from exactdice.checker.tally import REMEMBERED, PlaceOf, Tally
from exactdice.errors import ExactDiceError

_CSV_HEADER = re.compile(
    r"^(?=.*\bcontent\b)(?=.*\bauthor).*?([,;\t])", re.MULTILINE | re.IGNORECASE
)
_TEXT_SIGNS = re.compile(
    r"^Guild: .*\nChannel: |^\*\*Total\*\*: |Request: (?:`|.* Rolls?: )"
    r"|d[0-9]\w* \([^=\n]* = `|^(?:To Hit|Result): [^(\n]*d[0-9]\w* \(.*(?: = |\nTotal: )",
    re.MULTILINE,
)
_JSON_KEYS = re.compile(r'"messages"\s*:\s*\[\s*\{')
_CUT = re.compile(r"<(?:div|span)\b[^<>]*?\bclass=\"?chatlog__(?!markdown)([a-z-]+)")
_SAID = ("content", "embed-description", "embed-field-value")
_IS_BOT = {"author": False, "author-name": False}
_IS_BOT |= {"author-tag": True, "bot-label": True, "bot-tag": True}
_MARKDOWN = {"strong": "**", "b": "**", "s": "~~", "code": "`", "br": "\n", "div": "\n"}
_WHAT_FELL = re.compile(r"[(\[][*~]*[0-9]+\b|[^<>]=|->")
_OMITTED = re.compile(r"\[([0-9]{1,3}) results omitted")

Lines = Iterable[tuple[int, str]]


def is_csv_export(start: str) -> bool:
    return bool(_CSV_HEADER.search(start[:500]))


def is_text_export(start: str) -> bool:
    """Or a bot's messages that were copied out of one."""
    return bool(_TEXT_SIGNS.search(start[:20_000]))


def is_json_export(start: str) -> bool:
    return bool(_JSON_KEYS.search(start[:5000])) and '"content"' in start


def is_page(start: str) -> bool:
    return "chatlog__" in start


def read_page(blocks: Iterable[str], tally: Tally) -> None:
    def lines() -> Iterator[tuple[int, str]]:
        is_bot = True
        for number, kind, html in web_pages.pieces(blocks, _CUT):
            is_bot = _IS_BOT.get(kind, is_bot)
            if is_bot and kind in _SAID:
                yield from ((number, text) for text in _as_markdown(html).split("\n"))

    _add(lines(), tally, line)


@lru_cache(REMEMBERED)
def _as_markdown(html: str) -> str:
    return "".join(_MARKDOWN.get(r.tag.lstrip("/"), "") + r.text for r in web_pages.runs(html))


def read_text(blocks: Iterable[str], tally: Tally) -> None:
    _add(enumerate(lines_of(blocks), 1), tally, line)


def read_csv(start: str, blocks: Iterable[str], tally: Tally) -> None:
    def lines() -> Iterator[tuple[int, str]]:
        content, number = None, 1
        try:
            for row in rows:
                if content is None:
                    names = list(map(cleaned, row))
                    content = names.index("content") if "content" in names else None
                elif content < len(row):
                    yield from enumerate(row[content].split("\n"), number)
                number = rows.line_num + 1
        except csv.Error as error:
            raise ExactDiceError(f"{line(number)} cannot be read as a row: {error}.") from None

    tally.note(
        "Discord's CSV holds no embeds, where Avrae puts its attacks, checks and saves. To test "
        "those too, export the channel as HTML, JSON or text."
    )
    header = _CSV_HEADER.search(start)
    rows = csv.reader(
        lines_of(blocks), delimiter=header[1] if header else ",", skipinitialspace=True
    )
    _add(lines(), tally, line)


def read_json(blocks: Iterable[str], tally: Tally) -> None:
    with json_source.parser() as ijson:
        messages = enumerate(ijson.items(json_source.file_of(blocks), "messages.item"), 1)
        answers = (pair for pair in messages if not _is_typed(pair[1]))
        texts = ((number, text) for number, message in answers for text in _texts(message))
        lines = ((number, part) for number, text in texts for part in text.split("\n"))
        _add(lines, tally, "Message {}".format)


def _is_typed(message: object) -> bool:
    author = message.get("author") if isinstance(message, dict) else None
    return isinstance(author, dict) and author.get("isBot") is False


def _texts(value: object) -> Iterator[str]:
    """What a message says, and what its embeds and their fields do."""
    if isinstance(value, dict):
        yield from (str(value[key]) for key in ("content", "description", "value") if key in value)
        for inner in [*(value.get("embeds") or ()), *(value.get("fields") or ())]:
            yield from _texts(inner)


def _add(lines: Lines, tally: Tally, place: PlaceOf) -> None:
    tally.note("Read as a Discord channel. Only a bot's answers are rolls, not what players typed.")
    read = lru_cache(REMEMBERED)(partial(_records, tally.roster))
    tally.add_all(_with_context(lines), read, place)


def _with_context(lines: Lines) -> Iterator[tuple[int, tuple[str, str]]]:
    """The lines that may hold a roll, each after the earlier line that it goes on from, if any."""
    request, (held_at, held) = "", (0, "")
    for number, text in chain(lines, [(0, "")]):
        text = text.strip()
        if avrae.TOTAL_LINE.match(text) and " = " not in held:
            yield held_at, (held, text)
            text = ""
        elif _may_be_a_roll(held):
            yield held_at, ("", held)
        if request and dice_maiden.SET_LINE.match(text):
            yield number, (request, text)
            text = ""
        elif omitted := _OMITTED.match(text):
            yield from [(number, ("", text))] * int(omitted[1])
        elif text and not text.startswith("*Note"):
            request = text if "Request: " in text else ""
        # A player may quote a roll, or ask for one.
        held_at, held = number, "" if text.startswith((">", "!", "/")) else text


def _may_be_a_roll(text: str) -> bool:
    if "Request: " in text or "Roll: `" in text:
        return True
    dice = DICE.search(text)
    return bool(dice and _WHAT_FELL.search(text, dice.end() - 1))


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
