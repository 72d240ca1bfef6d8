"""Avrae's answers, and those of any bot that is built on its engine, d20.

**Result**: 2d20kh1 (~~6~~, 13) + 2          **To Hit**: 1d20 (13) + 5 = `18`
**Total**: 15
"""

import re

from exactdice.checker.logs.notation import DICE, printed
from exactdice.checker.record import Record

DIALECT = "avrae"

_TOTAL = re.compile(r"\*\*Total(?:\*\*:|:\*\*) *(\S+)")
_INLINE_TOTAL = re.compile(r"(.*) = `(-?[0-9]+)`")
_LABEL = re.compile(r".*(?::\*\*|:) +(?![^\[]*\])|.*[a-z]{2} +$")
_GROUP = re.compile(rf"({DICE.pattern}[a-z0-9<>]*) \(([-0-9*~!>, ]*)\)")


def records(earlier: str, text: str) -> list[Record]:
    if total := _TOTAL.match(text):
        return _roll(earlier, total[1])
    inline = _INLINE_TOTAL.match(text)
    return _roll(inline[1], inline[2]) if inline else []


def _roll(working: str, total: str) -> list[Record]:
    if not (first := _GROUP.search(working)):
        return []
    label = _LABEL.match(working, endpos=first.start())
    working = working[label.end() :] if label else working
    dice = tuple(printed(faces, complete=True) for _, faces in _GROUP.findall(working))
    return [Record(total, _GROUP.sub(r"\1", working).replace("~~", ""), dice, DIALECT)]
