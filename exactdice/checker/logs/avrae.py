"""Avrae's answers, and those of any bot that is built on its engine, d20.

    **Result**: 2d20kh1 (~~6~~, 13) + 2          **DEX Save**: 1d20 (13) + 5 = `18`; Success!
    **Total**: 15                                I swing (1d20 (13) + 5 = `18`) at it

What is copied from the chat is the same, without the marks.
"""

import re

from exactdice.checker.logs.notation import DICE, printed
from exactdice.checker.record import Record

DIALECT = "avrae"
TOTAL_LINE = re.compile(r"\**Total\**:\** +(\S+)$")

_TOTAL = re.compile(r" = (`?)(-?[0-9]+)\1(?=$|[);])|(?<= = )`(-?[0-9]+)`")
_GROUP = re.compile(rf"({DICE.pattern}[a-z0-9<>]*) \(([-0-9*~!>, ]*)\)")
_ANNOTATION = re.compile(r" ?\[[^\[\]]*\]")
_ARITHMETIC = re.compile(r"(?:[-+*/%<>=!(), .0-9]|(?<=[)0-9])[kp][hl]?(?=[<>0-9]))*")
_WORDS = re.compile(r".*[a-z]{2} +", re.IGNORECASE)


def records(earlier: str, text: str) -> list[Record]:
    """An empty list for a line that is not Avrae's."""
    if total := TOTAL_LINE.match(text):
        record = _roll(earlier, total[1]) or Record(None)
        return [record._replace(text=f"{earlier} {text}")] if DICE.search(earlier) else []
    found, start = [], 0
    for total in _TOTAL.finditer(text):
        working, start = text[start : total.start()].removesuffix(" = "), total.end()
        is_marked = "`" in total[0]
        if roll := _roll(working, total[2] or total[3], may_follow_words=is_marked):
            found.append(roll)
        elif DICE.search(working):
            return [Record(None, text=text)] if is_marked and _GROUP.search(working) else []
    return [] if _GROUP.search(text, start) else found


def _roll(text: str, total: str, *, may_follow_words: bool = False) -> Record | None:
    """None unless all from the label to the total is dice and arithmetic."""
    working = _after_label(_ANNOTATION.sub("", text))
    if not (first := _GROUP.search(working)):
        return None
    if may_follow_words and (words := _WORDS.fullmatch(working, endpos=first.start())):
        working = working[words.end() :]
    working = working.replace("~~", "")
    if not _ARITHMETIC.fullmatch(_GROUP.sub("0", working)):
        return None
    dice = tuple(printed(faces, complete=True) for _, faces in _GROUP.findall(working))
    return Record(total, _GROUP.sub(r"\1", working), dice, DIALECT)


def _after_label(text: str) -> str:
    """What follows the last colon, and the parenthesis that an inline roll opens."""
    text, opened = text.rpartition(":")[2], [0]
    for bracket in re.finditer("[()]", text):
        if bracket[0] == "(":
            opened.append(bracket.end())
        elif opened[1:]:
            opened.pop()
    return text[opened[-1] :].lstrip("* ")
